//! Deals the cards that one player does not know afresh, for search.

use super::record::Entry;
use super::{Game, PlayError};
use crate::engine::{PlayerId, Question, Reply};

/// Each is played again whenever its step is, so a save with more would be slow to restore.
const MOST_IN_A_STEP: usize = 100;

impl Game {
    /// Makes this one of the games that `player` cannot tell from the true one: the cards that
    /// they do not know change places within each owner's deck, and later shuffles and coins
    /// follow from `seed`. Their [observation](Game::observe) stays the same.
    ///
    /// The result depends on which cards are unseen, as if decklists were open, and not on where
    /// they were. Sideboards stay as they are. A second call for the same player, with no move
    /// between, takes the place of the first.
    ///
    /// # Errors
    ///
    /// If the game is over, or another player is deciding something other than what to do with
    /// priority or whether to take a mulligan, as their options may rest on hidden cards. It is a
    /// [fault](PlayError::Fault) to resample over 100 times within one step, such as a resolution.
    pub fn resample(&mut self, player: PlayerId, seed: u64) -> Result<(), PlayError> {
        let open = self.decision().ok_or(PlayError::GameOver)?;
        if self.player(player).is_none() {
            return Err(PlayError::Illegal("that player is not in the game".to_owned()));
        }
        if open.player != player
            && !matches!(open.question, Question::Priority | Question::Mulligan)
        {
            let reason = "another player is in the middle of a choice: resample once it is made";
            return Err(PlayError::Illegal(reason.to_owned()));
        }
        let (checkpoint, replies, _) = self.resumption();
        let (checkpoint, mut replies) = (checkpoint.clone(), replies.to_vec());
        replies.pop_if(|last| matches!(last, Reply::Resample(earlier, _) if *earlier == player));
        if replies.iter().filter(|it| matches!(it, Reply::Resample(..))).count() >= MOST_IN_A_STEP {
            let message =
                format!("one step of the game was resampled more than {MOST_IN_A_STEP} times");
            return Err(PlayError::Fault { message, place: None });
        }
        replies.push(Reply::Resample(player, seed));
        self.run(&checkpoint, replies)?;
        self.record_mut().push(Entry::Resample(player, seed));
        Ok(())
    }
}
