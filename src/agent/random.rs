//! The agent that tries anything.

use super::Agent;
use crate::engine::Random;
use crate::host::Game;

/// Takes each legal option with the same chance.
#[derive(Clone, Debug)]
pub struct RandomAgent(Random);

impl RandomAgent {
    /// The same seed gives the same choices.
    pub fn new(seed: u64) -> RandomAgent {
        RandomAgent(Random::new(seed))
    }
}

impl Agent for RandomAgent {
    fn choose(&mut self, game: &Game) -> usize {
        game.decision().map_or(0, |decision| self.0.below(decision.options.len()))
    }

    fn looks_ahead(&self) -> bool {
        false
    }
}
