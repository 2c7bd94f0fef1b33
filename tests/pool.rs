//! The built-in cards, in real decks and in random ones. `CARDSCRIPT_GAMES` sets how many random
//! games are played, or which: `5000`, `4200..4201`.

use std::ops::Range;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{LazyLock, Mutex};

use cardscript::{Decklist, Game, Library, Outcome, Simulation, Viewer, agent_by_name, find_files};

/// With these, any card can be cast early.
const LANDS: &str = r#"
card "Prism Field" { type Basic Land - Plains Island Swamp Mountain Forest }
card "Deep Well" { type Snow Land; activated {T} { add({C}{C}) } }
"#;
const CARDS_IN_A_DECK: u64 = 20;

static LIBRARY: LazyLock<Library> =
    LazyLock::new(|| Library::builder().script("lands.card", LANDS).build().unwrap());
static CARDS: LazyLock<Vec<&str>> = LazyLock::new(|| {
    LIBRARY.card_names().into_iter().filter(|name| LIBRARY.has_card(name)).collect()
});

fn deck(path: impl AsRef<Path>) -> Decklist {
    let path = path.as_ref();
    Decklist::parse(&path.to_string_lossy(), &std::fs::read(path).unwrap()).unwrap()
}

fn simulation(seed: u64, seats: Vec<(Decklist, &'static str)>) -> Simulation {
    let names = ["A", "B", "C", "D"].into_iter().zip(seats);
    names.fold(Simulation::new(&LIBRARY, seed), |simulation, (name, (deck, agent))| {
        simulation.seat(name, deck, move |seed| agent_by_name(agent, seed).unwrap())
    })
}

/// Successive decks go through the whole pool, in an order that changes with each pass.
fn dense_deck(number: u64, has_commander: bool) -> String {
    const STRIDES: [u64; 8] =
        [7919, 104_729, 15_485_863, 611_953, 1_299_709, 86_028_121, 2_750_159, 32_452_843];
    let size = CARDS.len() as u64;
    let card = |at: u64| CARDS[(at % size * STRIDES[(at / size % 8) as usize] % size) as usize];
    let cards =
        (0..CARDS_IN_A_DECK).map(|at| format!("2 {}\n", card(number * CARDS_IN_A_DECK + at)));
    let mut text = format!("Deck\n16 Prism Field\n6 Deep Well\n{}", cards.collect::<String>());
    if has_commander {
        // Nearly every name with a comma is a legend's.
        let legend = (number * 97..).map(card).find(|name| name.contains(", ")).unwrap();
        text += &format!("\nCommander\n1 {legend}\n");
    }
    text
}

/// A draw in which nobody lost is the rules' answer to a loop.
fn is_loop(game: &Game) -> bool {
    let events = game.events(Viewer::All, 0);
    let losses = events.iter().filter(|event| event.kind == "loses_game").count();
    game.outcome() == Some(Outcome::Draw) && losses < game.player_names().len()
}

fn play_dense_game(number: u64) -> Result<(), String> {
    let is_commander = number % 5 == 4;
    let first_deck = number * 2 + number / 5 * 2;
    let seat = |seat: u64| {
        let text = dense_deck(first_deck + seat, is_commander);
        let agent = if (number + seat).is_multiple_of(4) { "greedy" } else { "random" };
        (Decklist::parse("dense.txt", text.as_bytes()).unwrap(), agent)
    };
    let seats = (0..if is_commander { 4 } else { 2 }).map(seat).collect();
    let record = simulation(number, seats).play(1);
    let fault = match (record.result, &record.game) {
        (Err(fault), _) => fault,
        (_, Some(game)) if is_loop(game) => "a loop".to_owned(),
        _ => return Ok(()),
    };
    let log = record.game.map(|game| game.log(None)).unwrap_or_default();
    let mut ending: Vec<_> = log.lines().rev().take(12).collect();
    ending.reverse();
    Err(format!("game {number}: {fault}\n{}\n", ending.join("\n")))
}

fn games() -> Range<u64> {
    let text = std::env::var("CARDSCRIPT_GAMES").unwrap_or("100".to_owned());
    let (from, to) = text.split_once("..").unwrap_or(("0", &text));
    from.parse().unwrap()..to.parse().unwrap()
}

#[test]
fn games_between_random_dense_decks_end_properly() {
    let (games, failures) = (games(), Mutex::new(0));
    let next = AtomicU64::new(games.start);
    let work = || {
        let numbers = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        for number in numbers.take_while(|number| games.contains(number)) {
            let began = std::time::Instant::now();
            if let Err(failure) = play_dense_game(number) {
                eprintln!("{failure}");
                *failures.lock().unwrap() += 1;
            }
            if began.elapsed().as_secs() >= 5 {
                eprintln!("game {number} took {:.0?}", began.elapsed());
            }
        }
    };
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(work);
        }
    });
    assert_eq!(failures.into_inner().unwrap(), 0);
}

#[test]
fn every_built_in_card_compiles() {
    let scripts = find_files(Path::new("cards"), "card").unwrap();
    let texts: Vec<_> = scripts.iter().map(|it| std::fs::read_to_string(it).unwrap()).collect();
    let lines = texts.iter().flat_map(|text| text.lines());
    let names = lines.filter_map(|line| line.strip_prefix("card \"")?.rsplit_once("\" {"));
    let names: Vec<_> = names.map(|(name, _)| name.replace('\\', "")).collect();
    let missing: Vec<_> = names.iter().filter(|name| !LIBRARY.has_card(name)).collect();
    assert!(names.len() > 25_000 && missing.is_empty(), "{missing:?}");
}

#[test]
fn decks_that_once_stopped_a_game_play_to_the_end() {
    let stop = |name: &str| deck(format!("tests/faults/stops/{name}.txt"));
    for name in ["storage-deck", "fumarole", "name-a-card", "bolts"] {
        for agent in ["random", "greedy"] {
            let games = simulation(1, vec![(stop(name), agent), (stop("wastes"), "random")]);
            for record in (1..=3).map(|number| games.play(number)) {
                assert!(
                    matches!(record.result, Ok(Outcome::Won(_))),
                    "{name}: {:?}",
                    record.result
                );
            }
        }
    }
    let bolts = simulation(1, vec![(stop("bolts"), "greedy"), (stop("wastes"), "random")]).play(1);
    assert!(bolts.game.unwrap().players().nth(1).unwrap().life() <= 0);
}

#[test]
fn real_decks_play_with_no_scripts_loaded() {
    let paths = find_files(Path::new("tests/real-decks/pauper"), "txt").unwrap();
    for pair in paths.chunks_exact(2) {
        let seats = pair.iter().map(|path| (deck(path), "greedy")).collect();
        let result = simulation(0, seats).play(1).result;
        assert!(result.is_ok(), "{pair:?}: {result:?}");
    }
}
