//! The folder of imported scripts: one file to a card, and a ledger of what was written.

use super::report::ImportError;
use crate::host::{create_file_unsynced, find_files, write_file};
use crate::text::{StableHash, decode, fold_name};
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::{fs, io, iter};

/// Holds a fingerprint of each script as it was written. A script that has another was edited.
const LEDGER: &str = ".imported";
const LEDGER_HEADING: &str = "cardscript import 1";
const LONGEST_STEM_BYTES: usize = 100;

pub(super) struct Folder {
    root: PathBuf,
    is_made: bool,
    /// By file name.
    ledger: BTreeMap<String, u64>,
    has_changed: bool,
    /// The script that held each card at the start, by the card's folded name.
    found: HashMap<String, PathBuf>,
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
            ledger: BTreeMap::new(),
            has_changed: false,
            found: HashMap::new(),
        };
        if !folder.is_made && root.exists() {
            return Err(ImportError::Write(
                root.to_owned(),
                io::Error::other("it is not a folder"),
            ));
        }
        if folder.is_made {
            // Without a ledger, every script that differs counts as edited.
            let ledger = read(&root.join(LEDGER)).unwrap_or_default();
            let entries = ledger.strip_prefix(LEDGER_HEADING).unwrap_or_default().lines();
            folder.ledger.extend(entries.filter_map(|line| {
                let (print, file) = line.split_once(' ')?;
                Some((file.to_owned(), u64::from_str_radix(print, 16).ok()?))
            }));
            for path in find_files(root, "card").map_err(|it| unreadable(&it.path, &it.cause))? {
                for name in card_names(&read(&path)?) {
                    folder.found.entry(fold_name(&name)).or_insert_with(|| path.clone());
                }
            }
        }
        Ok(folder)
    }

    pub fn save(&mut self, name: &str, script: &str) -> Result<Saved, ImportError> {
        match self.found.remove(&fold_name(name)) {
            Some(path) => self.update(path, script),
            None => self.create(name, script),
        }
    }

    fn update(&mut self, path: PathBuf, script: &str) -> Result<Saved, ImportError> {
        let file = path.strip_prefix(&self.root).unwrap_or(&path).display().to_string();
        let present = fingerprint(&read(&path)?);
        if present == fingerprint(script) {
            self.note(file, script);
            return Ok(Saved::Unchanged);
        }
        if self.ledger.get(&file) != Some(&present) || path.is_symlink() {
            return Ok(Saved::Edited(path));
        }
        replace(&path, script)?;
        self.note(file, script);
        Ok(Saved::Written)
    }

    fn create(&mut self, name: &str, script: &str) -> Result<Saved, ImportError> {
        let stem = file_stem(name);
        if !self.is_made {
            fs::create_dir_all(&self.root)
                .map_err(|cause| ImportError::Write(self.root.clone(), cause))?;
            self.is_made = true;
        }
        let numbered = (0..).map(|n| format!("{stem}-{:08x}.card", (fingerprint(name) >> 32) + n));
        for file in iter::once(format!("{stem}.card")).chain(numbered) {
            let path = self.root.join(&file);
            match create_file_unsynced(&path, script.as_bytes()) {
                Ok(()) => {
                    self.note(file, script);
                    break;
                }
                Err(cause) if cause.kind() != io::ErrorKind::AlreadyExists => {
                    return Err(ImportError::Write(path, cause));
                }
                // Its owner has emptied it, or commented the card out.
                Err(_)
                    if read(&path).is_ok_and(|it| card_names(&it).is_empty())
                        && self.ledger.contains_key(&file) =>
                {
                    return Ok(Saved::Edited(path));
                }
                Err(_) => {}
            }
        }
        Ok(Saved::Written)
    }

    fn note(&mut self, file: String, script: &str) {
        let print = fingerprint(script);
        self.has_changed |= self.ledger.insert(file, print) != Some(print);
    }

    pub fn close(&self) -> Result<(), ImportError> {
        if !self.has_changed {
            return Ok(());
        }
        let entries = self.ledger.iter().map(|(file, print)| format!("{print:016x} {file}\n"));
        let ledger = format!("{LEDGER_HEADING}\n{}", entries.collect::<String>());
        replace(&self.root.join(LEDGER), &ledger)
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
