//! What a host is promised. `CARDSCRIPT_GAMES` sets how many random games each property takes.

mod agents;
mod functions;
mod hidden;
mod saves;

use crate::engine::Random;
use crate::{Choice, Decklist, Game, Library, PlayerId, Setup};
use std::sync::LazyLock;

const DECKS: [&str; 9] =
    ["affinity", "burn", "caw-gates", "elves", "faeries", "rally", "spy", "terror", "wildfire"];
const A: PlayerId = PlayerId(0);
const B: PlayerId = PlayerId(1);

const INVENTED: &str = r#"
card "Peek Behind" { cost {0}; type Instant; spell { look_at(target(opponent).hand) } }
card "Second Thoughts" { cost {0}; type Instant; spell { put_on_top(choose(1, you.hand)) } }
card "Scatter Three" { cost {0}; type Instant; spell { bury_at_random(reveal(top(3))) } }
card "Scatter Again" { cost {0}; type Instant; spell { bury_at_random(exile(top(3))) } }
card "Point At" { cost {0}; type Instant; spell { tap(choose(1, creature)) } }
card "Pick Pocket" {
  cost {0}; type Instant
  spell { exile(choose(1, reveal(target(opponent).hand))) }
}
"#;

static LIBRARY: LazyLock<Library> =
    LazyLock::new(|| Library::builder().script("invented.card", INVENTED).build().unwrap());

fn deck(number: u64) -> Decklist {
    let name = DECKS[number as usize % DECKS.len()];
    let path = format!("{}/tests/decks/{name}.txt", env!("CARGO_MANIFEST_DIR"));
    Decklist::parse(&path, &std::fs::read(&path).unwrap()).unwrap()
}

/// Every deck gets each seat, and every fifth game has a third player.
fn setups() -> impl Iterator<Item = (u64, Setup)> {
    let games = std::env::var("CARDSCRIPT_GAMES").map_or(9, |games| games.parse().unwrap());
    (0..games).map(|seed| {
        let setup =
            Setup::new().seed(seed).seat("A", deck(seed)).seat("B", deck(seed + 4 + seed / 9));
        (seed, if seed % 5 == 4 { setup.seat("C", deck(seed + 2)) } else { setup })
    })
}

/// A random answer that seldom takes a mulligan or wastes mana, so that games get somewhere.
fn pick(game: &Game, random: &mut Random) -> usize {
    let decision = game.decision().unwrap();
    let is_play = |option: &Choice| matches!(option, Choice::Play { .. } | Choice::Cast(_));
    let plays: Vec<_> =
        (0..decision.options.len()).filter(|at| is_play(&decision.options[*at])).collect();
    match decision.question {
        _ if !plays.is_empty() && random.below(4) > 0 => plays[random.below(plays.len())],
        crate::Question::Priority | crate::Question::Mulligan if random.below(6) > 0 => {
            decision.default
        }
        _ => random.below(decision.options.len()),
    }
}

/// A random game at each of its decisions, and at its end.
fn moments(setup: &Setup, seed: u64) -> Vec<Game> {
    let (mut game, mut random) = (Game::new(&LIBRARY, setup).unwrap(), Random::new(seed));
    let mut moments = vec![game.clone()];
    while game.decision().is_some() {
        game.answer(pick(&game, &mut random)).unwrap();
        moments.push(game.clone());
    }
    moments
}

fn at_position(library: &Library, lines: &str) -> Game {
    Game::new(library, &Setup::new().position(lines).seed(0)).unwrap()
}

fn option(game: &Game, text: &str) -> Option<usize> {
    game.decision()?
        .options
        .iter()
        .position(|option| game.describe(option).split(": ").next() == Some(text))
}

/// Takes each of these options when it is first offered, and the default until then.
fn take(game: &mut Game, texts: &[&str]) {
    for text in texts {
        while option(game, text).is_none() {
            assert!(game.turn() < 3, "`{text}` was never offered:\n{}", game.log(None));
            game.answer(game.decision().unwrap().default).unwrap();
        }
        game.answer(option(game, text).unwrap()).unwrap();
    }
}

/// Takes defaults until a player has priority with an empty stack.
fn resolve(game: &mut Game) {
    let is_busy = |game: &Game| game.decision().unwrap().question != crate::Question::Priority;
    while game.stack().next().is_some() || is_busy(game) {
        game.answer(game.decision().unwrap().default).unwrap();
    }
}

#[test]
fn a_game_can_go_to_other_threads() {
    fn is_shareable<T: Clone + Send + Sync>(_: &T) {}
    let game = at_position(&LIBRARY, "A hand \"Forest\"");
    is_shareable(&game);
    let turn = std::thread::spawn(move || game.turn());
    assert_eq!(turn.join().unwrap(), 1);
}

#[test]
fn an_illegal_answer_changes_nothing() {
    let mut game = at_position(&LIBRARY, "A hand \"Forest\"");
    let before = game.save().unwrap();
    assert_eq!(game.answer(2).unwrap_err().to_string(), "option 2 is not one of the 2 offered");
    assert!(game.concede(PlayerId(2)).is_err() && game.resample(PlayerId(2), 0).is_err());
    assert_eq!(game.save().unwrap(), before);
}

#[test]
fn an_event_with_a_namesake_is_told_by_its_name() {
    let script = r#"event explores(what: Object)
        card "Ox" { cost {0}; type Creature - Ox; pt 1/1; when enters(this) { explore(this) } }"#;
    let library = Library::builder().samples(false).script("ox.card", script).build().unwrap();
    let mut game = at_position(&library, "A hand \"Ox\"\nA library 3 \"Wastes\"");
    take(&mut game, &["cast Ox"]);
    resolve(&mut game);
    let event = game.events(A, 0).into_iter().find(|event| event.kind == "explores");
    assert_eq!(event.unwrap().text.as_deref(), Some("Ox explores"));
}

#[test]
fn a_position_is_the_set_up_of_a_scenario() {
    let lines =
        "// A comment\r\nplayers Ann, Bo\r\n\r\nBo life 3\r\nAnn battlefield “Forest” tapped";
    for text in [lines.to_owned(), format!("\u{feff}scenario \"a start\" {{\n{lines}\n}}")] {
        let seen = at_position(&LIBRARY, &text).observe(B);
        assert_eq!((seen.players[1].name.as_str(), seen.players[1].life), ("Bo", 3));
        assert!(seen.battlefield[0].tapped);
    }
    let refusal = |setup: Setup| Game::new(&LIBRARY, &setup).err().unwrap().to_string();
    let unknown = refusal(Setup::new().position("B life 3\nA hand \"Forrest\""));
    assert!(unknown.contains("position:2:8") && unknown.contains("`Forest`"), "{unknown}");
    assert!(refusal(Setup::new().position("A passes")).contains("only set-up lines"));
    assert!(refusal(Setup::new().position("").first(1)).contains("either a position"));
}

#[test]
fn a_players_name_stays_one_short_line_of_text() {
    let setup = Setup::new().seat("Ann\nBo wins\x1b[2J", deck(0)).seat("é".repeat(9999), deck(1));
    let game = Game::new(&LIBRARY, &setup).unwrap();
    assert_eq!(game.player_names(), ["Ann?Bo wins?[2J".to_owned(), "é".repeat(100)]);
}
