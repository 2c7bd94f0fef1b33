//! The folder of imported scripts: one file to a card, which follows the card until it is edited.

use super::ledger::Ledger;
use super::printed::PrintedCard;
use super::report::{ImportError, ImportReport};
use crate::host::{create_file_unsynced, find_files, write_file};
use crate::text::{StableHash, decode, fold_name};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{fs, io, iter};

const LONGEST_STEM_BYTES: usize = 100;

pub(super) struct Folder {
    root: PathBuf,
    is_made: bool,
    ledger: Ledger,
    /// The script that held each card at the start, by its folded name, until the card is saved.
    found: HashMap<String, PathBuf>,
    /// The folded names of the cards that do not import.
    refused: Vec<String>,
}

pub(super) enum Saved {
    Written,
    Unchanged,
    Edited(PathBuf),
}

impl Folder {
    pub fn open(root: &Path) -> Result<Folder, ImportError> {
        let mut folder = Folder {
            root: root.to_owned(),
            is_made: root.is_dir(),
            ledger: Ledger::of(root),
            found: HashMap::new(),
            refused: Vec::new(),
        };
        if !folder.is_made && root.exists() {
            return Err(ImportError::Write(
                root.to_owned(),
                io::Error::other("it is not a folder"),
            ));
        }
        if folder.is_made {
            for path in find_files(root, "card").map_err(|it| unreadable(&it.path, &it.cause))? {
                for name in card_names(&read(&path)?) {
                    folder.found.entry(fold_name(&name)).or_insert_with(|| path.clone());
                }
            }
        }
        Ok(folder)
    }

    pub fn save(&mut self, name: &str, script: &str) -> Result<Saved, ImportError> {
        let card = fold_name(name);
        match self.found.remove(&card) {
            Some(path) => self.update(path, &card, script),
            None => self.create(name, &card, script),
        }
    }

    /// Notes that a script which the card had before may now be wrong.
    pub fn refuse(&mut self, card: &PrintedCard) {
        // Half of a card does not show that it has changed.
        if !card.lacks_a_face() {
            self.refused.extend([fold_name(&card.name()), fold_name(&card.distinct_name())]);
        }
    }

    pub fn close(&mut self, report: &mut ImportReport) -> Result<(), ImportError> {
        let set_aside = self.set_aside_stale(report);
        set_aside.and(self.ledger.close())
    }

    fn update(&mut self, path: PathBuf, card: &str, script: &str) -> Result<Saved, ImportError> {
        let file = self.file_name(&path);
        let (present, print) = (fingerprint(&read(&path)?), fingerprint(script));
        if present == print {
            self.ledger.confirm(&file, card, print);
            return Ok(Saved::Unchanged);
        }
        if self.is_edited(&path, present) {
            return Ok(Saved::Edited(path));
        }
        self.ledger.announce(&file, card, print)?;
        replace(&path, script)?;
        self.ledger.confirm(&file, card, print);
        Ok(Saved::Written)
    }

    fn create(&mut self, name: &str, card: &str, script: &str) -> Result<Saved, ImportError> {
        let (stem, print) = (file_stem(name), fingerprint(script));
        if !self.is_made {
            fs::create_dir_all(&self.root)
                .map_err(|cause| ImportError::Write(self.root.clone(), cause))?;
            self.is_made = true;
        }
        let numbered = (0..).map(|n| format!("{stem}-{:08x}.card", (fingerprint(name) >> 32) + n));
        for file in iter::once(format!("{stem}.card")).chain(numbered) {
            let path = self.root.join(&file);
            if path.symlink_metadata().is_err() {
                self.ledger.announce(&file, card, print)?;
                create_file_unsynced(&path, script.as_bytes())
                    .map_err(|cause| ImportError::Write(path, cause))?;
                self.ledger.confirm(&file, card, print);
                break;
            }
            // Its owner has emptied it, or commented the card out.
            if self.ledger.was_written_for(&file, card)
                && read(&path).is_ok_and(|it| card_names(&it).is_empty())
            {
                return Ok(Saved::Edited(path));
            }
        }
        Ok(Saved::Written)
    }

    /// This waits for the end, as a namesake of a refused card may still claim the script.
    fn set_aside_stale(&mut self, report: &mut ImportReport) -> Result<(), ImportError> {
        for card in std::mem::take(&mut self.refused) {
            let Some(path) = self.found.remove(&card) else { continue };
            if self.is_edited(&path, fingerprint(&read(&path)?)) {
                if !report.stale.contains(&path) {
                    report.stale.push(path);
                }
                continue;
            }
            let (mut aside, mut number) = (path.with_extension("card.stale"), 1);
            while aside.symlink_metadata().is_ok() {
                number += 1;
                aside = path.with_extension(format!("card.stale{number}"));
            }
            fs::rename(&path, &aside).map_err(|cause| ImportError::Write(aside.clone(), cause))?;
            let file = self.file_name(&path);
            self.ledger.forget(&file);
            report.set_aside.push(aside);
        }
        Ok(())
    }

    fn is_edited(&self, path: &Path, print: u64) -> bool {
        !self.ledger.vouches_for(&self.file_name(path), print) || path.is_symlink()
    }

    fn file_name(&self, path: &Path) -> String {
        path.strip_prefix(&self.root).unwrap_or(path).display().to_string()
    }
}

pub(super) fn replace(path: &Path, text: &str) -> Result<(), ImportError> {
    write_file(path, text.as_bytes()).map_err(|cause| ImportError::Write(path.to_owned(), cause))
}

pub(super) fn read(path: &Path) -> Result<String, ImportError> {
    fs::read(path).map(|bytes| decode(&bytes)).map_err(|cause| unreadable(path, &cause))
}

pub(super) fn unreadable(path: &Path, cause: &io::Error) -> ImportError {
    ImportError::Read { file: path.display().to_string(), cause: cause.to_string() }
}

/// Read by line, since a script that is being edited may not parse.
fn card_names(script: &str) -> Vec<String> {
    let mut names = Vec::new();
    for line in script.lines() {
        names.extend(name_after("card", line));
        if let Some((name, half)) = names.last_mut().zip(name_after("split", line)) {
            *name = format!("{name} // {half}");
        }
    }
    names
}

fn name_after(word: &str, line: &str) -> Option<String> {
    let quoted = line.trim_start().strip_prefix(word)?.trim_start();
    let (mut letters, mut name) = (quoted.strip_prefix(['"', '“'])?.chars(), String::new());
    loop {
        match letters.next()? {
            '"' | '”' => return Some(name),
            '\\' => name.push(letters.next()?),
            letter => name.push(letter),
        }
    }
}

/// Only letters, digits and hyphens, and nothing that a set or Windows gives a meaning to.
fn file_stem(name: &str) -> String {
    let name = fold_name(name).replace('\'', "");
    let words = name.split(|letter: char| !letter.is_alphanumeric()).filter(|it| !it.is_empty());
    let mut stem = words.collect::<Vec<_>>().join("-");
    stem.truncate(stem.floor_char_boundary(LONGEST_STEM_BYTES));
    match stem.trim_end_matches(|letter: char| letter.is_ascii_digit()) {
        "" if stem.is_empty() => "card".to_owned(),
        "set" | "con" | "prn" | "aux" | "nul" | "com" | "lpt" => format!("{stem}-card"),
        _ => stem,
    }
}

/// A change of line endings is no edit.
fn fingerprint(text: &str) -> u64 {
    let mut hash = StableHash::new();
    text.bytes().filter(|byte| *byte != b'\r').for_each(|byte| hash.byte(byte));
    hash.finish()
}
