//! The manual's examples, and the commands that start and format a set.

use cardscript::{Diagnostics, Library, ScenarioFile, Verdict, format_script};

struct Example {
    /// The page and the line.
    place: String,
    language: String,
    /// The code that it must fail with, from `fails=CODE` in its fence.
    fails: Option<String>,
    text: String,
}

fn examples(page: &str) -> Vec<Example> {
    let text = std::fs::read_to_string(page).unwrap();
    let (mut lines, mut found) = (text.lines().zip(1..), Vec::new());
    while let Some((line, number)) = lines.next() {
        let Some(fence) = line.strip_prefix("```") else { continue };
        let (language, fails) = match fence.split_once(' ') {
            Some((language, rest)) => (language, Some(rest.strip_prefix("fails=").unwrap().into())),
            None => (fence, None),
        };
        let body = lines.by_ref().take_while(|(line, _)| *line != "```");
        let text = body.flat_map(|(line, _)| [line, "\n"]).collect();
        found.push(Example {
            place: format!("{page}:{number}"),
            language: language.into(),
            fails,
            text,
        });
    }
    found
}

fn codes(problems: &Diagnostics) -> Vec<&str> {
    problems.iter().map(|(found, _)| found.code()).collect()
}

fn compile<'e>(scripts: impl Iterator<Item = &'e Example>) -> (Library, Diagnostics) {
    let builder = Library::builder().samples(false);
    let lands = ["Island", "Mountain"]
        .map(|land| format!("card \"{land}\" {{ type Basic Land - {land} }}"));
    let builder = builder.script("lands", lands.join("\n"));
    scripts.fold(builder, |builder, it| builder.script(&it.place, &it.text)).build_lenient()
}

/// Follows a page as its reader would: each example sees the sound scripts above it. Gives the
/// number of scripts and of scenarios.
fn follow(page: &str) -> (usize, usize) {
    let examples = examples(page);
    let (mut scripts, mut scenarios) = (Vec::new(), 0);
    for example in &examples {
        let (place, expected) = (&example.place, Vec::from_iter(example.fails.as_deref()));
        if example.language == "card" {
            let (_, problems) = compile(scripts.iter().copied().chain([example]));
            assert_eq!(codes(&problems), expected, "{place}\n{problems}");
            assert_eq!(format_script(place, &example.text).unwrap(), example.text, "{place}");
            scripts.extend(example.fails.is_none().then_some(example));
        } else if example.language == "scenario" {
            let (library, _) = compile(scripts.iter().copied());
            let file = ScenarioFile::parse(place, example.text.as_bytes());
            assert!(file.errors().is_empty(), "{}", file.errors());
            for report in file.scenarios().map(|scenario| scenario.run(&library)) {
                assert_eq!(codes(report.problems()), expected, "{place}\n{}", report.problems());
                assert_eq!(report.verdict() == Verdict::Passed, expected.is_empty(), "{place}");
                scenarios += 1;
            }
        }
    }
    (scripts.len(), scenarios)
}

#[test]
fn the_readme_compiles() {
    assert!(follow("README.md").0 > 0);
}

#[test]
fn the_tutorial_can_be_followed() {
    let (scripts, scenarios) = follow("docs/tutorial.md");
    assert!(scripts >= 4 && scenarios >= 7, "{scripts} scripts, {scenarios} scenarios");
}

#[test]
fn the_reference_compiles() {
    assert!(follow("docs/language.md").0 >= 5);
}

fn quoted(cell: &str) -> Vec<&str> {
    cell.split('`').skip(1).step_by(2).collect()
}

#[test]
fn each_value_in_the_reference_has_a_type_of_its_row() {
    let page = std::fs::read_to_string("docs/language.md").unwrap();
    let table = page.lines().skip_while(|line| *line != "| Type | Examples |").skip(2);
    let (mut script, mut trials) = (String::new(), Vec::new());
    for row in table.take_while(|line| line.starts_with('|')) {
        let cells: Vec<_> = row.split('|').collect();
        // The examples come first, and prose may follow them.
        let listed = cells[2].split("`. ").next().unwrap().split("`: ").next().unwrap();
        for example in quoted(listed).into_iter().filter(|example| !example.contains('…')) {
            let types = quoted(cells[1]).into_iter().flat_map(|ty| match ty.contains("<T>") {
                true => {
                    ["Object", "Color"].map(|item| ty.replace("<T>", &format!("<{item}>"))).to_vec()
                }
                false => vec![ty.to_owned()],
            });
            let mut names = Vec::new();
            for ty in types {
                let name = format!("Trial {} {}", trials.len(), names.len());
                script += &format!(
                    "card \"{name}\" {{ type Artifact; when dies(this) {{
                       let n = 2; let it = this; let tried: {ty} = {example} }} }}\n"
                );
                names.push(name);
            }
            trials.push((example, names));
        }
    }
    assert!(trials.len() > 40);
    let (library, _) = Library::builder().samples(false).script("values", script).build_lenient();
    trials.retain(|(_, names)| !names.iter().any(|name| library.has_card(name)));
    assert!(trials.is_empty(), "{trials:?}");
}

#[cfg(feature = "cli")]
mod commands {
    use std::fs;
    use std::io::Write;
    use std::process::{Command, Stdio};
    use tempfile::TempDir;

    const CROWDED: &str = "value né=1 // one\r\n";
    const TIDY: &str = "value né = 1 // one\r\n";

    /// The exit status, the output and the error output.
    fn run(folder: &TempDir, arguments: &[&str], input: &str) -> (i32, String, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cardscript"));
        command.current_dir(folder).args(arguments);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
    }

    fn folder(files: &[(&str, &[u8])]) -> TempDir {
        let folder = TempDir::new().unwrap();
        files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
        folder
    }

    fn read(folder: &TempDir, name: &str) -> Vec<u8> {
        fs::read(folder.path().join(name)).unwrap()
    }

    #[test]
    fn fmt_formats_what_parses_and_leaves_the_rest() {
        let broken = b"value  a=1\ncard \"A\" {";
        let folder =
            folder(&[("a.card", broken), ("b.card", CROWDED.as_bytes()), ("c.scenario", b"x")]);
        let (status, out, _) = run(&folder, &["fmt", "--check", "b.card"], "");
        assert_eq!(
            (status, &*out),
            (1, "b.card:1: not formatted\n1 script: 1 to format, 0 unchanged\n")
        );
        assert_eq!(read(&folder, "b.card"), CROWDED.as_bytes());

        let (status, out, err) = run(&folder, &["fmt", ".", "b.card", "c.scenario"], "");
        assert!(status == 1 && err.contains("a.card:2:"), "{err}");
        assert!(
            out.ends_with("2 scripts: 1 formatted, 0 unchanged, 1 with syntax errors\n"),
            "{out}"
        );
        assert_eq!(read(&folder, "a.card"), broken);
        assert_eq!(read(&folder, "b.card"), TIDY.as_bytes());
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 3);
        assert_eq!(run(&folder, &["fmt", "--check", "b.card"], "").0, 0);
        assert_eq!(run(&folder, &["fmt", "c.scenario"], "").0, 2);
        assert_eq!(run(&folder, &["fmt", "absent.card"], "").0, 2);
    }

    #[test]
    fn fmt_filters_standard_input() {
        let folder = folder(&[]);
        assert_eq!(run(&folder, &["fmt", "-"], CROWDED), (0, TIDY.into(), String::new()));
        assert_eq!(run(&folder, &["fmt", "--check", "-"], CROWDED).0, 1);
        assert_eq!(run(&folder, &["fmt", "--check", "-"], TIDY), (0, String::new(), String::new()));
        let (status, out, err) = run(&folder, &["fmt", "-"], "card {");
        assert!(status == 1 && out.is_empty() && err.contains("<stdin>:1:"), "{err}");
        assert_eq!(run(&folder, &["fmt", "-", "."], "").0, 2);
    }

    #[test]
    fn fmt_keeps_the_encoding_or_refuses() {
        let encodings: [fn(&str) -> Vec<u8>; 4] = [
            |text| format!("\u{feff}{text}").into_bytes(),
            |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
            |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            |text| text.chars().map(|letter| letter as u8).collect(),
        ];
        for encode in encodings {
            let folder = folder(&[("a.card", &encode(CROWDED))]);
            assert_eq!(run(&folder, &["fmt", "a.card"], "").0, 0);
            assert_eq!(read(&folder, "a.card"), encode(TIDY));
        }
        let damaged = b"\xEF\xBB\xBFvalue a=1 // \xFF";
        let folder = folder(&[("a.card", damaged)]);
        let (status, _, err) = run(&folder, &["fmt", "a.card"], "");
        assert!(status == 2 && err.contains("cannot write a.card: it holds bytes"), "{err}");
        assert_eq!(read(&folder, "a.card"), damaged);
    }

    #[cfg(unix)]
    #[test]
    fn fmt_keeps_links_and_permissions() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let folder =
            folder(&[("real.txt", CROWDED.as_bytes()), ("locked.card", CROWDED.as_bytes())]);
        let at = |name| folder.path().join(name);
        symlink("real.txt", at("via.card")).unwrap();
        fs::set_permissions(at("real.txt"), fs::Permissions::from_mode(0o640)).unwrap();
        fs::set_permissions(at("locked.card"), fs::Permissions::from_mode(0o444)).unwrap();
        let (status, _, err) = run(&folder, &["fmt", "."], "");
        assert!(status == 2 && err.contains("locked.card: it is read-only"), "{err}");
        assert_eq!(read(&folder, "locked.card"), CROWDED.as_bytes());
        assert_eq!(read(&folder, "real.txt"), TIDY.as_bytes());
        assert!(at("via.card").is_symlink());
        assert_eq!(at("real.txt").metadata().unwrap().permissions().mode() & 0o777, 0o640);
    }

    #[test]
    fn a_file_that_changed_after_it_was_read_is_not_replaced() {
        let folder = folder(&[("a.card", b"old")]);
        let path = folder.path().join("a.card");
        let file = cardscript::TextFile::read(&path).unwrap();
        fs::write(&path, "saved meanwhile").unwrap();
        assert!(file.replace(&path, "new").is_err());
        assert_eq!(read(&folder, "a.card"), b"saved meanwhile");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[test]
    fn a_new_set_passes_every_check() {
        let (folder, set) = (folder(&[]), "sets/my set");
        let (status, out, _) = run(&folder, &["new", set], "");
        let quote = if cfg!(windows) { '"' } else { '\'' };
        assert!(
            status == 0 && out.contains(&format!("cardscript test {quote}{set}{quote}\n")),
            "{out}"
        );
        for (arguments, ending) in [
            (&["check", "--deny-warnings", set][..], "0 errors, 0 warnings\n"),
            (&["fmt", "--check", set], "0 to format, 3 unchanged\n"),
            (&["test", "--no-samples", set], "1 passed, 0 failed\n"),
        ] {
            let (status, out, err) = run(&folder, arguments, "");
            assert!(status == 0 && out.ends_with(ending), "{arguments:?}\n{out}{err}");
        }
    }

    #[test]
    fn new_overwrites_nothing() {
        let folder = folder(&[("cards.card", b"mine")]);
        let (status, _, err) = run(&folder, &["new", "."], "");
        assert!(status == 2 && err.contains("cards.card already exists"), "{err}");
        assert_eq!(run(&folder, &["new", "cards.card"], "").0, 2);
        assert_eq!(read(&folder, "cards.card"), b"mine");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[test]
    fn completions_know_the_commands_and_their_flags() {
        let folder = folder(&[]);
        for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
            let (status, out, _) = run(&folder, &["completions", shell], "");
            assert!(status == 0 && out.contains("fmt") && out.contains("no-samples"), "{shell}");
        }
        assert_eq!(run(&folder, &["completions", "cmd"], "").0, 2);
    }
}
