//! Replays a save from a release whose rules asked other questions, or gave other results.

use super::format::{Move, Save};
use super::marks;
use crate::host::Game;

/// How many questions in a row the save may lack.
const MOST_NEW_QUESTIONS: usize = 64;

impl Game {
    /// Goes round the questions that have come or gone since. If that does not end in the saved
    /// position, the game is that of the first such detour.
    pub(super) fn follow_older_save(mut self, save: &Save) -> Game {
        let mut parting = None;
        for (at, made) in save.moves.iter().enumerate() {
            if !self.make_somehow(made, save.moves.get(at + 1), |game| {
                _ = parting.get_or_insert_with(|| (game.clone(), at))
            }) {
                break;
            }
        }
        let last = self.clone();
        for _ in 0..MOST_NEW_QUESTIONS {
            if marks::of_position(&self) == save.position && self.record_mut().end_replay(None) {
                return self;
            }
            if !self.is_forced() || self.answer(0).is_err() {
                break;
            }
        }
        let total = save.moves.len();
        let (mut game, held) = parting.unwrap_or((last, total));
        let cause = "a rule or a card that has been corrected since it was saved changes this game";
        game.record_mut().end_replay(Some(match held < total {
            true => format!("{cause}, so it opens at the last decision that still holds, after {held} of its {total} moves"),
            false => format!("{cause}: each move still holds, but the position is not the one saved"),
        }));
        game
    }

    fn is_forced(&self) -> bool {
        self.decision().is_some_and(|open| open.options.len() == 1)
    }

    /// Says whether the move was made, or is no longer asked for. `detour` is told of each game in
    /// which a real choice does not fit the save.
    fn make_somehow(
        &mut self,
        made: &Move,
        next: Option<&Move>,
        mut detour: impl FnMut(&Game),
    ) -> bool {
        for _ in 0..MOST_NEW_QUESTIONS {
            if self.make(made).is_ok() {
                return true;
            }
            let is_forced = self.is_forced();
            if !is_forced {
                detour(self);
            }
            let is_next = |mark: &String| matches!(next, Some(Move::Answer(next)) if next == mark);
            if marks::of_options(self).iter().any(is_next) {
                return true;
            }
            match self.decision().map(|open| open.default) {
                Some(default) if self.answer(default).is_ok() => {}
                _ => break,
            }
        }
        detour(self);
        false
    }
}
