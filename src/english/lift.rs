//! Turns the IR into terms.

use super::lexicon::Lexicon;
use super::term::{Head, Term, WordId, atom, form, join, list};
use crate::ir::*;
use crate::text::Span;
use std::collections::BTreeMap;

/// The code that no term stands for.
type Lifted<T = Term> = Result<T, Span>;

pub(super) struct Lifter<'a> {
    program: &'a Program,
    lexicon: &'a Lexicon,
    /// What each variable stands for, unless it is the result of a `let` statement.
    pub values: BTreeMap<usize, Term>,
    locals: BTreeMap<u16, Term>,
    variables: usize,
    /// The variable that holds the event, and the event's definition.
    event: Option<(Local, Option<WordId>)>,
    modes: Option<Term>,
    actor: &'static str,
    /// An action takes a card "from" its zone; anything else finds it "in" there.
    preposition: &'static str,
    /// Actions that were arguments, and become sentences of their own.
    earlier: Option<Vec<Term>>,
    steps: usize,
}

/// No card has more code than this; it bounds the depth of every later pass.
const MOST_STEPS: usize = 300;

impl<'a> Lifter<'a> {
    pub fn new(program: &'a Program, lexicon: &'a Lexicon) -> Self {
        Lifter {
            program,
            lexicon,
            values: BTreeMap::new(),
            locals: BTreeMap::new(),
            variables: 0,
            event: None,
            modes: None,
            actor: "you",
            preposition: "in",
            earlier: None,
            steps: 0,
        }
    }

    /// A default, or a body that is one expression.
    pub fn definition(mut self, node: NodeId, parameters: usize) -> Option<Term> {
        self.actor = "actor";
        self.locals.extend((0..parameters).map(|at| (at as u16, Term::new(Head::Hole(at), []))));
        self.node(node).ok()
    }

    pub fn line(&mut self, line: &AbilityUse, span: Span) -> Lifted {
        match line {
            AbilityUse::Ability(id) => self.ability(&self.program[*id]),
            AbilityUse::Keyword(keyword, arguments) => {
                self.call(self.lexicon.find(|it| it == Denotes::Keyword(*keyword)), arguments, span)
            }
            _ => Err(span),
        }
    }

    fn ability(&mut self, ability: &AbilityDef) -> Lifted {
        let outer = (self.event, self.modes.take(), std::mem::replace(&mut self.actor, "you"));
        let lifted = self.ability_here(ability);
        (self.event, self.modes, self.actor) = outer;
        lifted
    }

    fn ability_here(&mut self, ability: &AbilityDef) -> Lifted {
        let span = ability.span;
        let only = self.optional(ability.only)?;
        let is_activated = matches!(ability.kind, AbilityKind::Activated { .. });
        if !self.program.has_derived_zones(ability) || !is_activated && !only.is("nil") {
            return Err(span);
        }
        let watched = match &ability.kind {
            AbilityKind::Triggered(it) => Some((it.pattern, it.event, it.condition)),
            AbilityKind::Replacement(it) => Some((it.pattern, it.event, it.condition)),
            _ => None,
        };
        let mut head = Vec::new();
        if let Some((pattern, event, condition)) = watched {
            let pattern = self.node(pattern)?;
            self.event = Some((event, self.lexicon.expanded(&pattern).word()));
            head = vec![pattern, self.optional(condition)?];
        }
        let targets = self.targets(ability)?;
        let body = self.block(ability.body)?;
        let mentions = |it: &Term| {
            let terms = self.values.values().chain([&body]);
            terms.into_iter().any(|term| term.count(&|part| part == it) > 0)
        };
        if !targets.iter().all(mentions) {
            return Err(span);
        }
        let name = match &ability.kind {
            AbilityKind::Spell => "spell",
            AbilityKind::Static => "static",
            AbilityKind::Reflexive => return Ok(body),
            AbilityKind::Activated { cost, manner: Manner::Ordinary } => {
                head = vec![self.node(*cost)?, only];
                "activated"
            }
            AbilityKind::Activated { cost, manner: Manner::Loyalty } if only.is("nil") => {
                head = self.node(*cost)?.items().iter().flat_map(|it| it.parts.to_vec()).collect();
                "loyalty"
            }
            AbilityKind::Chapter(numbers) => {
                head = vec![list(numbers.iter().map(|it| atom(&it.to_string())).collect())];
                "chapter"
            }
            AbilityKind::Triggered(it) if !it.immediate => match (it.batch, it.once) {
                (false, false) => "when",
                (true, false) => "batch",
                (false, true) => "next",
                (true, true) => return Err(span),
            },
            AbilityKind::Replacement(it) if !it.optional && !it.once => {
                let edits = body.count(&|part| part.is("edit")) > 0;
                if it.keeps_event && !edits { "as" } else { "replace" }
            }
            AbilityKind::CastOption { role, cost } if body.is("nil") => match role {
                CostRole::Additional => return Ok(form("additional", [self.node(*cost)?])),
                CostRole::Alternative => return Ok(form("alternative", [self.node(*cost)?])),
                _ => return Err(span),
            },
            _ => return Err(span),
        };
        Ok(form(name, head.into_iter().chain([body])))
    }

    fn targets(&mut self, ability: &AbilityDef) -> Lifted<Vec<Term>> {
        let mut targets = Vec::new();
        for slot in &ability.slots {
            if slot.divide.is_some() {
                return Err(ability.span);
            }
            let count = self.optional(slot.count)?;
            let outer = std::mem::replace(&mut self.preposition, "from");
            let target = form("target", [count, self.filter(slot.filter, None)?]);
            self.preposition = outer;
            targets.push(self.name(Some(slot.local), Some(target)));
        }
        if let Some(modal) = &ability.modal {
            if modal.repeatable || modal.unchosen || modal.modes.iter().any(|it| it.cost.is_some())
            {
                return Err(ability.span);
            }
            let modes = modal.modes.iter().map(|it| Ok(form("mode", [self.block(it.body)?])));
            let modes = list(modes.collect::<Lifted<_>>()?);
            self.modes = Some(form("modes", [self.node(modal.count)?, modes]));
        }
        Ok(targets)
    }

    fn name(&mut self, local: Option<Local>, value: Option<Term>) -> Term {
        let variable = Term::new(Head::Variable(self.variables), []);
        self.values.extend(value.map(|value| (self.variables, value)));
        self.locals.extend(local.map(|local| (local.0, variable.clone())));
        self.variables += 1;
        variable
    }

    fn optional(&mut self, node: Option<NodeId>) -> Lifted {
        node.map_or(Ok(atom("nil")), |node| self.node(node))
    }

    fn block(&mut self, node: NodeId) -> Lifted {
        let nodes = match &self.program[node] {
            Node::Block(nodes) => &nodes[..],
            Node::Nothing => &[],
            _ => &[node],
        };
        let outer = self.earlier.replace(Vec::new());
        for node in nodes {
            let statement = match &self.program[*node] {
                Node::Set(Place::Local(local), value) if !self.locals.contains_key(&local.0) => {
                    // Any other value could change before the words that mention it.
                    let action = self.node(*value)?;
                    if !self.has_referent(&action) {
                        return Err(self.program.span(*node));
                    }
                    form("let", [self.name(Some(*local), None), action])
                }
                _ => self.node(*node)?,
            };
            self.earlier.get_or_insert_default().push(statement);
        }
        Ok(list(std::mem::replace(&mut self.earlier, outer).unwrap_or_default()))
    }

    fn has_referent(&self, action: &Term) -> bool {
        self.lexicon.entry(action).is_some_and(|it| it.is_action() && it.referents().count() > 0)
    }

    fn nodes(&mut self, nodes: &[NodeId]) -> Lifted<Vec<Term>> {
        nodes.iter().map(|node| self.node(*node)).collect()
    }

    fn node(&mut self, node: NodeId) -> Lifted {
        let (span, lexicon) = (self.program.span(node), self.lexicon);
        self.steps += 1;
        if self.steps > MOST_STEPS {
            return Err(span);
        }
        Ok(match &self.program[node] {
            Node::Nothing => atom("nothing"),
            Node::Bool(value) => atom(&value.to_string()),
            Node::Int(value) => atom(&value.to_string()),
            Node::Mana(mana) => atom(&mana.to_string()),
            Node::Word(word) | Node::Printed(word) => self.word(*word).ok_or(span)?,
            Node::This => atom("this"),
            Node::You => atom("you"),
            Node::Actor => atom(self.actor),
            Node::X => atom("X"),
            Node::TapSymbol => list(vec![atom("{T}")]),
            Node::UntapSymbol => list(vec![atom("{Q}")]),
            Node::Get(Place::Local(local)) | Node::GetPattern(local) | Node::Force(local) => {
                self.locals.get(&local.0).ok_or(span)?.clone()
            }
            Node::Quote(inner) => self.node(*inner)?,
            Node::Block(nodes) if nodes.len() == 1 => self.node(nodes[0])?,
            Node::Primitive(primitive, arguments) => {
                let is_it = |it| matches!(it, Denotes::Primitive(_, own) if own == *primitive);
                self.call(lexicon.find(is_it), arguments, span)?
            }
            Node::Call(function, arguments) => {
                let is_it = |it| matches!(it, Denotes::Function(_, own) if own == *function);
                self.call(lexicon.find(is_it), arguments, span)?
            }
            Node::Pattern(kind, fields) => self.pattern(*kind, fields, span)?,
            Node::Binary(operator, left, right) => {
                let sides = [self.node(*left)?, self.node(*right)?];
                match operator {
                    Operator::Subtract if sides[0].is("0") => form("neg", [sides[1].clone()]),
                    _ => form(symbol(*operator), sides),
                }
            }
            Node::Not(inner) => form("not", [self.node(*inner)?]),
            Node::Matches(value, filter) => {
                form("is", [self.node(*value)?, self.filter(*filter, None)?])
            }
            Node::OneOf(options) | Node::AnyOf(options) => join("|", self.nodes(options)?),
            Node::AllOf(_) => self.filter(node, None)?,
            Node::NoneOf(inner) => form("!", [self.node(*inner)?]),
            Node::Where { subject, condition } => {
                let outer = self.locals.insert(subject.0, atom("candidate"));
                let condition = self.node(*condition)?;
                self.locals.extend(outer.map(|outer| (subject.0, outer)));
                if condition.count(&|part| part.is("where")) > 0 {
                    return Err(span);
                }
                form("where", [condition])
            }
            Node::Describe { words, .. } => {
                let words = self.nodes(words)?;
                self.description(words)
            }
            Node::Abilities(lines) => match &lines[..] {
                [line @ AbilityUse::Ability(_)] => form("quoted", [self.line(line, span)?]),
                [line] => self.line(line, span)?,
                _ => return Err(span),
            },
            Node::Field(event, field) => match (&self.program[*event], self.event) {
                (Node::Get(Place::Local(local)), Some((own, _))) if *local == own => {
                    form("field", [atom(self.program.fields.word(field.0))])
                }
                _ => return Err(span),
            },
            Node::EditEvent { field, value, .. } => {
                let event = self.event.and_then(|it| it.1).ok_or(span)?;
                let names =
                    [&lexicon.words[event].signature.name, self.program.fields.word(field.0)];
                form("edit", names.map(atom).into_iter().chain([self.node(*value)?]))
            }
            Node::Costs(parts) => {
                let parts = self.nodes(parts)?.into_iter();
                list(parts.flat_map(|it| if it.is(":") { it.items() } else { vec![it] }).collect())
            }
            Node::ActionCost(action) => {
                let outer = (std::mem::replace(&mut self.actor, "actor"), self.earlier.take());
                let action = self.node(*action)?;
                (self.actor, self.earlier) = outer;
                list(vec![action])
            }
            Node::If { condition, then, otherwise } => {
                form("if", [self.node(*condition)?, self.block(*then)?, self.block(*otherwise)?])
            }
            Node::May { who, body } => {
                let who = self.node(*who)?;
                let actor = if who.is("you") { "you" } else { "actor" };
                let outer = std::mem::replace(&mut self.actor, actor);
                let body = self.block(*body)?;
                self.actor = outer;
                form("may", [who, body])
            }
            Node::Reflexive { action, ability } => {
                form("reflexive", [self.node(*action)?, self.ability(&self.program[*ability])?])
            }
            Node::Lasting { duration, body } => {
                let effects = self.block(*body)?;
                match (duration, &effects.items()[..]) {
                    (Duration::Forever, [only]) if only.is("next") => only.clone(),
                    (Duration::Forever, _) => form("forever", [effects]),
                    (Duration::Until(end), _) => form("until", [effects, self.node(*end)?]),
                    (Duration::AsLongAs(test), _) => form("while", [effects, self.node(*test)?]),
                }
            }
            Node::Listen(ability) => self.ability(&self.program[*ability])?,
            Node::Modes => self.modes.clone().ok_or(span)?,
            _ => return Err(span),
        })
    }

    fn word(&self, word: Word) -> Option<Term> {
        let found = match word {
            Word::Subtype(it) => {
                return Some(form("subtype", [atom(self.program.subtypes.word(it.0))]));
            }
            Word::Counter(it @ Counter::Named(_)) => {
                return Some(form("counter", [atom(&self.program.counter_name(it))]));
            }
            Word::Keyword(it) => self.lexicon.find(|own| own == Denotes::Keyword(it))?,
            _ => self.lexicon.find(|own| own == Denotes::Word(word))?,
        };
        let signature = &self.lexicon.words[found].signature;
        Some(match signature.inputs.len() {
            0 => Term::new(Head::Word(found), []),
            _ => form("keyword", [atom(&signature.name)]),
        })
    }

    fn pattern(&mut self, kind: EventKind, fields: &[(Field, NodeId)], span: Span) -> Lifted {
        let word = self.lexicon.find(|it| it == Denotes::Event(kind)).ok_or(span)?;
        let signature = &self.lexicon.words[word].signature;
        let mut parts = vec![atom("anything"); signature.inputs.len()];
        for (field, node) in fields {
            let at = signature.position(self.program.fields.word(field.0)).ok_or(span)?;
            parts[at] = self.argument(word, at, *node)?;
        }
        Ok(Term::new(Head::Word(word), parts))
    }

    fn call(&mut self, word: Option<WordId>, arguments: &[NodeId], span: Span) -> Lifted {
        let word = word.ok_or(span)?;
        let entry = &self.lexicon.words[word];
        let preposition = if entry.is_action() { "from" } else { "in" };
        let outer = std::mem::replace(&mut self.preposition, preposition);
        let parts = arguments.iter().enumerate().map(|(at, node)| self.argument(word, at, *node));
        let parts = parts.collect::<Lifted<Vec<_>>>()?;
        self.preposition = outer;
        Ok(match &entry.shorthand {
            Some(body) if !entry.is_worded() => self.acted(body).fill(&parts),
            _ => Term::new(Head::Word(word), parts),
        })
    }

    fn acted(&self, body: &Term) -> Term {
        match body.view().0 {
            "actor" => atom(self.actor),
            ":" => body.clone(),
            _ => body.map(|part| self.acted(part)),
        }
    }

    fn argument(&mut self, word: WordId, at: usize, node: NodeId) -> Lifted {
        let entry = &self.lexicon.words[word];
        if let Sort::Filter(_) = entry.signature.inputs[at].sort {
            return self.filter(node, entry.implied_noun(at));
        }
        let mut term = self.node(node)?;
        if term.is("describe") && entry.says_as(at, "token") && !term.parts[0].is("nil") {
            // A token with a size is a creature, and one with no colour is colourless.
            for (part, implied) in [(1, "colorless"), (2, "creature")] {
                let mut words = term.parts[part].items();
                words.retain(|it| !self.lexicon.is_called(it, implied));
                term = term.with_part(part, list(words));
            }
        }
        if self.has_referent(&term) && self.earlier.is_some() {
            let result = self.name(None, None);
            self.earlier.get_or_insert_default().push(form("let", [result.clone(), term]));
            return Ok(result);
        }
        Ok(term)
    }

    /// Filters side by side, in the order that English says them.
    fn filter(&mut self, node: NodeId, implied: Option<&str>) -> Lifted {
        let lexicon = self.lexicon;
        let written = match &self.program[node] {
            Node::AllOf(parts) => self.nodes(parts)?,
            _ => vec![self.node(node)?],
        };
        let mut filters: Vec<_> = written.iter().flat_map(|it| it.operands("&")).collect();
        let is_alone = filters.len() == 1 && implied.is_none();
        let mut needs_card = false;
        for filter in &mut filters {
            let Some(entry) = lexicon.entry(filter) else { continue };
            if entry.signature.result == Sort::Zone && !is_alone || entry.has_label("place") {
                needs_card |= !["battlefield", "stack"].contains(&&*entry.signature.name);
                *filter = form(self.preposition, [filter.clone()]);
            }
        }
        if needs_card && !filters.iter().any(|it| lexicon.rank(it) == 7) {
            filters.extend(lexicon.constant("card"));
        }
        filters.retain(|it| implied.is_none_or(|noun| !lexicon.is_called(it, noun)));
        filters.sort_by_key(|it| lexicon.rank(it));
        Ok(join("&", filters))
    }

    /// `(describe size colours types abilities)`
    fn description(&self, words: Vec<Term>) -> Term {
        let [mut sizes, mut colors, mut types, mut abilities] = [const { Vec::new() }; 4];
        for word in words {
            let signature = self.lexicon.entry(&word).map(|entry| &entry.signature);
            match signature.map(|it| (it.kind(), it.result)) {
                _ if word.is("/") && sizes.is_empty() => sizes.push(word),
                _ if word.is("quoted") => abilities.push(word),
                Some((None, _)) => abilities.push(word),
                Some((_, Sort::Color)) => colors.push(word),
                _ => types.push(word),
            }
        }
        types.sort_by_key(|it| self.lexicon.rank(it));
        let size = sizes.pop().unwrap_or_else(|| atom("nil"));
        form("describe", [size, list(colors), list(types), list(abilities)])
    }
}

fn symbol(operator: Operator) -> &'static str {
    match operator {
        Operator::Add => "+",
        Operator::Subtract => "-",
        Operator::Multiply => "*",
        Operator::Size => "/",
        Operator::Equal => "==",
        Operator::NotEqual => "!=",
        Operator::Less => "<",
        Operator::LessOrEqual => "<=",
        Operator::Greater => ">",
        Operator::GreaterOrEqual => ">=",
        Operator::And => "and",
        Operator::Or => "or",
    }
}
