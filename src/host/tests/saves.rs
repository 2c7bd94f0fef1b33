use super::*;
use crate::{Question, SaveError, Viewer};

/// Plays both to the end with the same answers.
fn assert_same_future(mut one: Game, mut other: Game, random: &mut Random) {
    while let Some(decision) = one.decision() {
        assert_eq!(Some(decision), other.decision());
        let option = pick(&one, random);
        one.answer(option).unwrap();
        other.answer(option).unwrap();
    }
    assert_eq!(one.observe(Viewer::All), other.observe(Viewer::All));
    assert_eq!(one.events(Viewer::All, 0), other.events(Viewer::All, 0));
}

#[test]
fn a_restored_game_goes_on_as_the_saved_one_does() {
    for (seed, setup) in setups() {
        let setup = setup.ask_forced(seed % 4 == 1).offer_mana_abilities(seed % 3 != 0);
        let (moments, mut random) = (moments(&setup, seed), Random::new(seed));
        let is_midway =
            |game: &&Game| game.decision().is_some_and(|open| open.question != Question::Priority);
        let midway: Vec<_> = moments.iter().filter(is_midway).collect();
        let mut resampled = midway[random.below(midway.len())].clone();
        resampled.resample(resampled.decision().unwrap().player, seed).unwrap();
        let mut conceded = moments[random.below(moments.len() - 1)].clone();
        conceded.concede(conceded.decision().unwrap().player).unwrap();
        for game in [moments[random.below(moments.len())].clone(), resampled, conceded] {
            let save = game.save().unwrap();
            let restored = Game::restore(&LIBRARY, &save).unwrap();
            assert_same_future(game, restored, &mut random);
        }
    }
}

const SET: &str = r#"
keyword spark(n: Int) { when enters(this) { deal(this, n, target(player)) } }
card "Ash Imp" { cost {0}; type Creature - Imp; pt 1/1; spark(2) }
card "Moss Ox" { cost {0}; type Creature - Ox; pt 2/3 }
card "Iron Band" { cost {0}; type Artifact - Equipment; equip({1}) }
"#;

fn library(script: &str) -> Library {
    Library::builder().samples(false).script("set.card", script).build().unwrap()
}

/// At the choice of a trigger's target.
fn small_game(library: &Library) -> Game {
    let lines = "A hand 2 \"Ash Imp\"\nB battlefield \"Moss Ox\" as ox tapped with 2 \"+1/+1\"\n\
                 B battlefield \"Iron Band\" on ox\nA library 3 \"Wastes\"\nB library 3 \"Wastes\"";
    let mut game = at_position(library, lines);
    take(&mut game, &["cast Ash Imp", "pass", "pass", "Ash Imp"]);
    assert_eq!(game.decision().unwrap().question, Question::Targets);
    game
}

#[test]
fn a_save_is_refused_for_changed_cards_and_for_no_other_change() {
    let game = small_game(&library(SET));
    let save = game.save().unwrap();
    let restore = |script: &str| Game::restore(&library(script), &save);
    let formatted = crate::format_script("set.card", SET).unwrap();
    let grown = format!(
        "card \"Aardvark\" {{ cost {{1}}; type Creature - Ox; pt 1/1 }}\n// More\n{formatted}"
    );
    assert_eq!(restore(&grown).unwrap().observe(Viewer::All), game.observe(Viewer::All));
    let bundled = Library::from_bytes(&library(SET).to_bytes()).unwrap();
    assert_eq!(Game::restore(&bundled, &save).unwrap().save().unwrap(), save);
    let changed = SET.replace("deal(this, n,", "deal(this, n + 1,").replace("Moss Ox", "Moss Yak");
    let error = restore(&changed).err().unwrap();
    assert_eq!(error, SaveError::ChangedCards(vec!["Ash Imp".into(), "Moss Ox".into()]));
}

#[test]
fn a_save_that_would_be_another_game_is_refused() {
    let library = library(SET);
    let save = small_game(&library).save().unwrap();
    let refusal = |from: &str, to: &str| {
        assert!(save.contains(from), "{save}");
        Game::restore(&library, save.replacen(from, to, 1)).err().unwrap().to_string()
    };
    assert!(refusal("\"version\":1", "\"version\":2").contains("version 2"));
    assert!(refusal("1: cast", "3: cast").contains("at move 1"));
    assert!(refusal("\"life\":20", "\"life\":19").contains("another position"));
    assert!(refusal("\"seed\":0", "\"seed\":1").contains("another position"));
    assert!(refusal("\"owner\":1", "\"owner\":2").contains("nobody has seat 2"));
    assert!(refusal("\"count\":2", "\"count\":18446744073709551615").contains("at most"));
    assert!(refusal("{\"card\":2}", "{\"card\":99}").contains("no card 99"));
}

#[test]
fn a_host_can_limit_saves_and_players() {
    let save = small_game(&library(SET)).save().unwrap();
    let limits = crate::Limits { request_bytes: 100, players: 2, ..Default::default() };
    let strict = Library::builder().samples(false).limits(limits).build().unwrap();
    assert_eq!(Game::restore(&strict, save).err(), Some(SaveError::TooLarge(100)));
    let three = Game::new(&strict, &Setup::new().position("players A, B, C"));
    assert_eq!(three.err().unwrap().to_string(), "there are more players than the limit of 2");
}

#[test]
fn a_save_over_the_limit_is_written_whole_and_opens_under_a_higher_one() {
    let limits = crate::Limits { request_bytes: 100, ..Default::default() };
    let strict = Library::builder().samples(false).limits(limits).script("set.card", SET);
    let game = small_game(&strict.build().unwrap());
    let save = game.save().unwrap();
    assert_eq!(Game::restore(game.library(), &save).err(), Some(SaveError::TooLarge(100)));
    assert_eq!(Game::restore(&library(SET), &save).unwrap().save().unwrap(), save);
}

#[test]
fn resampling_again_takes_the_place_of_the_last_time() {
    let library = library(SET);
    let start = at_position(&library, "B hand \"Ash Imp\"\nB library 9 \"Moss Ox\", \"Iron Band\"");
    let (mut once, mut often) = (start.clone(), start);
    once.resample(A, 500).unwrap();
    (0..=500).for_each(|seed| often.resample(A, seed).unwrap());
    let restored = Game::restore(&library, often.save().unwrap()).unwrap();
    assert!(often.is_same_as(&once) && restored.is_same_as(&once));
}

#[test]
fn one_step_is_resampled_only_so_often() {
    let mut game = at_position(&library(SET), "A library \"Wastes\"\nB library \"Wastes\"");
    [A, B].repeat(50).into_iter().for_each(|player| game.resample(player, 1).unwrap());
    let save = game.save().unwrap();
    assert!(game.resample(A, 1).unwrap_err().to_string().contains("more than 100 times"));
    assert_eq!(game.save().unwrap(), save);
    let longer = save.replace(r#""moves":["#, r#""moves":[{"resample":1,"seed":1},"#);
    let refusal = Game::restore(game.library(), longer).unwrap_err().to_string();
    assert!(refusal.contains("at move 101"), "{refusal}");
    take(&mut game, &["pass"]);
    game.resample(A, 1).unwrap();
}

#[test]
fn a_save_reads_however_an_editor_stored_it() {
    let library = library(SET);
    let save = small_game(&library).save().unwrap();
    let json: serde_json::Value = serde_json::from_str(&save).unwrap();
    let text = format!("\u{feff}{json:#}").replace('\n', "\r\n");
    let wide: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.into_bytes(), wide] {
        assert_eq!(Game::restore(&library, bytes).unwrap().save().unwrap(), save);
    }
}

#[test]
fn a_damaged_save_is_refused_or_gives_the_same_position() {
    let library = library(SET);
    let game = small_game(&library);
    let (save, mut random) = (game.save().unwrap(), Random::new(1));
    let lives = |game: &Game| Vec::from_iter(game.players().map(|it| it.life()));
    let words = [
        "0",
        "1",
        "7",
        "255",
        "-1",
        "9223372036854775807",
        "null",
        "true",
        "stack",
        "command",
        "hand",
        "[]",
    ];
    let mut refused = 0;
    for _ in 0..3000 {
        let mut pieces: Vec<_> =
            save.split_inclusive(|c: char| !c.is_alphanumeric()).map(str::to_owned).collect();
        let at = random.below(pieces.len());
        match random.below(8) {
            0 => pieces.truncate(at),
            1 => _ = pieces.remove(at),
            2 => pieces.insert(at, pieces[random.below(pieces.len())].clone()),
            _ => {
                let end = pieces[at].pop().unwrap();
                pieces[at] = format!("{}{end}", words[random.below(words.len())]);
            }
        }
        match Game::restore(&library, pieces.concat()) {
            Ok(restored) => assert_eq!(
                (
                    restored.decision().unwrap().options.len(),
                    lives(&restored),
                    restored.stack().count()
                ),
                (game.decision().unwrap().options.len(), lives(&game), game.stack().count())
            ),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 2500, "{refused}");
}

#[test]
fn a_long_record_is_dropped_without_recursion() {
    let mut game = at_position(&LIBRARY, "");
    for _ in 0..1_000_000 {
        game.record_mut().push(crate::host::record::Entry::Edit);
    }
    assert_eq!(game.save().err(), Some(SaveError::Edited));
}

#[test]
fn a_save_of_the_first_version_opens_in_the_middle_of_a_resolution() {
    let script = include_str!("../../../tests/compatibility/saved.card");
    let builder = Library::builder().samples(false).script("saved.card", script);
    let save = include_str!("../../../tests/compatibility/save-1.json");
    let mut game =
        Game::restore(&builder.allow_missing_functions().build().unwrap(), save).unwrap();
    let seen = game.observe(A);
    assert_eq!(seen.stack[0].name.as_deref(), Some("Read the Sky"));
    assert_eq!((seen.players[0].life, seen.players[0].hand_size), (23, 2));
    take(&mut game, &["B"]);
    assert_eq!(game.outcome(), Some(crate::Outcome::Won(A)));
}
