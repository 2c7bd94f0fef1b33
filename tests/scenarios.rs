//! Runs every scenario in the repository, and shows that their checks can fail.

use cardscript::{Library, ScenarioFile, Verdict, find_files};
use std::path::{Path, PathBuf};

fn library() -> Library {
    let mut scripts = files("tests", "card").into_iter();
    scripts.try_fold(Library::builder(), |it, script| it.path(script)).unwrap().build().unwrap()
}

fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let mut files = find_files(Path::new(folder), extension).unwrap();
    // Those are sets apart, with tests of their own.
    files.retain(|it| !it.starts_with("tests/compatibility"));
    assert!(!files.is_empty(), "{folder} holds no {extension}");
    files
}

#[test]
fn every_scenario_passes() {
    let (library, mut failures) = (library(), Vec::new());
    for path in files("tests", "scenario") {
        let file = ScenarioFile::parse(&path.to_string_lossy(), &std::fs::read(&path).unwrap());
        assert!(file.errors().is_empty(), "{}", file.errors());
        for scenario in file.scenarios() {
            let report = scenario.run(&library);
            if report.verdict() != Verdict::Passed {
                failures.push(format!("{}\n{}", scenario.name(), report.problems()));
            }
        }
    }
    assert!(failures.is_empty(), "{}\n{} failed", failures.join("\n"), failures.len());
}

/// The words of a line. A name in quotes is one word.
fn words(line: &str) -> Vec<&str> {
    let mut quoted = false;
    let words = line.split(|letter| {
        quoted ^= letter == '"';
        letter == ' ' && !quoted
    });
    words.filter(|word| !word.is_empty()).take_while(|word| !word.starts_with("//")).collect()
}

/// Checks that each contradict the given one.
fn contradictions(check: &[&str]) -> Vec<String> {
    let with = |at: usize, word: &str| [&check[..at], &[word], &check[at + 1..]].concat().join(" ");
    let find = |wanted: &[&str]| check.iter().position(|word| wanted.contains(word));
    let others = |at: usize, all: &[&str]| -> Vec<String> {
        all.iter().filter(|word| **word != check[at]).map(|word| with(at, word)).collect()
    };
    let near = |number: &str| {
        let number: i64 = number.parse().ok()?;
        Some([number + 1, if number == 0 { 2 } else { number - 1 }])
    };
    for opposites in [&["can", "cannot"][..], &["has", "lacks"], &["won", "lost", "playing"]] {
        if let Some(at) = find(opposites) {
            return others(at, opposites);
        }
    }
    let last = check.len() - 1;
    if find(&["in"]).is_some() {
        let zones = ["battlefield", "hand", "graveyard", "exile", "library", "command", "stack"];
        return others(last, &zones);
    }
    if find(&["on"]).is_some() {
        return others(last, &["A", "B"]);
    }
    if find(&["pool", "produce"]).is_some() {
        let Some((_, rest)) = check[last].split_once('}') else { return vec![with(last, "{C}")] };
        let none = if find(&["pool"]).is_some() { "empty" } else { "nothing" };
        let symbols = ["{W}", "{U}", "{B}", "{R}", "{G}", "{C}"];
        let absent = symbols.iter().filter(|symbol| !check[last].contains(**symbol));
        let mut wrong: Vec<_> =
            absent.map(|symbol| with(last, &format!("{symbol}{rest}"))).collect();
        wrong.push(with(last, if rest.is_empty() { none } else { rest }));
        return wrong;
    }
    if let Some(at) = find(&["is"]) {
        return match (check[last].split_once('/'), find(&["not"])) {
            (Some((power, toughness)), _) => {
                let powers = near(power).unwrap().map(|n| with(last, &format!("{n}/{toughness}")));
                [powers, near(toughness).unwrap().map(|n| with(last, &format!("{power}/{n}")))]
                    .concat()
            }
            (None, Some(not)) => vec![with(not, "")],
            (None, None) => vec![with(at, "is not")],
        };
    }
    let numbers = check.iter().enumerate().filter_map(|(at, word)| Some((at, near(word)?)));
    numbers.flat_map(|(at, wrong)| wrong.map(|number| with(at, &number.to_string()))).collect()
}

#[test]
fn a_scenario_fails_at_any_check_that_is_changed() {
    let library = library();
    for path in files("tests/scenarios/core", "scenario") {
        let text = std::fs::read_to_string(&path).unwrap();
        let lines: Vec<_> = text.lines().collect();
        for (at, line) in lines.iter().enumerate() {
            let check = words(line);
            if !matches!(check.first(), Some(&"expect" | &"meanwhile")) {
                continue;
            }
            let start = lines[..at].iter().rposition(|line| line.starts_with("scenario")).unwrap();
            let end = at + lines[at..].iter().position(|line| line.starts_with('}')).unwrap();
            let wrong = contradictions(&check);
            assert!(!wrong.is_empty(), "nothing contradicts `{line}`");
            for wrong in wrong {
                let text = [&lines[start..at], &[&wrong], &lines[at + 1..=end]].concat().join("\n");
                let file = ScenarioFile::parse("changed", text.as_bytes());
                let report = file.scenarios().next().unwrap().run(&library);
                let found =
                    report.problems().iter().map(|(found, at)| (found.code(), at.line)).next();
                let expected = Some(("check-failed", at - start + 1));
                assert_eq!(found, expected, "{}:\n{text}\n{}", path.display(), report.problems());
            }
        }
    }
}
