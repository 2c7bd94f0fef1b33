//! Hover, definitions, references, rename, symbols and highlighting.

use crate::editor::{Editor, apply, each, slice};
use serde_json::{Value, json};

const WORDS: &str = r#"counters { zap }
/// It burns as it dies.
keyword kindle(n: Int) says "kindle {n}" { when dies(this) { deal(this, n, target(any)) } }
"#;
const IMP: &str = r#"card "Imp 🔥" { type Creature - Imp; pt 1/1; kindle(n: 2)
  link foe: Player
  as enters { foe = choose(opponent) }
  when damage(from: this) {
    let dealt = event.amount
    let spare = 1
    foe.lose_life(dealt + spare); put_counters(this, #zap)
  }
}
"#;
const TEST: &str = r#"scenario "Imp 🔥" {
  A battlefield "imp 🔥" as imp with 1 "zap"
  expect imp has kindle
}
"#;
const FILES: [(&str, &str); 4] =
    [("set.card", ""), ("lib/words.card", WORDS), ("imp.card", IMP), ("tests/imp.scenario", TEST)];

fn editor_in(name: &str) -> Editor {
    let mut editor = Editor::new(&FILES);
    editor.open(name, FILES.iter().find(|file| file.0 == name).unwrap().1);
    editor
}

#[test]
fn hover_gives_types_and_documentation() {
    let mut editor = editor_in("imp.card");
    for (at, word, expected) in [
        ("kindle", "kindle", "keyword kindle(n: Int)\n```\n\nIt burns as it dies."),
        ("dealt +", "dealt", "dealt: Int"),
        ("event", "event", "event: Event<damage>"),
        ("amount", "amount", "amount: Int"),
        ("foe.", "foe", "foe: Player"),
        ("choose", "choose", "action choose(who: Player = actor, among: Filter<T>) -> T"),
        ("when", "when", "A triggered ability."),
    ] {
        let hover = editor.go_to(at).ask("hover");
        assert!(hover["contents"]["value"].as_str().unwrap().contains(expected), "{hover}");
        assert_eq!(slice(IMP, &hover["range"]), word);
    }
    assert_eq!(editor.go_to("1/1").ask("hover"), Value::Null);
}

#[test]
fn definitions_are_found_in_the_set_and_the_stdlib() {
    let mut editor = editor_in("imp.card");
    for (at, file, word) in [
        ("kindle", "lib/words.card", "kindle"),
        ("n: 2", "lib/words.card", "n"),
        ("zap", "lib/words.card", "zap"),
        ("dealt +", "imp.card", "dealt"),
        ("amount", "stdlib/core/events.card", "amount"),
        ("lose_life", "stdlib/core/actions.card", "lose_life"),
        ("Imp;", "stdlib/types.card", "Imp"),
    ] {
        let location = editor.go_to(at).ask("definition");
        assert!(location["uri"].as_str().unwrap().ends_with(file), "{location}");
        assert_eq!(editor.follow(&location), word);
    }
    let card = editor.open("tests/imp.scenario", TEST).go_to("imp 🔥").ask("definition");
    assert_eq!(editor.follow(&card), "\"Imp 🔥\"");
}

#[test]
fn references_reach_every_file_of_the_set() {
    let mut editor = editor_in("imp.card");
    let context = json!({ "context": { "includeDeclaration": false } });
    let uses = editor.go_to("kindle").ask_with("references", context).unwrap();
    assert_eq!(each(&uses, "uri"), [editor.uri("imp.card"), editor.uri("tests/imp.scenario")]);
    let marks = editor.go_to("foe").ask("documentHighlight");
    let marked = marks.as_array().unwrap().iter().map(|mark| slice(IMP, &mark["range"]));
    assert_eq!(marked.collect::<Vec<_>>(), ["foe"; 3]);
}

fn renamed(editor: &mut Editor, at: &str, name: &str) -> [String; 3] {
    let edit = editor.go_to(at).ask_with("rename", json!({ "newName": name })).unwrap();
    [FILES[1], FILES[2], FILES[3]].map(|(file, text)| {
        edit["changes"].get(editor.uri(file)).map_or(text.to_owned(), |edits| apply(text, edits))
    })
}

#[test]
fn rename_changes_every_use_and_nothing_else() {
    let editor = &mut editor_in("imp.card");
    for (old, new) in [("kindle", "blaze"), ("foe", "rival"), ("dealt", "größe"), ("zap", "ash")]
    {
        let expected =
            [WORDS, IMP, TEST].map(|text| text.replace(old, new).replace("\"blaze", "\"kindle"));
        assert_eq!(renamed(editor, old, new), expected);
    }
    let words = WORDS.replace("(n:", "(heat:").replace("{n}", "{heat}").replace(" n,", " heat,");
    assert_eq!(renamed(editor, "n: 2", "heat"), [words, IMP.replace("(n:", "(heat:"), TEST.into()]);
    let new = "Imp \\\"Jr\\\"";
    assert_eq!(
        renamed(editor, "Imp 🔥", "Imp \"Jr\""),
        [WORDS.into(), IMP.replace("Imp 🔥", new), TEST.replace("imp 🔥", new)]
    );
    editor.open("tests/imp.scenario", TEST);
    let test = TEST.replace("as imp", "as pest").replace("expect imp", "expect pest");
    assert_eq!(renamed(editor, "imp has", "pest")[2], test);
}

#[test]
fn a_rename_that_could_change_the_meaning_is_refused() {
    let mut editor = editor_in("imp.card");
    let refused = |editor: &mut Editor, at, name, reason| {
        let error = editor.go_to(at).ask_with("rename", json!({ "newName": name })).unwrap_err();
        assert!(error["message"].as_str().unwrap().contains(reason), "{name}: {error}");
    };
    refused(&mut editor, "lose_life", "hurt", "is built in");
    refused(&mut editor, "this", "me", "part of the language");
    refused(&mut editor, "dealt", "two words", "is not a name");
    refused(&mut editor, "dealt", "if", "would cause an error");
    refused(&mut editor, "dealt", "spare", "mixed up");
    refused(&mut editor, "Imp 🔥", "Mountain", "is taken");
    editor.save("other.card", b"card \"Other\" { kindle(1) = }");
    refused(&mut editor, "kindle", "blaze", "other.card:1:16");
}

#[test]
fn symbols_list_even_what_does_not_parse() {
    let mut editor = Editor::new(&FILES);
    let symbols =
        editor.open("imp.card", &format!("{IMP}card \"Half\" {{ when")).ask("documentSymbol");
    assert_eq!(each(&symbols, "name"), ["Imp 🔥", "Half"]);
    let lines = each(&symbols[0]["children"], "name");
    assert_eq!(lines, ["foe", "as enters", "when damage(from: this)"]);
    let found = editor.request("workspace/symbol", json!({ "query": "KINDLE" })).unwrap();
    assert_eq!(editor.follow(&found[0]["location"]), "kindle");
    let scenarios = editor.open("tests/imp.scenario", TEST).ask("documentSymbol");
    assert_eq!(each(&scenarios, "name"), ["Imp 🔥"]);
}

#[test]
fn words_are_classed_by_what_they_resolve_to() {
    let mut editor = Editor::uninitialized(&FILES);
    let server = editor.request("initialize", json!({ "capabilities": {} })).unwrap();
    let classes = &server["capabilities"]["semanticTokensProvider"]["legend"]["tokenTypes"];
    let data = editor.open("imp.card", IMP).ask("semanticTokens/full")["data"].clone();
    let (mut line, mut column, mut classed) = (0, 0, Vec::new());
    for token in serde_json::from_value::<Vec<usize>>(data).unwrap().chunks(5) {
        (line, column) = (line + token[0], if token[0] == 0 { column } else { 0 } + token[1]);
        let at = |column| json!({ "line": line, "character": column });
        let text = slice(IMP, &json!({ "start": at(column), "end": at(column + token[2]) }));
        classed.push(format!("{text}={}", classes[token[3]].as_str().unwrap()));
    }
    let classed = classed.join(" ");
    for expected in [
        "card=keyword \"Imp 🔥\"=string type=keyword Creature=type Imp=type pt=keyword 1=number",
        "kindle=macro n=parameter",
        "when=keyword damage=event from=property this=variable",
        "foe=property lose_life=function dealt=variable",
    ] {
        assert!(classed.contains(expected), "{classed}");
    }
}

#[test]
fn hovering_a_card_gives_its_rules_text_and_its_script() {
    let script = "card \"Peek\" { type Sorcery; spell { draw(2) } }";
    let mut editor = Editor::new(&[("peek.card", script)]);
    let hover = editor.open("a.scenario", "scenario \"a\" {\n  A hand \"Pe‸ek\"\n}").ask("hover");
    let expected = format!("```text\nDraw two cards.\n```\n\n```card\n{script}\n```");
    assert_eq!(hover["contents"]["value"], expected);
}
