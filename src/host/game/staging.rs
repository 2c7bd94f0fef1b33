//! What a scenario may do to a game, and a host may not.

use super::{Game, PlayError, Suspended};
use crate::engine::{Asks, Flow, PlayerId, PooledMana, Question, State};
use crate::host::Move;
use crate::ir::{Mana, Symbol};
use std::sync::Arc;

impl Game {
    /// Changes the position while a player has priority, and asks again.
    pub(crate) fn edit(&mut self, change: impl FnOnce(&mut State)) -> Result<(), PlayError> {
        self.edit_as(Move::Edit, change)
    }

    fn edit_as(&mut self, made: Move, change: impl FnOnce(&mut State)) -> Result<(), PlayError> {
        if self.decision().ok_or(PlayError::GameOver)?.question != Question::Priority {
            return Err(PlayError::Illegal("nobody has priority now".to_owned()));
        }
        let mut state = self.0.progress.checkpoint().clone();
        change(&mut state);
        state.version.is_calm = false;
        self.noting(made, |game| game.run(&state, Vec::new()))
    }

    pub(crate) fn add_mana(&mut self, player: PlayerId, mana: &Mana) -> Result<(), PlayError> {
        self.edit_as(Move::Mana(player, mana.clone()), |state| {
            for (symbol, count) in mana.symbols() {
                if let Symbol::Plain(color) = symbol {
                    state.player_mut(player).add_mana(PooledMana {
                        color,
                        snow: false,
                        rider: None,
                        count,
                    });
                }
            }
        })
    }

    /// A step is replayed from its start, so it must ask the same questions throughout.
    pub(crate) fn can_switch_payment(&self) -> bool {
        self.0.progress.replies.is_empty()
            || self.decision().is_some_and(|open| open.question == Question::Mulligan)
    }

    /// Says whether players are asked which mana abilities pay their costs.
    pub(crate) fn switch_payment(&mut self, manual: bool) -> Result<(), PlayError> {
        self.decision().ok_or(PlayError::GameOver)?;
        self.noting(Move::Payment(manual), |game| {
            Arc::make_mut(&mut game.0).asks.payment = manual;
            Ok(())
        })
    }

    /// Whether the two would go on alike.
    pub(crate) fn is_same_as(&self, other: &Game) -> bool {
        let (one, asks, other) = (&self.0.progress, (self.0.asks, other.0.asks), &other.0.progress);
        (&one.decision, &one.replies, asks.0) == (&other.decision, &other.replies, asks.1)
            && one.now == other.now
    }

    /// A fork that keeps no trail and, where it can, asks only what [`Game::new`] would.
    pub(crate) fn plain(&self) -> Game {
        let asks = if self.0.progress.replies.is_empty() { Asks::default() } else { self.0.asks };
        Game(Arc::new(Suspended { asks, trail: None, ..Suspended::clone(&self.0) }))
    }

    /// Hands a player priority out of turn, to see what they could do. Any open question is dropped.
    pub(crate) fn give_priority(&mut self, player: PlayerId) -> Result<(), PlayError> {
        self.decision().ok_or(PlayError::GameOver)?;
        let mut state = self.state().clone();
        state.flow = Flow::Priority { player, passes: 0 };
        self.run(&state, Vec::new())
    }
}
