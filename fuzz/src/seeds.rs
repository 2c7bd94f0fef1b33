//! The inputs that each target starts from, made of the project's own files.

use crate::readers::{editing, frame, initialize, play};
use crate::{LIBRARY, builder, files, root};
use cardscript::{Decklist, ExportFormat, Game, Library, Setup};
use serde_json::{Value, json};
use std::fs;

type Seeds = Vec<Vec<u8>>;

/// Writes a target's seeds to `fuzz/seeds`, unless they are there, and gives them.
pub fn plant(target: &str, make: fn() -> Seeds) -> Seeds {
    let folder = root().join("fuzz/seeds").join(target);
    if !folder.exists() {
        let seeds = make();
        fs::create_dir_all(&folder).unwrap();
        for (at, seed) in seeds.iter().enumerate() {
            fs::write(folder.join(at.to_string()), seed).unwrap();
        }
    }
    fs::read_dir(folder).unwrap().map(|it| fs::read(it.unwrap().path()).unwrap()).collect()
}

fn texts(folder: &str, extension: &str) -> impl Iterator<Item = String> {
    files(folder, extension).into_iter().map(|path| fs::read_to_string(path).unwrap())
}

/// The cards, definitions or scenarios of some files.
fn items(folders: &[&str], extension: &str) -> Vec<String> {
    let mut items = Vec::<String>::new();
    for text in folders.iter().flat_map(|folder| texts(folder, extension)) {
        for line in text.split_inclusive('\n').filter(|line| !line.starts_with("//")) {
            if line.starts_with(|first: char| first.is_ascii_lowercase()) {
                items.push(String::new());
            }
            items.last_mut().into_iter().for_each(|item| *item += line);
        }
    }
    items
}

/// At most so many, from all over the list, since the fuzzer must first run each.
fn spread(texts: Vec<String>, most: usize) -> Seeds {
    let step = texts.len().div_ceil(most);
    texts.into_iter().step_by(step).map(String::into_bytes).collect()
}

pub fn script() -> Seeds {
    let items = items(&["cards", "tests", "stdlib/keywords"], "card");
    spread(items.chunks(2).map(<[_]>::concat).collect(), 300)
}

pub fn scenario() -> Seeds {
    spread(items(&["tests"], "scenario"), 600)
}

pub fn decklist() -> Seeds {
    let lists = [
        "About\nName Elves\n\nCommander\n1 Opt *CMDR*\n\nDeck\n4x Opt (XLN) 65 *F* [Draw] ^Have^",
        "[metadata]\nName=Elves\n[Main]\n9 Forest|M10|2\n[Sideboard]\nSB: 2 [M10:2] Fire // Ice",
        r#"<Deck><Cards Quantity="9" Sideboard="false" Name="Urza&apos;s Mine"/></Deck>"#,
        r#"<cockatrice_deck><zone name="main"><card number="9" name="Forest"/></zone></cockatrice_deck>"#,
    ];
    texts("tests/decks", "txt").chain(lists.map(str::to_owned)).map(String::into_bytes).collect()
}

pub fn rules_text() -> Seeds {
    let mut seeds = Vec::new();
    for card in LIBRARY.rules_texts(|_| true) {
        for text in card.face_texts().into_iter().filter(|text| !text.is_empty()) {
            let is_permanent = text.contains("this ") || text.contains(':') || !text.contains('.');
            let kind = if is_permanent { "Artifact Creature — Ox" } else { "Instant" };
            seeds.push(format!("{kind}\n{}", text.replace(&card.name(), "Moss Ox")));
        }
    }
    spread(seeds, 600)
}

/// Each claims to hold the whole standard library, so that loading it compiles nothing.
pub fn ir_json() -> Seeds {
    let cards = items(&["cards", "tests/stdlib"], "card");
    let stored = cards.chunks(3).step_by(cards.len().div_ceil(120)).map(|cards| {
        let builder = builder().samples(false).script("seed.card", cards.concat());
        let json = String::from_utf8(builder.build_lenient().0.export(ExportFormat::Json));
        json.unwrap().replace(r#""whole_stdlib":false"#, r#""whole_stdlib":true"#).into_bytes()
    });
    stored.collect()
}

pub fn bundle() -> Seeds {
    let load = |json: Vec<u8>| Library::from_bytes(&json).unwrap().export(ExportFormat::Bundle);
    plant("ir_json", ir_json).into_iter().map(load).collect()
}

/// The set-up lines of some scenarios.
fn positions() -> Vec<String> {
    let is_set_up = |line: &&str| {
        let second = line.split_whitespace().nth(1).unwrap_or_default();
        ["hand", "battlefield", "library", "graveyard", "life", "mana"].contains(&second)
            && !line.contains("expect")
    };
    let lines = |it: &String| it.lines().filter(is_set_up).collect::<Vec<_>>().join("\n");
    items(&["tests"], "scenario").iter().step_by(20).map(lines).collect()
}

pub fn save() -> Seeds {
    let dealt = texts("tests/decks", "txt").map(|list| {
        let deck = Decklist::parse("deck", list.as_bytes()).unwrap();
        Setup::new().seat("A", deck.clone()).seat("B", deck)
    });
    let setups = positions().into_iter().map(|it| Setup::new().position(it)).chain(dealt);
    let games = setups.filter_map(|setup| Game::new(&LIBRARY, &setup).ok());
    let save = |(at, mut game): (usize, Game)| {
        play(&mut game, at % 4 * 5);
        game.save().unwrap().into_bytes()
    };
    games.enumerate().map(save).collect()
}

pub fn serve() -> Seeds {
    let transcript = fs::read_to_string(root().join("tests/compatibility/serve-1.txt")).unwrap();
    let sent: Vec<_> = transcript.lines().filter_map(|line| line.strip_prefix("--> ")).collect();
    let mut seeds = vec![sent.join("\n")];
    seeds.extend(sent.into_iter().filter(|line| !line.contains("scripts")).map(str::to_owned));
    for position in positions() {
        let calls = [
            ("new", json!({ "position": position, "seed": 1, "ask_forced": false })),
            ("answer", json!({ "game": 0, "option": 1 })),
            ("answer", json!({ "game": 0, "option": 0, "player": 0 })),
            ("fork", json!({ "game": 0 })),
            ("resample", json!({ "game": 1, "player": 0, "seed": 2 })),
            ("suggest", json!({ "game": 1, "agent": "greedy" })),
            ("answer", json!({ "game": 1, "option": 0 })),
            ("observe", json!({ "game": 1, "viewer": 0 })),
            ("concede", json!({ "game": 0, "player": 1 })),
            ("events", json!({ "game": 0, "viewer": "all", "since": 1 })),
            ("save", json!({ "game": 1 })),
        ];
        let request = |(method, params): (&str, Value)| {
            let method = format!("game.{method}");
            format!(
                "{}\n",
                json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params })
            )
        };
        seeds.push(calls.map(request).concat());
    }
    spread(seeds, 200)
}

pub fn lsp() -> Seeds {
    let session = [vec![initialize()], editing("value oxen = count(creature)")].concat();
    let mut seeds = vec![session[..3].iter().cloned().map(frame).collect::<String>().into_bytes()];
    for message in session.iter().skip(18) {
        seeds.push(format!("{}\n{}\n{message}", session[0], session[1]).into_bytes());
    }
    seeds.extend(script().into_iter().step_by(6).chain(scenario().into_iter().step_by(30)));
    seeds
}
