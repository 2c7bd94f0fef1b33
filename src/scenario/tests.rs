use super::ast::*;
use super::{Verdict, parse_file, parse_line};
use crate::host::Library;
use crate::text::{FileId, Location, Sources, decode};

fn line(text: &str) -> Line {
    parse_line(FileId(0), 0, text).unwrap_or_else(|error| panic!("{text}: {error:?}")).unwrap()
}

/// The tree with its spans left out.
fn shape(tree: &impl std::fmt::Debug) -> String {
    let text = format!("{tree:?}");
    text.split("Span {").map(|part| part.split_once('}').map_or(part, |(_, rest)| rest)).collect()
}

#[test]
fn every_scenario_file_parses_and_prints_back() {
    let mut scenarios = 0;
    for entry in walkdir::WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/scenarios")) {
        let path = entry.unwrap().into_path();
        if path.extension().is_none_or(|extension| extension != "scenario") {
            continue;
        }
        let text = decode(&std::fs::read(&path).unwrap());
        let file = parse_file(FileId(0), &text);
        assert_eq!(file.errors, [], "{path:?}");
        assert_eq!(
            file.scenarios.len(),
            text.lines().filter(|l| l.starts_with("scenario")).count()
        );
        for scenario in &file.scenarios {
            assert_eq!(scenario.errors, [], "{path:?}");
            let again = parse_file(FileId(0), &scenario.to_string());
            assert_eq!(shape(&again.scenarios[0]), shape(scenario), "{path:?}");
            scenarios += 1;
        }
    }
    assert!(scenarios > 0);
}

#[test]
fn every_form_prints_as_written() {
    let lines = r##"players A B Zoë
        start end_combat
        seed 18446744073709551615
        loose
        deal
        A life -3
        A library none
        A battlefield 2 "X" as x tapped new on B's "Y" with 2 "+1/+1" with 1 "time", "Z" on B
        A mana {W}{U}{B}{R}{G}{C}
        A plays up
        A casts "Fire // Ice" using kicker, jump-start modes 1, 3 x 0 targeting B, B's "X", x
        A casts x x 1
        A activates with ability 2 x 3
        A activates axe using equip targeting bear
        A turns up up
        A attacks B with with, "X"
        B blocks "X" with a, b
        A concedes
        A mulligans
        A keeps
        A passes
        resolve
        resolve 2
        go to main2
        go to turn 3 main
        A chooses yes, no, nothing, {G}{G}, -2, "Elf", B's "X", nobody
        A orders a#2, B's "X"#1, c
        A assigns 2 to a, 0 to B
        A flips heads
        A flips tails
        A rolls 20
        meanwhile A can choose B
        meanwhile A cannot choose "X"
        meanwhile stack 1
        expect A life 0
        expect A hand 2 "A \"B\" \\"
        expect all exile 0
        expect A pool empty
        expect A pool {G}{C}
        expect A counters 1 "poison"
        expect A won
        expect A lost
        expect A playing
        expect stack in stack
        expect all is -1/2
        expect a is not Assembly-Worker
        expect a is "Time Lord"
        expect a has first_strike
        expect a lacks flying
        expect a damage 2
        expect a on B
        expect a could produce nothing
        expect a could produce {R}{G}
        expect A can play a
        expect A cannot cast a using flashback
        expect A can activate a ability 1
        expect A can turn up a
        expect A can attack B with a, b
        expect B cannot block a with b"##;
    for text in lines.lines().map(str::trim) {
        assert_eq!(line(text).to_string(), text);
    }
}

#[test]
fn untidy_lines_read_like_clean_ones() {
    for (untidy, clean) in [
        ("\tA\u{a0}casts “X” targeting B’s “Y”// “note", r#"A casts "X" targeting B's "Y""#),
        ("A mana {g} {c}\r\n", "A mana {G}{C}"),
        ("A casts a targeting B x 2", "A casts a x 2 targeting B"),
        (r#"A hand 1 "K, “S D”" new as k"#, r#"A hand "K, \“S D\”" as k new"#),
        ("expect a is Urza’s", r#"expect a is "Urza's""#),
    ] {
        assert_eq!(line(untidy).to_string(), clean);
        assert_eq!(shape(&line(untidy)), shape(&line(clean)));
    }
    assert!(parse_line(FileId(0), 0, "  // nothing").unwrap().is_none());
}

#[test]
fn spans_count_from_the_offset_and_leave_out_comments() {
    let line = parse_line(FileId(0), 100, "  A casts B's \"X\" // why").unwrap().unwrap();
    assert_eq!((line.span.start, line.span.end), (102, 117));
    let Statement::Play(Play::Act { action: Action::Cast(card, _), .. }) = line.statement else {
        panic!("not a cast");
    };
    assert_eq!((card.span().start, card.span().end), (110, 117));
}

#[test]
fn a_bad_line_says_what_is_wrong_and_where() {
    for (text, place, says) in [
        ("A csats a", "csats", "did you mean `casts`?"),
        ("expcet A life 3", "expcet", "did you mean `expect`?"),
        ("resolv", "resolv", "did you mean `resolve`?"),
        ("A casts a targetting B", "targetting", "did you mean `targeting`?"),
        ("go main", "main", "expected `to`, found `main`"),
        ("go to upkep", "upkep", "did you mean `upkeep`?"),
        ("expect a in gravyard", "gravyard", "did you mean `graveyard`?"),
        ("bear is 2/2", "is", "a check starts with `expect`"),
        ("A hand Forest", "Forest", "in quotes"),
        ("A hand \"Forest", "\"Forest", "no closing quote"),
        ("A casts", "", "expected an object"),
        ("A mana {2}", "{2}", "expected mana"),
        ("A life 99999999999", "99999999999", "too large"),
        ("A hand 20000 \"X\"", "20000", "the most allowed is 10000"),
        ("A casts a modes 0", "0", "the least allowed is 1"),
        ("resolve -1", "-1", "too small"),
        ("A casts a x 1 x 2", "x", "written twice"),
        ("A activates a ability 1 using equip", "equip", "either"),
        ("players A", "players A", "two to eight"),
        ("players A B A", "A", "two players are named"),
        ("expect A can choose B", "expect A can choose B", "`meanwhile`"),
    ] {
        let error = parse_line(FileId(0), 0, text).expect_err(text);
        let said = format!("{} {}", error.message(), error.help().unwrap_or(""));
        assert!(said.contains(says), "{text}: {said}");
        assert_eq!(&text[error.span.start as usize..error.span.end as usize], place, "{text}");
        assert_eq!(error.code(), "scenario-syntax");
    }
}

#[test]
fn a_fault_stays_in_its_scenario() {
    let text = "junk\r\nmore junk\r\nscenario \"bad line\" {\r\n A dances\r\n}\r\n\
        scenario \"unclosed\" {\n resolve\n\
        scenario \"late\" { // note\n resolve\n A life 3\n}\n}\n\
        scenaro \"misspelt\" {\n}\n\
        scenario \"empty\" { }\n\
        scenario \"good\"\n{\n A chooses yes\n loose\n} // end";
    let mut sources = Sources::default();
    let file = parse_file(sources.add("x", text), text);
    let lines = |errors: &[crate::Diagnostic]| -> Vec<usize> {
        errors.iter().map(|error| Location::of(error.span, &sources).line).collect()
    };
    assert_eq!(lines(&file.errors), [1, 12]);
    let found: Vec<_> = file.scenarios.iter().map(|s| (&*s.name.text, lines(&s.errors))).collect();
    let expected = [
        ("bad line", vec![4]),
        ("unclosed", vec![6]),
        ("late", vec![10]),
        ("misspelt", vec![13]),
        ("empty", vec![]),
        ("good", vec![]),
    ];
    assert_eq!(found, expected);
    assert_eq!(file.scenarios[5].lines.len(), 2);
}

#[test]
fn a_file_cut_short_anywhere_is_an_error() {
    let text = "scenario “é” {\n A hand 2 “X” as x with 1 \"a\"\n expect B’s \"X\" is -1/2\n}";
    for (end, _) in text.char_indices().skip(1) {
        let file = parse_file(FileId(0), &text[..end]);
        assert!(!file.errors.is_empty() || !file.scenarios[0].errors.is_empty(), "{end}");
    }
}

fn file_of(lines: &str) -> super::ScenarioFile {
    super::ScenarioFile::parse("a.scenario", format!("scenario \"a\" {{\n{lines}\n}}").as_bytes())
}

#[test]
fn checking_and_running_agree_about_names() {
    let library = Library::builder().samples(false).build().unwrap();
    for (line, is_sound) in [("Z picks 1", false), ("expect A command 0 \"Emblem\"", true)] {
        let file = file_of(line);
        let verdict = file.scenarios().next().unwrap().run(&library).verdict();
        assert_eq!(file.check(&library).is_empty(), is_sound, "{line}");
        assert_eq!(verdict == Verdict::Passed, is_sound, "{line}");
    }
}

#[test]
fn a_host_is_found_quickly_for_the_most_copies() {
    let library = Library::builder().samples(false).build().unwrap();
    let file = file_of(r#"A battlefield "Wastes", 10000 "Wastes" on "Wastes"@1"#);
    assert!(file.check(&library).is_empty());
    assert!(file_of(r#"A battlefield 2 "Wastes" on "Wastes"@2"#).check(&library).has_errors());
}

fn run(lines: &str) -> super::Report {
    let library = Library::builder().samples(false).build().unwrap();
    file_of(lines).scenarios().next().unwrap().run(&library)
}

#[test]
fn one_of_the_most_copies_is_found_quickly_in_play() {
    let report = run(r#"A battlefield 9998 "Wastes", "Wastes" as meant, "Wastes"
        B battlefield 2 "Wastes"
        A activates "Wastes"@9999
        expect meant is tapped
        expect A's "Wastes"@9999 is tapped
        expect A's "Wastes"@10000 is untapped"#);
    assert_eq!(report.verdict(), Verdict::Passed, "{}", report.problems());
}

#[test]
fn a_life_total_is_given_once() {
    assert_eq!(run("A life 3\nB life 4").verdict(), Verdict::Passed);
    let refusal = run("A life 3\nB life 4\nA life 5").problems().to_string();
    assert!(refusal.contains("two lines give the life total of A"), "{refusal}");
}

/// Two Auras can enchant each other, so the set-up leaves a ring to the rules (704.5m, 704.5p).
#[test]
fn attachments_in_a_ring_are_judged_in_play() {
    let script = r#"card "Knot" { type Enchantment - Aura; enchant(permanent) }"#;
    let library = Library::builder().samples(false).script("knot.card", script).build().unwrap();
    let file = file_of(
        r#"A battlefield "Knot" as a on b, "Knot" as b on a, "Wastes" as c on d, "Wastes" as d on c
        expect a on b
        expect b on a
        expect c on d"#,
    );
    let report = file.scenarios().next().unwrap().run(&library);
    let lines: Vec<_> = report.problems().iter().map(|(it, at)| (it.code(), at.line)).collect();
    assert_eq!(lines, [("check-failed", 5)], "{}", report.problems());
}
