//! Limits, recovery and the shape of the IR, against the core of the stdlib alone.

use super::compile;
use crate::ir::*;
use crate::text::{Diagnostic, Diagnostics, FileId, Sources};

const CORE: &[&str] = &[
    include_str!("../../stdlib/core/actions.card"),
    include_str!("../../stdlib/core/effects.card"),
    include_str!("../../stdlib/core/events.card"),
    include_str!("../../stdlib/core/values.card"),
    include_str!("../../stdlib/core/words.card"),
    "subtypes creature { Elf, Time_Lord, Assembly-Worker }
     subtypes land { Urza's }
     keyword haste { trait no_summoning_sickness }
     pattern end_of_turn = turn_ends
     value paid = times_paid > 0",
];

/// The English forms of the core name words from the rest of the stdlib.
fn over_core(
    sources: &Sources,
    core: &[FileId],
    tiers: &[Vec<FileId>],
) -> (Program, Vec<Diagnostic>) {
    let (program, mut found) = compile(sources, core, tiers, Default::default());
    found.retain(|it| it.code != "invalid-wording" || !core.contains(&it.span.file));
    (program, found)
}

fn compile_tiers(tiers: &[&str]) -> (Program, Diagnostics) {
    let mut sources = Sources::default();
    let stdlib: Vec<_> = CORE.iter().map(|text| sources.add("core.card", *text)).collect();
    let scripts: Vec<_> = tiers.iter().map(|text| vec![sources.add("test.card", *text)]).collect();
    let (program, found) = over_core(&sources, &stdlib, &scripts);
    (program, Diagnostics::new(sources, found))
}

fn card(lines: &str) -> String {
    format!("card \"Test\" {{\n  type Creature\n  {lines}\n}}\n")
}

fn sound(script: &str) -> Program {
    let (program, found) = compile_tiers(&[script]);
    assert!(found.is_empty(), "{found}");
    program
}

fn codes(script: &str) -> Vec<String> {
    compile_tiers(&[script]).1.iter().map(|(found, _)| found.code().to_owned()).collect()
}

fn first_ability(program: &Program) -> &AbilityDef {
    match program.cards[0].faces[0].abilities[0] {
        AbilityUse::Ability(id) => &program[id],
        _ => panic!("the first line is a keyword"),
    }
}

#[test]
fn huge_scripts_are_refused() {
    for code in ["(".repeat(9999), "1 + ".repeat(9999), "not ".repeat(9999), "red ".repeat(9999)] {
        assert_eq!(codes(&format!("value v = {code} 1")), ["too-deep"]);
    }
    let chain = |body: fn(usize) -> String, length| -> String {
        let links = (1..length).map(|n| format!("value v{n} = {}\n", body(n - 1)));
        links.rev().chain(["value v0 = 1".to_owned()]).collect()
    };
    assert_eq!(codes(&chain(|n| format!("v{n} + v{n}"), 40)), ["too-large"]);
    assert_eq!(codes(&chain(|n| format!("v{n}{}", " + 1".repeat(90)), 10)), ["too-deep"]);
    assert_eq!(codes(&chain(|n| format!("v{n}"), 100)), ["too-deep"]);
    let doubled = format!("{}haste{}", "twice(".repeat(30), ")".repeat(30));
    let twice = "keyword twice(it: Ability) { it; it }\n";
    assert_eq!(codes(&(twice.to_owned() + &card(&doubled))), ["too-large"]);
}

#[test]
fn no_cut_of_a_script_panics() {
    let script =
        "/// é\nkeyword k(n: Int = 1) says “k” {\r\n when damage [amount > n] { may draw(−1) }\n}";
    for (at, letter) in script.char_indices() {
        assert!(at < 8 || !codes(&script[..at]).is_empty(), "{at}");
        compile_tiers(&[&[&script[..at], &script[at + letter.len_utf8()..]].concat()])
            .1
            .render(false);
    }
}

#[test]
fn a_broken_item_takes_only_its_users_with_it() {
    let (program, found) = compile_tiers(&["action bad { draw( }
card \"Open\" { type Land
card \"User\" { type Instant; spell { bad } }
token Pet { type Creature; hatse }
card \"Maker\" { type Instant; spell { create(Pet) } }
card \"Fine\" { type Land }"]);
    let cards = program.cards.iter().filter(|card| card.role == CardRole::Card);
    assert_eq!(cards.map(CardDef::full_name).collect::<Vec<_>>(), ["Fine"]);
    assert_eq!(found.len(), 3, "{found}");
}

#[test]
fn a_tier_sees_only_itself_and_later_tiers() {
    assert!(compile_tiers(&["value a = b\nvalue times_paid = red", "value b = 1"]).1.is_empty());
    assert_eq!(compile_tiers(&["value b = 1", "value a = b"]).1.len(), 1);
}

#[test]
fn typography_does_not_matter() {
    let program = sound(
        "card “Who’s” {\r\n\tcost {1}{g}\r\n\ttype\u{a0}Land Creature — Urza’s Time Lord Assembly-Worker\r\n\tpt −1/1\r\n}",
    );
    let face = &program.cards[0].faces[0];
    let subtypes: Vec<_> = face.subtypes.iter().map(|s| program.subtypes.word(s.0)).collect();
    assert_eq!(subtypes, ["Urza's", "Time Lord", "Assembly-Worker"]);
    assert_eq!((&*face.name, face.size), ("Who's", Some((-1, 1))));
    assert_eq!(face.mana_cost.as_deref(), Mana::parse("{1}{G}").as_ref());
}

#[test]
fn targets_become_slots_with_their_modes_and_guards() {
    let program = sound(&card(
        "spell {
           let it = target(creature)
           tap(it); untap(target(2, land)) if paid
           modes 1 { mode { draw(1) }; mode { target(player).draw(1) } }
         }",
    ));
    let slots = first_ability(&program).slots.iter();
    let slots: Vec<_> = slots.map(|s| (s.count.is_some(), s.guard.is_some(), s.mode)).collect();
    assert_eq!(slots, [(false, false, None), (true, true, None), (false, false, Some(1))]);
}

#[test]
fn mana_abilities_and_zones_are_derived() {
    let program = sound(&card("activated {T} { add({W} or {U}) }"));
    let derived = first_ability(&program).derived;
    assert!(derived.mana_ability && derived.taps);
    for (line, zones) in [
        ("when moves(this, to: graveyard) { draw(1) }", Set::all()),
        ("static { forbid(countered(this)) }", Set::of(Zone::Stack)),
        ("activated {B} from graveyard { draw(1) }", Set::of(Zone::Graveyard)),
    ] {
        assert_eq!(first_ability(&sound(&card(line))).zones, zones, "{line}");
    }
}

#[test]
fn a_replacement_cannot_see_what_its_event_will_make() {
    let replacing = |field| card(&format!("replace moves(this) {{ put(event.{field}, exile) }}"));
    assert_eq!(codes(&replacing("now")), ["read-before-bind"]);
    sound(&replacing("what"));
}

#[test]
fn words_side_by_side_describe_where_that_is_wanted() {
    let program = sound(&card("static { becomes(red Elf, 1/1 red haste) }"));
    let layers: Vec<_> = program.facts(first_ability(&program).body).layers.iter().collect();
    assert_eq!(layers, [Layer::Color, Layer::Ability, Layer::SetSize]);
}

/// Compiles a script over the core, and over a stdlib that has gained some words.
fn is_unmoved_by(gained: &str, script: &str) -> bool {
    let prints = ["", gained].map(|gained| {
        let mut sources = Sources::default();
        let mut add = |text: &&str| sources.add("<built in>/stdlib/core.card", *text);
        let stdlib: Vec<_> = CORE.iter().chain([&gained]).map(&mut add).collect();
        let own = vec![sources.add("test.card", script)];
        let (program, found) = over_core(&sources, &stdlib, &[own]);
        assert!(found.is_empty(), "{}", Diagnostics::new(sources, found));
        let card = program.cards.iter().position(|card| card.full_name() == "Test").unwrap();
        let print = crate::bundle::fingerprint(&program, &sources, CardId(card as u32));
        (print, program.intrinsics.len())
    });
    prints[0] == prints[1]
}

#[test]
fn a_scripts_own_word_wins_over_one_that_the_stdlib_gains() {
    let heft = "value heft(of: Object) = of.power + 1";
    for (gained, own, line) in [
        ("keyword dart { haste }", "keyword dart(n: Int = 1) { haste; haste }", "dart"),
        ("value luck = 1", "value luck(bonus: Int = 2) = bonus", "spell { draw(luck) }"),
        ("value heft = 1", heft, "spell { destroy(all(creature [heft > 2])) }"),
        ("value heft(of: Objects) = 1", heft, "spell { draw(sum(all(creature).heft)) }"),
        ("subtypes creature { Giant }", "filter Giant = [power > 4]", "spell { tap(all(Giant)) }"),
        (
            "subtypes artifact { Relic }\ntoken Relic { type Artifact - Relic }",
            "subtypes artifact { Relic }",
            "static { also_becomes(this, Relic) }",
        ),
        ("event hums(what: Object)", "event hums(who: Player)", "when hums(you) { draw(1) }"),
        (
            "counters { rust }\nintrinsic #rust { haste }",
            "counters { rust }\nintrinsic #rust { static { pump(this, -1/-1) } }",
            "spell { put_counters(this, 1, #rust) }",
        ),
    ] {
        assert!(is_unmoved_by(gained, &format!("{own}\n{}", card(line))), "{own}");
    }
}

#[test]
fn an_ability_works_from_the_hand_if_its_cost_discards_it_by_any_name() {
    let works_in_hand = |body: &str| {
        let action =
            format!("action discard(it: Objects) {{ {body} }}\naction shed = discard(this)\n");
        let program = sound(&(action + &card("activated shed { draw(1) }")));
        let face = &program.cards.early().last().unwrap().faces[0];
        program.abilities_in(&face.abilities)[0].zones == Set::of(Zone::Hand)
    };
    assert!(works_in_hand("put(it, graveyard, by: discarding)"));
    assert!(!works_in_hand("tap(it)"));
}
