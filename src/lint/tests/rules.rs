//! What each lint finds beyond its example, and what it must leave alone.

use super::{codes, problems};
use crate::{Level, Levels, Library, Severity};

const CREATURE: &str = "cost {2}; type Creature; pt 1/1";
const INSTANT: &str = "cost {2}; type Instant";
const LAND: &str = "type Land";

/// Each case is a frame, more lines, and the code that it raises, if any.
fn expect(cases: &[(&str, &str, &str)]) {
    let mut builder = Library::builder().samples(false);
    for (at, (frame, lines, _)) in cases.iter().enumerate() {
        builder = builder.script(at.to_string(), format!("card \"{at}\" {{ {frame}; {lines} }}"));
    }
    let all = builder.build_lenient().1;
    let wrong = cases.iter().enumerate().filter_map(|(at, (_, lines, code))| {
        let found = all.of_files(|name| name == at.to_string());
        (codes(&found).join(" ") != *code).then(|| format!("{lines}: expected `{code}`\n{found}"))
    });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn x_needs_a_cost() {
    let hydra = "cost {X}; type Creature; pt 0/0";
    expect(&[
        (hydra, "as enters { put_counters(this, X, +1/+1) }; when enters(this) { draw(X) }", ""),
        (hydra, "when casts(what: this) { draw(X) }", ""),
        (hydra, "when dies(this) { draw(X) }", "undefined-x"),
        (hydra, "activated {T} { draw(X) }", "undefined-x"),
        (hydra, "static { pump(this, +X/+0) }", "undefined-x"),
        (CREATURE, "activated pay_life(X) { next end_step { draw(X) } }", ""),
        (CREATURE, "kicker({X}); when enters(this) { draw(X) }", ""),
        (CREATURE, "ward({X})", "undefined-x"),
        (CREATURE, "static { grant(creature, ability { activated {X} { draw(X) } }) }", ""),
        (INSTANT, "additional pay_life(X); spell { draw(X) }", ""),
    ]);
}

#[test]
fn filters_must_be_possible() {
    let cases = [
        ("creature !creature", true),
        ("creature yours opposing", true),
        ("colorless red", true),
        ("instant permanent", true),
        ("instant or sorcery", true),
        ("attacking blocking", true),
        ("Forest !land", true),
        ("creature [power > 3 and power < 2]", true),
        ("creature [power > 3 and toughness < 2]", false),
        ("artifact creature red green", false),
        ("(instant or sorcery) spell", false),
        ("instant in graveyard", false),
        ("Elf !creature", false),
        ("creature !(tapped attacking) tapped", false),
    ];
    let lines = cases.map(|(filter, _)| format!("spell {{ exile(target({filter})) }}"));
    let code = |fires| if fires { "impossible-filter" } else { "" };
    expect(
        &lines
            .iter()
            .zip(cases)
            .map(|(it, case)| (INSTANT, &**it, code(case.1)))
            .collect::<Vec<_>>(),
    );
}

#[test]
fn names_must_be_read() {
    expect(&[
        (INSTANT, "spell { let _seen = draw(1) }", ""),
        (INSTANT, "spell { var n = 0; n += 1; draw(1) }", "unused-binding"),
        (INSTANT, "spell { let n = 1; let n = 2; draw(n) }", "unused-binding"),
        (INSTANT, "spell { let n = 1; let n = n + 1; draw(n) }", ""),
        (INSTANT, "spell { draw(victim.power) }; additional sacrifice(creature) as victim", ""),
        (CREATURE, "activated sacrifice(creature) as victim { draw(1) }", "unused-binding"),
        (CREATURE, "link n: Int; activated {1} { n += 1 }", "unused-link"),
        (CREATURE, "link n: Int", "unused-link"),
    ]);
    assert_eq!(codes(&problems("action gift(who: Player) { draw(1) }")), ["unused-binding"]);
}

#[test]
fn frames_must_be_whole() {
    expect(&[
        ("cost {2}", "type Planeswalker", "incomplete-frame"),
        ("cost {2}", "type Enchantment - Aura", "incomplete-frame"),
        ("cost {2}", "type Artifact; pt 1/1", "incomplete-frame"),
        ("cost {2}", "type Artifact - Vehicle; pt 1/1; crew(1)", ""),
        ("type Creature", "pt 1/1", "incomplete-frame"),
        ("type Artifact", "suspend(3, {0})", ""),
        (INSTANT, "spell { }", "incomplete-frame"),
        (CREATURE, "transforms \"Back\" { type Creature; pt 2/2 }", ""),
        ("cost {2}; type Creature", "pt 1/1+*; static { pump(this, +1/+1) }", "undefined-size"),
        ("cost {2}; type Creature", "pt */*; as enters { becomes(this, 3/3) forever }", ""),
    ]);
}

#[test]
fn abilities_must_be_able_to_work() {
    let shock = "cost {2}; type Instant; spell { draw(1) }";
    expect(&[
        (shock, "flying", "wrong-active-zone"),
        (shock, "lifelink, storm, cycling({1}), flashback({2})", ""),
        (shock, "static { pump(creature, +1/+1) }", "wrong-active-zone"),
        (shock, "static { forbid(countered(this)) }", ""),
        (shock, "activated {T} { draw(1) }", "tap-without-permanent"),
        (shock, "flashback({Q})", "tap-without-permanent"),
        (CREATURE, "spell { draw(1) }", "wrong-active-zone"),
        (CREATURE, "when attacks(this) from graveyard { draw(1) }", "wrong-active-zone"),
        (CREATURE, "when dies(this) { put(this, battlefield) }", ""),
        (CREATURE, "bestow({3}); static { pump(enchanted, +1/+1) }", ""),
        (CREATURE, "when enters(this) if paid(evoke) { draw(1) }", "never-paid"),
        (CREATURE, "optional {1}; when enters(this) if paid { draw(1) }", ""),
        ("type Land - Forest", "when tapped_for_mana(this) { draw(1) }", ""),
        (LAND, "when tapped_for_mana(land) { draw(1) }", ""),
        (LAND, "activated {T} { add(any_color_of(this.colors)) }", "undefined-mana"),
        ("type Land - Forest", "activated {1} { add(any_of(could_produce(this))) }", ""),
    ]);
}

#[test]
fn an_event_is_named_only_where_the_rules_look_for_it() {
    const UNHEEDED: &str = "unheeded-event";
    expect(&[
        (CREATURE, "replace flips(you) { draw(1) }", UNHEEDED),
        (CREATURE, "replace attacks(this) { draw(1) }", UNHEEDED),
        (CREATURE, "as attacks(this) { draw(1) }", ""),
        (CREATURE, "as casts(you) { draw(1) }", UNHEEDED),
        (CREATURE, "when hand_size(you) { draw(1) }", UNHEEDED),
        (CREATURE, "as turns_face_up(this) { draw(1) }", ""),
        (CREATURE, "replace turns_face_up(this) { draw(1) }", UNHEEDED),
        (CREATURE, "as turns_face_up(other creature) { draw(1) }", ""),
        (CREATURE, "when immediately turns_face_up(this) { draw(1) }", ""),
        (CREATURE, "static { forbid(changes_control(this)) }", UNHEEDED),
        (CREATURE, "static { forbid(casts(opponent) or copies(opponent)) }", UNHEEDED),
        (CREATURE, "static { forbid(casts(opponent) or attacks(this)) }", ""),
        (CREATURE, "static { allow(attacks(this)) }", UNHEEDED),
        (CREATURE, "static { require(casts(opponent)) }", UNHEEDED),
        (CREATURE, "static { cost_less(attacks(this), {1}) }", UNHEEDED),
        (CREATURE, "static { cost_more(attacks(this), {1}) }", ""),
        (CREATURE, "static { offer(activates(you), {1}) }", UNHEEDED),
    ]);
}

#[test]
fn only_fields_that_count_can_be_edited() {
    expect(&[
        (CREATURE, "replace damage(to: you) { event.to = this }", ""),
        (CREATURE, "replace damage(to: you) { event.combat = false }", "fixed-field"),
        (CREATURE, "replace dies(this) { event.what = this }", "fixed-field"),
    ]);
    let own = "event hums(loud: Bool)\neffect hush { replace hums { event.loud = false } }";
    assert!(problems(own).is_empty());
}

#[test]
fn fixes_give_the_script_that_was_meant() {
    let card = |lines| format!("card \"A\" {{\r\n  {CREATURE}\r\n  {lines}\r\n}}");
    for (written, meant, is_safe) in [
        ("Flying", "flying", true),
        ("flyng", "flying", false),
        ("ward({2G})", "ward({2}{G})", true),
        ("link n: Int\r\n  haste", "haste", true),
        ("allow undefined-x\r\n  haste", "haste", true),
        ("activated discard(1) as gone { draw(1) }", "activated discard(1) { draw(1) }", true),
        ("when your_turn && raid { draw(1) }", "when your_turn and raid { draw(1) }", true),
        (
            "activated {2} only as_sorcery { attach(this, target(creature yours)) }",
            "equip({2})",
            false,
        ),
        ("static { protect(this, red or blue) }", "protection(red or blue)", false),
        (
            "when attacks(this) {\r\n    draw(1)",
            "when attacks(this) {\r\n    draw(1)\r\n  }",
            false,
        ),
    ] {
        let (text, found) = (card(written), problems(&card(written)));
        let fix = |unsafe_too| found.apply_fixes("example.card", &text, unsafe_too).0;
        assert_eq!(fix(true), card(meant));
        assert_eq!(fix(false) != text, is_safe, "{written}");
    }
}

#[test]
fn the_nearest_level_wins() {
    let severity = |set: &str, run: Option<Level>, file: &str, card: &str| {
        let line = |word: &str| {
            if word.is_empty() { String::new() } else { format!("{word} unused-link") }
        };
        let mut levels = Levels::default();
        run.into_iter().for_each(|level| levels.set("unused-link", level).unwrap());
        let script =
            format!("{}\ncard \"A\" {{ type Land; link n: Int; {} }}", line(file), line(card));
        let builder = Library::builder().samples(false).levels(levels);
        let found =
            builder.script("set.card", line(set)).script("a.card", script).build_lenient().1;
        found.iter().find(|it| it.0.code() == "unused-link").map(|it| it.0.severity())
    };
    assert_eq!(severity("allow", None, "", ""), None);
    assert_eq!(severity("allow", Some(Level::Deny), "", ""), Some(Severity::Error));
    assert_eq!(severity("", Some(Level::Deny), "allow", ""), None);
    assert_eq!(severity("", None, "deny", "warn"), Some(Severity::Warning));
    let two = "card \"A\" { type Land; link n: Int; allow unused-link }\ncard \"B\" { type Land; link n: Int }";
    assert_eq!(problems(two).iter().map(|it| it.1.line).collect::<Vec<_>>(), [2]);
}
