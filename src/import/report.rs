//! What became of the cards.

use crate::english::WordingError;
use crate::text::{Diagnostics, printable_name};
use std::collections::HashMap;
use std::path::PathBuf;
use std::{fmt, io};

/// How many words of a phrase decide which cards it is ranked with.
const RANKED_WORDS: usize = 4;

/// The outcome of an import.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ImportReport {
    /// The number of cards that were read whole, and have a script in the folder.
    pub imported: usize,
    /// How many of those scripts are new or have changed; for a pool, how many files.
    pub written: usize,
    /// Those of the scripts that a person has written or edited, and that were left alone.
    pub kept: Vec<PathBuf>,
    /// The other cards, in the order met.
    pub left_out: Vec<LeftOut>,
    /// The unedited scripts of cards that no longer import, under new names that are not loaded.
    pub set_aside: Vec<PathBuf>,
    /// The scripts of such cards that a person has written or edited, and that are still in use.
    pub stale: Vec<PathBuf>,
}

/// A card that was not imported.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LeftOut {
    /// Its name, with both halves if it has two.
    pub name: String,
    /// Why, in one line.
    pub reason: String,
    /// The words of its rules text that stopped it, if it was those.
    pub phrase: Option<String>,
    /// What it has in common with other cards that stopped in the same way.
    blocker: String,
}

/// The start of a phrase, or another reason, with the cards that it keeps out.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Blocker {
    /// In a phrase, `N` stands for any number and `{M}` for any mana.
    pub phrase: String,
    /// The number of cards that stopped here. They may hold other such phrases further on.
    pub cards: usize,
    /// The name of the first.
    pub example: String,
}

#[derive(Clone, Debug)]
pub(super) enum Stop {
    Frame(String),
    Wording(WordingError),
    Check { code: &'static str, message: String, excerpt: String },
}

impl LeftOut {
    pub(super) fn new(name: String, stop: Stop) -> LeftOut {
        let (reason, phrase, blocker) = match stop {
            Stop::Frame(reason) => (reason.clone(), None, format!("({reason})")),
            Stop::Check { code, message, excerpt } => {
                let reason = format!("its script does not pass `check`: {message}, at `{excerpt}`");
                (reason, None, format!("({code}: {message})"))
            }
            Stop::Wording(error) => match &error {
                WordingError::Unreadable(words) => {
                    (error.to_string(), Some(words.clone()), opening(words))
                }
                WordingError::Ambiguous(words) => {
                    let blocker = format!("(no single meaning) {}", opening(words));
                    (error.to_string(), Some(words.clone()), blocker)
                }
                _ => (error.to_string(), None, format!("({error})")),
            },
        };
        LeftOut { name, reason, phrase, blocker }
    }
}

fn opening(phrase: &str) -> String {
    let general = |word: &str| {
        let word = word.trim_end_matches([',', '.', ':']);
        if word.starts_with('{') && !["{T}", "{Q}", "{E}"].iter().any(|it| word.starts_with(it)) {
            return "{M}".to_owned();
        }
        let mut general = String::new();
        for letter in word.to_lowercase().chars() {
            match letter {
                '0'..='9' if general.ends_with('N') => {}
                '0'..='9' => general.push('N'),
                _ => general.push(letter),
            }
        }
        general
    };
    phrase.split_whitespace().take(RANKED_WORDS).map(general).collect::<Vec<_>>().join(" ")
}

impl ImportReport {
    /// The number of different cards in the files.
    pub fn cards(&self) -> usize {
        self.imported + self.left_out.len()
    }

    /// What keeps cards out, starting with what keeps out the most.
    pub fn blockers(&self) -> Vec<Blocker> {
        let mut blockers = HashMap::new();
        for card in &self.left_out {
            let new =
                || Blocker { phrase: card.blocker.clone(), cards: 0, example: card.name.clone() };
            blockers.entry(&card.blocker).or_insert_with(new).cards += 1;
        }
        let mut blockers: Vec<_> = blockers.into_values().collect();
        blockers.sort_by(|a, b| b.cards.cmp(&a.cards).then_with(|| a.phrase.cmp(&b.phrase)));
        blockers
    }
}

/// Why card data could not be read, or its scripts not be saved.
#[derive(Debug)]
#[non_exhaustive]
pub enum ImportError {
    /// The scripts that lend their words have errors.
    Definitions(Diagnostics),
    /// A file cannot be read, is damaged, or is not card data.
    Read {
        /// Its name.
        file: String,
        /// What is wrong, and where.
        cause: String,
    },
    /// A file or folder cannot be written.
    Write(PathBuf, io::Error),
}

impl fmt::Display for ImportError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ImportError::Definitions(problems) => {
                write!(f, "the scripts that lend their words have errors\n{problems}")
            }
            ImportError::Read { file, cause } => {
                write!(f, "cannot read {}: {cause}", printable_name(file))
            }
            ImportError::Write(path, cause) => {
                write!(f, "cannot write {}: {cause}", printable_name(&path.to_string_lossy()))
            }
        }
    }
}

impl std::error::Error for ImportError {}
