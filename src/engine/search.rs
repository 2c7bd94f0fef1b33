//! Trying things on forks: whether an action can be completed, and every way that it can go.

use super::ask::Asking;
use super::*;
use std::rc::Rc;

/// Answers the questions of a trial: first from a list, and then by walking the tree of options.
#[derive(Default)]
pub(super) struct Probe {
    given: Vec<Choice>,
    /// The branch taken at each question after those.
    trail: Vec<Branch>,
    taken: Vec<Choice>,
    /// The trial ends as soon as it is known to be feasible.
    dry: bool,
    /// Positions that the search has reached, each with the answers that first led there.
    visited: Vec<(Visit, Vec<Choice>)>,
    /// How many ways have been tried.
    tried: usize,
    /// A run of like questions about mana gets one answer throughout.
    repeats_mana: bool,
}

struct Branch {
    index: usize,
    /// The index that it started at.
    first: usize,
    count: usize,
    /// No other branch would make an unaffordable cost affordable.
    cannot_help_pay: bool,
    /// The options, if they are types of mana.
    mana: Vec<Choice>,
}

/// A point in the ordering of replacement effects, which several orders may lead to.
#[derive(PartialEq)]
pub(super) struct Visit {
    pub answers_before: usize,
    pub applied: Vec<ListenerKey>,
    pub mana: Value,
}

pub(super) type Work<'a> = Rc<dyn Fn(&mut Engine<'a>) -> Run<Value> + 'a>;

/// An action that a player has begun, and that is undone if it turns out to be illegal (733).
pub(super) struct Attempt<'a> {
    state: State,
    scratch: Scratch,
    work: Work<'a>,
    pub answers: Vec<Choice>,
}

const TRIAL_FUEL: usize = 40;
/// After so many ways, a search tries only those that differ from its first in one answer. Their
/// number grows with the options, and not with the sets of them.
const FULL_SEARCH: usize = 128;
const FULL_LISTING: usize = 512;

impl<'a> Engine<'a> {
    /// Runs `work` on a fork for each way of answering its questions, and calls `found` after each
    /// that succeeds, until that returns true. Gives the first failure if none succeeded.
    pub(super) fn explore(
        &mut self,
        given: Vec<Choice>,
        dry: bool,
        work: &dyn Fn(&mut Self) -> Run<Value>,
        found: impl FnMut(&mut Self, &[Choice]) -> bool,
    ) -> Run<Result<(), Illegal>> {
        self.run_probe(Probe { given, dry, ..Probe::default() }, work, found)
    }

    /// The same, where mana "in any combination" is only tried all of one type.
    pub(super) fn explore_plainly(
        &mut self,
        work: &dyn Fn(&mut Self) -> Run<Value>,
        found: impl FnMut(&mut Self, &[Choice]) -> bool,
    ) -> Run<Result<(), Illegal>> {
        self.run_probe(Probe { repeats_mana: true, ..Probe::default() }, work, found)
    }

    fn run_probe(
        &mut self,
        mut probe: Probe,
        work: &dyn Fn(&mut Self) -> Run<Value>,
        mut found: impl FnMut(&mut Self, &[Choice]) -> bool,
    ) -> Run<Result<(), Illegal>> {
        let (state, scratch) = (self.state.clone(), self.scratch.clone());
        let outer = (self.probe.take(), self.attempt.take());
        let mut verdict = None;
        let ending = loop {
            (self.probe, self.scratch.supposing) = (Some(probe), true);
            let result = self.spend_fuel(TRIAL_FUEL).and_then(|()| work(self));
            probe = self.probe.take().unwrap_or_default();
            let (enough, unaffordable) = match result {
                Ok(_) | Err(Stop::Feasible | Stop::GameOver) => {
                    verdict = Some(Ok(()));
                    (found(self, &probe.taken), false)
                }
                Err(Stop::Illegal(illegal)) => {
                    verdict.get_or_insert(Err(illegal));
                    (false, illegal.unaffordable)
                }
                Err(stop) => break Err(stop),
            };
            if enough || !probe.advance(unaffordable) {
                break Ok(verdict.unwrap_or(Ok(())));
            }
            (self.state, self.scratch) = (state.clone(), scratch.clone());
        };
        (self.state, self.scratch) = (state, scratch);
        (self.probe, self.attempt) = outer;
        ending
    }

    /// Whether some answers would let `work` succeed, and if not, why.
    pub(super) fn trial(
        &mut self,
        work: &dyn Fn(&mut Self) -> Run<Value>,
    ) -> Run<Result<(), Illegal>> {
        self.explore(Vec::new(), true, work, |_, _| true)
    }

    pub(super) fn can(&mut self, work: &dyn Fn(&mut Self) -> Run<Value>) -> Run<bool> {
        Ok(self.trial(work)?.is_ok())
    }

    /// Runs `work` with these answers, and the first option wherever they run out.
    pub(super) fn with_answers<T>(
        &mut self,
        given: Vec<Choice>,
        work: impl FnOnce(&mut Self) -> Run<T>,
    ) -> Run<T> {
        let outer = (self.probe.replace(Probe { given, ..Probe::default() }), self.attempt.take());
        let result = work(self);
        (self.probe, self.attempt) = outer;
        result
    }

    /// Runs `work` once, asking nobody, and drops what it changed.
    pub(super) fn on_a_fork<T>(&mut self, work: impl FnOnce(&mut Self) -> Run<T>) -> Run<T> {
        let saved = (self.state.clone(), self.scratch.clone());
        self.scratch.supposing = true;
        let result = self.with_answers(Vec::new(), work);
        (self.state, self.scratch) = saved;
        result
    }

    /// Does something that may turn out illegal, in which case it is undone and gives `None`.
    /// Until `commit_attempt`, a player is offered only options with which it can be completed.
    pub(super) fn attempt(&mut self, work: Work<'a>) -> Run<Option<Value>> {
        if self.probe.is_some() || self.attempt.is_some() {
            return work(self).map(Some);
        }
        let (state, scratch) = (self.state.clone(), self.scratch.clone());
        self.attempt = Some(Box::new(Attempt {
            state: state.clone(),
            scratch: scratch.clone(),
            work: work.clone(),
            answers: Vec::new(),
        }));
        let result = work(self);
        self.attempt = None;
        match result {
            Err(Stop::Illegal(_)) => {
                (self.state, self.scratch) = (state, scratch);
                self.state.notes_mut().undone += u32::from(self.conceded.is_empty());
                self.keep_concessions().map(|()| None)
            }
            other => other.map(Some),
        }
    }

    /// Does something for an effect if it can be done. In a cost or a `may`, it must be.
    pub(super) fn attempt_if_possible(&mut self, work: Work<'a>) -> Run<Value> {
        if self.scratch.strict {
            return self.with(|s| &mut s.strict, false, |engine| work(engine));
        }
        if !self.can(&*work)? {
            return Ok(Value::Nothing);
        }
        Ok(self.attempt(work)?.unwrap_or_default())
    }

    /// Marks the point after which an attempt cannot fail.
    pub(super) fn commit_attempt(&mut self) -> Run<()> {
        if self.scratch.within_attempt {
            return Ok(());
        }
        self.attempt = None;
        if self.is_dry() { Err(Stop::Feasible) } else { Ok(()) }
    }

    pub(super) fn is_dry(&self) -> bool {
        self.probe.as_ref().is_some_and(|probe| probe.dry)
    }

    pub(super) fn can_prune(&self) -> bool {
        self.attempt.is_some() && self.probe.is_none()
    }

    /// Whether the next answer is the search's own pick.
    pub(super) fn is_searching(&self) -> bool {
        self.probe.as_ref().is_some_and(|probe| probe.taken.len() >= probe.given.len())
    }

    pub(super) fn is_last_answer(&self, answer: &Choice) -> bool {
        self.probe.as_ref().is_some_and(|probe| probe.taken.last() == Some(answer))
    }

    pub(super) fn answers_in_trial(&self) -> usize {
        self.probe.as_ref().map_or(0, |probe| probe.taken.len())
    }

    /// Whether the attempt in progress could be completed after this answer.
    pub(super) fn try_next(&mut self, answer: &Choice) -> Run<Result<(), Illegal>> {
        let Some(attempt) = &self.attempt else { return Ok(Ok(())) };
        let given = attempt.answers.iter().chain([answer]).cloned().collect();
        let work = attempt.work.clone();
        let (state, scratch) = (attempt.state.clone(), attempt.scratch.clone());
        let now = (
            std::mem::replace(&mut self.state, state),
            std::mem::replace(&mut self.scratch, scratch),
        );
        let work = |engine: &mut Self| engine.keep_concessions().and_then(|()| work(engine));
        let verdict = self.explore(given, true, &work, |_, _| true);
        (self.state, self.scratch) = now;
        verdict
    }

    pub(super) fn answer_in_trial(
        &mut self,
        asking: Asking,
        options: impl FnOnce(&mut Self) -> Run<Vec<Choice>>,
    ) -> Run<Choice> {
        let mut options = if self.is_searching() { options(self)? } else { Vec::new() };
        let Some(probe) = &mut self.probe else { return illegal("no trial is running") };
        let choice = match probe.taken.len().checked_sub(probe.given.len()) {
            None => probe.given[probe.taken.len()].clone(),
            Some(_) if options.is_empty() => return illegal("there is nothing legal to choose"),
            Some(depth) => {
                if depth == probe.trail.len() {
                    let is_order =
                        matches!(asking.question, Question::OrderCards | Question::OrderTriggers);
                    let is_mana = matches!(options[0], Choice::Color(_) | Choice::Mana(_));
                    // Mana "in any combination" need not be tried in every order.
                    let same = probe.trail.last().filter(|it| is_mana && it.mana == options);
                    let first = same.map_or(0, |it| it.index);
                    let is_settled = is_order
                        || probe.dry && !asking.matters
                        || probe.repeats_mana && same.is_some();
                    probe.trail.push(Branch {
                        index: first,
                        first,
                        mana: if is_mana { options.clone() } else { Vec::new() },
                        count: if is_settled { first + 1 } else { options.len() },
                        cannot_help_pay: !asking.matters
                            || asking.is_rising && !matches!(options[0], Choice::Thing(_)),
                    });
                }
                options.swap_remove(probe.trail[depth].index.min(options.len() - 1))
            }
        };
        probe.taken.push(choice.clone());
        Ok(choice)
    }

    /// Cuts off a search that has been here before by another order, so that `n` replacement
    /// effects cost 2^n trials and not n!.
    pub(super) fn visit_once(&mut self, visit: Visit) -> Run<()> {
        let Some(probe) = &mut self.probe else { return Ok(()) };
        let before = &probe.taken[..visit.answers_before];
        let known =
            |(other, path): &&(Visit, Vec<Choice>)| *other == visit && path.starts_with(before);
        match probe.visited.iter().find(known) {
            Some((_, path)) if *path != probe.taken => return illegal("that order has been tried"),
            Some(_) => {}
            None => probe.visited.push((visit, probe.taken.clone())),
        }
        Ok(())
    }
}

impl Probe {
    /// Gives up the branches below the first answer that is not the first option.
    fn narrow(&mut self) {
        if let Some(at) = self.trail.iter().position(|branch| branch.index > branch.first) {
            self.trail.truncate(at + 1);
        }
    }

    /// Moves on to the next untried branch, if there is one.
    fn advance(&mut self, unaffordable: bool) -> bool {
        self.taken.clear();
        self.tried += 1;
        if self.tried >= if self.dry { FULL_SEARCH } else { FULL_LISTING } {
            self.narrow();
        }
        while let Some(branch) = self.trail.last_mut() {
            branch.index += 1;
            if branch.index < branch.count && !(unaffordable && branch.cannot_help_pay) {
                return true;
            }
            self.trail.pop();
        }
        false
    }
}
