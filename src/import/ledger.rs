//! Remembers each script as it was written, so that one that differs is known to be edited.
//!
//! A line holds a fingerprint, a space and a file's name, and may go on with a tab and the card's
//! folded name. It is added before its script is written, so an import that is killed leaves no
//! script unaccounted for. Until an import ends, a file can thus have several lines.

use super::folder::{read, replace};
use super::report::ImportError;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

const FILE: &str = ".imported";
const HEADING: &str = "cardscript import 1";

pub(super) struct Ledger {
    path: PathBuf,
    /// By file name.
    entries: BTreeMap<String, Entry>,
    /// The ledger's file, once lines are being added to it.
    open: Option<File>,
    has_changed: bool,
}

#[derive(Clone, Default, PartialEq)]
struct Entry {
    /// The file holds one of these, unless it was edited.
    prints: Vec<u64>,
    card: Option<String>,
}

impl Ledger {
    /// Without a ledger, every script that differs counts as edited.
    pub fn of(folder: &Path) -> Ledger {
        let path = folder.join(FILE);
        let text = read(&path).unwrap_or_default();
        let mut ledger = Ledger { path, entries: BTreeMap::new(), open: None, has_changed: false };
        for line in text.strip_prefix(HEADING).unwrap_or_default().lines() {
            let (line, card) = line.rsplit_once('\t').map_or((line, None), |it| (it.0, Some(it.1)));
            if let Some((print, file)) = line.split_once(' ')
                && let Ok(print) = u64::from_str_radix(print, 16)
            {
                ledger.add(file, card, print);
            }
        }
        ledger
    }

    pub fn vouches_for(&self, file: &str, print: u64) -> bool {
        self.entries.get(file).is_some_and(|entry| entry.prints.contains(&print))
    }

    pub fn was_written_for(&self, file: &str, card: &str) -> bool {
        self.entries.get(file).is_some_and(|it| it.card.as_deref().is_none_or(|name| name == card))
    }

    /// Records a script that is about to be written.
    pub fn announce(&mut self, file: &str, card: &str, print: u64) -> Result<(), ImportError> {
        if self.open.is_none() {
            // The file may be missing, or end in the middle of a line.
            self.rewrite()?;
            let opened = File::options().append(true).open(&self.path);
            self.open = Some(opened.map_err(|cause| self.unwritable(cause))?);
        }
        let text = line(file, Some(card), print);
        let added = self.open.as_mut().map_or(Ok(()), |open| open.write_all(text.as_bytes()));
        added.map_err(|cause| self.unwritable(cause))?;
        self.add(file, Some(card), print);
        self.has_changed = true;
        Ok(())
    }

    /// Records what a file is now known to hold.
    pub fn confirm(&mut self, file: &str, card: &str, print: u64) {
        let entry = Entry { prints: vec![print], card: Some(card.to_owned()) };
        self.has_changed |= self.entries.insert(file.to_owned(), entry.clone()) != Some(entry);
    }

    pub fn forget(&mut self, file: &str) {
        self.has_changed |= self.entries.remove(file).is_some();
    }

    pub fn close(&mut self) -> Result<(), ImportError> {
        self.open = None;
        if self.has_changed { self.rewrite() } else { Ok(()) }
    }

    fn add(&mut self, file: &str, card: Option<&str>, print: u64) {
        let entry = self.entries.entry(file.to_owned()).or_default();
        entry.prints.push(print);
        entry.card = card.map(str::to_owned);
    }

    fn rewrite(&self) -> Result<(), ImportError> {
        let mut text = format!("{HEADING}\n");
        for (file, entry) in &self.entries {
            text.extend(entry.prints.iter().map(|print| line(file, entry.card.as_deref(), *print)));
        }
        replace(&self.path, &text)
    }

    fn unwritable(&self, cause: io::Error) -> ImportError {
        ImportError::Write(self.path.clone(), cause)
    }
}

fn line(file: &str, card: Option<&str>, print: u64) -> String {
    match card {
        Some(card) => format!("{print:016x} {file}\t{card}\n"),
        None => format!("{print:016x} {file}\n"),
    }
}
