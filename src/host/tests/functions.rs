use super::*;
use crate::{LibraryBuilder, Value, Viewer};
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

const SET: &str = r#"
extern action weather(who: Player, lives: List<Int>) -> Int
card "Forecast" {
  cost {0}; type Instant
  spell {
    gain_life(weather(you, all(player).life))
    may { gain_life(weather(you, all(player).life)) }
  }
}
card "Toll" { cost {0}; type Instant; additional pay_life(weather(you, list(1))); spell { draw(1) } }
card "Weathered Land" { type Land; activated {T} { add({C}); gain_life(weather(you, list(2))) } }
card "Pebble" { cost {1}; type Artifact }
"#;
const SIGNATURE: &str = "weather(Player, List<Int>) -> Int";

fn builder(script: &str) -> LibraryBuilder {
    Library::builder().samples(false).script("set.card", script)
}

/// A host whose weather is 1, then 2, and so on.
fn counting() -> (Library, Arc<AtomicI64>) {
    let calls = Arc::new(AtomicI64::new(0));
    let counter = calls.clone();
    let weather = move |arguments: &[Value]| {
        assert!(matches!(arguments, [Value::Player(A), Value::List(_)]), "{arguments:?}");
        Ok(Value::Int(counter.fetch_add(1, Ordering::Relaxed) + 1))
    };
    (builder(SET).function(SIGNATURE, weather).build().unwrap(), calls)
}

fn life(game: &Game) -> i64 {
    game.observe(A).players[0].life
}

#[test]
fn the_host_is_called_once_and_never_in_a_replay() {
    let (library, calls) = counting();
    let mut game = at_position(&library, "A hand \"Forecast\"");
    take(&mut game, &["cast Forecast", "pass", "pass"]);
    let mut restored = Game::restore(&library, game.save().unwrap()).unwrap();
    assert_eq!((life(&restored), calls.load(Ordering::Relaxed)), (21, 1));
    take(&mut restored, &["yes"]);
    take(&mut game, &["yes"]);
    assert_eq!((life(&restored), life(&game)), (23, 24));
    let again = Game::restore(&library, restored.save().unwrap()).unwrap();
    assert_eq!(again.events(Viewer::All, 0), restored.events(Viewer::All, 0));
    assert_eq!(calls.load(Ordering::Relaxed), 3);
}

#[test]
fn a_trial_does_not_call_the_host_and_the_real_payment_does() {
    let (library, calls) = counting();
    let mut game =
        at_position(&library, "A hand \"Toll\", \"Pebble\"\nA battlefield \"Weathered Land\"");
    assert_eq!(calls.load(Ordering::Relaxed), 0);
    take(&mut game, &["cast Toll"]);
    resolve(&mut game);
    assert_eq!(life(&game), 19);
    take(&mut game, &["cast Pebble"]);
    resolve(&mut game);
    assert_eq!((life(&game), calls.load(Ordering::Relaxed)), (21, 2));
}

#[test]
fn a_missing_or_mistyped_function_fails_at_load() {
    let missing = builder(SET).build().unwrap_err().to_string();
    assert!(missing.contains("set.card:2:15") && missing.contains(SIGNATURE), "{missing}");
    let mistyped = builder(SET).function("weather(Player) -> Int", |_| Ok(Value::Int(0)));
    assert!(
        mistyped
            .allow_missing_functions()
            .build()
            .unwrap_err()
            .to_string()
            .contains("types differ")
    );
    assert!(builder(SET).check().is_empty(), "{}", builder(SET).check());
}

#[test]
fn a_failure_of_the_host_leaves_the_game_as_it_was() {
    for (host, cause) in [
        (builder(SET).allow_missing_functions(), "this host does not supply it"),
        (builder(SET).function(SIGNATURE, |_| Err("no signal".into())), "no signal"),
        (
            builder(SET).function(SIGNATURE, |_| Ok(Value::Bool(true))),
            "it gave true, and the script expects `Int`",
        ),
    ] {
        let mut game = at_position(&host.build().unwrap(), "A hand \"Forecast\"");
        take(&mut game, &["cast Forecast", "pass"]);
        let before = game.save().unwrap();
        assert_eq!(
            game.answer(0).unwrap_err().to_string(),
            format!("the host's function `weather` failed: {cause}, in Forecast (set.card:2:15)")
        );
        assert_eq!(game.save().unwrap(), before);
    }
}

#[test]
fn an_extern_is_checked_like_any_action() {
    let problems = builder(
        "extern action heft(of: Permanent) -> Int\n\
         extern action luck -> Int\n\
         extern value odds -> Int\n\
         card \"Idol\" { cost {0}; type Artifact; static { pump(creature, +luck/+0) } }",
    )
    .check();
    let found: Vec<_> = problems.iter().map(|(it, at)| (at.line, it.code())).collect();
    assert_eq!(found, [(1, "type-mismatch"), (3, "syntax"), (4, "misplaced-action")], "{problems}");
}

#[test]
fn names_players_and_lists_pass_both_ways() {
    let script = r#"
extern action blame(among: Players, what: Name, loud: Bool) -> Players
extern action note(what: Name)
card "Whisper" {
  cost {0}; type Instant
  spell { note(this.name); lose_life(blame(all(player), this.name, true), 5) }
}"#;
    let blame = |arguments: &[Value]| {
        let players = Value::List(vec![Value::Player(A), Value::Player(B)]);
        assert_eq!(arguments, [players, Value::Text("Whisper".into()), Value::Bool(true)]);
        Ok(Value::List(vec![Value::Player(B)]))
    };
    let host = builder(script).function("blame(Players,Name,Bool)->Players", blame);
    let library = host.function("note(Name)", |_| Ok(Value::Nothing)).build().unwrap();
    let mut game = at_position(&library, "A hand \"Whisper\"");
    take(&mut game, &["cast Whisper", "pass", "pass"]);
    let restored = Game::restore(&library, game.save().unwrap()).unwrap();
    assert_eq!(restored.observe(A).players[1].life, 15);
}

#[test]
fn a_game_between_agents_records_its_calls() {
    let (library, calls) = counting();
    let deck = Decklist::parse("deck.txt", b"6 Forecast\n3 Weathered Land\n3 Pebble").unwrap();
    let rival = Decklist::parse("deck.txt", b"20 Wastes").unwrap();
    let mut game = Game::new(&library, &Setup::new().seat("A", deck).seat("B", rival)).unwrap();
    game.play(&mut [1, 2].map(|seed| crate::agent_by_name("playout", seed).unwrap())).unwrap();
    let made = calls.load(Ordering::Relaxed);
    assert!(made >= 6, "{made}");
    let restored = Game::restore(&library, game.save().unwrap()).unwrap();
    assert_eq!(
        (life(&restored), calls.load(Ordering::Relaxed)),
        (20 + made * (made + 1) / 2, made)
    );
}
