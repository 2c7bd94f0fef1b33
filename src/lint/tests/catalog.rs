//! Every code has an entry, whose bad example raises it and whose good one is clean.

use super::codes;
use crate::lint::catalog::{self, Group};
use crate::{Decklist, Diagnostics, Library, ScenarioFile, explain, find_files};
use std::path::Path;

/// The problems of each example. The scripts are compiled together, each as a tier of its own.
fn diagnose_all(examples: &[(Group, &str, String)]) -> Vec<Diagnostics> {
    let mut builder = Library::builder().samples(false);
    for (group, code, text) in examples {
        let script = match group {
            Group::Deck | Group::Set | Group::Bundle => "",
            _ => text.split("scenario \"").next().unwrap(),
        };
        builder = builder.script(format!("{code}.card"), script).next_tier();
    }
    let (library, all) =
        builder.script("forest.card", "card \"Forest\" { type Land }").build_lenient();
    let of_one = |(group, code, text): &(Group, &str, String)| {
        diagnose(*group, text, &library)
            .unwrap_or_else(|| all.of_files(|it| it == format!("{code}.card")))
    };
    examples.iter().map(of_one).collect()
}

fn bad_examples() -> Vec<(Group, &'static str, String)> {
    // Differences from the printed card are tested with the comparison itself.
    let written =
        catalog::all().iter().filter(|(group, _)| ![Group::Design, Group::Printed].contains(group));
    written.map(|(group, entry)| (*group, entry.code, entry.bad.to_owned())).collect()
}

/// The problems of an example that is not a plain script.
fn diagnose(group: Group, example: &str, library: &Library) -> Option<Diagnostics> {
    Some(match group {
        Group::Scenario => {
            let scenario = &example[example.find("scenario \"").unwrap()..];
            let file = ScenarioFile::parse("example.scenario", scenario.as_bytes());
            let played = || file.scenarios().next().unwrap().run(library).problems().clone();
            Some(file.check(library)).filter(|found| !found.is_empty()).unwrap_or_else(played)
        }
        Group::Deck => match Decklist::parse("deck.txt", example.as_bytes()) {
            Ok(deck) => deck.warnings(),
            Err(problems) => problems,
        },
        Group::Bundle => Library::builder().bundle("cards.json", example).check(),
        Group::Set => {
            let folder = tempfile::tempdir().unwrap();
            for set in ["my-set", "other-set"] {
                std::fs::create_dir(folder.path().join(set)).unwrap();
            }
            let real = folder.path().join("my-set/set.card");
            let builder = Library::builder().samples(false);
            builder.file(&real, "set.card".into(), example.into()).build_lenient().1
        }
        _ => return None,
    })
}

#[test]
fn each_bad_example_has_its_one_message() {
    let examples = bad_examples();
    let mut wrong = String::new();
    for ((_, code, text), found) in examples.iter().zip(diagnose_all(&examples)) {
        if codes(&found) != [*code] {
            wrong += &format!("expected `{code}`:\n{found}");
        }
        insta::assert_snapshot!(*code, format!("{text}\n\n{found}"), code);
    }
    assert!(wrong.is_empty(), "{wrong}");
}

fn assert_clean(examples: &[(Group, &str, String)]) {
    let found: String = diagnose_all(examples).iter().map(ToString::to_string).collect();
    assert!(found.is_empty(), "{found}");
}

#[test]
fn each_good_example_is_clean() {
    let all = catalog::all().iter();
    assert_clean(&all.map(|(group, it)| (*group, it.code, it.good.to_owned())).collect::<Vec<_>>());
}

#[test]
fn each_fix_of_a_bad_example_mends_it() {
    let (examples, mut mended) = (bad_examples(), Vec::new());
    for ((group, code, text), found) in examples.iter().zip(diagnose_all(&examples)) {
        let (fixed, count) = found.apply_fixes(&format!("{code}.card"), text, true);
        mended.extend((count > 0).then_some((*group, *code, fixed)));
    }
    assert!(mended.len() >= 10, "{}", mended.len());
    assert_clean(&mended);
}

#[test]
fn every_code_in_the_source_has_an_entry() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut seen = 0;
    for module in ["syntax", "check", "lint", "host", "scenario", "deck", "bundle"] {
        for file in find_files(&root.join(module), "rs").unwrap() {
            let text = std::fs::read_to_string(&file).unwrap();
            let calls =
                text.split("error(").skip(1).filter_map(|it| it.trim_start().strip_prefix('"'));
            for (code, after) in calls.filter_map(|rest| rest.split_once('"')) {
                if after.starts_with(',')
                    && code.chars().all(|c| c.is_ascii_lowercase() || c == '-')
                {
                    assert!(catalog::find(code).is_some(), "add `{code}` to src/lint/catalog");
                    seen += 1;
                }
            }
        }
    }
    assert!(seen > 50, "{seen}");
}

#[test]
fn the_references_are_current() {
    for (name, text) in [("lints", crate::lint_reference()), ("stdlib", crate::stdlib_reference())]
    {
        let path = format!("{}/docs/{name}.md", env!("CARGO_MANIFEST_DIR"));
        assert!(
            std::fs::read_to_string(path).unwrap().replace("\r\n", "\n") == text,
            "docs/{name}.md is stale: cargo run -- explain --reference {name} > docs/{name}.md"
        );
    }
}

#[test]
fn words_are_explained_however_they_are_typed() {
    assert!(explain("undefined-x").unwrap().contains("Bad:"));
    assert!(explain("First strike").unwrap().starts_with("keyword first_strike"));
    assert!(explain("deal").unwrap().contains("(from: Objects, amount: Int, to: Things"));
    assert!(explain("Elf").unwrap().starts_with("subtypes creature { Elf, … }"));
    assert!(explain("activated").unwrap().contains("activated COST"));
    assert!(explain("target").unwrap().contains("`target(FILTER)`"));
    assert!(explain("flyign").unwrap_err().to_string().ends_with("did you mean `flying`?"));
}
