//! Lowers cards, and the other things that are made of a card's lines.

use super::Checker;
use super::declare::Meaning;
use super::scope::Scope;
use super::types::Ty;
use crate::ir::*;
use crate::lint::{Compiled, Linter, Review};
use crate::syntax::ast::{Call, Item, ItemKind, Line, LineKind, Name};
use crate::text::{Diagnostic, Span};
use smallvec::SmallVec;

/// The word of a line that a face has at most one of.
fn single_line(line: &Line) -> Option<&'static str> {
    Some(match &line.kind {
        LineKind::Cost(_) => "`cost`",
        LineKind::Type(_) => "`type`",
        LineKind::Color(_) => "`color`",
        LineKind::Size(..) => "`pt`",
        LineKind::Loyalty(_) | LineKind::Defense(_) => "starting `loyalty` or `defense`",
        LineKind::Name(_) => "`name`",
        LineKind::Face(..) => "second face",
        LineKind::Ability(ability) if ability.word.text == "spell" => "`spell`",
        _ => return None,
    })
}

impl<'a> Checker<'a> {
    /// Checks the cards among some items, and then lints all of the items.
    pub(super) fn cards(
        &mut self,
        tier: usize,
        items: &'a [Item],
        linter: Option<&Linter>,
        review: &mut Review,
    ) {
        for item in items {
            let ItemKind::Card(name, lines) = &item.kind else { continue };
            if self.is_away_from_cursor(item.span) {
                continue;
            }
            let (card, scope) = self.in_scope(tier, |this| {
                this.scope.printed = true;
                let card = this.card(CardRole::Card, name, lines, item.span);
                this.limit_size(name);
                card
            });
            if self.is_sound(&scope) {
                let id = CardId(self.program.cards.len() as u32);
                self.sound.insert(item.span, Compiled::Card(id));
                self.program.cards.push(card);
            }
        }
        if let Some(linter) = linter {
            linter.review(items, &self.program, &self.sound, review);
        }
    }

    pub(super) fn intrinsics(&mut self, tiers: &'a [Vec<Item>]) {
        // The words that a script both declares and gives abilities to. The stdlib's rules for a
        // word of that name are for another thing.
        let mut own_words = Vec::new();
        for (tier, items) in tiers.iter().enumerate() {
            for item in items {
                let ItemKind::Intrinsic(name, lines) = &item.kind else { continue };
                if self.is_away_from_cursor(item.span) {
                    continue;
                }
                let ((of, abilities), scope) = self.in_scope(tier, |this| {
                    let checked = (this.intrinsic_word(name), this.only_abilities(lines));
                    this.limit_size(name);
                    checked
                });
                if !self.is_stdlib(tier) {
                    own_words.extend(of.filter(|of| !self.is_stdlib(self.tier_of(*of))));
                }
                let is_hidden = |of: &Word| self.is_stdlib(tier) && own_words.contains(of);
                if let Some(of) = of.filter(|of| self.is_sound(&scope) && !is_hidden(of)) {
                    let at = self.program.intrinsics.len();
                    self.sound.insert(item.span, Compiled::Intrinsic(at));
                    self.program.intrinsics.push(Intrinsic { of, abilities, span: item.span });
                }
            }
        }
    }

    fn is_sound(&self, scope: &Scope) -> bool {
        !scope.failed && scope.uses.iter().all(|used| !self.defs[*used].failed)
    }

    fn intrinsic_word(&mut self, name: &Name) -> Option<Word> {
        if let Some(counter) = name.text.strip_prefix('#') {
            return self.counter(counter, name.span);
        }
        let word = (self.subtype(&name.text).map(Word::Subtype))
            .or_else(|| CardType::from_word(&name.text).map(Word::CardType));
        if let Some(Word::Subtype(_)) = word {
            self.note_subtype(name.span, &name.text);
        }
        if word.is_none() {
            self.unknown_word::<CardType>(name, "a card type, a subtype or a `#counter`");
        }
        word
    }

    pub(super) fn card(
        &mut self,
        role: CardRole,
        name: &Name,
        lines: &'a [Line],
        span: Span,
    ) -> CardDef {
        let mut card = CardDef { role, layout: Layout::Normal, faces: Vec::new() };
        if let CardRole::Designation { .. } = role {
            let abilities = self.only_abilities(lines);
            card.faces.push(Face {
                name: name.text.as_str().into(),
                abilities,
                span,
                ..Face::default()
            });
            return card;
        }
        let second = lines.iter().find_map(|line| match &line.kind {
            LineKind::Face(layout, name, lines) => Some((*layout, name, &lines[..], line.span)),
            _ => None,
        });
        self.declare_links(lines);
        let mut front = self.face(name, lines, span, role);
        if role == CardRole::Token
            && !lines.iter().any(|line| matches!(line.kind, LineKind::Name(_)))
        {
            // 111.4
            let subtypes =
                front.subtypes.iter().map(|subtype| self.program.subtypes.word(subtype.0));
            front.name = subtypes.chain(["Token"]).collect::<Vec<_>>().join(" ").into();
        }
        card.faces.push(front);
        if let Some((layout, name, lines, span)) = second {
            if let Some(third) = lines.iter().find(|line| matches!(line.kind, LineKind::Face(..))) {
                self.error("misplaced-line", third.span, "a card has at most two faces");
            }
            self.declare_links(lines);
            card.layout = layout;
            card.faces.push(self.face(name, lines, span, role));
        }
        self.refuse_unsupported(&card, name);
        self.close_links(0);
        card
    }

    /// Some cards need rules that their frame alone calls for.
    fn refuse_unsupported(&mut self, card: &CardDef, name: &Name) {
        let subtypes = card.faces.iter().flat_map(|face| &face.subtypes);
        let mut words = subtypes.map(|subtype| self.program.subtypes.word(subtype.0));
        let is_permanent = |face: &Face| {
            !face.types.contains(CardType::Instant) && !face.types.contains(CardType::Sorcery)
        };
        let is_room =
            |face: &Face| face.subtypes.iter().any(|it| self.program.subtypes.word(it.0) == "Room");
        let is_split = card.layout == Layout::Split;
        let message = match words.find(|word| ["Attraction", "Contraption"].contains(word)) {
            Some(word) => format!("the rules for a card of the type {word} are not implemented"),
            None if self.scope.failed => return,
            None if card.faces.iter().any(is_room) && !is_split => {
                "a Room has two doors, and the second is written `split \"Name\" { … }` (709.5)"
                    .to_owned()
            }
            None if is_split
                && card.faces.iter().any(is_permanent)
                && !card.faces.iter().all(is_room) =>
            {
                "a split card can be a permanent only if both halves are Rooms (709.5)".to_owned()
            }
            None => return,
        };
        self.error("unsupported-card", name.span, message);
    }

    fn face(&mut self, name: &Name, lines: &'a [Line], span: Span, role: CardRole) -> Face {
        let mut face = Face { name: name.text.as_str().into(), span, ..Face::default() };
        if name.text.trim().is_empty() {
            self.error("invalid-name", name.span, "a card needs a name");
        }
        let mut seen = SmallVec::<[(&str, Span); 8]>::new();
        for line in lines {
            if let Some(word) = single_line(line) {
                match seen.iter().find(|earlier| earlier.0 == word) {
                    Some((_, first)) => {
                        let message = format!("a card has only one {word}");
                        let error = Diagnostic::error("duplicate-line", line.span, message);
                        self.report(error.with_related(*first, "the first is here"));
                    }
                    None => seen.push((word, line.span)),
                }
            }
            match &line.kind {
                LineKind::Cost(cost) => {
                    face.mana_cost = self.mana(&cost.text, cost.span).map(Into::into)
                }
                LineKind::Type(text) => self.type_line(text, &mut face),
                LineKind::Color(names) => {
                    face.color_indicator = self.closed_words(names, "a colour");
                    face.color_indicator.remove(Color::Colorless);
                }
                LineKind::Size(power, toughness, _) => face.size = Some((*power, *toughness)),
                LineKind::Loyalty(number) | LineKind::Defense(number) => {
                    face.starting_counters = Some(*number)
                }
                LineKind::Name(name) if role == CardRole::Token => {
                    face.name = name.text.as_str().into()
                }
                LineKind::Text(_) if role == CardRole::Card => {}
                LineKind::Name(_) => {
                    self.error("misplaced-line", line.span, "only a token has a `name` line")
                }
                _ => self.ability_line(line, &mut face.abilities),
            }
        }
        if face.types.is_empty() && !self.scope.failed {
            let error = Diagnostic::error("incomplete-frame", name.span, "this has no card type");
            self.report(error.with_help("give it a type line, such as `type Creature - Elf`"));
        }
        if let Some(line) = lines.iter().find(|it| matches!(it.kind, LineKind::Size(_, _, true)))
            && self.is_sound(&self.scope)
            && !self.sets_a_size(&face)
        {
            let error = Diagnostic::error("undefined-size", line.span, "nothing says what `*` is");
            self.report(error.with_label("no ability of this card sets its power and toughness"));
        }
        face
    }

    /// 208.2a, 208.2b
    fn sets_a_size(&self, face: &Face) -> bool {
        let program = &self.program;
        let defining = (program.abilities_in(&face.abilities).into_iter())
            .filter(|it| matches!(it.kind, AbilityKind::Static | AbilityKind::Replacement(_)));
        program.nodes_under(defining.map(|it| it.body).collect()).into_iter().any(|node| {
            let is_effect = matches!(program[node], Node::Call(..) | Node::Primitive(..));
            is_effect
                && program.does(node, Does::CHANGE)
                && program.facts(node).layers.contains(Layer::SetSize)
                || program.does(node, Does::COPY_ON_ENTRY)
        })
    }

    fn closed_words<W: Closed>(&mut self, names: &[Name], what: &str) -> Set<W> {
        let mut words = Set::default();
        for name in names {
            match W::from_word(&name.text) {
                Some(word) => words.insert(word),
                None => self.unknown_word::<W>(name, what),
            }
        }
        words
    }

    fn type_line(&mut self, line: &Name, face: &mut Face) {
        let is_gap = |letter: char| letter == ' ' || letter == '-';
        let mut rest = line.text.trim_start_matches(is_gap);
        while !rest.is_empty() {
            // A subtype can hold a space or a hyphen, so the longest reading is tried first.
            let ends: SmallVec<[_; 3]> =
                rest.match_indices(is_gap).map(|(at, _)| at).chain([rest.len()]).take(3).collect();
            let subtype =
                ends.iter().rev().find_map(|end| Some((*end, self.subtype(&rest[..*end])?)));
            let word = &rest[..subtype.map_or(ends[0], |(end, _)| end)];
            let start = line.span.start as usize + line.text.len() - rest.len();
            let span = Span::new(line.span.file, start, start + word.len());
            if let Some((_, subtype)) = subtype {
                self.note_subtype(span, word);
                if !face.subtypes.contains(&subtype) {
                    face.subtypes.push(subtype);
                }
            } else if let Some(kind) = CardType::from_word(word) {
                face.types.insert(kind);
            } else if let Some(supertype) = Supertype::from_word(word) {
                face.supertypes.insert(supertype);
            } else {
                // Scripts may write a card type in lower case, but a type line capitalises it.
                let capitalised = |word: &str| word[..1].to_uppercase() + &word[1..];
                let types: Vec<_> = (CardType::ALL.iter().map(|kind| kind.word()))
                    .chain(Supertype::ALL.iter().map(|supertype| supertype.word()))
                    .map(capitalised)
                    .collect();
                let known = types.iter().map(String::as_str).chain(self.program.subtypes.words());
                let owner = face.types.iter().last().map_or("creature", |kind| kind.word());
                let message = format!("`{word}` is not a type or a subtype");
                let declare = format!("declare a new subtype with `subtypes {owner} {{ {word} }}`");
                let near = self.suggest(word, known);
                let error = Diagnostic::error("unknown-subtype", span, message);
                let error = match near {
                    Some(_) => error
                        .with_suggestion(near)
                        .with_label(format!("if it is no slip, {declare}")),
                    None => error.with_help(declare),
                };
                self.report(error);
            }
            rest = rest[word.len()..].trim_start_matches(is_gap);
        }
    }

    /// The lines of a keyword, a designation, an intrinsic or `ability { }`.
    pub(super) fn only_abilities(&mut self, lines: &'a [Line]) -> Vec<AbilityUse> {
        let (mut abilities, outer_links) = (Vec::new(), self.scope.links.len());
        self.declare_links(lines);
        for line in lines {
            match single_line(line) {
                Some(word) => {
                    self.error(
                        "misplaced-line",
                        line.span,
                        format!("only a card or a token has a {word}"),
                    );
                }
                _ => self.ability_line(line, &mut abilities),
            }
        }
        self.close_links(outer_links);
        abilities
    }

    fn ability_line(&mut self, line: &'a Line, abilities: &mut Vec<AbilityUse>) {
        let first_local = self.scope.next_local;
        match &line.kind {
            LineKind::Text(_) => {
                self.error("misplaced-line", line.span, "only a card has a `text` line")
            }
            LineKind::Ability(ability) => {
                abilities.push(AbilityUse::Ability(self.ability(ability)))
            }
            LineKind::Keywords(calls) => {
                abilities.extend(calls.iter().filter_map(|call| self.keyword_use(call)))
            }
            LineKind::Traits(names) => {
                let kind = AbilityKind::Traits(self.closed_words(names, "a trait"));
                let ability = AbilityDef::new(kind, self.add(Node::Nothing, line.span), line.span);
                abilities.push(AbilityUse::Ability(self.program.add_ability(ability)));
            }
            _ => {}
        }
        self.scope.next_local = first_local;
    }

    fn keyword_use(&mut self, call: &'a Call) -> Option<AbilityUse> {
        let name = &call.name;
        if let Some(passed) = self.variable(&name.text).map(|at| &self.scope.variables[at])
            && passed.forced
            && passed.ty == Ty::Ability
            && call.arguments.is_none()
        {
            return Some(AbilityUse::Parameter(passed.local));
        }
        let is_keyword =
            |id: &usize| matches!(self.defs[*id].meaning, Meaning::Keyword(_) | Meaning::Broken);
        let (keywords, others): (Vec<_>, Vec<_>) =
            self.lookup(&name.text).into_iter().partition(is_keyword);
        if keywords.is_empty() {
            let message = format!("`{}` is not a keyword", name.text);
            let error = match others.first().map(|id| self.defs[*id].kind()) {
                Some(Some(FunctionKind::Effect)) => {
                    Diagnostic::error("misplaced-line", name.span, message)
                        .with_help("a continuous effect goes in `static { … }`")
                }
                Some(Some(FunctionKind::Action)) => {
                    Diagnostic::error("misplaced-line", name.span, message)
                        .with_help("an action goes in an ability, such as `spell { … }`")
                }
                _ => {
                    let known = self.defs.iter().filter(|def| {
                        def.tier >= self.scope.tier && matches!(def.meaning, Meaning::Keyword(_))
                    });
                    let known = known.map(|def| def.name.text.as_str());
                    let near = self.suggest(&name.text, known.chain(self.unread(Some("keyword"))));
                    Diagnostic::error("undefined-reference", name.span, message)
                        .with_suggestion(near)
                }
            };
            self.report(error);
            return None;
        }
        let outer = std::mem::replace(&mut self.scope.in_casting_cost, true);
        let given = self.arguments(call);
        let value = self.resolve(name, &keywords, given, call.span);
        self.scope.in_casting_cost = outer;
        match &self.program[value.node()?] {
            Node::Abilities(uses) => uses.first().cloned(),
            _ => None,
        }
    }
}
