//! The agent that tries anything.

use super::Agent;
use super::restraint::Restraint;
use crate::engine::Random;
use crate::host::Game;

/// Takes each legal option with the same chance, but uses one ability at most 12 times a turn.
#[derive(Clone, Debug)]
pub struct RandomAgent(Random, Restraint);

impl RandomAgent {
    /// The same seed gives the same choices.
    pub fn new(seed: u64) -> RandomAgent {
        RandomAgent(Random::new(seed), Restraint::default())
    }
}

impl Agent for RandomAgent {
    fn choose(&mut self, game: &Game) -> usize {
        let Some(decision) = game.decision() else { return 0 };
        loop {
            // Passing is never held back, nor is leaving a payment to the rules.
            let option = self.0.below(decision.options.len());
            if self.1.allows(game, &decision.options[option]) {
                return option;
            }
        }
    }

    fn looks_ahead(&self) -> bool {
        false
    }
}
