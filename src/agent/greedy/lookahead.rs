//! Plays forks to the end of the turn, trying a few answers to each question on the way.

use super::combat::Declaration;
use super::instinct;
use super::position::Judge;
use super::worth::Score;
use crate::engine::{Choice, Decision, PlayerId, Question, State, Thing};
use crate::host::{AtPriority, Fork};
use crate::ir::Step;

/// How many of a decision's options are tried.
const MOST_OPTIONS: usize = 16;
/// How many lines of play are followed from each.
const LINES: usize = 8;
/// A line that asks more questions than this is scored where it stands.
const LONGEST_LINE: usize = 150;
/// Each answer replays its step, so looking ahead in a step of more replies than this is too slow.
const LONGEST_REPLAY: usize = 48;

pub(super) struct Lookahead<'a> {
    root: Fork<'a>,
    pub judge: Judge<'a>,
}

impl<'a> Lookahead<'a> {
    pub fn new(fork: &Fork<'a>, me: PlayerId) -> Lookahead<'a> {
        Lookahead { root: fork.clone(), judge: Judge::new(fork, me) }
    }

    /// The best answer to the open decision, which is not about priority.
    pub fn best_answer(mut self) -> Option<Choice> {
        let decision = self.root.decision()?;
        let state = self.root.state();
        let is_routine = state.turn.number == 0 || state.turn.step == Step::Cleanup;
        if is_routine
            || drags_on(&self.root, decision)
            || !instinct::is_worth_weighing(decision.question)
        {
            return by_instinct(&self.root, decision, &mut None);
        }
        self.judge.minds_colors = decision.question == Question::Choose;
        let mut options = instinct::ranked(&self.root, decision);
        options.truncate(MOST_OPTIONS);
        if options.len() == 1 {
            return options.pop();
        }
        let lines = (3 * LINES / options.len()).clamp(1, LINES);
        let scores = options.iter().map(|option| self.value_within(&self.root, option, lines));
        let best = first_best(options.iter().zip(scores).filter_map(|(o, s)| Some((o, s?))));
        best.map(|(option, _)| option).or(options.first()).cloned()
    }

    /// The score at the end of the turn if this option is taken, and nobody does anything more.
    pub fn value(&self, fork: &Fork<'a>, choice: &Choice) -> Option<Score> {
        self.value_within(fork, choice, LINES)
    }

    /// The fork at its next priority decision, as `at_priority` sees to, with all else by instinct.
    pub fn next_priority(
        &self,
        choice: &Choice,
        at_priority: &dyn Fn(&State, PlayerId) -> AtPriority,
    ) -> Option<Fork<'a>> {
        let (mut fork, mut declaration) = (self.root.after(choice, at_priority)?, None);
        for _ in 0..LONGEST_LINE {
            let decision = fork.decision()?;
            if decision.question == Question::Priority {
                return Some(fork);
            }
            fork = fork.after(&by_instinct(&fork, decision, &mut declaration)?, at_priority)?;
        }
        None
    }

    fn value_within(&self, fork: &Fork<'a>, choice: &Choice, lines: usize) -> Option<Score> {
        let turn = self.root.state().turn.number;
        let until_next_turn = |state: &State, _| match state.turn.number == turn {
            true => AtPriority::Pass,
            false => AtPriority::Halt,
        };
        let (mut fork, mut declaration) = (fork.after(choice, &until_next_turn)?, None);
        for _ in 0..LONGEST_LINE {
            let Some(decision) = fork.decision().filter(|it| !drags_on(&fork, it)) else { break };
            let breadth = self.breadth(&fork, decision).min(lines);
            if breadth > 1 {
                let mut options = instinct::ranked(&fork, decision);
                options.truncate(breadth);
                if options.len() > 1 {
                    let each = lines / options.len();
                    let scores = options.iter().filter_map(|o| self.value_within(&fork, o, each));
                    return scores.reduce(Score::max);
                }
            }
            let answer = by_instinct(&fork, decision, &mut declaration)?;
            fork = fork.after(&answer, &until_next_turn)?;
        }
        Some(self.judge.score(&fork))
    }

    /// How many options are tried of a decision that comes up along a line.
    fn breadth(&self, fork: &Fork, decision: &Decision) -> usize {
        let (state, root) = (fork.state(), self.root.state());
        let is_guess = |option: &Choice| match option {
            Choice::Thing(Thing::Object(id)) => self.judge.is_guess(state, *id),
            _ => false,
        };
        let is_now = (state.turn.number, state.turn.step) == (root.turn.number, root.turn.step);
        match decision.question {
            _ if decision.player != self.judge.me || !is_now => 1,
            // Making the most of cards that were made up would be wishful.
            _ if decision.options.iter().any(is_guess) => 1,
            Question::Targets => LINES,
            Question::Modes | Question::Way => 3,
            Question::Choose | Question::May | Question::OptionalCost | Question::Cost => 2,
            _ => 1,
        }
    }
}

/// A declaration has a question for each creature, and is planned as a whole.
fn drags_on(fork: &Fork, decision: &Decision) -> bool {
    fork.replay_length() > LONGEST_REPLAY
        && !matches!(decision.question, Question::Attack(_) | Question::Block(_))
}

/// An answer without looking ahead. A declaration is planned once, and kept for its other parts.
fn by_instinct(
    fork: &Fork,
    decision: &Decision,
    declaration: &mut Option<Declaration>,
) -> Option<Choice> {
    match decision.question {
        Question::Attack(creature) | Question::Block(creature) => {
            declaration.take_if(|planned| !planned.is_for(fork.state(), decision));
            let planned = declaration.get_or_insert_with(|| Declaration::plan(fork, decision));
            planned.answer(creature, decision)
        }
        _ => instinct::ranked(fork, decision).into_iter().next(),
    }
}

/// The first of those with the highest score, where rounding does not count as higher.
pub(super) fn first_best<T>(scored: impl Iterator<Item = (T, Score)>) -> Option<(T, Score)> {
    scored.reduce(|best, next| if next.1 > best.1 + 1e-6 { next } else { best })
}
