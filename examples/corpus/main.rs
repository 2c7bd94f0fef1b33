//! Imports a file of card data, and tries every card that imports:
//! `cargo run --release --example corpus -- FILE`.
//!
//! It exits with 1 if a game fails or a card's text does not come back as the same IR.

mod mistakes;
mod play;
mod round_trip;

use cardscript::{Importer, Library, find_files};
use clap::Parser;
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::error::Error;
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(Parser)]
struct Arguments {
    /// Card data of any kind that `cardscript import` reads, or a folder that it has written
    file: PathBuf,
    /// Try only every Nth card
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    every: u32,
    /// With `--every`, start after this many cards
    #[arg(long, value_name = "N", default_value_t = 0)]
    skip: usize,
    /// Try only the cards with this in their name, and print the log of a game that fails
    #[arg(long, value_name = "TEXT")]
    name: Option<String>,
    /// The first seed
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Play no games
    #[arg(long)]
    no_play: bool,
    /// Do not import the cards' generated text again
    #[arg(long)]
    no_round_trip: bool,
    /// Instead, seed mistakes into the scripts of this folder, and count those that FILE shows up
    #[arg(long, value_name = "DIR")]
    mistakes: Option<PathBuf>,
}

/// An imported script, and the name and type line of each of its faces.
struct Card {
    script: String,
    faces: Vec<(String, String)>,
}

struct Finding {
    kind: &'static str,
    detail: String,
    /// Otherwise the trial proved nothing either way.
    is_failure: bool,
}

impl Card {
    fn read(script: String) -> Card {
        let (mut faces, mut name) = (Vec::new(), None);
        for line in script.lines().map(str::trim) {
            if let Some(type_line) = line.strip_prefix("type ") {
                faces.extend(name.take().map(|name| (name, type_line.replace(" - ", " — "))));
            } else if starts_face(line) {
                let quoted = line.split_once('"').and_then(|it| it.1.rsplit_once('"'));
                name = quoted.map(|it| it.0.replace("\\\"", "\"").replace("\\\\", "\\"));
            }
        }
        Card { script, faces }
    }

    fn name(&self) -> String {
        self.faces.iter().map(|face| face.0.as_str()).collect::<Vec<_>>().join(" // ")
    }
}

fn starts_face(line: &str) -> bool {
    let words = ["card", "transforms", "modal", "split", "adventure", "omen"];
    line.split_once(" \"").is_some_and(|(word, _)| words.contains(&word.trim()))
}

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let arguments = Arguments::parse();
    if let Some(scripts) = &arguments.mistakes {
        let is_enough = mistakes::run(&arguments.file, scripts, arguments.every as usize)?;
        return Ok(ExitCode::from(u8::from(!is_enough)));
    }
    let scratch = tempfile::tempdir()?;
    let folder = if arguments.file.is_dir() { &arguments.file } else { scratch.path() };
    if !arguments.file.is_dir() {
        let mut importer = Importer::new(Library::builder(), folder)?;
        importer.read(&arguments.file.display().to_string(), File::open(&arguments.file)?)?;
        let report = importer.finish()?;
        println!("{} of {} cards import", report.imported, report.cards());
    }
    let mut cards = Vec::new();
    let files = find_files(folder, "card")?;
    for file in files.iter().skip(arguments.skip).step_by(arguments.every as usize) {
        cards.push(Card::read(fs::read_to_string(file)?));
    }
    cards.retain(|card| card.name().contains(arguments.name.as_deref().unwrap_or_default()));
    let scripts: String = cards.iter().map(|card| card.script.as_str()).collect();
    let builder = Library::builder().samples(false).script("imported.card", scripts);
    let library = builder.next_tier().script("props.card", include_str!("props.card")).build()?;

    let play = |card| play::check(card, &library, arguments.seed, arguments.name.is_some());
    let mut findings: Vec<Vec<_>> = (cards.par_iter())
        .map(|card| if arguments.no_play { None } else { play(card) }.into_iter().collect())
        .collect();
    if !arguments.no_round_trip {
        let more = round_trip::check(&cards, &library);
        findings.iter_mut().zip(more).for_each(|(found, more)| found.extend(more));
    }
    let mut totals = BTreeMap::new();
    for (card, findings) in cards.iter().zip(&findings) {
        for Finding { kind, detail, .. } in findings {
            println!("{kind}: {}: {detail}", card.name());
            *totals.entry(kind).or_insert(0) += 1;
        }
    }
    let clean = findings.iter().filter(|it| it.is_empty()).count();
    println!("\n{} cards tried, {clean} with no finding", cards.len());
    totals.iter().for_each(|(kind, count)| println!("{count:>6}  {kind}"));
    Ok(ExitCode::from(u8::from(findings.iter().flatten().any(|it| it.is_failure))))
}
