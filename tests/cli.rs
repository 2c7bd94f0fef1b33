//! The command's exit statuses and output.

#![cfg(feature = "cli")]

use serde_json::Value;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use tempfile::TempDir;

const OX: &str = "card \"Moss Ox\" { cost {1}; type Creature; pt 2/3 }";
const BROKEN: &str = "card \"Broken\" { cost {1}; type Creature; pt 1/1; no_such_keyword }";
const PASSES: &str =
    "scenario \"an \\\"ox\\\"\" {\nA battlefield \"Moss Ox\"\nexpect \"Moss Ox\" is 2/3\n}\n";
const FAILS: &str = "scenario \"wrong\" {\nexpect A life 3\n}\n\
    scenario \"missing\" {\nA hand \"No Such Card\"\n}\n\
    scenario \"garbled\" {\nA dances\n}\n";

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    folder
}

fn command(folder: &TempDir, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cardscript"));
    command.current_dir(folder).args(arguments.split(' '));
    command
}

/// The exit status, the output and the error output.
fn run(folder: &TempDir, arguments: &str) -> (i32, String, String) {
    let output = command(folder, arguments).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

#[test]
fn check_reports_only_the_scripts_given() {
    let folder = folder(&[("ox.card", OX), ("more/broken.card", BROKEN), ("empty/notes.txt", "")]);
    let (status, out, _) = run(&folder, "check ox.card --cards more");
    assert_eq!((status, &*out), (0, "1 script checked: 0 errors, 0 warnings\n"));
    let (status, out, _) = run(&folder, "check .");
    assert_eq!(status, 1);
    assert!(out.contains("broken.card:1:") && !out.contains('\x1b'), "{out}");
    assert!(out.ends_with("2 scripts checked: 1 error, 0 warnings\n"), "{out}");
    assert_eq!(run(&folder, "check empty").0, 2);
    let (status, _, err) = run(&folder, "check absent.card");
    assert!(status == 2 && err.contains("cannot read absent.card"), "{err}");
}

#[test]
fn a_copy_of_the_standard_library_replaces_the_built_in_one() {
    let wastes = "card \"Wastes\" { type Artifact }";
    let scenario = "scenario \"it\" {\nA battlefield \"Wastes\"\nexpect \"Wastes\" is Artifact\n}";
    let folder = folder(&[
        ("stdlib/core/none.card", ""),
        ("stdlib/wastes.card", wastes),
        ("it.scenario", scenario),
    ]);
    assert_eq!(run(&folder, "test . --no-samples").0, 0);
    assert_eq!(run(&folder, "test it.scenario --no-samples").0, 1);
}

#[test]
fn test_counts_and_sets_the_exit_status() {
    let files =
        [("ox.card", OX), ("a.scenario", PASSES), ("b.scenario", FAILS), ("x/b.card", BROKEN)];
    let folder = folder(&files);
    for (arguments, expected, last) in [
        ("test a.scenario ox.card", 0, Some("1 passed, 0 failed")),
        ("test a.scenario --cards ox.card --no-samples --trace", 0, Some("1 passed, 0 failed")),
        ("test a.scenario", 1, Some("0 passed, 1 failed")),
        ("test a.scenario b.scenario ox.card", 1, Some("1 passed, 3 failed")),
        ("test a.scenario b.scenario ox.card --filter ox", 0, Some("1 passed, 0 failed")),
        ("test a.scenario ox.card x", 1, Some("1 passed, 0 failed")),
        ("test . --filter absent", 2, None),
        ("test ox.card", 2, None),
        ("test absent", 2, None),
        ("test . --format xml", 2, None),
    ] {
        let (status, out, err) = run(&folder, arguments);
        assert_eq!((status, out.lines().last()), (expected, last), "{arguments}\n{out}{err}");
    }
}

#[test]
fn text_prints_wordings_and_gaps() {
    let eel = "card \"Eel\" { type Instant; spell { scry(9) } }";
    let odd = "action hum { scry(1); scry(2) }\ncard \"Odd\" { type Instant; spell { hum } }";
    let folder = folder(&[("eel.card", eel), ("odd.card", odd)]);
    for (arguments, expected, text) in [
        ("eel.card", 0, "Eel\nScry 9.\n"),
        ("odd --cards odd.card", 1, "Odd\n[no wording yet for `hum`]\n"),
        ("Absent", 2, ""),
    ] {
        let (status, out, err) = run(&folder, &format!("text {arguments} --no-samples"));
        assert_eq!((status, out.as_str()), (expected, text), "{arguments}\n{err}");
    }
}

#[test]
fn the_first_definition_of_a_name_wins() {
    let folder =
        folder(&[("ox.card", OX), ("big.card", &OX.replace("2/3", "9/9")), ("a.scenario", PASSES)]);
    assert_eq!(run(&folder, "test a.scenario ox.card --cards big.card").0, 0);
    assert_eq!(run(&folder, "test a.scenario --cards ox.card --cards big.card").0, 0);
    assert_eq!(run(&folder, "test a.scenario --cards big.card --cards ox.card").0, 1);
}

#[test]
fn json_has_one_line_for_each_scenario() {
    let folder = folder(&[("ox.card", OX), ("a.scenario", PASSES), ("b.scenario", FAILS)]);
    let (status, out, _) = run(&folder, "test a.scenario b.scenario ox.card --format json");
    let lines: Vec<Value> = out.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let found: Vec<_> = lines
        .iter()
        .map(|line| ["file", "name", "status"].map(|key| line[key].as_str().unwrap()))
        .collect();
    let expected = [
        ["a.scenario", "an \"ox\"", "passed"],
        ["b.scenario", "wrong", "failed"],
        ["b.scenario", "missing", "unknown_card"],
        ["b.scenario", "garbled", "failed"],
    ];
    assert_eq!((status, &found[..]), (1, &expected[..]));
    assert_eq!(lines[1]["message"], "b.scenario:2:1: expected `A life 3`, but found 20");
}

#[test]
fn a_closed_pipe_is_no_panic() {
    let folder = folder(&[("b.scenario", FAILS)]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = command(&folder, "test .").stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert_eq!((output.status.code(), &*output.stderr), (Some(1), &b""[..]));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_leaves_each_file_as_it_was() {
    let built = r#"{"format": "cardscript-ir"}"#;
    let files = [("ox.card", "value   two = 2"), ("idle.card", IDLE), ("old.bundle", built)];
    let folder = folder(&files);
    for arguments in ["fmt ox.card", "check --fix idle.card", "build . -o old.bundle", "new ."] {
        let line = format!("trap '' XFSZ; ulimit -f 0; exec \"$0\" {arguments}");
        let mut shell = Command::new("sh");
        shell.args(["-c", &line, env!("CARGO_BIN_EXE_cardscript")]).current_dir(&folder);
        let output = shell.output().unwrap();
        let error = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(2) && error.contains("error: cannot "), "{error}");
        for (name, text) in files {
            assert_eq!(std::fs::read_to_string(folder.path().join(name)).unwrap(), text);
        }
        assert_eq!(folder.path().read_dir().unwrap().count(), files.len());
    }
}

#[test]
fn a_name_cannot_steer_the_terminal() {
    let name = "O\x1b[2J\u{9b}\u{202e}\u{2028}x";
    let attack = PASSES.replace("expect", "A attacks B with \"Moss Ox\"\nexpect");
    let (script, scenario) = (OX.replace("Moss Ox", name), attack.replace("Moss Ox", name));
    let broken = BROKEN.replace("Broken", &format!("{name}2"));
    let folder = folder(&[("a.card", &script), ("b.card", &broken), ("a.scenario", &scenario)]);
    for arguments in ["check b.card", "test a.card a.scenario --trace", "text a.card"] {
        let (_, out, err) = run(&folder, arguments);
        assert!(out.contains("O?[2J?") && !(out + &err).contains(['\x1b', '\u{9b}', '\u{202e}']));
    }
    let json = run(&folder, "test a.card a.scenario --trace --format json").1;
    assert_eq!(serde_json::from_str::<Value>(&json).unwrap()["status"], "passed");
}

#[cfg(unix)]
#[test]
fn a_name_cannot_start_a_line_of_its_own() {
    let folder = folder(&[("a\nb.card", OX), ("a\nb.scenario", FAILS), ("a\nb.txt", "9 Wastes")]);
    for arguments in [
        "fmt --check .",
        "test .",
        "check a\nb.absent",
        "build . -o a\nb.json",
        "sim a\nb.txt a\nb.txt --games 1",
        "new a\nb.set",
    ] {
        let (_, out, err) = run(&folder, arguments);
        let said = out + &err;
        assert!(said.contains("a?b.") && !said.contains("a\nb."), "{arguments}: {said}");
    }
    let built = folder.path().join("a\nb.json");
    let edited = std::fs::read_to_string(&built).unwrap().replace("Moss Ox", "Moss\\nOx");
    std::fs::write(built, edited).unwrap();
    let (status, _, err) = run(&folder, "text Wastes --cards a\nb.json");
    assert!(status == 2 && err.contains("a face's name has a line break"), "{err}");
}

#[test]
fn sim_gives_one_digest_for_one_seed() {
    let folder = folder(&[("ox.card", OX), ("deck.txt", "12 Wastes\n12 Moss Ox")]);
    let sim = |flags: &str| {
        let call = "sim deck.txt deck.txt --no-samples --cards ox.card --games 12 --format json";
        let (status, out, err) = run(&folder, &format!("{call} {flags}"));
        assert_eq!((status, &*err), (0, ""));
        serde_json::from_str::<Value>(&out).unwrap()
    };
    let (one, three) =
        (sim("--agent random,greedy --threads 1"), sim("--agent random,greedy --threads 3"));
    for key in ["games", "wins", "draws", "errors", "turns", "decisions", "digest"] {
        assert!(!one[key].is_null() && one[key] == three[key], "{key}: {one} and {three}");
    }
    assert!(one["games"] == 12 && one["seconds"].is_f64(), "{one}");
    assert!(one["wins"][0].as_u64() < one["wins"][1].as_u64(), "{one}");
    assert_ne!(sim("--agent random,greedy --seed 1")["digest"], one["digest"]);
    let (_, out, _) =
        run(&folder, "sim deck.txt deck.txt deck.txt --no-samples --cards ox.card --games 1");
    assert!(out.contains("\nC     deck.txt  greedy") && out.contains("#\n"), "{out}");
}

#[test]
fn sim_names_the_command_that_replays_a_failed_game() {
    let flood = "card \"Flood\" { cost {0}; type Sorcery; spell { create(20000, Treasure) } }";
    let folder = folder(&[
        ("flood.card", flood),
        ("deck.txt", "30 Wastes\n1 Flood"),
        ("few.txt", "9 Wastes"),
    ]);
    let call = "sim deck.txt few.txt --no-samples --cards flood.card --agent random --seed 4";
    let (status, out, err) = run(&folder, &format!("{call} --games 20 --format json"));
    let found: Value = serde_json::from_str(&out).expect(&err);
    assert!(status == 1 && found["games"] == 20 && found["wins"][0].as_u64() > Some(0), "{out}");
    let (failure, lines) = (&found["failures"][0], Vec::from_iter(err.lines()));
    let replay = failure["replay"].as_str().unwrap();
    assert!(lines[0].contains("in Flood (flood.card:1:") && lines[1].ends_with(replay), "{err}");
    let (status, out, again) = run(&folder, &replay[replay.rfind(" sim ").unwrap() + 1..]);
    assert_eq!((status, again.lines().next()), (1, Some(lines[0])));
    assert!(out.contains("Turn ") && out.contains("1 game, 0 draws, 1 error"), "{out}");
}

#[test]
fn sim_refuses_what_it_cannot_play() {
    let folder =
        folder(&[("a.txt", "4 Wastez\n4 Moss Elk"), ("b.txt", "4 Bog Yak"), ("c.txt", "9 Wastes")]);
    for (arguments, causes) in [
        ("a.txt b.txt", &["`Wastez`", "did you mean `Wastes`", "`Moss Elk`", "`Bog Yak`"][..]),
        ("c.txt", &["two to eight players, not 1"]),
        ("c.txt absent.txt", &["cannot read absent.txt"]),
        ("c.txt c.txt --agent random,random,random", &["3 agents for 2 decks"]),
        ("c.txt c.txt --agent clever", &["clever", "greedy, random"]),
        ("c.txt c.txt --games 0", &["--games"]),
        ("c.txt c.txt --trace", &["--game <N>"]),
    ] {
        let (status, out, err) = run(&folder, &format!("sim --no-samples {arguments}"));
        assert_eq!((status, &*out), (2, ""), "{arguments}");
        assert!(causes.iter().all(|cause| err.contains(cause)), "{arguments}: {err}");
    }
}

#[test]
fn sim_and_play_warn_of_an_unknown_card_in_a_sideboard() {
    let folder = folder(&[("a.txt", "9 Wastes\nSideboard\n4 Bog Yak")]);
    for command in ["sim --games 1", "play"] {
        let (status, _, err) = run(&folder, &format!("{command} --no-samples a.txt a.txt"));
        assert!(status == 0 && err.contains("`Bog Yak` is left out"), "{command}: {err}");
    }
}

const IDLE: &str = "card \"Idle\" {\n  type Land\n  link n: Int\n}\n";

fn piped(folder: &TempDir, arguments: &str, input: &str) -> (i32, String) {
    let mut command = command(folder, arguments);
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
}

#[test]
fn levels_set_the_exit_status() {
    let folder = folder(&[("idle.card", IDLE)]);
    for (arguments, expected) in [
        ("lint .", 0),
        ("check . --deny-warnings", 1),
        ("check . --deny unused-link", 1),
        ("check . --deny-warnings --allow undefined-x,unused-link", 0),
        ("check . --allow unused-lnk", 2),
        ("explain unused-link", 0),
        ("explain unused-lnk", 2),
    ] {
        assert_eq!(run(&folder, arguments).0, expected, "{arguments}");
    }
}

#[test]
fn check_writes_json_and_sarif() {
    let scenario = "scenario \"s\" {\nA hand \"Idel\"\nexpect ox is tapped\nexpect ox damage 1\n}";
    let folder = folder(&[("my set/idle.card", IDLE), ("my set/s.scenario", scenario)]);
    let (status, out, _) = run(&folder, "check . --format json");
    let lines: Vec<Value> = out.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let found = lines
        .iter()
        .map(|it| format!("{} {} {}:{}", it["code"], it["severity"], it["line"], it["column"]));
    let expected = [
        r#""unused-link" "warning" 3:8"#,
        r#""unknown-card" "error" 2:8"#,
        r#""scenario-invalid" "error" 3:8"#,
    ];
    assert_eq!((status, found.collect::<Vec<_>>()), (1, expected.map(String::from).to_vec()));
    assert_eq!(lines[1]["help"], "did you mean `Idle`?");
    let log: Value = serde_json::from_str(&run(&folder, "check . --format sarif").1).unwrap();
    let place = &log["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
    assert_eq!(place["artifactLocation"]["uri"], "my%20set/idle.card");
    assert_eq!(place["region"]["endColumn"], 9);
}

#[test]
fn sarif_doubles_braces_and_describes_its_rules() {
    let folder = folder(&[("s.scenario", "scenario \"s\" {\nA hand \"Ox {0}\"\n}")]);
    let log: Value = serde_json::from_str(&run(&folder, "check . --format sarif").1).unwrap();
    let text = |message: &Value| message["text"].as_str().unwrap().to_owned();
    assert!(text(&log["runs"][0]["results"][0]["message"]).contains("Ox {{0}}"), "{log}");
    let rule = &log["runs"][0]["tool"]["driver"]["rules"][0];
    let (short, full) = (text(&rule["shortDescription"]), text(&rule["fullDescription"]));
    assert!(short.ends_with('.') && full.starts_with(&format!("{short} ")), "{rule}");
    assert!(!text(&rule["help"]).replace("{{", "").contains('{'), "{rule}");
}

#[test]
fn a_fix_keeps_the_encoding_and_the_line_endings() {
    let utf16 = |text: &str| -> Vec<u8> {
        format!("\u{feff}{}", text.replace('\n', "\r\n"))
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect()
    };
    let card = |lines| format!("card \"Lórien\" {{\n  type Creature; pt 1/1\n  {lines}\n}}\n");
    let scenario = |name| format!("scenario \"s\" {{\n  start main\n  A hand \"{name}\"\n}}\n");
    let folder = folder(&[]);
    let [script, test] = ["a.card", "a.scenario"].map(|name| folder.path().join(name));
    std::fs::write(&script, utf16(&card("cost: {1G}; Flying"))).unwrap();
    std::fs::write(&test, utf16(&scenario("Lórein"))).unwrap();
    assert_eq!(run(&folder, "check . --fix").0, 1);
    assert_eq!(std::fs::read(&script).unwrap(), utf16(&card("cost {1}{G}; flying")));
    assert_eq!(run(&folder, "check . --fix --unsafe-fixes").0, 0);
    assert_eq!(std::fs::read(&test).unwrap(), utf16(&scenario("Lórien")));
}

#[test]
fn standard_input_is_checked_and_fixed() {
    let folder = folder(&[("s/set.card", "value two = 2"), ("s/a.card", "value four = 4")]);
    assert_eq!(piped(&folder, "check - --fix", IDLE), (0, IDLE.replace("  link n: Int\n", "")));
    let (status, out) = piped(&folder, "check -", "value four = two + 2");
    assert!(status == 1 && out.contains("<stdin>:1:14"), "{out}");
    assert_eq!(piped(&folder, "check - --stdin-name s/a.card", "value four = two + 2").0, 0);
    assert!(piped(&folder, "check -", PASSES).1.contains("unknown-card"));
}

#[test]
fn a_file_finds_its_set_and_the_sets_that_it_uses() {
    let ox = "card \"Moss Ox\" { cost {1}; type Creature - Mossling; pt 2/3; calm; link n: Int }";
    let folder = folder(&[
        ("base/set.card", "use \"../new\""),
        ("base/words.card", "keyword calm { vigilance }\nvalue two = 2"),
        ("new/set.card", "use \"../base\"\nallow unused-link\nsubtypes creature { Mossling }"),
        ("new/green/ox.card", ox),
        ("new/ox.scenario", PASSES),
        ("apart/set.card", "value two = 2"),
        ("lost/set.card", "use \"../nowhere\""),
    ]);
    for arguments in [
        "check new/green/ox.card --deny-warnings",
        "check new/ox.scenario",
        "check base new apart",
        "test new/ox.scenario",
    ] {
        let (status, out, err) = run(&folder, arguments);
        assert_eq!(status, 0, "{arguments}\n{out}{err}");
    }
    let mut within = command(&folder, "check ox.card");
    assert!(within.current_dir(folder.path().join("new/green")).output().unwrap().status.success());
    assert!(run(&folder, "check lost").1.contains("unknown-set"));
}

#[test]
fn watch_runs_again_after_a_change() {
    for (arguments, expected) in [
        ("check ox.card --watch", ["1 script checked: 0 errors", "1 script checked: 1 error"]),
        ("test . --watch", ["1 passed", "0 passed"]),
    ] {
        let folder = folder(&[("ox.card", OX), ("a.scenario", PASSES)]);
        let mut child = command(&folder, arguments)
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
        let mut summaries =
            lines.filter(|line| line.contains(" checked: ") || line.contains(" passed, "));
        let first = summaries.next().unwrap();
        std::fs::write(folder.path().join("ox.card"), BROKEN).unwrap();
        let second = summaries.next().unwrap();
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(
            first.starts_with(expected[0]) && second.starts_with(expected[1]),
            "{first}\n{second}"
        );
    }
}

#[test]
fn imported_scripts_pass_check_until_they_differ_from_their_cards() {
    let cards = "Moss Ox {G}\nCreature - Ox\nReach\n2/3\n\nHum {U}\nInstant\nYodel twice.\n";
    let folder = folder(&[("cards.txt", cards), ("deck.txt", "4 Moss Ox")]);
    let (status, out, _) = run(&folder, "import cards.txt -o out --format json");
    let report: Value = serde_json::from_str(&out).unwrap();
    let counts = ["cards", "imported", "skipped"].map(|key| report[key].as_u64());
    assert_eq!((status, counts), (0, [2, 1, 1].map(Some)));
    assert_eq!(report["left_out"][0]["name"], "Hum");
    assert_eq!(run(&folder, "check out --oracle cards.txt --deny-warnings").0, 0);
    let script = folder.path().join("out/moss-ox.card");
    let edited = std::fs::read_to_string(&script).unwrap().replace("reach", "flying");
    std::fs::write(&script, edited).unwrap();
    let (status, out, _) = run(&folder, "check out --oracle cards.txt");
    assert!(status == 1 && out.contains("says \"Reach\", but the script says \"Flying\""), "{out}");
    assert!(run(&folder, "import cards.txt -o out").1.contains("moss-ox.card: it has been edited"));
    let (status, _, error) = run(&folder, "import deck.txt -o other");
    assert!(status == 2 && error.contains("deck.txt: it holds no card"), "{error}");
}

#[test]
fn build_writes_what_cards_accepts_and_keeps_the_old_file_on_an_error() {
    let folder = folder(&[("set/ox.card", OX), ("broken.card", BROKEN), ("ox.scenario", PASSES)]);
    let read = |name: &str| std::fs::read(folder.path().join(name)).unwrap();
    for (name, flag) in [("ox.bundle", ""), ("ox.json", ""), ("ox.ir", " --format json")] {
        assert_eq!(run(&folder, &format!("build set -o {name}{flag}")).0, 0);
        assert_eq!(run(&folder, &format!("test ox.scenario --cards {name}")).0, 0);
        let written = read(name);
        assert_eq!(run(&folder, &format!("build set broken.card -o {name}")).0, 1);
        assert!(read(name) == written);
    }
    assert!(read("ox.json") == read("ox.ir"));
    assert_eq!(run(&folder, "build set -o set/ox.card").0, 2);

    std::fs::write(folder.path().join("ox.bundle"), &read("ox.bundle")[..999]).unwrap();
    let (status, _, err) = run(&folder, "test ox.scenario --cards ox.bundle");
    assert!(
        status == 2 && err.contains("ox.bundle: this file is damaged: it is cut short"),
        "{err}"
    );
}

#[test]
fn build_replaces_only_what_it_could_have_written() {
    let save = r#"{"format":"cardscript-save"}"#;
    let others = [("deck.txt", "4 Moss Ox"), ("save.json", save), ("notes.bundle", "mine")];
    let folder = folder(&[&others[..], &[("ox.card", OX), ("out", "")]].concat());
    for (name, text) in others {
        let (status, _, err) = run(&folder, &format!("build ox.card -o {name}"));
        assert!(status == 2 && err.contains("neither a bundle nor an IR file"), "{err}");
        assert_eq!(std::fs::read_to_string(folder.path().join(name)).unwrap(), text);
    }
    for format in ["bundle", "json", "bundle"] {
        assert_eq!(run(&folder, &format!("build ox.card -o out --format {format}")).0, 0);
    }
}

#[test]
fn serve_does_not_start_without_its_bundle() {
    let folder = folder(&[("bad.bundle", "junk"), ("broken.card", BROKEN)]);
    let (status, _, err) = run(&folder, "serve --no-samples --cards bad.bundle");
    assert!(status == 2 && err.contains("cannot load bad.bundle"), "{err}");
    assert_eq!(run(&folder, "serve --no-samples --cards broken.card").0, 0);
}

#[test]
fn test_runs_a_file_once_however_many_ways_lead_to_it() {
    let folder = folder(&[("ox.card", OX), ("a.scenario", PASSES)]);
    let (status, out, _) = run(&folder, "test a.scenario . ./a.scenario --no-samples");
    assert_eq!((status, &*out), (0, "1 passed, 0 failed\n"));
}
