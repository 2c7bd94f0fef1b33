//! Drives `cardscript lsp` over its protocol.

#![cfg(all(feature = "cli", unix))]

mod completion;
mod editor;
mod names;

use editor::{Editor, apply, each, position, slice};
use serde_json::{Value, json};

const OX: &str = "card \"Óx 🐂\" { cost {1}; type Creature - Ox; pt 2/3; flying }\n";

fn fixed(editor: &mut Editor, problem: &Value) -> String {
    let params = json!({ "range": problem["range"], "context": { "only": ["quickfix"] } });
    let actions = editor.ask_with("codeAction", params).unwrap();
    let changes = actions[0]["edit"]["changes"].as_object().unwrap();
    apply(&editor.text, changes.values().next().unwrap())
}

#[test]
fn a_mistake_is_underlined_while_typing_and_has_a_fix() {
    let mut editor = Editor::new(&[]);
    let script = format!("\u{feff}// é\r\n{OX}");
    assert_eq!(editor.open("ox.card", &script).diagnostics("ox.card"), json!([]));
    let found = editor.replace("flying", "flyign").diagnostics("ox.card");
    assert_eq!(each(&found, "code"), ["undefined-reference"]);
    assert_eq!(found[0]["range"]["start"], json!({ "line": 1, "character": 53 }));
    assert_eq!(slice(&editor.text, &found[0]["range"]), "flyign");
    assert_eq!(fixed(&mut editor, &found[0]), script);
    assert_eq!(editor.replace("flyign", "reach").diagnostics("ox.card"), json!([]));
}

#[test]
fn an_unsaved_change_is_seen_by_the_rest_of_the_set() {
    let (words, user) = ("keyword lofty { flying }", OX.replace("flying", "lofty"));
    let mut editor = Editor::new(&[("set.card", ""), ("lib/words.card", words)]);
    let utf16 = user.encode_utf16().flat_map(u16::to_le_bytes);
    editor.save("cards/ox.card", &[0xFF, 0xFE].into_iter().chain(utf16).collect::<Vec<_>>());
    editor.open("lib/words.card", words).replace("lofty", "high");
    let found = editor.diagnostics("cards/ox.card");
    assert_eq!(slice(&user, &found[0]["range"]), "lofty");
    let document = json!({ "uri": editor.uri("lib/words.card") });
    editor.notify("textDocument/didClose", json!({ "textDocument": document }));
    assert_eq!(editor.diagnostics("cards/ox.card"), json!([]));
}

#[test]
fn scenarios_are_checked_against_the_cards_beside_them() {
    let mut editor = Editor::new(&[("ox.card", &OX.replace("Óx", "Moss Óx"))]);
    let text = "scenario \"é\" {\r\n  A hand \"Moss Óx 🐂\", \"Mos Óx 🐂\"\r\n}\r\n\
                scenario \"e\" {\r\n  A dances\r\n}\r\n";
    let found = editor.open("ox.scenario", text).diagnostics("ox.scenario");
    let places = found.as_array().unwrap().iter().map(|problem| slice(text, &problem["range"]));
    assert_eq!(places.collect::<Vec<_>>(), ["\"Mos Óx 🐂\"", "dances"]);
    assert_eq!(fixed(&mut editor, &found[0]), text.replace("Mos ", "Moss "));
}

#[test]
fn the_session_has_a_start_and_an_end() {
    let mut editor = Editor::uninitialized(&[]);
    assert_eq!(editor.request("shutdown", Value::Null).unwrap_err()["code"], -32002);
    editor.request("initialize", json!({ "capabilities": {} })).unwrap();
    assert_eq!(editor.request("shutdown", Value::Null), Ok(Value::Null));
    assert_eq!(editor.request("workspace/symbol", json!({})).unwrap_err()["code"], -32600);
    editor.notify("exit", Value::Null);
    assert_eq!(editor.exit_status(), 0);

    let mut cut_short = Editor::new(&[]);
    cut_short.send_bytes(b"Content-Length: 99999999999999\r\n\r\n{");
    assert_eq!(cut_short.exit_status(), 1);
}

#[test]
fn a_malformed_message_gets_an_error_and_the_session_goes_on() {
    let mut editor = Editor::new(&[]);
    editor.open("ox.card", OX);
    let deep = "[".repeat(100_000);
    for (body, code) in [
        ("{\"id\": 1, ", -32700),
        (&deep, -32700),
        ("[]", -32600),
        ("{\"id\": \"a\", \"method\": 5}", -32600),
        ("{\"id\": {}, \"method\": \"shutdown\"}", -32600),
        ("{\"id\": 0, \"method\": \"dance\"}", -32601),
        ("{\"id\": 0, \"method\": \"textDocument/hover\", \"params\": 7}", -32602),
    ] {
        editor.send(body);
        assert_eq!(editor.wait_for(|it| it.get("error").is_some())["error"]["code"], code);
    }
    for frame in [&b"Content-Length: many\r\n\r\n{}"[..], b"Content-Length: 2\r\n\r\n\xFF\xFE"] {
        editor.send_bytes(frame);
        assert_eq!(editor.wait_for(|it| it.get("error").is_some())["error"]["code"], -32700);
    }
    let document = json!({ "uri": editor.uri("ox.card") });
    let mut hover = |document: &Value, line: i64| {
        let at = json!({ "line": line, "character": 1_u64 << 40 });
        editor.request("textDocument/hover", json!({ "textDocument": document, "position": at }))
    };
    assert_eq!(hover(&document, 99), Ok(Value::Null));
    assert!(hover(&document, -1).unwrap_err()["message"].to_string().contains("position.line"));
    assert_eq!(hover(&json!({ "uri": "x" }), 0).unwrap_err()["code"], -32602);

    // A change is made whole or not at all.
    let changes = json!([{ "text": "" }, { "text": 5 }]);
    let params = json!({ "textDocument": document, "contentChanges": changes });
    editor.notify("textDocument/didChange", params);
    editor.wait_for(|it| it["method"] == "window/logMessage");
    assert_eq!(each(&editor.ask("documentSymbol"), "name"), ["Óx 🐂"]);
}

#[test]
fn every_request_is_answered_in_a_file_that_is_cut_short() {
    let mut editor = Editor::new(&[]);
    let script = "value é(n: Int = 1) says \"\\\" = [#x\r}){\ncard “🐂” { when dies(a [b.c]) {T} }";
    let scenario = "scenario “🐂” {\n A hand 2 \"é\\\" // \" as x\r B's „x” is not 1/1 }";
    for (name, text) in [("a.card", script), ("a.scenario", scenario)] {
        for (end, _) in text.char_indices().step_by(7) {
            editor.open(name, &text[..end]);
            let document = json!({ "uri": editor.uri(name) });
            let params = json!({ "textDocument": document, "position": position(text, end) });
            for method in
                ["completion", "signatureHelp", "hover", "documentSymbol", "semanticTokens/full"]
            {
                let answer = editor.request(&format!("textDocument/{method}"), params.clone());
                assert!(answer.is_ok(), "{method} in {:?}: {answer:?}", &text[..end]);
            }
        }
    }
}

#[test]
fn formatting_touches_only_a_script_that_parses() {
    let mut editor = Editor::new(&[]);
    let tidy = "// 🐂\r\nfilter small = creature [power <= 2]\r\n";
    let edits = editor.open("a.card", &tidy.replace(" <= ", "<=")).ask("formatting");
    assert_eq!(apply(&editor.text, &edits), tidy);
    assert_eq!(edits[0]["range"]["start"]["line"], 1);
    assert_eq!(editor.open("a.card", tidy).ask("formatting"), json!([]));
    let error = editor.replace("]", "").ask_with("formatting", json!({})).unwrap_err();
    assert_eq!(error["message"], "not formatted: line 2: this `[` is never closed");
}

#[test]
fn a_script_that_cannot_be_read_is_reported_but_a_lock_file_is_not() {
    let mut editor = Editor::new(&[("set.card", "")]);
    std::os::unix::fs::symlink("someone@host.1", editor.path(".#ox.card")).unwrap();
    assert_eq!(editor.open("ox.card", OX).diagnostics("ox.card"), json!([]));
    std::os::unix::fs::symlink("nowhere", editor.path("gone.card")).unwrap();
    editor.notify("workspace/didChangeWatchedFiles", json!({ "changes": [] }));
    assert!(each(&editor.diagnostics("ox.card"), "message")[0].contains("gone.card"));
}

#[test]
fn files_that_are_not_open_are_served_in_the_forms_that_the_editor_can_show() {
    let mut editor = Editor::uninitialized(&[("ox.card", OX)]);
    let features = json!({ "hover": { "contentFormat": ["plaintext"] }, "documentSymbol": {} });
    let params = json!({ "rootUri": editor.uri(""), "capabilities": { "textDocument": features } });
    editor.request("initialize", params).unwrap();
    let found = editor.request("workspace/symbol", json!({ "query": "ox" })).unwrap();
    assert_eq!(each(&found, "name"), ["Óx 🐂"]);
    let at = position(OX, OX.find("flying").unwrap());
    let place = json!({ "textDocument": { "uri": editor.uri("ox.card") }, "position": at });
    let hover = editor.request("textDocument/hover", place.clone()).unwrap();
    assert_eq!(hover["contents"]["kind"], "plaintext");
    assert!(hover["contents"]["value"].as_str().unwrap().starts_with("keyword flying"));
    let symbols = editor.request("textDocument/documentSymbol", place).unwrap();
    assert_eq!(symbols[0]["location"]["uri"], editor.uri("ox.card"));
}
