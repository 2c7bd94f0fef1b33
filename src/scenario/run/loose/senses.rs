//! What else a loose answer may have been meant as.

use super::super::session::Waiting;
use super::Reading;
use crate::engine::{self, Decision, Question};
use crate::scenario::ast::{Answer, Choice};

const MOST_JOINED: usize = 8;

/// Which questions take an answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(in super::super) enum Sense {
    /// The first for which it is legal.
    #[default]
    Plain,
    /// The first of those that needs an answer.
    Kept,
    /// Also one that is put in other words, or that is a mere formality.
    Stretched,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rewording {
    In(Sense),
    /// Each item of its list is an answer.
    Split,
    /// It makes one list with so many of its player's next answers.
    Join(usize),
}

pub(super) fn candidates(answers: &[Waiting]) -> Vec<(usize, Rewording)> {
    let mut found = Vec::new();
    for (at, waiting) in answers.iter().enumerate() {
        if waiting.sense == Sense::Plain {
            found.extend([Sense::Kept, Sense::Stretched].map(|it| (at, Rewording::In(it))));
        }
        if let Some(items) = list(waiting) {
            found.extend((items.len() > 1).then_some((at, Rewording::Split)));
            let most = followers(answers, at).take(MOST_JOINED).count();
            found.extend((1..=most).map(|n| (at, Rewording::Join(n))));
        }
    }
    found
}

/// How much it counts when it is left over, which no rewording changes.
pub(super) fn weight(waiting: &Waiting) -> usize {
    list(waiting).map_or(1, <[_]>::len)
}

fn list(waiting: &Waiting) -> Option<&[Choice]> {
    let Answer::Choose(items) = &waiting.answer else { return None };
    let is_item = |it: &Choice| !matches!(it, Choice::Yes | Choice::No | Choice::Nothing);
    items.iter().all(is_item).then_some(items)
}

/// The next answers of the same player, for as long as they list the same kind of thing.
fn followers(answers: &[Waiting], at: usize) -> impl Iterator<Item = usize> {
    let kind = |at: usize| list(&answers[at]).and_then(<[_]>::first).map(std::mem::discriminant);
    (at + 1..answers.len())
        .filter(move |next| answers[*next].player.text == answers[at].player.text)
        .take_while(move |next| kind(*next) == kind(at) && answers[*next].meanwhile.is_empty())
}

impl Reading {
    pub(in super::super) fn reword(&self, mut answers: Vec<Waiting>) -> Vec<Waiting> {
        for (at, rewording) in self.rewordings.iter().copied() {
            let mut items = list(&answers[at]).unwrap_or_default().to_vec();
            match rewording {
                Rewording::In(sense) => answers[at].sense = sense,
                Rewording::Split => {
                    let bare = Waiting { meanwhile: Vec::new(), ..answers[at].clone() };
                    let one = |item| Waiting { answer: Answer::Choose(vec![item]), ..bare.clone() };
                    let rest = items.split_off(1);
                    answers[at].answer = Answer::Choose(items);
                    answers.splice(at + 1..at + 1, rest.into_iter().map(one));
                }
                Rewording::Join(count) => {
                    let joined: Vec<_> = followers(&answers, at).take(count).collect();
                    for (gone, next) in joined.into_iter().enumerate() {
                        items.extend_from_slice(
                            list(&answers.remove(next - gone)).unwrap_or_default(),
                        );
                    }
                    answers[at].answer = Answer::Choose(items);
                }
            }
        }
        answers
    }
}

impl Waiting {
    /// The option that a stretched `yes`, `no` or `nothing` means.
    pub(in super::super) fn stretched_option(&self, decision: &Decision) -> Option<usize> {
        use engine::Choice::{Done, No, Number, Way, Word};
        let Answer::Choose(items) = &self.answer else { return None };
        let find = |test: &dyn Fn(&engine::Choice) -> bool| decision.options.iter().position(test);
        let is_special = |option: &engine::Choice| matches!(option, Way(way) if way.special);
        match (&items[..], &decision.options[..]) {
            _ if self.sense != Sense::Stretched => None,
            ([Choice::Yes], [Way(_), ..]) => find(&is_special),
            ([Choice::No], [Way(_), _, ..]) => find(&|option| !is_special(option)),
            ([Choice::Yes], [Number(_) | Word(_), Number(_) | Word(_)]) => Some(0),
            ([Choice::No], [Number(_) | Word(_), Number(_) | Word(_)]) => Some(1),
            ([Choice::No], _) => find(&|option| *option == Done),
            ([Choice::Nothing], _) if decision.question == Question::May => {
                find(&|option| *option == No)
            }
            _ => None,
        }
    }

    /// A stretched `chooses` also gives an order.
    pub(in super::super) fn stretched_order(&self) -> Option<Answer> {
        let source = |item: &Choice| match item {
            Choice::Thing(thing) => Some((thing.clone(), None)),
            _ => None,
        };
        let items = list(self).filter(|_| self.sense == Sense::Stretched)?;
        items.iter().map(source).collect::<Option<_>>().map(Answer::Order)
    }
}
