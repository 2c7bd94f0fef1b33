//! Playing at a prompt, and saving what was played.

use cardscript::{
    Agent, Decklist, Game, Library, Playthrough, Question, RandomAgent, ScenarioFile, Verdict,
};
use std::sync::LazyLock;

const SCRIPTS: &str = r#"
card "Moss Ox" { cost {1}; type Creature; pt 2/3 }
card "Glass Lens" { cost {2}; type Artifact; activated {1}, {T} { add({R}) } }
"#;

static LIBRARY: LazyLock<Library> =
    LazyLock::new(|| Library::builder().script("play.card", SCRIPTS).build_lenient().0);

fn file(lines: &str) -> ScenarioFile {
    let text = format!("scenario \"test\" {{\n{}\n}}", lines.replace(';', "\n"));
    ScenarioFile::parse("test.scenario", text.as_bytes())
}

fn start(setup: &str) -> Playthrough {
    Playthrough::at(file(setup).scenarios().next().unwrap(), &LIBRARY).unwrap()
}

fn decks() -> Vec<Decklist> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/decks");
    let mut paths: Vec<_> = std::fs::read_dir(folder).unwrap().map(|f| f.unwrap().path()).collect();
    paths.sort();
    paths
        .iter()
        .map(|path| Decklist::parse("deck", &std::fs::read(path).unwrap()).unwrap())
        .collect()
}

fn against_random(decks: &[Decklist], seed: u64) -> Playthrough {
    Playthrough::against(Box::new(RandomAgent::new(seed)), decks, seed, &LIBRARY).unwrap()
}

fn listed(play: &Playthrough) -> Vec<String> {
    let offers = play.offers().into_iter().filter(|offer| !offer.is_plain_mana);
    offers.map(|offer| format!("{} {}", offer.number, offer.text)).collect()
}

fn pick(play: &mut Playthrough, words: &str) {
    let offer = play.offers().into_iter().find(|offer| offer.text.contains(words));
    let offer = offer.unwrap_or_else(|| panic!("no `{words}` in {:?}", listed(play)));
    play.pick(offer.option).unwrap();
}

fn refusal(play: &mut Playthrough, line: &str) -> String {
    let before = play.moves();
    let problems = play.enter(line).expect_err(line);
    assert_eq!(play.moves(), before);
    problems.iter().map(|(problem, _)| problem.message()).collect()
}

/// Saves, and checks that the scenario passes and ends where the game stands.
fn saved(play: &Playthrough) -> String {
    let text = play.to_scenario("saved \"game\"").unwrap();
    let file = ScenarioFile::parse("saved.scenario", text.as_bytes());
    let report = file.scenarios().next().unwrap().run(&LIBRARY);
    assert_eq!(report.verdict(), Verdict::Passed, "{}\n{text}", report.problems());
    let all = |game: &Game| (game.position(None), game.log(None), game.decision().cloned());
    assert_eq!(all(report.game().unwrap()), all(play.game()), "{text}");
    text
}

/// `PLAY_GAMES=500` plays more.
#[test]
fn random_games_replay_from_their_saved_scenarios() {
    let (decks, mut lines, mut picks) = (decks(), 0, 0);
    let games = std::env::var("PLAY_GAMES").map_or(9, |games| games.parse().unwrap());
    for seed in 0..games {
        let seats = if seed % 6 == 5 { 3 } else { 2 };
        let deck = |seat: usize| decks[(seed + seat * (1 + seed / 9)) % decks.len()].clone();
        let mut play = against_random(&(0..seats).map(deck).collect::<Vec<_>>(), seed as u64);
        play.stop_everywhere(seed % 2 == 0);
        if seed % 4 == 1 {
            play.enter("payment manual").unwrap();
        }
        let mut person = RandomAgent::new(!seed as u64);
        for moves in 0..150 {
            if play.game().decision().is_none() {
                break;
            }
            // This can be in the middle of anything.
            if moves == 5 + seed % 40 {
                saved(&play);
            }
            let offers = play.offers();
            assert!(
                offers.iter().any(|offer| offer.option == play.game().decision().unwrap().default)
            );
            play.pick(person.choose(play.game())).unwrap();
        }
        let text = saved(&play);
        lines += text.lines().count();
        picks += text.lines().filter(|line| line.contains(" picks ")).count();
    }
    assert!(picks * 20 < lines, "{picks} of {lines} lines are bare numbers");
}

#[test]
fn typed_lines_end_where_the_format_says() {
    let mut play = start(
        r#"A hand "Lightning Bolt"; A battlefield "Mountain"; B battlefield "Moss Ox" as ox"#,
    );
    play.enter(r#"cast "Lightning Bolt" targeting ox; expect stack 1; resolve"#).unwrap();
    play.enter("expect ox in graveyard; go to turn 2 upkeep; expect B hand 0").unwrap();
    let text = saved(&play);
    let expected = "  A casts \"Lightning Bolt\" targeting ox\n  expect stack 1\n  resolve\n  expect ox in graveyard\n\n  go to turn 2 upkeep\n";
    assert!(text.contains(expected), "{text}");
}

#[test]
fn a_line_asks_for_what_it_leaves_out() {
    let mut play =
        start(r#"A hand "Lightning Bolt"; A battlefield "Mountain"; B battlefield 2 "Moss Ox""#);
    play.enter(r#"casts "Lightning Bolt""#).unwrap();
    assert_eq!(play.game().decision().unwrap().question, Question::Targets);
    assert!(refusal(&mut play, "resolve").starts_with("first answer the question"));
    assert!(refusal(&mut play, "chooses 3").starts_with("this does not answer"));
    saved(&play);
    pick(&mut play, "B's Moss Ox@2");
    play.enter("expect stack 1; resolve").unwrap();
    assert!(saved(&play).contains(r#"targeting "Moss Ox"@2"#));
    assert_eq!(
        refusal(&mut play, r#"expect "Moss Ox"@2 is 2/3"#),
        r#""Moss Ox"@2 matches no permanent"#
    );
}

#[test]
fn adjacent_lines_make_one_declaration() {
    let mut play = start(r#"players A B C; A battlefield 3 "Moss Ox""#);
    play.enter(r#"attacks B with "Moss Ox"@3"#).unwrap();
    play.enter(r#"attacks C with "Moss Ox""#).unwrap();
    play.enter(
        r#"go to main2; expect B life 18; expect C life 18; expect "Moss Ox"@2 is not tapped"#,
    )
    .unwrap();
    assert!(!saved(&play).contains("picks"));
}

#[test]
fn picks_skip_to_the_next_real_decision() {
    let mut play = start(r#"A hand 2 "Moss Ox"; A battlefield "Wastes"; B hand "Wastes""#);
    assert_eq!(listed(&play), ["1 pass", "2 cast Moss Ox {1}"]);
    pick(&mut play, "cast");
    assert_eq!(
        (play.game().turn(), listed(&play)),
        (2, vec!["1 pass".to_owned(), "2 play Wastes".to_owned()])
    );
    play.pass_turn().unwrap();
    assert_eq!(play.game().turn(), 3);
    saved(&play);
}

#[test]
fn a_player_can_pay_one_ability_at_a_time() {
    let setup = r#"A hand "Lightning Bolt", "Moss Ox"; A battlefield "Mountain", "Forest", "Island", "Llanowar Elves""#;
    let mut play = start(setup);
    play.enter(r#"payment manual; casts "Moss Ox""#).unwrap();
    assert_eq!(listed(&play).len(), 5, "{:?}", listed(&play));
    let mut by_name = play.clone();
    pick(&mut play, "Llanowar Elves");
    by_name.enter(r#"chooses "Llanowar Elves""#).unwrap();
    assert_eq!(play.game().position(None), by_name.game().position(None));
    play.enter(r#"expect stack 1; expect pool empty; expect "Llanowar Elves" is tapped"#).unwrap();
    play.enter(r#"expect "Forest" is not tapped; casts "Lightning Bolt" targeting B"#).unwrap();
    // Mana that does not help stays in the pool, and the rest is paid automatically.
    play.enter(
        r#"chooses "Island"; chooses nothing; expect pool {U}; expect "Mountain" is tapped"#,
    )
    .unwrap();
    assert!(!saved(&play).contains("picks"));
}

#[test]
fn manual_payment_offers_only_what_keeps_the_cost_payable() {
    // The Petal is the only red mana, so it may not make green.
    let mut play = start(r#"A hand "Lightning Bolt"; A battlefield "Lotus Petal", "Forest""#);
    play.enter(r#"payment manual; casts "Lightning Bolt" targeting B"#).unwrap();
    pick(&mut play, "Lotus Petal");
    play.enter("resolve; expect B life 17; expect A battlefield 1").unwrap();
    saved(&play);

    // A filter's own cost is paid within the payment.
    let mut play = start(r#"A hand "Lightning Bolt"; A battlefield "Glass Lens", "Forest""#);
    play.enter(r#"payment manual; casts "Lightning Bolt" targeting B"#).unwrap();
    pick(&mut play, "Forest");
    pick(&mut play, "Glass Lens");
    play.enter("resolve; expect B life 17").unwrap();
    saved(&play);

    // Sacrificing the Petal for mana would leave the other cost unpaid.
    let mut play = start(r#"A hand "Reckoner's Bargain"; A battlefield "Lotus Petal", 2 "Swamp""#);
    play.enter(r#"payment manual; casts "Reckoner's Bargain""#).unwrap();
    assert_eq!(play.game().decision().unwrap().question, Question::Payment);
    assert!(listed(&play).iter().all(|offer| !offer.contains("Petal")), "{:?}", listed(&play));
    play.enter("resolve; expect A hand 2").unwrap();
    saved(&play);
}

#[test]
fn against_an_agent_the_person_has_one_seat() {
    let decks = decks();
    let mut play = against_random(&decks[..2], 3);
    assert_eq!(listed(&play), ["1 keep", "2 take a mulligan"]);
    play.enter("mulligans").unwrap();
    play.pick(0).unwrap();
    play.enter("keeps").unwrap();
    assert_eq!(refusal(&mut play, "B concedes"), "an agent plays B");
    assert!(refusal(&mut play, "mana {R}").starts_with("mana cannot be added"));
    for check in [r#"B hand 0 "Mountain""#, r#"A library 0 "Mountain""#, r#"B can play "Mountain""#]
    {
        assert_eq!(
            refusal(&mut play, &format!("expect {check}")),
            "this check would show hidden cards"
        );
    }
    play.enter("concedes; expect B won").unwrap();
    assert!(saved(&play).contains("A mulligans"));
}

#[test]
fn resuming_stops_before_the_line_that_fails() {
    let lines = r#"loose; A battlefield "Moss Ox" as ox; B battlefield 2 "Moss Ox"; A attacks B with ox
        B blocks ox with B's "Moss Ox"@2, B's "Moss Ox"@1; go to main2; expect A life 3; go to turn 2 main"#;
    let file = file(lines);
    let (play, stopped) = Playthrough::after(file.scenarios().next().unwrap(), &LIBRARY).unwrap();
    assert!(stopped.to_string().contains("expected `A life 3`, but found 20"), "{stopped}");
    assert_eq!(play.game().turn(), 1);
    assert!(saved(&play).contains("// was: expect A life 3\n"));
}

#[test]
fn a_resumed_scenario_keeps_its_comments_and_checks() {
    for manner in ["", "loose"] {
        let file = file(&format!(
            r#"{manner}; // why; A hand 2 "Lightning Bolt"; A battlefield 2 "Mountain"
            A casts "Lightning Bolt" targeting B // first; expect stack 1; resolve; A chooses yes"#
        ));
        let (mut play, _) = Playthrough::after(file.scenarios().next().unwrap(), &LIBRARY).unwrap();
        play.enter(r#"casts "Lightning Bolt" targeting A; resolve; expect A life 17"#).unwrap();
        let text = saved(&play);
        assert!(text.contains("// why\n") && text.contains("B // first\n"), "{text}");
        for check in ["expect stack 1", "expect A life 17"] {
            assert_eq!(text.lines().filter(|line| line.trim() == check).count(), 1, "{text}");
        }
    }
}

#[test]
fn the_formats_additions_refuse_what_does_not_fit() {
    for (lines, message) in [
        ("B picks 1", "the open question is another player's"),
        ("A picks 2", "there is no option 2"),
        (r#"A hand "Wastes"; A plays "Wastes"@0"#, "too small"),
        (r#"A sideboard 2 "Moss Ox"; expect A sideboard 3"#, "but found 2"),
    ] {
        let report = file(lines).scenarios().next().unwrap().run(&LIBRARY);
        assert!(report.problems().to_string().contains(message), "{lines}: {}", report.problems());
    }
}

#[cfg(feature = "cli")]
mod command {
    use std::process::Command;
    use tempfile::TempDir;

    const BOLT: &str = "scenario \"other\" {\n}\nscenario \"bolt\" {\nB life 3\n\
        A hand \"Lightning Bolt\"\nA battlefield 2 \"Mountain\"\n}\n";

    /// The exit status, the output and the error output.
    fn run(folder: &TempDir, arguments: &str, input: &[u8]) -> (i32, String, String) {
        let typed = folder.path().join("typed.txt");
        std::fs::write(&typed, input).unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_cardscript"));
        command.current_dir(folder).args(arguments.split(' '));
        let output = command.stdin(std::fs::File::open(typed).unwrap()).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
    }

    #[test]
    fn a_piped_game_is_saved_and_passes() {
        let folder = TempDir::new().unwrap();
        std::fs::write(folder.path().join("a.scenario"), BOLT).unwrap();
        let typed = "\u{feff}2\r\nundo\r\n99\r\ndance\r\ncasts “Lightning Bolt”\r\nchooses B\r\n\r\nsave a\r\nsave b";
        let utf16: Vec<u8> = typed.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let (status, out, err) = run(&folder, "play a.scenario --filter BOLT", &utf16);
        assert_eq!(status, 0);
        for part in ["Lands      2 x Mountain (1 tapped)", "2  cast Lightning Bolt {R}", "A wins."]
        {
            assert!(out.contains(part), "{out}");
        }
        for part in ["`99` is not the number", "no line starts with `dance`", "a.scenario exists"] {
            assert!(err.contains(part), "{err}");
        }
        assert_eq!(std::fs::read_to_string(folder.path().join("a.scenario")).unwrap(), BOLT);
        assert_eq!(run(&folder, "test b.scenario", b"").1, "1 passed, 0 failed\n");
        let (_, out, _) = run(&folder, "play b.scenario --resume", b"save! a\nquit\nsave c");
        assert!(out.contains("A wins.") && out.ends_with("> quit\n"), "{out}");
        let read = |name| std::fs::read(folder.path().join(name)).unwrap();
        assert_eq!(read("a.scenario"), read("b.scenario"));
        assert_eq!(folder.path().read_dir().unwrap().count(), 3);
    }

    #[test]
    fn saving_over_a_file_loses_nothing_else_in_it() {
        let folder = TempDir::new().unwrap();
        let read = |name: &str| std::fs::read_to_string(folder.path().join(name)).unwrap();
        let first = "// All about lands.\r\nscenario \"empty\" {} // none\r\n\r\n";
        let played = "// The second.\r\nscenario \"land\" {\r\n  A hand \"Wastes\" // one\r\n  \
            expect A hand 1\r\n";
        let (closing, last) = ("} // done\r\n", "scenario \"last\" {\r\n}\r\n");
        std::fs::write(folder.path().join("a.scenario"), [first, played, closing, last].concat())
            .unwrap();
        std::fs::write(folder.path().join("deck.txt"), "4 Wastes").unwrap();
        let typed = b"save! a\nplays \"Wastes\"\nsave! ./a.scenario\nsave b\nsave! deck.txt\n";
        let (_, _, err) = run(&folder, "play a.scenario --filter land --resume", typed);
        assert_eq!(err, "error: cannot write deck.txt: it holds something other than scenarios\n");
        assert_eq!(read("deck.txt"), "4 Wastes");
        let alone = read("b.scenario");
        assert!(alone.starts_with(played) && alone.ends_with(closing), "{alone}");
        assert!(alone.contains("  A plays \"Wastes\"\r\n"), "{alone}");
        assert_eq!(read("a.scenario"), format!("{first}{alone}{last}"));

        run(&folder, "play a.scenario --filter empty", b"save! a");
        assert!(read("a.scenario").ends_with(&format!("}} // none\r\n\r\n{alone}{last}")));
        assert_eq!(run(&folder, "test a.scenario", b"").1, "3 passed, 0 failed\n");
    }

    #[test]
    fn attack_all_goes_to_combat_or_is_refused() {
        let folder = TempDir::new().unwrap();
        let text = "scenario \"elves\" {\nA battlefield 2 \"Llanowar Elves\"\nB hand \"Forest\"\n}";
        std::fs::write(folder.path().join("a.scenario"), text).unwrap();
        let (_, out, err) = run(&folder, "play a.scenario", b"attack all\nattack all\nudno\n");
        assert!(
            out.contains("== Turn 2 (B), main phase ==") && out.contains("B: 18 life"),
            "{out}"
        );
        assert!(err.contains("no attack to declare") && err.contains("mean `undo`"), "{err}");
    }

    #[test]
    fn an_agents_hand_stays_hidden() {
        let folder = TempDir::new().unwrap();
        std::fs::write(folder.path().join("mine.txt"), "40 Mountain").unwrap();
        std::fs::write(folder.path().join("theirs.txt"), "40 Counterspell").unwrap();
        let (status, out, _) =
            run(&folder, "play mine.txt theirs.txt --seed 1", b"board\nlog\nall\n");
        assert!(
            status == 0
                && out.contains("7 x Mountain")
                && !out.contains("goes from")
                && !out.contains("Counterspell"),
            "{out}"
        );
        for wrong in ["mine.txt", "mine.txt absent.txt", "mine.txt theirs.txt --resume"] {
            assert_eq!(run(&folder, &format!("play {wrong}"), b"").0, 2, "{wrong}");
        }
    }
}
