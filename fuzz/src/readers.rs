//! What each target does with its bytes. None may panic, hang or run out of memory.

use crate::{LIBRARY, builder};
use cardscript::{Decklist, ExportFormat, Game, Library, ScenarioFile, TextFile, Viewer};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Cursor, PipeReader, PipeWriter, Read, Write, pipe, sink};
use std::sync::{LazyLock, Mutex};

fn text(bytes: &[u8]) -> String {
    TextFile::from_bytes(bytes.to_vec()).text().to_owned()
}

/// Takes options in a fixed, varied order.
pub(crate) fn play(game: &mut Game, answers: usize) {
    for turn in 1..=answers {
        let Some(decision) = game.decision() else { break };
        let is_mulligan = decision.question == cardscript::Question::Mulligan;
        let option = if is_mulligan { decision.default } else { turn * 7 % decision.options.len() };
        if game.answer(option).is_err() {
            break;
        }
    }
}

fn play_and_show(mut game: Game) {
    play(&mut game, 30);
    game.observe(Viewer::All);
    game.events(Viewer::Public, 0);
}

/// Starts with the cards in hand, and with the mana for them.
fn play_cards_of(library: &Library) {
    let mut position = "scenario \"\" {\n".to_owned();
    for (at, name) in library.card_names().iter().take(10).enumerate() {
        let player = ["A", "B"][at % 2];
        position +=
            &format!("A hand {name:?}\n{player} library {name:?}\n{player} graveyard {name:?}\n");
    }
    position += "A mana {W}{W}{U}{U}{B}{B}{R}{R}{G}{G}\nexpect A life 20\n}";
    for scenario in ScenarioFile::parse("position", position.as_bytes()).scenarios() {
        scenario.run(library).game().cloned().into_iter().for_each(play_and_show);
    }
}

/// Checks, fixes and formats a script. Some sound ones are also played from a bundle; building
/// takes too long for all.
pub fn script(bytes: &[u8]) {
    let text = text(bytes);
    let start = || builder().samples(false).script("fuzz.card", &text);
    let problems = start().check();
    problems.render(true);
    problems.apply_fixes("fuzz.card", &text, true);
    if let Ok(formatted) = cardscript::format_script("fuzz.card", &text) {
        assert_eq!(cardscript::format_script("fuzz.card", &formatted).unwrap(), formatted);
    }
    if !problems.has_errors() && text.contains("card") && text.len().is_multiple_of(4) {
        let library = start().build().unwrap();
        library.rules_texts(|file| file == "fuzz.card");
        let bundle = library.export(ExportFormat::Bundle);
        play_cards_of(&builder().samples(false).bundle("fuzz.bundle", bundle).build().unwrap());
    }
}

pub fn scenario(bytes: &[u8]) {
    let file = ScenarioFile::parse("fuzz.scenario", bytes);
    file.check(&LIBRARY).render(true);
    for scenario in file.scenarios().take(3) {
        scenario.run(&LIBRARY).problems().render(true);
    }
}

pub fn decklist(bytes: &[u8]) {
    if let Err(problems) = Decklist::parse("fuzz.txt", bytes).and_then(|it| LIBRARY.check_deck(&it))
    {
        problems.render(true);
    }
}

/// The first line is the type line.
pub fn rules_text(bytes: &[u8]) {
    let text = text(bytes);
    let (type_line, rules) = text.split_once('\n').unwrap_or(("Creature", &text));
    let _ = LIBRARY.read_rules_text("Moss Ox", type_line, rules);
}

/// Mends the length and the checksum, which would otherwise stop nearly every input.
pub fn bundle(bytes: &[u8]) {
    let mut bytes = bytes.to_vec();
    if let Some((header, body)) = bytes.split_at_mut_checked(36) {
        header[20..28].copy_from_slice(&(body.len() as u64).to_le_bytes());
        header[28..].copy_from_slice(&xxhash_rust::xxh3::xxh3_64(body).to_le_bytes());
    }
    ir_json(&bytes);
}

pub fn ir_json(bytes: &[u8]) {
    match builder().samples(false).bundle("fuzz.bundle", bytes).build() {
        Ok(library) => {
            play_cards_of(&library);
            library.export(ExportFormat::Bundle);
            library.card_names().first().map(|name| library.fingerprint(name));
        }
        Err(problems) => _ = problems.render(true),
    }
}

pub fn save(bytes: &[u8]) {
    if let Ok(game) = Game::restore(&LIBRARY, bytes) {
        game.save().unwrap();
        play_and_show(game);
    }
}

/// A request can name files to load, and the fuzzer is kept from doing so.
pub fn serve(bytes: &[u8]) {
    let text = text(bytes);
    if !text.contains("paths") && !text.contains("\\u") {
        cardscript::serve(LIBRARY.clone(), Cursor::new(bytes.to_vec()), sink()).unwrap();
    }
}

pub(crate) fn frame(message: Value) -> String {
    format!("Content-Length: {}\r\n\r\n{message}", message.to_string().len())
}

pub(crate) fn initialize() -> Value {
    json!({ "id": 0, "method": "initialize", "params": { "capabilities": {} } })
}

/// Opens a document that is no file, and asks about some places in it.
pub(crate) fn editing(text: &str) -> Vec<Value> {
    let is_scenario = text.contains("scenario");
    let uri = if is_scenario { "untitled:fuzz.scenario" } else { "untitled:fuzz.card" };
    let document = json!({ "uri": uri, "languageId": "card", "version": 1, "text": text });
    let mut random = fastrand::Rng::with_seed(xxhash_rust::xxh3::xxh3_64(text.as_bytes()));
    let lines: Vec<_> = text.split('\n').collect();
    let mut place = || {
        let line = random.usize(..lines.len());
        json!({ "line": line, "character": random.usize(..=lines[line].len()) })
    };
    let notice = |method: &str, params| json!({ "method": method, "params": params });
    let mut messages = vec![notice("textDocument/didOpen", json!({ "textDocument": document }))];
    let anywhere = ["hover", "signatureHelp", "references", "documentHighlight", "prepareRename"];
    let once = ["completion", "documentSymbol", "semanticTokens/full", "formatting", "codeAction"];
    let last = if text.len().is_multiple_of(4) { "rename" } else { "hover" };
    for method in anywhere.repeat(4).into_iter().chain(once).chain([last]) {
        let params = json!({
            "textDocument": { "uri": uri }, "position": place(), "newName": "renamed",
            "range": { "start": { "line": 0, "character": 0 }, "end": place() },
            "context": { "diagnostics": [] },
        });
        messages
            .push(json!({ "id": 1, "method": format!("textDocument/{method}"), "params": params }));
    }
    let change = json!({ "range": { "start": place(), "end": place() }, "text": "é" });
    let change = json!({ "textDocument": { "uri": uri }, "contentChanges": [change] });
    messages.push(notice("textDocument/didChange", change));
    messages.push(notice("textDocument/didClose", json!({ "textDocument": { "uri": uri } })));
    messages
}

/// One server takes every document, so that it parses the standard library once.
static EDITOR: LazyLock<Mutex<(PipeWriter, BufReader<PipeReader>)>> = LazyLock::new(|| {
    let ((input, mut requests), (replies, output)) = (pipe().unwrap(), pipe().unwrap());
    std::thread::spawn(|| cardscript::serve_lsp(BufReader::new(input), output));
    requests.write_all(frame(initialize()).as_bytes()).unwrap();
    Mutex::new((requests, BufReader::new(replies)))
});

/// The bytes are frames as they stand, messages a line each, or else a document to edit. The
/// fuzzer is kept from naming a file.
pub fn lsp(bytes: &[u8]) {
    let text = text(bytes);
    if text.starts_with(['C', '{']) {
        let framed = |line: &str| format!("Content-Length: {}\r\n\r\n{line}", line.len());
        let input =
            if text.starts_with('C') { text.clone() } else { text.lines().map(framed).collect() };
        if !text.to_lowercase().contains("file") && !text.contains("\\u") {
            cardscript::serve_lsp(Cursor::new(input), sink()).unwrap();
        }
        return;
    }
    let (requests, replies) = &mut *EDITOR.lock().unwrap();
    let last = json!({ "id": "last", "method": "none" });
    let input: String = editing(&text).into_iter().chain([last]).map(frame).collect();
    requests.write_all(input.as_bytes()).unwrap();
    loop {
        let mut header = String::new();
        while !header.ends_with("\r\n\r\n") {
            assert_ne!(replies.read_line(&mut header).unwrap(), 0);
        }
        let mut body = vec![0; header.trim().rsplit(' ').next().unwrap().parse().unwrap()];
        replies.read_exact(&mut body).unwrap();
        if body.ends_with(br#""id":"last","jsonrpc":"2.0"}"#) {
            break;
        }
    }
}
