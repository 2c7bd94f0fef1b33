//! Turns printed cards into scripts: all of a card, or none of it.
//!
//! `read` streams cards out of a file, `script` writes each one, `batch` has the checker look at
//! many at once, and `folder` or `pool` saves those that pass.

mod batch;
mod folder;
mod indent;
mod ledger;
mod pool;
mod printed;
mod read;
mod reminders;
mod report;
mod script;
#[cfg(test)]
mod tests;
mod tidy;

pub(crate) use printed::{PrintedCard, PrintedFace};
pub(crate) use read::CardReader;
pub use report::{Blocker, ImportError, ImportReport, LeftOut};
pub(crate) use script::abilities_as_card;

use crate::host::LibraryBuilder;
use crate::text::fold_name;
use batch::Translator;
use folder::{Folder, Saved};
use pool::Pool;
use report::Stop;
use std::collections::HashSet;
use std::io::Read;
use std::path::Path;

/// Each batch compiles the standard library again, and holds its cards in memory.
const BATCH_SIZE: usize = 10_000;

/// Writes a script for each card in some files of card data.
///
/// ```
/// use cardscript::{Importer, Library};
///
/// let folder = tempfile::tempdir()?;
/// let mut importer = Importer::new(Library::builder(), folder.path())?;
/// importer.read("ox.txt", "Moss Ox {1}{G}\nCreature — Ox\nVigilance\n2/3\n".as_bytes())?;
/// assert_eq!(importer.finish()?.imported, 1);
/// assert!(folder.path().join("moss-ox.card").is_file());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Importer {
    reader: CardReader,
    work: Work,
}

struct Work {
    translator: Translator,
    output: Output,
    waiting: Vec<PrintedCard>,
    /// The folded names of the cards that have a script.
    names: HashSet<String>,
    report: ImportReport,
}

enum Output {
    Folder(Folder),
    Pool(Pool),
}

impl Importer {
    /// The scripts in `definitions` lend their keywords and other words; the sample cards do not.
    /// The folder is made when the first script is written.
    ///
    /// # Errors
    ///
    /// A definition has an error, or the folder cannot be read.
    pub fn new(definitions: LibraryBuilder, folder: &Path) -> Result<Importer, ImportError> {
        Importer::writing(definitions, Output::Folder(Folder::open(folder)?))
    }

    /// The same, with many cards to a file. Only [`Importer::finish`] writes, and it replaces the
    /// whole pool that is in the folder: do not call it after an error.
    ///
    /// # Errors
    ///
    /// A definition has an error.
    pub fn pool(definitions: LibraryBuilder, folder: &Path) -> Result<Importer, ImportError> {
        Importer::writing(definitions, Output::Pool(Pool::new(folder)))
    }

    fn writing(definitions: LibraryBuilder, output: Output) -> Result<Importer, ImportError> {
        let work = Work {
            translator: Translator::new(definitions).map_err(ImportError::Definitions)?,
            output,
            waiting: Vec::new(),
            names: HashSet::new(),
            report: ImportReport::default(),
        };
        Ok(Importer { reader: CardReader::default(), work })
    }

    /// Reads one file of Scryfall or MTGJSON data, or of cards in plain text, gzipped or not.
    /// `name` is only for messages. A card that has been met before is passed over.
    ///
    /// # Errors
    ///
    /// The file is damaged or holds no card, or a script cannot be written. [`Importer::finish`]
    /// still saves the cards that came before.
    pub fn read(&mut self, name: &str, file: impl Read) -> Result<(), ImportError> {
        self.reader.read(name, file, &mut |card| self.work.take(card))
    }

    /// Writes the last scripts.
    ///
    /// # Errors
    ///
    /// A script cannot be written.
    pub fn finish(self) -> Result<ImportReport, ImportError> {
        let Importer { reader, mut work } = self;
        let taken = reader.held_back().into_iter().try_for_each(|card| work.take(card));
        let flushed = taken.and_then(|()| work.flush());
        match &mut work.output {
            Output::Folder(folder) => flushed.and(folder.close(&mut work.report))?,
            Output::Pool(pool) => work.report.written = flushed.and_then(|()| pool.write())?,
        }
        Ok(work.report)
    }
}

impl Work {
    fn take(&mut self, card: PrintedCard) -> Result<(), ImportError> {
        self.waiting.push(card);
        if self.waiting.len() < BATCH_SIZE { Ok(()) } else { self.flush() }
    }

    fn flush(&mut self) -> Result<(), ImportError> {
        let cards = std::mem::take(&mut self.waiting);
        for (card, script) in cards.iter().zip(self.translator.scripts(&cards)) {
            let name = card.distinct_name();
            // The check sees only the namesakes within one batch.
            let script = script.and_then(|script| match self.names.insert(fold_name(&name)) {
                true => Ok(script),
                false => Err(Stop::Frame("another card has its name".to_owned())),
            });
            match script {
                Ok(script) => self.save(&name, script)?,
                Err(stop) => {
                    if let Output::Folder(folder) = &mut self.output {
                        folder.refuse(card);
                    }
                    self.report.left_out.push(LeftOut::new(card.name(), stop));
                }
            }
        }
        Ok(())
    }

    fn save(&mut self, name: &str, script: String) -> Result<(), ImportError> {
        match &mut self.output {
            Output::Folder(folder) => match folder.save(name, &script)? {
                Saved::Written => self.report.written += 1,
                Saved::Unchanged => {}
                Saved::Edited(path) => self.report.kept.push(path),
            },
            Output::Pool(pool) => pool.add(name, script),
        }
        self.report.imported += 1;
        Ok(())
    }
}
