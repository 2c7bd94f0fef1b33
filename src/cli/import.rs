//! `cardscript import`

use super::Finished;
use super::cards::Cards;
use super::output::{Format, STDIN, Stream, counted, printable, shown};
use cardscript::{ImportReport, Importer, Library, ReadError, set_files};
use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Value, json};
use std::error::Error;
use std::fmt::Write;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// Write scripts for real or custom cards, from their rules text
///
/// A card is imported whole or left out. A script that has been edited is never overwritten. Exits
/// with 0 if every file was read, however many cards were left out, and 2 if not.
#[derive(Args)]
pub struct Import {
    /// JSON from Scryfall or MTGJSON, or cards in plain text, gzipped or not; `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The folder for the scripts, one file to a card
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Write many cards to a file, in place of the whole pool that DIR holds
    #[arg(long)]
    pool: bool,
    #[command(flatten)]
    cards: Cards,
    /// Write for people, or one JSON object
    #[arg(long, value_enum, default_value_t = Format::Human)]
    format: Format,
    /// How many of the phrases that block the most cards to show to people
    #[arg(long, value_name = "N", default_value_t = 20)]
    top: usize,
}

impl Import {
    pub fn run(self) -> Finished {
        let files = DataFiles::open(&self.files)?;
        // Scripts that are written into a set can use its definitions.
        let set = set_files(&self.output)?.into_iter().next().unwrap_or_default();
        let definitions = self.cards.gather(Library::builder(), &set)?;
        let mut importer = match self.pool {
            true => Importer::pool(definitions, &self.output)?,
            false => Importer::new(definitions, &self.output)?,
        };
        let read = files.read(|name, file| Ok(importer.read(name, file)?));
        if self.pool && read.is_err() {
            // A part of the cards must not take the place of them all.
            return read.map(|()| false);
        }
        let finished = importer.finish();
        if let (Err(_), Ok(report)) = (&read, &finished) {
            // No later import could say what this one has set aside.
            Stream::Err.write(&printable(&old_scripts(report)))?;
        }
        read?;
        let report = finished?;
        Stream::Out.write(&match self.format {
            Format::Human => printable(&self.human(&report)),
            Format::Json => format!("{}\n", as_json(&report)),
        })?;
        Ok(true)
    }

    fn human(&self, report: &ImportReport) -> String {
        let mut text = String::new();
        for card in &report.left_out {
            let _ = writeln!(text, "skipped {}: {}", card.name, card.reason.replace('\n', " "));
        }
        text += &old_scripts(report);
        if report.left_out.len() > 1 && self.top > 0 {
            text += "\ncards  blocked by\n";
            for it in report.blockers().iter().take(self.top) {
                let _ = writeln!(text, "{:>5}  {}  [{}]", it.cards, it.phrase, it.example);
            }
            text += "\n";
        }
        let share = 100.0 * report.imported as f64 / report.cards().max(1) as f64;
        format!(
            "{text}{}: {} imported ({share:.1}%), {} skipped; {} written to {}\n",
            counted(report.cards(), "card"),
            report.imported,
            report.left_out.len(),
            counted(report.written, "script"),
            shown(&self.output),
        )
    }
}

/// What became of the scripts that were there before, where they did not follow their cards.
fn old_scripts(report: &ImportReport) -> String {
    let mut text = String::new();
    for (verb, paths, reason) in [
        ("kept", &report.kept, "it has been edited"),
        ("kept", &report.stale, "it has been edited, and may be stale: its card does not import"),
        ("set aside", &report.set_aside, "its card no longer imports"),
    ] {
        for path in paths {
            let _ = writeln!(text, "{verb} {}: {reason}", shown(path));
        }
    }
    text
}

fn as_json(report: &ImportReport) -> Value {
    let left_out = (report.left_out.iter())
        .map(|it| json!({ "name": it.name, "reason": it.reason, "phrase": it.phrase }));
    let blockers = (report.blockers().into_iter())
        .map(|it| json!({ "phrase": it.phrase, "cards": it.cards, "example": it.example }));
    let paths = |all: &[PathBuf]| all.iter().map(|it| it.display().to_string()).collect::<Value>();
    json!({
        "cards": report.cards(),
        "imported": report.imported,
        "skipped": report.left_out.len(),
        "written": report.written,
        "kept": paths(&report.kept),
        "stale": paths(&report.stale),
        "set_aside": paths(&report.set_aside),
        "left_out": left_out.collect::<Value>(),
        "blockers": blockers.collect::<Value>(),
    })
}

/// Files of card data, with a bar that shows how much of them has been read.
pub struct DataFiles<'a> {
    paths: &'a [PathBuf],
    bytes: u64,
}

impl<'a> DataFiles<'a> {
    /// Finds a missing file before any work is done.
    pub fn open(paths: &'a [PathBuf]) -> Result<DataFiles<'a>, ReadError> {
        let mut bytes = 0;
        for path in paths.iter().filter(|path| *path != "-") {
            let metadata = path.metadata().map_err(|cause| ReadError::new(path, cause))?;
            if metadata.is_dir() {
                let cause = io::Error::other("it is a folder: name the files in it");
                return Err(ReadError::new(path, cause));
            }
            bytes += metadata.len();
        }
        Ok(DataFiles { paths, bytes })
    }

    pub fn read(
        self,
        mut read: impl FnMut(&str, &mut dyn Read) -> Result<(), Box<dyn Error>>,
    ) -> Result<(), Box<dyn Error>> {
        let style = ProgressStyle::with_template("{msg} {wide_bar} {bytes}/{total_bytes} {eta}")?;
        let bar = ProgressBar::new(self.bytes).with_style(style);
        let outcome = self.paths.iter().try_for_each(|path| {
            let name = shown(if path == "-" { Path::new(STDIN) } else { path });
            bar.set_message(name.clone());
            let file: Box<dyn Read> = match path == "-" {
                true => Box::new(io::stdin()),
                false => Box::new(File::open(path).map_err(|cause| ReadError::new(path, cause))?),
            };
            read(&name, &mut bar.wrap_read(file))
        });
        bar.finish_and_clear();
        outcome
    }
}
