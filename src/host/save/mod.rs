//! Saves a game as its first position and its answers, and restores it by playing them again.

mod format;
mod marks;
mod older;

use super::record::{Entry, Origin};
use super::{Game, Library, PlayError};
use crate::engine::PlayerId;
use crate::text::decode;
use format::{Move, Save, VERSION};
use std::fmt;

/// Why a game could not be saved or restored.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SaveError {
    /// The game is from a scenario that changed its position by hand, which no save holds.
    Edited,
    /// The text is not a whole save, for this reason.
    Damaged(String),
    /// The save is longer than this [limit](crate::Limits::request_bytes) in bytes.
    TooLarge(usize),
    /// The save has this version of the format, which is newer than this program.
    NewerVersion(u64),
    /// The library lacks these cards of the save, or their scripts have changed.
    ChangedCards(Vec<String>),
    /// Played again, the answers do not give the game that was saved. This says where they part.
    Diverged(String),
}

impl fmt::Display for SaveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            SaveError::Edited => f.write_str("a game that a scenario has edited cannot be saved"),
            SaveError::Damaged(reason) => write!(f, "this is not a whole saved game: {reason}"),
            SaveError::TooLarge(most) => {
                write!(f, "the save is longer than the limit of {most} bytes")
            }
            SaveError::NewerVersion(version) => write!(
                f,
                "the save has format version {version}, and this program reads up to {VERSION}"
            ),
            SaveError::ChangedCards(names) => write!(
                f,
                "these cards are missing, or have changed since the game was saved: {}",
                names.join("; ")
            ),
            SaveError::Diverged(place) => write!(
                f,
                "the save does not replay, so it is damaged or the rules have changed: {place}"
            ),
        }
    }
}

impl std::error::Error for SaveError {}

impl Game {
    /// The game at its open decision, as JSON text for [`restore`](Game::restore). It shows every
    /// hidden card. Saving takes about as long as playing the game again; within one process, a
    /// clone is free. However long the game, it is written whole, so `restore` may need a library
    /// with a higher [`request_bytes`](crate::Limits::request_bytes).
    ///
    /// ```
    /// use cardscript::{Game, Library, Setup, Viewer};
    ///
    /// let library = Library::builder().samples(false).build()?;
    /// let mut game = Game::new(&library, &Setup::new().position(r#"A hand 2 "Wastes""#))?;
    /// game.answer(1)?;
    /// let restored = Game::restore(&library, game.save()?)?;
    /// assert_eq!(restored.observe(Viewer::All), game.observe(Viewer::All));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Only for a game taken from a scenario: see [`SaveError::Edited`].
    pub fn save(&self) -> Result<String, SaveError> {
        let (library, entries) = (self.library(), self.record().entries());
        let Origin { position, asks, .. } = &*self.record().origin;
        let mut save = Save::of(position, *asks, library);
        for entry in &entries {
            if let Entry::Called(call) = entry {
                save.results.push((**call).clone());
            }
        }
        // The record has only the index of each answer. Its meaning takes a replay to find.
        let results = Some(save.results.clone());
        let origin = Origin { results, ..Origin::new(position.clone(), *asks) };
        let mut game = Game::start_from(library, origin).map_err(|_| SaveError::Edited)?;
        for entry in entries {
            let (made, played) = match entry {
                Entry::Answer(option) => {
                    let mark = marks::of_options(&game).into_iter().nth(option);
                    (Move::Answer(mark.ok_or(SaveError::Edited)?), game.answer(option))
                }
                Entry::Concede(player) => {
                    (Move::Concede { concede: player.0 }, game.concede(player))
                }
                Entry::Resample(player, seed) => {
                    (Move::Resample { resample: player.0, seed }, game.resample(player, seed))
                }
                Entry::Called(_) => continue,
                Entry::Edit => return Err(SaveError::Edited),
            };
            played.map_err(|_| SaveError::Edited)?;
            save.moves.push(made);
        }
        save.position = marks::of_position(self);
        if marks::of_position(&game) != save.position {
            return Err(SaveError::Edited);
        }
        Ok(save.write())
    }

    /// The game that a save holds, at the same decision and with the same future. The library
    /// needs that game's own cards as they were; built-in ones may have been corrected since. The host's
    /// functions are not called again.
    ///
    /// # Errors
    ///
    /// See [`SaveError`]. A save opens as the game that was saved, unless a rule that has been
    /// corrected since changes that very game: see [`restore_notice`](Game::restore_notice).
    pub fn restore(library: &Library, save: impl AsRef<[u8]>) -> Result<Game, SaveError> {
        let most = library.limits().request_bytes;
        if save.as_ref().len() > most {
            return Err(SaveError::TooLarge(most));
        }
        let save = Save::read(&decode(save.as_ref()))?;
        let mut game = Game::start_from(library, save.origin(library)?)
            .map_err(|error| SaveError::Diverged(format!("at the start, {error}")))?;
        if save.is_by_older_rules() {
            return Ok(game.follow_older_save(&save));
        }
        for (number, made) in (1..).zip(&save.moves) {
            game.make(made)
                .map_err(|error| SaveError::Diverged(format!("at move {number}, {error}")))?;
        }
        if !game.record_mut().end_replay(None) || marks::of_position(&game) != save.position {
            return Err(SaveError::Diverged("it ends in another position".to_owned()));
        }
        Ok(game)
    }

    /// Says so if the game was opened from a save that a corrected rule or card has changed. It then
    /// stands at the last decision that still holds.
    pub fn restore_notice(&self) -> Option<&str> {
        self.record().origin.notice.as_deref()
    }

    fn make(&mut self, made: &Move) -> Result<(), PlayError> {
        match made {
            Move::Answer(mark) => match marks::of_options(self).iter().position(|it| it == mark) {
                Some(option) => self.answer(option),
                None => Err(PlayError::Illegal(format!("{mark:?} is not offered"))),
            },
            Move::Concede { concede } => self.concede(PlayerId(*concede)),
            Move::Resample { resample, seed } => self.resample(PlayerId(*resample), *seed),
        }
    }
}
