//! The agent of random playouts: quick, and with games of a usual length.

use super::Agent;
use super::restraint::Restraint;
use crate::engine::{Choice, Decision, ObjectId, Question, Random, State, Thing};
use crate::host::Game;
use crate::ir::CardType;

/// The chance that an attacker is given a blocker.
const BLOCKED_IN_100: usize = 35;

/// Chooses evenly among spells, lands, abilities and passing, and among targets and modes. It
/// takes no mulligan and makes mana only to pay. Each creature attacks half the time, and each
/// attacker gets one random blocker 35 times in 100.
#[derive(Clone, Debug)]
pub struct PlayoutAgent {
    random: Random,
    restraint: Restraint,
    /// The clock of the declaration that `blocks` was drawn for.
    planned_at: Option<u32>,
    /// Each blocker, with its attacker.
    blocks: Vec<(ObjectId, ObjectId)>,
}

impl PlayoutAgent {
    /// The same seed gives the same choices.
    pub fn new(seed: u64) -> PlayoutAgent {
        PlayoutAgent {
            random: Random::new(seed),
            restraint: Restraint::default(),
            planned_at: None,
            blocks: Vec::new(),
        }
    }

    fn act(&mut self, game: &Game, decision: &Decision) -> usize {
        loop {
            let option = self.random.below(decision.options.len());
            match decision.options[option] {
                Choice::Activate { source, index }
                    if game.state().is_mana_ability(source, index, game.library().catalog()) => {}
                ref choice if self.restraint.allows(game, choice) => return option,
                _ => {}
            }
        }
    }

    fn attack(&mut self, decision: &Decision) -> usize {
        let stays_home = decision.options.iter().position(|option| *option == Choice::No);
        match stays_home {
            Some(home) if decision.options.len() == 1 || self.random.below(2) == 0 => home,
            Some(home) => {
                let target = self.random.below(decision.options.len() - 1);
                target + usize::from(target >= home)
            }
            None => self.random.below(decision.options.len()),
        }
    }

    fn block(&mut self, state: &State, decision: &Decision, blocker: ObjectId) -> usize {
        if self.planned_at.replace(state.clock) != Some(state.clock) {
            self.plan_blocks(state, decision);
        }
        let planned = self.blocks.iter().find(|(id, _)| *id == blocker);
        let choice = planned.map(|(_, attacker)| Choice::Thing(Thing::Object(*attacker)));
        let offered = decision.options.iter().position(|option| Some(option) == choice.as_ref());
        offered.unwrap_or(decision.default)
    }

    fn plan_blocks(&mut self, state: &State, decision: &Decision) {
        let mut free = state.permanents_of(decision.on_behalf_of);
        free.retain(|id| {
            !state.object(*id).tapped && state.characteristics(*id).is(CardType::Creature)
        });
        self.blocks.clear();
        for attacker in state.attackers() {
            if !free.is_empty() && self.random.below(100) < BLOCKED_IN_100 {
                self.blocks.push((free.swap_remove(self.random.below(free.len())), attacker));
            }
        }
    }
}

impl Agent for PlayoutAgent {
    fn choose(&mut self, game: &Game) -> usize {
        let Some(decision) = game.decision() else { return 0 };
        match decision.question {
            Question::Priority => self.act(game, decision),
            Question::Attack(_) => self.attack(decision),
            Question::Block(blocker) => self.block(game.state(), decision, blocker),
            Question::Mulligan | Question::Payment => decision.default,
            _ => self.random.below(decision.options.len()),
        }
    }

    fn floats_mana(&self) -> bool {
        false
    }

    fn looks_ahead(&self) -> bool {
        false
    }
}
