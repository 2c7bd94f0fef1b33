//! Times an import on one core: `cargo bench --bench import [-- FILE]`.
//!
//! With no file, it imports invented cards in Scryfall's format. Reading, translating, formatting,
//! checking and writing the scripts all count.

use cardscript::{Importer, Library};
use serde_json::json;
use std::error::Error;
use std::time::Instant;

const INVENTED_CARDS: usize = 30_000;

/// Paragraphs in which `#` is a number that varies, so that few cards are alike. The last of each
/// list does not import.
const ABILITIES: [&str; 10] = [
    "Flying, vigilance",
    "Ward {#} (Whenever this becomes a target, its foe pays or is turned away.)",
    "When this creature enters, target opponent loses # life and you gain # life.",
    "Whenever another Ox you control dies, scry #, then draw a card.",
    "{#}{G}, {T}: Target Goat you control gets +#/+1 and gains reach until end of turn.",
    "Other Oxen you control get +1/+#.",
    "At the beginning of your upkeep, if you control a Goat, you may gain # life.",
    "Whenever this creature deals combat damage to a player, create a #/1 green Goat creature token.",
    "{#}, Sacrifice a Goat: Return target Ox card from your graveyard to your hand.",
    "Whenever this creature attacks, each opponent yodels # times at the nearest mountain.",
];
const INSTRUCTIONS: [&str; 5] = [
    "Destroy target Goat with power # or less. You gain 2 life.",
    "Tap up to two target Oxen. Scry #.",
    "Counter target Goat spell unless its controller pays {#}.",
    "Goats you control get +#/+0 and gain trample until end of turn.",
    "Target player mills three cards, then yodels # times.",
];

fn main() -> Result<(), Box<dyn Error>> {
    // `cargo test --all-targets` runs this too, without the flag.
    if !std::env::args().any(|argument| argument == "--bench") {
        return Ok(());
    }
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global()?;
    let data = match std::env::args().skip(1).find(|argument| !argument.starts_with("--")) {
        Some(path) => std::fs::read(path)?,
        None => (0..INVENTED_CARDS).map(invented).collect::<String>().into_bytes(),
    };
    let (folder, start) = (tempfile::tempdir()?, Instant::now());
    let mut importer = Importer::new(Library::builder(), folder.path())?;
    importer.read("cards", &data[..])?;
    let report = importer.finish()?;
    let (cards, seconds) = (report.cards(), start.elapsed().as_secs_f64());
    println!("| Cards | Imported | Elapsed | Cards a second |\n|--:|--:|--:|--:|");
    println!("| {cards} | {} | {seconds:.1} s | {:.0} |", report.imported, cards as f64 / seconds);
    Ok(())
}

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn invented(number: usize) -> String {
    let fill = |text: &str, salt: usize| text.replace('#', &(1 + number / salt % 997).to_string());
    let mut card = json!({
        "object": "card", "name": format!("Herd Warden {number}"), "layout": "normal",
        "mana_cost": "{2}{G}", "colors": ["G"], "type_line": "Instant",
        "oracle_text": fill(INSTRUCTIONS[number / 4 % INSTRUCTIONS.len()], 7),
    });
    if !number.is_multiple_of(4) {
        let [first, second] =
            [1, 11].map(|salt| fill(ABILITIES[number / salt % ABILITIES.len()], salt + 2));
        card["oracle_text"] = format!("{first}\n{second}").into();
        (card["power"], card["toughness"]) = ("2".into(), "3".into());
        card["type_line"] = "Creature — Ox Druid".into();
    }
    format!("{card}\n")
}
