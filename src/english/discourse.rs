//! What the words so far have mentioned. Reading and saying keep it in the same way, so a pronoun
//! is said only where it would be read as the same thing.

mod events;
mod pronouns;

use super::grammar::{Item, Mention, Number, Register, Rule};
use super::lexicon::{Lexicon, Value, describes, subject};
use super::term::{Head, Term, atom, form, leaf};
use crate::ir::{Sort, Subject};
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
    /// The origin of each rule that this ability has used.
    pub used: Vec<usize>,
    referents: Vec<Referent>,
    /// The referents before this belong to earlier abilities.
    ability_start: usize,
    is_spell: bool,
    /// Something in this ability has been given other types.
    pub has_changed_types: bool,
}

/// Where a rule began.
pub(super) struct Mark {
    scope: Scope,
    x: Option<Term>,
    referents: usize,
    used: usize,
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
            used: Vec::new(),
            referents: Vec::new(),
            ability_start: 0,
            is_spell,
            has_changed_types: false,
        }
    }

    pub fn start_ability(&mut self) {
        self.used.clear();
        self.has_changed_types = false;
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
            used: self.used.len(),
            values: self.values.len(),
        }
    }

    pub fn undo(&mut self, mark: &Mark) {
        (self.scope, self.x) = (mark.scope.clone(), mark.x.clone());
        self.referents.truncate(mark.referents);
        self.used.truncate(mark.used);
        self.values.truncate(mark.values);
    }

    /// Ends a rule. `number` is passed on to the words after it.
    pub fn leave(&mut self, rule: &Rule, mark: Mark, number: Option<Number>) {
        self.used.push(rule.origin);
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
            Item::Unsettled => {
                let mut since =
                    self.referents.iter().skip(self.scope.settled.max(self.scope.floor));
                return !is_saying || since.any(|it| it.is_provisional);
            }
            Item::Yours(wanted) => return self.scope.actor.is("you") == *wanted,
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
}
