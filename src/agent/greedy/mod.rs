//! The agent that takes whatever leaves it best off when the turn ends.

mod combat;
mod fight;
mod instinct;
mod lookahead;
mod mulligan;
mod position;
mod priority;
#[cfg(test)]
mod tests;
mod worth;

use super::Agent;
use crate::engine::{Choice, Decision, Question};
use crate::host::Game;
use lookahead::Lookahead;

/// Past these, a turn is taken to be a loop that gains a little each time round, and is ended.
const MOST_ACTIONS: u32 = 100;
const MOST_DECISIONS: u32 = 2_000;

/// A sensible player that knows no card by name.
///
/// It tries its options on forks, plays each to the end of the turn, and takes the one that leaves
/// the best position. The forks hold no card that its player has not seen.
#[derive(Clone, Debug)]
pub struct GreedyAgent {
    seed: u64,
    turn: u32,
    actions: u32,
    decisions: u32,
}

impl GreedyAgent {
    /// The seed settles its guesses at the cards that it would draw.
    pub fn new(seed: u64) -> GreedyAgent {
        GreedyAgent { seed, turn: 0, actions: 0, decisions: 0 }
    }

    fn decide(&mut self, game: &Game, decision: &Decision) -> Option<Choice> {
        if self.turn != game.turn() {
            *self = GreedyAgent { turn: game.turn(), ..GreedyAgent::new(self.seed) };
        }
        self.decisions += 1;
        if self.decisions > MOST_DECISIONS || decision.options.len() == 1 {
            return None;
        }
        // One guess lasts the whole turn, so that a plan is not dropped halfway.
        let imagine = || game.imagined_by(decision.player, self.seed ^ u64::from(self.turn));
        match decision.question {
            Question::Priority if self.actions >= MOST_ACTIONS => None,
            Question::Priority => {
                let actions = priority::worth_trying(game, decision);
                let fork = (!actions.is_empty()).then(imagine)??;
                let action = priority::best_action(&fork, decision.player, &actions)?;
                self.actions += 1;
                Some(action)
            }
            _ => Lookahead::new(&imagine()?, decision.player).best_answer(),
        }
    }
}

impl Agent for GreedyAgent {
    fn choose(&mut self, game: &Game) -> usize {
        let Some(decision) = game.decision() else { return 0 };
        let choice = self.decide(game, decision);
        let found = decision.options.iter().position(|option| Some(option) == choice.as_ref());
        found.unwrap_or(decision.default)
    }
}
