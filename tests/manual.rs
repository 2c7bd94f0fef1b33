//! Runs each `cardscript` command in the manual's code blocks, as a reader would type it.

#![cfg(all(feature = "cli", unix))]

use cardscript::find_files;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

/// What the pages take their reader to have.
const FILES: &str = "ln -s \"$0/examples\" \"$0/tests\" . && cp tests/decks/* . && mkdir docs \
    && cardscript new my-tests && cp my-tests/cards.card one.card";

fn shell(folder: &Path, line: &str) -> Result<(), String> {
    let programs = Path::new(env!("CARGO_BIN_EXE_cardscript")).parent().unwrap();
    let mut command = Command::new("sh");
    command.env("PATH", format!("{}:{}", programs.display(), std::env::var("PATH").unwrap()));
    command.args(["-c", line, env!("CARGO_MANIFEST_DIR")]).current_dir(folder);
    let output = command.stdin(Stdio::null()).output().unwrap();
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    if output.status.success() { Ok(()) } else { Err(format!("{line}\n{said}")) }
}

/// A synopsis has placeholders, so only its flags can be tried. Long runs are cut to two games.
fn as_tried(line: &str) -> String {
    let words: Vec<_> = line.split(" #").next().unwrap().split_whitespace().collect();
    if line.contains("...") {
        let flags = words.iter().map(|it| it.trim_matches(['[', ']']));
        let tests = flags
            .filter(|it| it.starts_with('-'))
            .map(|flag| format!("cardscript {} --help | grep -e ' {flag}' && ", words[1]));
        return tests.collect::<String>() + "true";
    }
    let is_count = |at: usize| at > 0 && words[at - 1] == "--games";
    Vec::from_iter((0..words.len()).map(|at| if is_count(at) { "2" } else { words[at] })).join(" ")
}

#[test]
fn every_command_that_needs_no_download_succeeds() {
    let (mut failures, mut count) = (Vec::new(), 0);
    for page in [vec!["README.md".into()], find_files(Path::new("docs"), "md").unwrap()].concat() {
        let text = fs::read_to_string(&page).unwrap().replace("cargo run -- ", "cardscript ");
        let folder = tempfile::tempdir().unwrap();
        let (folder, set) = (folder.path(), folder.path().join("tides"));
        shell(folder, FILES).unwrap();
        if !text.contains("cardscript new my-set") {
            shell(folder, "cardscript new my-set").unwrap();
        }
        let blocks = text.split("\n```").skip(1).step_by(2).enumerate();
        for (at, block) in blocks.filter(|it| !it.1.contains("oracle-cards.json")) {
            // The tutorial's reader adds its examples to a set.
            if let Some((kind @ ("card" | "scenario"), example)) = block.split_once('\n')
                && set.exists()
            {
                fs::write(set.join(format!("{at}.{kind}")), example).unwrap();
            }
            for line in block.lines().filter(|line| line.starts_with("cardscript ")) {
                let failure = shell(folder, &as_tried(line)).err();
                failures.extend(failure.map(|it| format!("{}: {it}", page.display())));
                count += 1;
            }
        }
    }
    assert!(failures.is_empty() && count > 20, "{count} commands\n{}", failures.join("\n"));
}
