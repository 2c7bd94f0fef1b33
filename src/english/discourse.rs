//! What the words so far have mentioned. Reading and saying keep it in the same way, so a pronoun
//! is said only where it would be read as the same thing.

use super::grammar::{Item, Mention, Number, Register, Rule};
use super::lexicon::{Lexicon, Value, describes, subject};
use super::term::{Head, NIL, Term, atom, form, leaf, text};
use crate::ir::{Denotes, Sort, Subject};
use std::sync::Arc;

/// The pronouns that suit something.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Object,
    Objects,
    Player,
    Players,
    /// An object or a player.
    Thing,
    Amount,
    Other,
}

#[derive(Clone)]
struct Referent {
    /// `None` if a script cannot name it here. It still takes the pronouns that fit it.
    term: Option<Term>,
    class: Class,
    tags: Arc<[String]>,
    /// Where its nouns are found.
    noun: Term,
    /// It was mentioned under a condition, so a sentence that goes on about it is under that too.
    is_provisional: bool,
}

impl Referent {
    fn new(term: Option<Term>, class: Class, tags: Arc<[String]>, noun: Term) -> Self {
        Referent { term, class, tags, noun, is_provisional: false }
    }

    fn has(&self, tag: &str) -> bool {
        self.tags.iter().any(|it| it == tag)
    }
}

/// What a rule fixes for the words inside it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Scope {
    pub actor: Term,
    pub subject: Term,
    pub number: Number,
    pub flags: u64,
    /// The referents before this are out of reach.
    floor: usize,
    /// The words are those of an ability in quotes.
    is_quoted: bool,
    /// The referents before this belong to an outer event.
    outer: usize,
    /// The referents before this can be used though they are provisional.
    settled: usize,
}

#[derive(Clone)]
pub(super) struct Discourse<'a> {
    pub lexicon: &'a Lexicon,
    pub values: Vec<Value>,
    pub scope: Scope,
    /// What "where X is" has defined.
    pub x: Option<Term>,
    referents: Vec<Referent>,
    /// The referents before this belong to earlier abilities.
    ability_start: usize,
    is_spell: bool,
}

/// Where a rule began.
pub(super) struct Mark {
    scope: Scope,
    x: Option<Term>,
    referents: usize,
    pub values: usize,
}

impl<'a> Discourse<'a> {
    pub fn new(lexicon: &'a Lexicon, flags: u64, is_spell: bool) -> Self {
        let scope = Scope {
            actor: atom("you"),
            subject: atom("nil"),
            number: Number::One,
            flags,
            floor: 0,
            is_quoted: false,
            outer: 0,
            settled: 0,
        };
        Discourse {
            lexicon,
            values: Vec::new(),
            scope,
            x: None,
            referents: Vec::new(),
            ability_start: 0,
            is_spell,
        }
    }

    pub fn start_ability(&mut self) {
        self.ability_start = self.referents.len();
        (self.scope.floor, self.x) = (self.ability_start, None);
    }

    /// Enough of the referents to tell two ways of starting a sentence apart.
    pub fn outline(&self) -> (usize, Option<Term>) {
        (self.referents.len(), self.referents.last().and_then(|it| it.term.clone()))
    }

    /// The latest referent still takes its pronouns, but none of them can be used.
    pub fn unname(&mut self, term: &Term) {
        if let Some(latest) = self.referents.last_mut() {
            latest.term.take_if(|it| it == term);
        }
    }

    pub fn mark(&self) -> Mark {
        Mark {
            scope: self.scope.clone(),
            x: self.x.clone(),
            referents: self.referents.len(),
            values: self.values.len(),
        }
    }

    pub fn undo(&mut self, mark: &Mark) {
        (self.scope, self.x) = (mark.scope.clone(), mark.x.clone());
        self.referents.truncate(mark.referents);
        self.values.truncate(mark.values);
    }

    /// Ends a rule. `number` is passed on to the words after it.
    pub fn leave(&mut self, rule: &Rule, mark: Mark, number: Option<Number>) {
        let is_own = |it: &Item| matches!(it, Item::Apart);
        if rule.shape.is("mode") || rule.items.iter().any(is_own) {
            self.referents.truncate(mark.referents);
            self.x = mark.x;
        } else if rule.has_block {
            let is_sealed = rule.shape.any(&|it| it.is("reflexive"));
            let is_later = self.scope.outer != mark.scope.outer;
            let values = &self.values;
            let ends = |term: &Term| match term.variable().and_then(|it| values.get(it)) {
                Some(value) if value.term.is("target") => is_sealed,
                Some(_) => true,
                None => term.is("each") || term.is("each_player") || is_later && term.is("event"),
            };
            let (earlier, own) = self.referents.split_at_mut(mark.referents);
            let is_new = |term: &Term| !earlier.iter().any(|it| it.term.as_ref() == Some(term));
            for referent in own.iter_mut().filter(|_| !rule.shape.is_ability() || is_later) {
                // A link outlasts its block, so what ends here only stops being `it`.
                if referent
                    .term
                    .as_ref()
                    .is_some_and(|it| it.any(&|part| ends(part) && is_new(part)))
                {
                    referent.noun = form("ended", [referent.noun.clone()]);
                }
            }
        }
        if rule.items.iter().any(|it| matches!(it, Item::Provisional)) {
            self.referents[mark.referents..].iter_mut().for_each(|it| it.is_provisional = true);
        }
        self.scope = Scope { number: number.unwrap_or(mark.scope.number), ..mark.scope };
    }

    pub fn bind(&mut self, register: Register, term: Term) {
        match register {
            Register::Actor => self.scope.actor = term,
            Register::Subject => self.scope.subject = term,
        }
    }

    /// Obeys an item that has no words. Gives whether the rule can go on.
    pub fn obey(&mut self, item: &Item, is_strict: bool, is_saying: bool) -> bool {
        match item {
            Item::Bind(register, term) => {
                let term = term
                    .replace(&atom("actor"), &self.scope.actor)
                    .replace(&atom("subject"), &self.scope.subject);
                self.bind(*register, term);
            }
            Item::SetNumber(number) => self.scope.number = *number,
            Item::Agree(numbers) => {
                return numbers.contains(&self.scope.number) || !is_strict && !is_saying;
            }
            Item::SetFlag(flag, true) => self.scope.flags |= flag,
            Item::SetFlag(flag, false) => self.scope.flags &= !flag,
            Item::TestFlag { flag, wanted, is_soft } => {
                return (self.scope.flags & flag != 0) == *wanted || *is_soft && !is_saying;
            }
            Item::Apart => {
                self.scope = Scope {
                    actor: atom("you"),
                    flags: 0,
                    floor: self.referents.len(),
                    is_quoted: true,
                    ..self.scope.clone()
                };
                self.x = None;
            }
            Item::Later => self.scope.outer = self.referents.len(),
            Item::Afresh => self.scope.settled = self.referents.len(),
            Item::Yours => return self.scope.actor.is("you"),
            Item::Addressed(Register::Actor) => return !is_saying || self.scope.actor.is("you"),
            Item::Addressed(Register::Subject) => {
                return !is_saying || self.scope.subject.is("you");
            }
            Item::Word(..) | Item::Slot { .. } | Item::Mention(_) | Item::Provisional => {}
        }
        true
    }

    pub fn sort(&self, term: &Term) -> Sort {
        self.lexicon.sort(term, &self.values)
    }

    pub fn value<'t>(&'t self, term: &'t Term) -> &'t Term {
        term.variable().and_then(|it| self.values.get(it)).map_or(term, |it| &it.term)
    }

    pub fn name(&mut self, term: Term, is_one: bool) -> Term {
        self.values.push(Value { term, is_one });
        leaf(Head::Variable(self.values.len() - 1))
    }

    /// Whether a second mention of it must be of this very value, and not worked out again.
    pub fn needs_name(&self, term: &Term, mention: &Mention) -> bool {
        term.is("target")
            || self.lexicon.entry(term).is_some_and(|it| it.is_action())
            || term.variable().is_none() && mention.tags.iter().any(|it| it == "fixed")
    }

    pub fn introduce(
        &mut self,
        term: Term,
        mention: &Mention,
        noun: Option<Term>,
        number: Option<Number>,
    ) {
        match mention.tags.first().map(String::as_str) {
            Some(tag @ ("event" | "events")) => return self.watch(&term, tag == "events"),
            Some("single") => return,
            _ if term.is("you") || term.is("nil") => return,
            // "Each creature" is "it" only one at a time, which takes a loop.
            Some(tag)
                if term.is("nothing")
                    || tag == "near" && !matches!(self.sort(&term), Sort::One(_)) =>
            {
                let unnamed = Referent::new(None, Class::Object, mention.tags.clone(), term);
                return self.referents.push(unnamed);
            }
            _ => {}
        }
        let known = self.referents.iter().rfind(|it| it.term.as_ref() == Some(&term));
        let sort = self.sort(&term);
        let class = match known {
            Some(known) => known.class,
            None => self.class(sort, noun.as_ref(), number.map(|it| it != Number::One)),
        };
        let noun = noun.or(known.map(|it| it.noun.clone())).unwrap_or_else(|| term.clone());
        self.referents.push(Referent::new(Some(term), class, mention.tags.clone(), noun));
    }

    fn class(&self, sort: Sort, noun: Option<&Term>, is_many: Option<bool>) -> Class {
        let kind = match (subject(sort), noun) {
            _ if sort == Sort::Int => return Class::Amount,
            _ if !matches!(sort, Sort::One(_) | Sort::Many(_)) && !describes(sort) => {
                return Class::Other;
            }
            (Subject::Thing | Subject::Any, Some(noun)) => subject(self.sort(noun)),
            (own, _) => own,
        };
        match kind {
            Subject::Player if matches!(sort, Sort::One(_)) => Class::Player,
            Subject::Player => Class::Players,
            _ if !matches!(sort, Sort::One(_)) && is_many.unwrap_or(true) => Class::Objects,
            Subject::Thing => Class::Thing,
            _ => Class::Object,
        }
    }

    /// The fields that an event's wording lists, each with its filter and its tags.
    fn fields(&self, pattern: &Term) -> Vec<(&'a str, Sort, Term, &'a [String])> {
        let lexicon = self.lexicon;
        match pattern.view() {
            ("&", [first, ..]) => return self.fields(first),
            ("|", [first, rest @ ..]) => {
                let mut shared = self.fields(first);
                for other in rest.iter().map(|it| self.fields(it)) {
                    shared.retain_mut(|own| {
                        let same = other.iter().find(|it| it.0 == own.0);
                        if let Some(same) = same.filter(|it| it.2 != own.2) {
                            own.2 = form("|", [own.2.clone(), same.2.clone()]);
                        }
                        same.is_some()
                    });
                }
                return shared;
            }
            _ => {}
        }
        let Some(entry) = lexicon.entry(pattern) else { return Vec::new() };
        if !matches!(entry.signature.denotes, Denotes::Event(_)) {
            let body = lexicon.expanded(pattern, &atom("you"));
            return body.map(|it| self.fields(&it)).unwrap_or_default();
        }
        let listed = entry.wordings.iter().flat_map(|it| &it.referents).filter_map(|referent| {
            let at = entry.signature.position(&referent.what)?;
            let noun = referent.noun.as_ref().and_then(|it| lexicon.call(it, Vec::new()));
            let filter = pattern.parts()[at].clone();
            let filter = if filter.is("this") {
                filter
            } else {
                form("&", [filter, noun.unwrap_or(atom("nil"))])
            };
            Some((
                referent.what.as_str(),
                entry.signature.inputs[at].sort,
                filter,
                &referent.tags[..],
            ))
        });
        listed.collect()
    }

    /// Introduces what a trigger or a replacement can refer to. The first listed is the nearest.
    fn watch(&mut self, pattern: &Term, is_batch: bool) {
        let lexicon = self.lexicon;
        let mut fields = self.fields(pattern);
        // "That creature" is "a creature" before it is "equipped creature", which has its own name.
        fields.sort_by_key(|it| matches!(lexicon.name(&it.2), "enchanted" | "equipped"));
        for (name, sort, filter, tags) in fields.into_iter().rev() {
            let field = |owner: Term| form("field", [owner, text(name)]);
            let tags: Arc<[String]> = tags.into();
            let is_player =
                subject(sort) == Subject::Player || subject(self.sort(&filter)) == Subject::Player;
            let one = if is_batch {
                lexicon.call("first", vec![atom("events")])
            } else {
                Some(atom("event"))
            };
            let (term, class) = match sort {
                Sort::Int if is_batch => {
                    (lexicon.call("sum", vec![field(atom("events"))]), Class::Amount)
                }
                Sort::Int => (one.map(field), Class::Amount),
                _ if filter.is("you")
                    || filter.is("anything")
                        && !is_player
                        && !tags.iter().any(|it| it == "implied") =>
                {
                    continue;
                }
                _ if filter.operands("&").iter().any(|it| it.is("this")) => {
                    (Some(atom("this")), Class::Object)
                }
                Sort::Filter(Subject::Player) => (one.map(field), Class::Player),
                _ if is_player => {
                    (one.and_then(|it| lexicon.call("controller", vec![field(it)])), Class::Player)
                }
                _ if is_batch && matches!(self.sort(&filter), Sort::One(_)) => {
                    (one.map(field), Class::Object)
                }
                _ if is_batch => (Some(field(atom("events"))), Class::Objects),
                _ if subject(self.sort(&filter)) == Subject::Thing => {
                    (one.map(field), Class::Thing)
                }
                _ => (one.map(field), Class::Object),
            };
            // Whoever owns what is discarded, or controls what is sacrificed, is "that player".
            for part in filter.operands("&").iter().filter(|_| !is_batch) {
                let relation = match (lexicon.name(part), part.parts()) {
                    (_, [who]) if !describes(self.sort(who)) => continue,
                    ("owned_by", _) => "owner",
                    ("controlled_by" | "opposing", _) => "controller",
                    _ => continue,
                };
                let term = term.clone().and_then(|it| lexicon.call(relation, vec![it]));
                self.referents.push(Referent::new(term, Class::Player, ["it".into()].into(), NIL));
            }
            self.referents.push(Referent::new(term, class, tags, filter));
        }
    }

    /// Whether a noun is among those of a phrase.
    fn is_called(&self, phrase: &Term, noun: &Term) -> bool {
        let phrase = self.value(phrase);
        let within = |parts: &[Term]| parts.iter().any(|it| self.is_called(it, noun));
        match phrase.view() {
            _ if phrase == noun => true,
            _ if self.lexicon.name(noun) == "creature"
                && matches!(self.lexicon.name(phrase), "enchanted" | "equipped") =>
            {
                true
            }
            ("&" | "|" | "ended", parts) => within(parts),
            ("target", parts) => within(&parts[..1]),
            _ => self.lexicon.entry(phrase).is_some_and(|entry| {
                let mut inputs = entry.signature.inputs.iter().zip(phrase.parts());
                let is_own = |sort| {
                    matches!(sort, Sort::Filter(Subject::Object | Subject::Any) | Sort::Description)
                };
                entry.is_action()
                    && inputs.any(|(input, part)| is_own(input.sort) && self.is_called(part, noun))
                    || self.lexicon.name(noun) == "card"
                        && (self.lexicon.is_place(phrase)
                            || entry.signature.name.ends_with("_card"))
            }),
        }
    }

    fn takes(&self, referent: &Referent, tag: &str) -> bool {
        let has = |tag: &str| referent.has(tag);
        let is_this = referent.term.as_ref().is_some_and(|it| it.is("this"));
        let is_one = matches!(referent.class, Class::Object | Class::Thing);
        match tag {
            // What is done to "it" is not done to the clause's own subject, which is "itself".
            "it_besides" | "that_besides" => {
                referent.term.as_ref() != Some(&self.scope.subject)
                    && (self.takes(referent, "that")
                        || tag == "it_besides" && self.takes(referent, "it"))
            }
            // What an event happened to, where that is just "a creature" and has no name of its own.
            "occasion" => {
                let is_named = |it: &Term| {
                    it.is("this")
                        || matches!(self.lexicon.name(it), "other" | "enchanted" | "equipped")
                };
                is_one
                    && referent.term.as_ref().is_some_and(|it| it.is("field"))
                    && !referent.noun.any(&is_named)
            }
            "foreign" => {
                let is_opposing = |it: &Term| self.lexicon.name(it) == "opposing";
                self.takes(referent, "that") && self.value(&referent.noun).any(&is_opposing)
            }
            "it" => {
                is_one
                    && (has("it") || has("near") || has("faint"))
                    && !(is_this && self.is_spell && !self.scope.is_quoted)
            }
            "that" | "them" | "player" | "thing" | "much" if !has("it") && !has("that") => false,
            "that" => is_one && !is_this,
            "them" => referent.class == Class::Objects,
            "player" => matches!(referent.class, Class::Player | Class::Players),
            "players" => referent.class == Class::Players,
            "thing" => referent.class == Class::Thing,
            "much" => referent.class == Class::Amount,
            _ => has(tag),
        }
    }

    /// What `@ref(tag, noun)` or `@earlier(tag)` points to: the nearest referent that goes by the
    /// noun or, failing that, the nearest that could.
    pub fn find(&self, pronoun: &Term) -> Option<(usize, Term)> {
        let [tag, noun] = pronoun.parts() else { return None };
        let is_earlier = pronoun.is("earlier");
        let reach =
            if is_earlier { 0..self.ability_start } else { self.scope.floor..self.referents.len() };
        let mut fitting = reach.rev().filter(|it| self.takes(&self.referents[*it], tag.spelling()));
        let at = match noun.is("nil") {
            true if tag.spelling() == "tested" => self.just_tested()?,
            true => {
                let clear = fitting.clone().find(|it| !self.referents[*it].has("faint"));
                clear.or_else(|| fitting.next())?
            }
            false if tag.spelling() == "occasion" => {
                let is_type = |it: &&Term| matches!(self.sort(it), Sort::CardType | Sort::Subtype);
                let types = noun.operands("&").iter().filter(is_type);
                fitting.find(|at| {
                    types.clone().any(|it| self.is_called(&self.referents[*at].noun, it))
                })?
            }
            false => {
                let is_elsewhere = |it: &Term| {
                    let mut nouns = ["card", "spell"]
                        .into_iter()
                        .filter_map(|it| self.lexicon.call(it, Vec::new()));
                    nouns.any(|other| {
                        !noun.operands("&").contains(&other) && self.is_called(it, &other)
                    })
                };
                let is_exact = |it: &usize| {
                    let own = &self.referents[*it].noun;
                    let is_called = |it: &Term| {
                        self.lexicon.name(it) == "permanent"
                            || it.operands("|").iter().any(|it| self.is_called(own, it))
                    };
                    noun.operands("&").iter().all(is_called) && !is_elsewhere(own)
                };
                // A spell is never "that creature", and only a token is "that token".
                let spell = self.lexicon.call("spell", Vec::new())?;
                let suits_spell = self.is_called(noun, &spell) || self.lexicon.name(noun) == "card";
                let could_be = |it: &usize| {
                    self.lexicon.name(noun) != "token"
                        && (suits_spell || !self.is_called(&self.referents[*it].noun, &spell))
                };
                fitting.clone().find(is_exact).or_else(|| fitting.find(could_be))?
            }
        };
        let referent = &self.referents[at];
        // "Each opponent" is "they" only one at a time, which takes a loop.
        let term = referent
            .term
            .clone()
            .filter(|_| referent.class != Class::Players || tag.spelling() != "player")?;
        if is_earlier {
            // A link holds what one action gave (607.2), and a quoted ability cannot see it.
            let is_alone = fitting.all(|it| self.referents[it].term == referent.term);
            let is_kept = term.variable().is_some()
                && self.lexicon.entry(self.value(&term)).is_some_and(|it| it.is_action());
            return (is_alone && is_kept && !self.scope.is_quoted).then_some((at, term));
        }
        let is_plain = ["it", "that", "them", "player", "it_besides", "that_besides"];
        if referent.is_provisional && at >= self.scope.settled && is_plain.contains(&tag.spelling())
        {
            return None;
        }
        // By a later event, a description would match other objects than it did.
        if at < self.scope.outer && referent.class == Class::Objects && term.is("&") {
            return None;
        }
        let is_outer = at < self.scope.outer
            && !term.is("outer")
            && term.any(&|it| it.is("event") || it.is("events"));
        let term = match term.view() {
            ("outer", [inner]) if self.scope.outer == 0 => inner.clone(),
            _ if is_outer => form("outer", [term]),
            _ => term,
        };
        (!referent.noun.is("ended")).then_some((at, term))
    }

    /// What the last sentence asked about, if all that it did was under that condition.
    fn just_tested(&self) -> Option<usize> {
        let reach = &self.referents[self.scope.floor..];
        let at = reach.iter().rposition(|it| !it.is_provisional)?;
        (reach[at].has("tested") && self.takes(&reach[at], "it")).then_some(self.scope.floor + at)
    }

    /// Resolves a pronoun. What "that creature" points to can be "it" from then on.
    pub fn refer(&mut self, pronoun: &Term) -> Option<Term> {
        let (at, term) = self.find(pronoun)?;
        let referent = &self.referents[at];
        if referent.class != Class::Other && referent.tags[0] != "near" {
            let tags = ["it".into()].into();
            let again =
                Referent::new(Some(term.clone()), referent.class, tags, referent.noun.clone());
            self.referents.push(again);
        }
        Some(term)
    }
}
