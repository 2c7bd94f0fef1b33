//! What each fuzz target does with its bytes. None may panic, hang or run out of memory.

use cardscript::{Decklist, ExportFormat, Game, Library, Limits, ScenarioFile, Setup, TextFile};
use serde_json::{Value, json};
use std::io::{Cursor, sink};
use std::sync::LazyLock;

/// Low enough that an endless loop ends at once.
fn limits() -> Limits {
    let mut limits = Limits::default();
    (limits.work_per_decision, limits.objects) = (50_000, 2_000);
    limits
}

fn builder() -> cardscript::LibraryBuilder {
    Library::builder().limits(limits()).allow_missing_functions()
}

/// The samples, and the cards of the save in `tests/compatibility`.
static LIBRARY: LazyLock<Library> = LazyLock::new(|| {
    let saved = include_str!("../../tests/compatibility/saved.card");
    builder().script("saved.card", saved).build().unwrap()
});

fn text(bytes: &[u8]) -> String {
    TextFile::from_bytes(bytes.to_vec()).text().to_owned()
}

/// Takes options in a fixed, varied order.
fn play(mut game: Game) {
    for turn in 0..60 {
        let Some(decision) = game.decision() else { break };
        let option = if turn < 4 { decision.default } else { turn * 7 % decision.options.len() };
        if game.answer(option).is_err() {
            break;
        }
    }
}

fn play_cards_of(library: &Library) {
    let lines: String = library.card_names().iter().take(8).map(|it| format!("5 {it}\n")).collect();
    if let Ok(deck) = Decklist::parse("deck", lines.as_bytes())
        && let Ok(game) = Game::new(library, &Setup::new().seat("A", deck.clone()).seat("B", deck))
    {
        play(game);
    }
}

/// Checks, fixes and formats a script. One that is sound must also survive a bundle.
pub fn script(bytes: &[u8]) {
    let text = text(bytes);
    let start = || builder().samples(false).script("fuzz.card", &text);
    let problems = start().check();
    problems.render(true);
    problems.apply_fixes("fuzz.card", &text, true);
    if let Ok(formatted) = cardscript::format_script("fuzz.card", &text) {
        assert_eq!(cardscript::format_script("fuzz.card", &formatted).unwrap(), formatted);
    }
    if !problems.has_errors() && text.contains("card") {
        let bundle = start().build().unwrap().export(ExportFormat::Bundle);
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

pub fn rules_text(bytes: &[u8]) {
    let text = text(bytes);
    let (type_line, rules) = text.split_once('\n').unwrap_or(("Creature", &text));
    let _ = LIBRARY.read_rules_text("Moss Ox", type_line, rules);
}

fn load(bytes: &[u8]) {
    match builder().samples(false).bundle("fuzz.bundle", bytes).build() {
        Ok(library) => {
            play_cards_of(&library);
            library.export(ExportFormat::Json);
            library.card_names().first().map(|name| library.fingerprint(name));
        }
        Err(problems) => _ = problems.render(true),
    }
}

/// Mends the length and the checksum, which would otherwise stop nearly every input.
pub fn bundle(bytes: &[u8]) {
    let mut bytes = bytes.to_vec();
    if let Some((header, body)) = bytes.split_at_mut_checked(36) {
        header[20..28].copy_from_slice(&(body.len() as u64).to_le_bytes());
        header[28..].copy_from_slice(&xxhash_rust::xxh3::xxh3_64(body).to_le_bytes());
    }
    load(&bytes);
}

pub fn ir_json(bytes: &[u8]) {
    load(bytes);
}

pub fn save(bytes: &[u8]) {
    if let Ok(game) = Game::restore(&LIBRARY, bytes) {
        play(game);
    }
}

/// A request can name files to load, and the fuzzer is kept from doing so.
pub fn serve(bytes: &[u8]) {
    let text = text(bytes);
    if !text.contains("paths") && !text.contains("\\u") {
        cardscript::serve(LIBRARY.clone(), Cursor::new(text), sink()).unwrap();
    }
}

/// The first three bytes are a request, a line and a column, and the rest is an unsaved document.
/// Its text is then sent as if it were frames, unless it could name a file.
pub fn lsp(bytes: &[u8]) {
    const METHODS: [&str; 9] = [
        "completion",
        "hover",
        "signatureHelp",
        "references",
        "rename",
        "documentSymbol",
        "semanticTokens/full",
        "formatting",
        "codeAction",
    ];
    let [method, line, character, rest @ ..] = bytes else { return };
    let (text, uri) = (text(rest), "untitled:fuzz.card");
    let position = json!({ "line": line % 16, "character": character % 64 });
    let request = json!({
        "textDocument": { "uri": uri }, "position": position, "newName": "renamed",
        "range": { "start": position, "end": position }, "context": { "diagnostics": [] },
    });
    let document = json!({ "uri": uri, "languageId": "card", "version": 1, "text": text });
    let method = format!("textDocument/{}", METHODS[usize::from(*method) % METHODS.len()]);
    let frame =
        |message: Value| format!("Content-Length: {}\r\n\r\n{message}", message.to_string().len());
    let mut input = [
        json!({ "id": 1, "method": "initialize", "params": { "capabilities": {} } }),
        json!({ "method": "textDocument/didOpen", "params": { "textDocument": document } }),
        json!({ "id": 2, "method": method, "params": request }),
    ]
    .map(frame)
    .concat();
    if !text.to_lowercase().contains("file") && !text.contains("\\u") {
        input += &text;
    }
    cardscript::serve_lsp(Cursor::new(input), sink()).unwrap();
}
