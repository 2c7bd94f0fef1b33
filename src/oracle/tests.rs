use super::Oracle;
use crate::host::Library;
use crate::lint::{Levels, printed_examples};
use crate::text::{Diagnostics, Severity};

/// No grammar reads this, so a paragraph that has it is compared by its words.
const UNREADABLE: &str = "Yodel, yodel. ";

/// Each script is a tier of its own, named by its place.
fn compare(scripts: &[String], printed: &str) -> Vec<Diagnostics> {
    let mut oracle = Oracle::default();
    if !printed.is_empty() {
        oracle.read("printed", printed.as_bytes()).unwrap();
    }
    let mut builder = Library::builder().samples(false);
    for (at, script) in scripts.iter().enumerate() {
        builder = builder.script(at.to_string(), script).next_tier();
    }
    assert!(!builder.clone().check().has_errors(), "{}", builder.check());
    let found = oracle.compare(builder, &Levels::default(), |_| true).problems;
    (0..scripts.len()).map(|at| found.of_files(|file| file == at.to_string())).collect()
}

fn codes(found: &Diagnostics) -> Vec<&str> {
    found.list.iter().map(|it| it.code).collect()
}

#[test]
fn each_example_is_judged_rightly_by_meaning_and_by_words() {
    let examples: Vec<_> = printed_examples().filter(|it| it.1.contains(".\"")).collect();
    let mut wrong = String::new();
    for extra in ["", UNREADABLE] {
        let scripts = examples.iter().flat_map(|(_, bad, good)| [bad, good]);
        let scripts: Vec<_> =
            scripts.map(|it| it.replace("text \"", &format!("text \"{extra}"))).collect();
        for ((code, ..), found) in examples.iter().zip(compare(&scripts, "").chunks(2)) {
            if !codes(&found[0]).contains(code) || !found[1].is_empty() {
                wrong += &format!("expected `{code}` with `{extra}`:\n{}{}", found[0], found[1]);
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn each_bad_example_has_its_message() {
    // A frame is compared only with a printed card, so it has no example of its own.
    let ox = "card \"Calf\" { cost {G}; type Creature - Ox; pt 1/2 }";
    let examples = printed_examples().filter(|it| !it.1.is_empty()).map(|it| (it.0, it.1));
    let examples = examples.chain([("frame-mismatch", ox)]);
    let (codes, scripts): (Vec<_>, Vec<_>) = examples.map(|it| (it.0, it.1.to_owned())).unzip();
    let found = compare(&scripts, "Calf {G}\nCreature - Ox\n1/1");
    for ((code, script), found) in codes.iter().zip(&scripts).zip(found) {
        insta::assert_snapshot!(*code, format!("{script}\n\n{found}"), code);
    }
}

#[test]
fn a_message_shows_both_phrases() {
    let script = r#"card "Moss Ox" { cost {G}; type Creature - Ox; pt 2/3
        reach
        when dies(Goat) { gain_life(4) } }"#;
    let printed = "Moss Ox {G}\nCreature - Ox\nReach\nWhenever a Goat you control dies, you gain 4 life.\n2/3";
    let found = compare(&[script.to_owned()], printed).remove(0);
    assert_eq!(codes(&found), ["missing-controller-filter"]);
    assert_eq!(
        found.list[0].message,
        "the card says \"Whenever a Goat you control dies, you gain 4 life.\", but the script \
         says \"Whenever a Goat dies, you gain 4 life.\""
    );
}

#[test]
fn every_part_of_the_frame_is_compared() {
    let script = r#"card "Moss Ox" { cost {1}{G}; type Snow Creature - Ox Druid; pt 2/3 }"#;
    let changes = [
        ("Ox Druid", "Druid Ox", 0),
        ("{1}{G}", "{G}{1}", 0),
        ("{1}{G}", "{G}{G}", 1),
        ("cost {1}{G};", "", 1),
        ("Snow ", "", 1),
        (" Druid", "", 1),
        ("2/3", "3/2", 1),
        ("pt", "color red; pt", 1),
        ("pt", "loyalty 1; pt", 1),
        ("2/3", "2/3; transforms \"Calf\" { type Land }", 1),
    ];
    let scripts = changes.map(|(old, new, _)| script.replace(old, new));
    let found = compare(&scripts, "Moss Ox {1}{G}\nSnow Creature — Ox Druid\n2/3");
    for ((_, new, count), found) in changes.iter().zip(&found) {
        assert_eq!(codes(found), ["frame-mismatch"].repeat(*count), "{new}");
    }
}

#[test]
fn other_spellings_of_one_meaning_are_no_difference() {
    let text = "Target Ox gets +1/+4 and gains reach and haste until end of turn. Return it to its owner's hand.";
    let bodies = [
        "let ox = target(Ox); until end_of_turn { pump(ox, +1/+4); grant(ox, reach, haste) }; bounce(ox)",
        "let a = target(permanent Ox); let n = 4; grant(a, haste) until end_of_turn
         until end_of_turn { also_becomes(a, reach); pump(a, +1/+n) }; put(a, hand)",
    ];
    let scripts = bodies.map(|it| {
        format!("card \"Spark\" {{ cost {{R}}; type Instant; text \"{text}\"; spell {{ {it} }} }}")
    });
    compare(&scripts, "").iter().for_each(|found| assert!(found.is_empty(), "{found}"));
}

#[test]
fn other_roads_to_one_effect_are_no_difference() {
    let scripts = [
        (
            "If a source would deal damage to an Ox, prevent 4 of that damage.",
            "replace damage(to: Ox) { prevent_damage(4) }",
        ),
        (
            "If damage would be dealt to an Ox, prevent 4 of that damage.",
            "static { replace damage(to: Ox) { prevent_damage(4) } }",
        ),
        ("{9}: Add {W} or {B}.", "activated {9} { add(any_of(list(white, black))) }"),
        (
            "Each player can't draw more than one card each turn.",
            "static { forbid(draws(player) [nth > 1]) }",
        ),
        (
            "{9}: Pay {4}. If you don't, you lose 4 life.",
            "activated {9} { lose_life(4) unless pay({4}) }",
        ),
        (
            "{9}: Tap target Ox. Tap target Goat.",
            "activated {9} { let ox = target(Ox); let goat = target(Goat); for each in list(ox, goat) { tap(each) } }",
        ),
    ];
    let scripts = scripts
        .map(|(text, line)| format!("card \"Idol\" {{ type Artifact; text \"{text}\"; {line} }}"));
    compare(&scripts, "").iter().for_each(|found| assert!(found.is_empty(), "{found}"));
}

#[test]
fn what_follows_if_you_do_must_depend_on_the_choice() {
    let text = "You may discard a card. If you do, you gain 4 life.";
    let bodies = [
        "if may discard(1) { gain_life(4) }",
        "may { discard(1); gain_life(4) }",
        "may discard(1); gain_life(4)",
    ];
    let scripts = bodies.map(|it| {
        format!("card \"Spark\" {{ cost {{R}}; type Instant; text \"{text}\"; spell {{ {it} }} }}")
    });
    let found = compare(&scripts, "");
    assert_eq!(found.iter().map(Diagnostics::len).collect::<Vec<_>>(), [0, 0, 1], "{found:?}");
}

#[test]
fn a_difference_has_a_level() {
    let script = |level| format!("card \"Ox\" {{ {level}; type Land; text \"Hexproof\"; shroud }}");
    let found = compare(&["", "warn text-mismatch", "allow text-mismatch"].map(script), "");
    let severities: Vec<_> = found.iter().map(|it| it.list.first().map(|it| it.severity)).collect();
    assert_eq!(severities, [Some(Severity::Error), Some(Severity::Warning), None]);
}

#[test]
fn a_value_that_doubles_at_each_step_does_not_hang() {
    let steps: String = (0..200).map(|n| format!("let n{} = n{n} + n{n}\n", n + 1)).collect();
    let script = format!(
        "card \"Spark\" {{ cost {{R}}; type Instant; text \"Draw a card.\"\nspell {{ let n0 = you.life\n{steps}gain_life(n200) }} }}"
    );
    assert_eq!(codes(&compare(&[script], "")[0]), ["text-mismatch"]);
}

#[test]
fn a_name_that_is_spelt_like_an_operator_is_only_a_name() {
    let scripts = [
        r#"destroy(target(creature [name == "or more"]))"#,
        r#"destroy(target(creature [name == "not"]))"#,
        "for e in this_turn(grows()) { gain_life(e.size * 2) }",
    ];
    let scripts = scripts.map(|it| {
        let event = if it.contains("grows") { "event grows(size: Int)\n" } else { "" };
        let head = format!("cost {{1}}; type Artifact; text \"{UNREADABLE}Yodel another.\"");
        format!("{event}card \"Idol\" {{ {head}; activated {{9}} {{ {it} }} }}")
    });
    for found in compare(&scripts, "") {
        assert!(codes(&found).contains(&"missing-another"), "{found}");
    }
}

#[test]
fn every_paragraph_needs_an_ability_and_every_ability_a_paragraph() {
    let card = |lines: &str| {
        format!(
            "card \"Odd Orb\" {{ cost {{1}}; type Artifact; text \"Creatures can't yodel.\"; {lines} }}"
        )
    };
    let whole = "static { cant_attack(creature) }";
    let scripts = [
        whole,
        "",
        &format!("{whole}; text \"Libraries lie upside down.\""),
        &format!("{whole}; when casts(you) {{ draw(1) }}"),
    ]
    .map(card);
    let found = compare(&scripts, "");
    assert_eq!(
        Vec::from_iter(found.iter().map(|it| codes(it).contains(&"text-mismatch"))),
        [false, true, true, true]
    );
}
