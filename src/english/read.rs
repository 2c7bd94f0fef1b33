//! Gives a forest its meaning, in the order of the words. The cheapest derivation whose pronouns
//! and types work out is the reading.

use super::discourse::{Discourse, Mark};
use super::grammar::{Grammar, Item, Number, Rule};
use super::lexicon::{describes, subject};
use super::parse::Forest;
use super::sense;
use super::term::{Head, NIL, Term, atom};
use crate::ir::{Sort, Subject};
use smallvec::{SmallVec, smallvec};
use std::ops::Range;

/// Bounds the derivations that are tried for one paragraph.
const MOST_TRIES: usize = 5_000;

pub(super) struct Reader<'r, 'a> {
    pub grammar: &'a Grammar,
    pub forest: &'r Forest<'r>,
    pub discourse: &'r mut Discourse<'a>,
    pub tries: usize,
    /// The last words that fit a rule and had no meaning.
    pub senseless: Range<usize>,
}

impl Reader<'_, '_> {
    pub fn read(&mut self, span: usize) -> Option<Term> {
        let span = &self.forest.spans[span];
        if span.derivations.is_empty() {
            return Some(self.forest.tokens[span.start].term());
        }
        for derivation in &span.derivations {
            self.tries += 1;
            if self.tries > MOST_TRIES {
                return None;
            }
            let (rule, mark) =
                (&self.grammar.rules[derivation.rule as usize], self.discourse.mark());
            match self.apply(rule, derivation.children as usize, &mark) {
                Some((term, number)) => {
                    let is_numbered = self.grammar.categories[rule.category].is_numbered;
                    self.discourse.leave(rule, mark, number.filter(|_| is_numbered));
                    return Some(term);
                }
                None => self.discourse.undo(&mark),
            }
        }
        if span.start >= self.senseless.end {
            self.senseless = span.start..span.end;
        }
        None
    }

    fn apply(
        &mut self,
        rule: &Rule,
        mut child: usize,
        mark: &Mark,
    ) -> Option<(Term, Option<Number>)> {
        let mut holes: SmallVec<[Term; 4]> = smallvec![NIL; rule.holes];
        let (mut number, mut result) = (None, None);
        let is_strict = self.grammar.categories[rule.category].is_strict;
        for item in &rule.items {
            match item {
                Item::Word(..) => {}
                Item::Slot { category, hole, binds } => {
                    holes[*hole] = self.read(self.forest.children[child] as usize)?;
                    child += 1;
                    if self.grammar.categories[*category].is_numbered {
                        number = number.or(Some(self.discourse.scope.number));
                    }
                    if let Some(register) = binds {
                        self.discourse.bind(*register, holes[*hole].clone());
                    }
                }
                Item::Mention(mention) => {
                    let noun = match &mention.noun {
                        Some(noun) => Some(self.fill(noun, &holes, mark)?),
                        None => None,
                    };
                    let term = match &mention.what {
                        Some(what) => self.fill(what, &holes, mark)?,
                        None => {
                            let mut term =
                                result.take().or_else(|| self.fill(&rule.shape, &holes, mark))?;
                            if self.discourse.needs_name(&term, mention) {
                                term = self.discourse.name(term, number == Some(Number::One));
                            }
                            result.insert(term).clone()
                        }
                    };
                    if mention.tags[0] == "single" {
                        self.fits(&term, Sort::One(Subject::Thing)).then_some(())?;
                    }
                    self.discourse.introduce(term, mention, noun, number);
                }
                _ => {
                    if let Item::SetNumber(own) = item {
                        number = Some(*own);
                    }
                    self.discourse.obey(item, is_strict, false).then_some(())?;
                }
            }
        }
        Some((result.or_else(|| self.fill(&rule.shape, &holes, mark))?, number))
    }

    fn fill(&mut self, shape: &Term, holes: &[Term], mark: &Mark) -> Option<Term> {
        let scope = &self.discourse.scope;
        match shape.view() {
            _ if let Head::Hole(at) = shape.head => return Some(holes[at].clone()),
            ("actor", _) => return Some(scope.actor.clone()),
            ("subject", _) => return Some(scope.subject.clone()).filter(|it| !it.is("nil")),
            ("X", _) => return Some(self.discourse.x.clone().unwrap_or(atom("X"))),
            (_, []) => return Some(shape.clone()),
            _ => {}
        }
        let parts = shape.parts().iter().map(|part| self.fill(part, holes, mark));
        let term = Term::new(shape.head.clone(), parts.collect::<Option<_>>()?);
        match (shape.view().0, term.parts()) {
            ("ref" | "earlier", _) => self.discourse.refer(&term),
            ("define", [value, body]) => self.define(value, body, mark),
            ("may", [who, _]) => self.fits(who, Sort::One(Subject::Player)).then_some(term),
            _ => {
                let entry = shape.word().map(|it| &self.discourse.lexicon.words[it]);
                let mut inputs =
                    entry.into_iter().flat_map(|it| &it.signature.inputs).zip(term.parts());
                inputs.all(|(input, part)| self.fits(part, input.sort)).then_some(())?;
                self.discourse.has_changed_types |=
                    self.discourse.lexicon.name(&term).ends_with("becomes");
                sense::is_sound(self.discourse, shape, &term).then_some(())?;
                let short = self.discourse.lexicon.contractions.iter().find(|it| it.0 == term);
                Some(short.map_or(term, |it| it.1.clone()))
            }
        }
    }

    /// "Where X is" gives its value to the X of the words before it, and of those after.
    fn define(&mut self, value: &Term, body: &Term, mark: &Mark) -> Option<Term> {
        let (x, has_x) = (atom("X"), |it: &Term| it.any(&|part| part.is("X")));
        let own = mark.values..self.discourse.values.len();
        let is_used =
            has_x(body) || self.discourse.values[own.clone()].iter().any(|it| has_x(&it.term));
        // A value that mentions what X describes would be defined by itself.
        let describes_x = |it: &Term| it.variable().is_some() && has_x(self.discourse.value(it));
        (is_used && !has_x(value) && !value.any(&describes_x)).then_some(())?;
        let name = self.discourse.name(value.clone(), true);
        for value in &mut self.discourse.values[own] {
            value.term = value.term.replace(&x, &name);
        }
        Some(body.replace(&x, self.discourse.x.insert(name)))
    }

    /// Several things cannot stand where one is wanted, nor a player where an object is.
    fn fits(&self, argument: &Term, wanted: Sort) -> bool {
        let (Sort::One(kind) | Sort::Many(kind) | Sort::Filter(kind)) = wanted else { return true };
        let given = self.discourse.sort(argument);
        let is_one = argument.variable().is_some_and(|it| self.discourse.values[it].is_one);
        // A property of `all(..)` is the list of its values.
        let is_one = is_one || self.discourse.lexicon.name(argument) == "all";
        let is_several = (matches!(given, Sort::Many(_)) || describes(given)) && !is_one;
        let clashes = matches!(
            (kind, subject(given)),
            (Subject::Player, Subject::Object | Subject::Thing)
                | (Subject::Object, Subject::Player)
        );
        !(clashes || is_several && matches!(wanted, Sort::One(_)))
    }
}
