//! The scenario runner refuses what the format refuses, and says where.

use cardscript::{Library, Report, ScenarioFile};
use std::sync::LazyLock;

const CARDS: &str = r#"
card "Ox" { cost {1}; type Creature; pt 2/2 }
card "Yak" { cost {1}; type Creature; pt 3/3 }
card "Zap" { cost {R}; type Instant; spell { deal(this, 3, target(creature)) } }
card "Study" { cost {0}; type Sorcery; spell { may draw(1) } }
card "Cull" {
  cost {0}
  type Sorcery
  spell { tap(choose(1, creature [power == 2])); destroy(choose(1, creature)) }
}
"#;

static LIBRARY: LazyLock<Library> =
    LazyLock::new(|| Library::builder().samples(false).script("cards", CARDS).build().unwrap());

/// Runs lines that are separated by `; `.
fn run(lines: &str) -> Report {
    let text = format!("scenario \"it\" {{\n{}\n}}", lines.replace("; ", "\n"));
    ScenarioFile::parse("it.scenario", text.as_bytes()).scenarios().next().unwrap().run(&LIBRARY)
}

#[test]
fn a_failure_names_its_kind_and_its_line() {
    let zap = r#"A battlefield "Ox" as ox, "Yak"; A hand "Zap" as zap"#;
    let study = r#"A hand "Study" as study; A casts study"#;
    for (lines, code, line) in [
        (r#"A hand "Oxx""#, "unknown-card", 1),
        (r#"expect A hand 0 "Oxx""#, "unknown-card", 1),
        (r#"A hand "Ox" as it; B hand "Ox" as it"#, "scenario-invalid", 2),
        (r#"A hand 2 "Ox" as it"#, "scenario-invalid", 1),
        (r#"A hand "Ox" as B"#, "scenario-invalid", 1),
        (r#"A hand "Ox" tapped"#, "scenario-invalid", 1),
        ("players A B; players A B C", "scenario-invalid", 2),
        ("start upkeep; start main", "scenario-invalid", 2),
        ("C life 3", "scenario-invalid", 1),
        ("resolve; expect stack 0; A chooses yes", "scenario-invalid", 3),
        ("resolve; meanwhile stack 0", "scenario-invalid", 2),
        ("resolve; A chooses yes", "unused-answer", 2),
        (r#"expect A cannot cast "Zap""#, "scenario-invalid", 1),
        (&format!("{zap}; expect ox lacks flyng"), "scenario-invalid", 3),
        (&format!("{zap}; expect ox is not Creture"), "scenario-invalid", 3),
        (&format!("{zap}; A casts zap targeting ox"), "illegal-action", 3),
        (&format!("{zap}; A mana {{R}}; A casts zap"), "illegal-action", 4),
        (&format!("{zap}; A mana {{R}}; A casts zap targeting B"), "illegal-action", 4),
        (&format!("{zap}; A mana {{R}}; A casts zap targeting ox, \"Yak\""), "illegal-action", 4),
        (&format!("{zap}; A mana {{R}}; A casts zap x 1 targeting ox"), "illegal-action", 4),
        (&format!("{zap}; A attacks B with \"Ox\", \"Ox\""), "illegal-action", 3),
        (&format!("{zap}; go to main2; A attacks B with ox"), "illegal-action", 4),
        (&format!("{study}; resolve"), "unanswered-question", 3),
        (&format!("{study}; resolve; B chooses yes"), "unanswered-question", 3),
        (&format!("{study}; resolve; meanwhile A hand 1; A chooses yes"), "check-failed", 4),
    ] {
        let report = run(lines);
        let found = report.problems().iter().map(|(found, at)| (found.code(), at.line - 1)).next();
        assert_eq!(found, Some((code, line)), "{lines}\n{}", report.problems());
    }
}

#[test]
fn the_only_legal_answer_may_be_given_or_left_out() {
    let cull = r#"A battlefield "Ox" as ox, "Yak" as yak; A hand "Cull"; A casts "Cull"; resolve"#;
    for rest in [
        "meanwhile ox is tapped; A chooses ox; expect ox in graveyard",
        "meanwhile ox is not tapped; A chooses ox; A chooses yak; expect yak in graveyard",
        "A chooses yak; expect yak in graveyard",
    ] {
        let report = run(&format!("{cull}; {rest}"));
        assert!(report.problems().is_empty(), "{rest}\n{}", report.problems());
    }
}

#[test]
fn unassigned_damage_follows_the_written_order_of_blockers() {
    let report = run(
        r#"A battlefield "Yak" as yak; B battlefield "Ox" as old, "Ox" as young; A attacks B with yak; B blocks yak with young, old; go to main2; expect young in graveyard; expect old damage 1"#,
    );
    assert!(report.problems().is_empty(), "{}", report.problems());
}

#[test]
fn the_log_hides_what_a_player_may_not_know() {
    let report =
        run(r#"A battlefield "Ox"; B library "Zap"; A attacks B with "Ox"; go to turn 2 main"#);
    let game = report.game().unwrap();
    let log = "Turn 1 (A)\n  declare attackers\n    Ox attacks B\n  combat damage\n    \
        Ox deals 2 damage to B\n    B loses 2 life (18)\nTurn 2 (B)\n  draw step\n    B draws Zap\n";
    let [a, b] = [0, 1].map(|seat| game.players().nth(seat).map(|player| player.id()));
    assert_eq!(game.log(b), log);
    assert_eq!(game.log(a), log.replace("Zap", "a card"));
    assert!(game.position(b).contains("Zap") && !game.position(a).contains("Zap"));
}

#[test]
fn a_loose_scenario_finds_answers_anywhere_and_waits_for_the_stack() {
    let lines = [
        r#"loose; A battlefield "Ox" as ox, "Yak" as yak; A hand 2 "Study", "Zap"; B chooses no"#,
        r#"A mana {R}; A casts "Zap"; A casts "Study"; expect yak in graveyard"#,
        r#"A casts "Study"; expect A hand 0; resolve; expect A hand 1; A chooses yak; A chooses no"#,
    ];
    let report = run(&lines.join("; "));
    assert!(report.problems().is_empty(), "{}", report.problems());
}

#[test]
fn a_loose_scenario_is_not_read_to_suit_its_checks() {
    let zap = r#"loose; A battlefield "Ox" as ox, "Yak" as yak; A hand "Zap", "Study"; A mana {R}"#;
    for rest in [
        r#"A casts "Zap"; resolve; expect yak in graveyard"#,
        r#"A casts "Zap"; A chooses ox; A chooses yak; resolve; expect yak in graveyard"#,
        r#"A casts "Study"; A chooses yes; A chooses no; resolve; expect A hand 1"#,
    ] {
        let report = run(&format!("{zap}; {rest}"));
        let codes: Vec<_> = report.problems().iter().map(|it| it.0.code()).collect();
        assert_eq!(codes, ["check-failed"], "{rest}");
    }
}

#[test]
fn a_scenario_can_start_at_a_declaration_or_at_the_deal() {
    for lines in [
        r#"start attackers; A battlefield "Ox"; A attacks B with "Ox"; go to end; expect B life 18"#,
        r#"deal; A mulligans; B keeps; A chooses "Wastes"; go to main; expect A hand 6; expect B hand 7"#,
    ] {
        let report = run(lines);
        assert!(report.problems().is_empty(), "{lines}\n{}", report.problems());
    }
}
