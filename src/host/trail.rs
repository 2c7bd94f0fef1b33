//! The moves that led to a game's position, for a host that wants to write them down.

use super::record::Entry;
use super::{Game, PlayError};
use crate::engine::{PlayerId, Shared};
use crate::ir::Mana;
use std::sync::Arc;

pub(super) type Trail = Shared<Arc<Moment>>;

pub(crate) struct Moment {
    /// It keeps no trail of its own.
    pub before: Game,
    pub made: Move,
}

/// Something that a host did to a game.
pub(crate) enum Move {
    /// The index of an option.
    Answer(usize),
    Concede(PlayerId),
    Mana(PlayerId, Mana),
    /// Whether payment is manual from here on.
    Payment(bool),
    /// Any other change to the position.
    Edit,
}

impl Game {
    /// From here on, this game and its forks remember their moves.
    pub(crate) fn keep_trail(&mut self) {
        *self.trail_mut() = Some(Trail::new());
    }

    pub(crate) fn moves_made(&self) -> usize {
        self.trail().map_or(0, Trail::len)
    }

    pub(crate) fn moment(&self, index: usize) -> Option<&Moment> {
        self.trail()?.get(index).map(|moment| &**moment)
    }

    /// Makes a move, and remembers it if it succeeds.
    pub(super) fn noting(
        &mut self,
        made: Move,
        make: impl FnOnce(&mut Game) -> Result<(), PlayError>,
    ) -> Result<(), PlayError> {
        let before = self.trail().map(|_| self.clone());
        make(self)?;
        self.record_mut().push(match made {
            Move::Answer(option) => Entry::Answer(option),
            Move::Concede(player) => Entry::Concede(player),
            Move::Mana(..) | Move::Payment(_) | Move::Edit => Entry::Edit,
        });
        if let Some(mut before) = before {
            *before.trail_mut() = None;
            self.trail_mut().get_or_insert_default().push_back(Arc::new(Moment { before, made }));
        }
        Ok(())
    }
}
