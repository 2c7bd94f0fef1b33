//! Completion and signature help, mostly in code that is not finished.

use crate::editor::{Editor, apply, each};
use serde_json::{Value, json};

const HEAD: &str = "card \"Lórien 🌲\" {\n  type Creature - Elf\n  pt 1/1\n  ";

/// `better` all come before `worse`, and `absent` are not offered. Each has spaces between words.
#[track_caller]
fn check(editor: &mut Editor, file: &str, text: &str, [better, worse, absent]: [&str; 3]) {
    let items = editor.open(file, text).ask("completion")["items"].clone();
    assert!(each(&items, "sortText").is_sorted());
    let labels = each(&items, "label");
    let find = |name| labels.iter().position(|label| *label == name);
    let rank = |name| {
        let at = find(name).unwrap_or_else(|| panic!("no `{name}` in {text}: {labels:?}"));
        items[at]["sortText"].as_str().unwrap().as_bytes()[0]
    };
    for good in better.split_whitespace() {
        let best = rank(good);
        for bad in worse.split_whitespace() {
            assert!(best < rank(bad), "`{good}` should come before `{bad}` in {text}");
        }
    }
    for name in absent.split_whitespace() {
        assert_eq!(find(name), None, "`{name}` is offered in {text}");
    }
}

fn check_lines(cases: &[(&str, [&str; 3])]) {
    let mut editor = Editor::new(&[]);
    for (line, expected) in cases {
        check(&mut editor, "a.card", &format!("{HEAD}{line}"), *expected);
    }
}

#[test]
fn names_of_the_type_wanted_come_first() {
    check_lines(&[
        ("when ‸", ["dies enters damage", "draw this creature", ""]),
        ("activated {1}, ‸\n}", ["sacrifice discard", "dies flying", ""]),
        ("spell { destroy(‸", ["target this all", "you dies flying", ""]),
        ("spell { destroy(target(cr‸)) }\n}", ["creature up_to", "draw dies", ""]),
        ("spell { let n = 2; let who = you; deal(this, ‸", ["n X power", "who this red", ""]),
        ("spell { put(this, to: ‸", ["graveyard hand", "red this", ""]),
        ("spell { pump(this, +1/+1) until ‸ }\n}", ["end_of_turn", "creature", ""]),
        ("spell { if this.power > ‸", ["X count", "true this", ""]),
        ("spell { pump(‸", ["target creature", "dies true", ""]),
        ("spell { ‸", ["this you", "red creature", ""]),
        ("replace damage { event.‸", ["amount", "count", ""]),
        ("static { ‸", ["pump forbid", "draw", ""]),
        ("spell {\n    ‸\n  }\n}", ["draw let", "pump creature", ""]),
        ("spell { create(1/1 ‸", ["red flying Elf", "draw dies", ""]),
    ]);
}

#[test]
fn what_is_offered_depends_on_the_scope() {
    check_lines(&[
        ("when damage(to: you) { draw(event.‸", ["amount", "from", "power creature"]),
        ("spell { you.‸", ["draw gain_life", "", "power destroy let"]),
        ("spell { draw(all(creature).‸", ["power", "name", ""]),
        ("spell { if true { let gone = 1 }; let kept = 1; draw(‸", ["kept", "", "gone event"]),
        ("when damage [‸", ["combat", "amount", ""]),
        ("spell { pump(creature [pow‸", ["power it", "", ""]),
        ("link foe: Player\n  spell { oops = = 1\n let n = 1\n draw(‸", ["foe n", "red", ""]),
        ("spell { put(this, hand, ‸", ["tapped: under:", "", "what: to:"]),
        ("spell { pump(this, +1/+1) ‸", ["until unless", "", "draw"]),
    ]);
}

#[test]
fn each_kind_of_line_has_its_own_words() {
    check_lines(&[
        ("fl‸\n}", ["flying when cost", "", "draw creature"]),
        ("haste, ‸", ["flying", "", "when"]),
        ("type Legendary ‸", ["Creature", "", "Elf"]),
        ("type Creature — ‸", ["Elf", "", "Creature"]),
        ("color ‸", ["red", "", "flying"]),
        ("link foe: ‸", ["Player", "", "you"]),
        ("activated {B} from ‸", ["graveyard", "", "draw"]),
        ("spell { put_counters(this, #‸", ["charge", "", "draw"]),
        ("spell { modes 1 { ‸", ["mode", "", "draw"]),
        ("spell { together ‸", ["for", "", "until"]),
        ("spell { counter(target(spell ‸", ["or", "", "to:"]),
        ("spell { let ‸", ["", "", "draw"]),
        ("// dr‸", ["", "", "draw flying"]),
        ("}\n‸", ["card keyword", "", "draw"]),
        ("}\naction hit(n: Int, on: Pattern<‸", ["damage", "", "Int"]),
        ("}\nvalue twice(n: Int) -> Int = ‸\ncard \"B\" {}", ["n", "red", ""]),
    ]);
}

fn accept(editor: &mut Editor, file: &str, text: &str, label: &str) -> String {
    let items = editor.open(file, text).ask("completion")["items"].clone();
    let item = items.as_array().unwrap().iter().find(|item| item["label"] == label).unwrap();
    apply(&editor.text, &json!([item["textEdit"]]))
}

#[test]
fn accepting_an_item_replaces_the_word_typed() {
    let editor = &mut Editor::new(&[("words.card", "keyword kindle(n: Int) { haste }")]);
    let line = "card \"🌲é\" { type Creature; ";
    assert_eq!(
        accept(editor, "a.card", &format!("{line}ki‸ }}"), "kindle"),
        format!("{line}kindle($0) }}")
    );
    assert_eq!(
        accept(editor, "a.card", &format!("{line}k‸(2)"), "kindle"),
        format!("{line}kindle(2)")
    );
}

#[test]
fn scenarios_complete_card_names_labels_and_words() {
    let cards = r#"card "Ox" { type Land } card"#
        .replace(" card", "\ncard \"The \\\"Ox\\\"\" { type Land }");
    let editor = &mut Editor::new(&[("a.card", &cards)]);
    let head = "scenario \"é\" {\n  A hand \"Wastes\" as rock\n  ";
    for (line, expected) in [
        ("A hand \"O‸", ["Wastes", "Ox Mountain", "casts"]),
        ("‸", ["A expect resolve", "", "Ox"]),
        ("A ‸", ["casts battlefield", "", "Ox expect"]),
        ("A casts ‸", ["rock", "Ox", "expect"]),
        ("A casts rock ‸", ["targeting using", "", "Ox"]),
        ("A casts rock targeting ‸", ["B rock", "Ox", ""]),
        ("A casts rock using ‸", ["kicker", "", "Ox"]),
        ("expect rock counters 1 \"‸\"", ["charge +1/+1", "", "Ox"]),
        ("go to ‸", ["main2 turn", "", "casts"]),
    ] {
        check(editor, "a.scenario", &format!("{head}{line}"), expected);
    }
    for typed in ["\"Th‸", "\"Th‸\"", "Th‸"] {
        let written = accept(editor, "a.scenario", &format!("{head}A hand {typed}"), "The \"Ox\"");
        assert_eq!(written, format!("{head}A hand \"The \\\"Ox\\\"\""));
    }
}

#[test]
fn signature_help_follows_the_arguments() {
    let mut editor = Editor::new(&[]);
    for (code, name, parameter) in [
        ("deal(‸", "action deal(", "from: Objects"),
        ("deal(this, count(creature), ‸", "action deal(", "to: Things"),
        ("deal(this, count(‸), you) }\n}", "value count(", "among: Filter<T>"),
        ("this.deal(‸", "action deal(", "amount: Int"),
        ("draw(2‸", "action draw(", "amount: Int = 1"),
        ("draw(you‸) }\n}", "action draw(", "who: Players = actor"),
        ("put(this, hand, tapped: ‸", "action put(", "tapped: Bool = false"),
        ("sacrifice(2, ‸", "action sacrifice(who: Players", "among: Filter"),
        ("destroy(target(2, ‸", "target(COUNT", "FILTER"),
    ] {
        let help = editor.open("a.card", &format!("{HEAD}spell {{ {code}")).ask("signatureHelp");
        let number = |value: &Value| value.as_u64().unwrap() as usize;
        let active = &help["signatures"][number(&help["activeSignature"])];
        let label = active["label"].as_str().unwrap();
        let ends = &active["parameters"][number(&help["activeParameter"])]["label"];
        assert!(label.starts_with(name), "{code}: {label}");
        assert_eq!(&label[number(&ends[0])..number(&ends[1])], parameter, "{code}");
    }
    let after = editor.open("a.card", &format!("{HEAD}spell {{ draw(1) ‸")).ask("signatureHelp");
    assert_eq!(after, Value::Null);
}
