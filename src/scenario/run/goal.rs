//! Where a `resolve` or `go to` line stops.

use super::advance::{begins, since};
use super::driver::has_priority;
use crate::host::Game;
use crate::ir::{EventKind, Step};

/// Must be shown the game at every decision on the way.
#[derive(Clone)]
pub(super) struct Goal {
    aim: Aim,
    /// The turn, the step and the length of the history, when a player last had priority.
    last: (u32, Step, usize),
}

#[derive(Clone)]
enum Aim {
    /// How many objects are still to resolve, unless it is all of them.
    Resolved(Option<usize>),
    InTurn(u32, Step),
    Next(Step),
}

fn moment(game: &Game) -> (u32, Step, usize) {
    (game.turn(), game.step(), game.state().history.len())
}

impl Goal {
    pub fn resolved(game: &Game, count: Option<usize>) -> Goal {
        Goal { aim: Aim::Resolved(count), last: moment(game) }
    }

    pub fn step(game: &Game, turn: Option<u32>, step: Step) -> Goal {
        Goal {
            aim: turn.map_or(Aim::Next(step), |turn| Aim::InTurn(turn, step)),
            last: moment(game),
        }
    }

    pub fn is_reached(&mut self, game: &Game) -> bool {
        if !has_priority(game) {
            return false;
        }
        let (turn, before, mark) = std::mem::replace(&mut self.last, moment(game));
        match self.aim {
            Aim::Resolved(ref mut left) => {
                let resolved = since(game, mark).filter(|e| e.kind == EventKind::RESOLVES).count();
                *left = left.map(|left| left.saturating_sub(resolved));
                game.state().stack.is_empty() || *left == Some(0)
            }
            Aim::InTurn(turn, step) => {
                let has_begun =
                    || game.step() >= step || game.state().this_turn().any(|e| begins(e, step));
                game.turn() > turn || game.turn() == turn && has_begun()
            }
            Aim::Next(step) => {
                let (lay_ahead, is_reached) = (before < step, step <= game.step());
                let was_skipped = if turn == game.turn() {
                    lay_ahead && is_reached
                } else {
                    lay_ahead && turn > 0 || is_reached
                };
                was_skipped || since(game, mark).any(|event| begins(event, step))
            }
        }
    }
}
