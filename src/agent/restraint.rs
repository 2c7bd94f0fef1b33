//! Keeps an agent that plays at random from using a free ability without end.

use crate::engine::{Choice, ObjectId};
use crate::host::Game;

/// In one turn: uses of one ability, and actions of any kind.
const MOST_USES: usize = 12;
const MOST_ACTIONS: usize = 200;

#[derive(Clone, Debug, Default)]
pub(super) struct Restraint {
    turn: u32,
    /// What has been done this turn, each activation with its card and its number.
    taken: Vec<Option<(ObjectId, u16)>>,
}

impl Restraint {
    /// Whether the agent may take this option, in which case it is counted.
    pub fn allows(&mut self, game: &Game, option: &Choice) -> bool {
        let ability = match *option {
            Choice::Activate { source, index } => {
                Some((game.state().object(source).identity, index))
            }
            Choice::Cast(_) => None,
            _ => return true,
        };
        if std::mem::replace(&mut self.turn, game.turn()) != self.turn {
            self.taken.clear();
        }
        let uses = self.taken.iter().filter(|it| it.is_some() && **it == ability).count();
        let is_allowed = uses < MOST_USES && self.taken.len() < MOST_ACTIONS;
        self.taken.extend(is_allowed.then_some(ability));
        is_allowed
    }
}
