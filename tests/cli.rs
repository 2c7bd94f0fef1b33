//! The command's exit statuses and output.

#![cfg(feature = "cli")]

use serde_json::Value;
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
