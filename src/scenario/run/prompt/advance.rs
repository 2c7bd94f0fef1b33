//! Takes the decisions that are not the person's, or not worth their time.

use super::super::driver::{has_priority, offered};
use super::{Playthrough, Refusal};
use crate::engine::{Choice, Decision, Question};
use crate::host::PlayError;
use crate::ir::Step;
use std::sync::PoisonError;

/// How many decisions may go by between two prompts.
const MOST_DECISIONS: usize = 200_000;

impl Playthrough {
    pub(super) fn advance(&mut self) -> Result<(), Refusal> {
        for _ in 0..MOST_DECISIONS {
            self.continue_line()?;
            if self.goal.as_mut().is_some_and(|goal| goal.is_reached(&self.game)) {
                self.goal = None;
            }
            let Some(decision) = self.game.decision() else { return Ok(()) };
            let Some(option) = self.unasked(decision) else { return Ok(()) };
            // An agent's response changes the position that the typed line was meant for.
            if has_priority(&self.game) && decision.options[option] != Choice::Pass {
                self.pending = None;
            }
            self.game.answer(option)?;
        }
        let message = format!("the game has asked you nothing in {MOST_DECISIONS} decisions");
        Err(PlayError::Fault { message, place: None }.into())
    }

    /// The option to take without asking the person, if there is one.
    fn unasked(&self, decision: &Decision) -> Option<usize> {
        let takes_all = decision.question == Question::Choose
            && decision.pick.is_some_and(|pick| pick.least == pick.picked + decision.options.len());
        let is_forced = decision.options.len() == 1 || takes_all;
        if let Some(rivals) = &self.rivals {
            let is_theirs = decision.player != rivals.seat;
            match decision.question {
                Question::Coin | Question::Die => return Some(decision.default),
                Question::Payment if is_theirs => return Some(decision.default),
                _ if is_theirs && !is_forced => {
                    let mut agent = rivals.agent.lock().unwrap_or_else(PoisonError::into_inner);
                    let option = agent.choose(&self.game.plain());
                    return Some(if option < decision.options.len() {
                        option
                    } else {
                        decision.default
                    });
                }
                _ if is_theirs => return Some(0),
                _ => {}
            }
        }
        let is_passing = self.goal.is_some() || self.pending.is_some();
        let no = offered(&self.game, &Choice::No);
        match decision.question {
            Question::Priority => offered(&self.game, &Choice::Pass)
                .filter(|_| self.goal.is_some() || self.skips && !self.is_worth_a_stop(decision)),
            _ if is_forced => Some(0),
            Question::Attack(_) if is_passing => no,
            // Against an agent, an attack is news to the person.
            Question::Block(_) | Question::Mulligan if is_passing && self.rivals.is_none() => no,
            _ => None,
        }
    }

    fn is_worth_a_stop(&self, decision: &Decision) -> bool {
        let (game, player) = (&self.game, decision.on_behalf_of);
        let is_timely = match game.stack().last() {
            Some(top) => top.controller() != player,
            None if game.active_player() == player => {
                game.step().is_main() || game.step() == Step::Blockers
            }
            None => {
                game.step() == Step::End
                    || matches!(game.step(), Step::Attackers | Step::Blockers)
                        && !game.state().attackers().is_empty()
            }
        };
        let is_something = |option: &Choice| *option != Choice::Pass && !self.is_plain_mana(option);
        let has_mana = !game.state().player(player).pool.is_empty();
        (is_timely || has_mana || self.stops_everywhere)
            && decision.options.iter().any(is_something)
    }
}
