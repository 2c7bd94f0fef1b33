//! Compares the abilities of faces with the texts that they should say.

use super::{Claim, Comparison, accounting, clues, meaning, outline, prose, quote};
use crate::host::{Library, LibraryBuilder};
use crate::import::{self, PrintedFace};
use crate::ir::Face;
use crate::text::Diagnostic;
use std::collections::HashMap;

/// What the name of an imported face starts with. Its number follows.
const PREFIX: &str = "<printed> ";

/// The findings point into the sources of `words`.
pub(super) fn compare(
    claims: &[Claim],
    scripts: LibraryBuilder,
    words: &Library,
    comparison: &mut Comparison,
) -> Vec<Diagnostic> {
    let parts: Vec<_> = claims.iter().map(|claim| by_readability(&claim.printed, words)).collect();
    let imported = parts.iter().enumerate().filter_map(|(at, [readable, _])| {
        let name = format!("{PREFIX}{at}");
        Some((name.clone(), import::abilities_as_card(&name, readable, words)?))
    });
    let (both, _) = scripts.preceded_by(imported).build_lenient();
    let program = &both.catalog().program;
    let faces = program.cards.iter().flat_map(|card| &card.faces);
    let place = |face: &Face| (both.sources().file(face.span.file).name.as_str(), face.span.start);
    let faces: HashMap<_, _> = faces.map(|face| (place(face), face)).collect();
    let files: HashMap<_, _> = words.sources().files().map(|(id, it)| (&it.name, id)).collect();
    let mut found = Vec::new();
    for (at, claim) in claims.iter().enumerate() {
        let Some(face) = faces.get(&(&claim.file, claim.start)) else { continue };
        let script = outline::outline(face, program);
        let imported = faces.get(&(&format!("{PREFIX}{at}"), 0)).copied();
        let unreadable = if imported.is_some() { &parts[at][1] } else { &claim.printed };
        let by_words = prose::count_paragraphs(&unreadable.text);
        comparison.by_words += by_words;
        comparison.by_meaning +=
            prose::count_paragraphs(&claim.printed.text).saturating_sub(by_words);
        let mismatches = match imported.map(|it| outline::outline(it, program)) {
            Some(printed) if unreadable.text.is_empty() => {
                meaning::compare(&script, &printed, &claim.printed.text)
            }
            printed => {
                let (mut mismatches, mut rest) = (Vec::new(), script.clone());
                if let Some(printed) = printed {
                    let paired;
                    [paired, rest] = meaning::share(&script, &printed);
                    mismatches = meaning::compare(&paired, &printed, &claim.printed.text);
                }
                if mismatches.is_empty() {
                    mismatches = accounting::compare(
                        &rest,
                        &prose::Prose::new(unreadable, &claim.printed.text),
                        unreadable,
                    );
                }
                mismatches.extend(clues::compare(
                    &rest,
                    &prose::Prose::new(unreadable, &claim.printed.text),
                    program,
                ));
                mismatches
            }
        };
        let quoter = quote::Quoter { library: &both, face, imported, claim };
        for mut diagnostic in quoter.diagnostics(mismatches) {
            diagnostic.span.file = files[&claim.file];
            found.push(diagnostic);
        }
    }
    found
}

/// The face with just the paragraphs that import, and with just the others.
fn by_readability(face: &PrintedFace, words: &Library) -> [PrintedFace; 2] {
    let with = |text: String| PrintedFace { text, ..face.clone() };
    let is_readable = |text: &str| words.read_rules_text(&face.name, &face.type_line, text).is_ok();
    if is_readable(&face.text) {
        return [face.clone(), with(String::new())];
    }
    // Levels, tables and a spell's instructions mean something else on their own.
    let is_banded = ["LEVEL", ": Level ", "STATION", " | "].iter().any(|it| face.text.contains(it));
    let is_spell = face.is("Instant") || face.is("Sorcery");
    let text = face.text.replace("\n•", "\r•");
    let paragraphs = text.split('\n').map(|it| it.replace('\r', "\n"));
    let (readable, others): (Vec<_>, Vec<_>) = paragraphs.partition(|it| {
        let is_instruction = is_spell && prose::without_reminders(it).contains('.');
        !is_banded && !is_instruction && is_readable(it)
    });
    match others.is_empty() {
        true => [with(String::new()), face.clone()],
        false => [with(readable.join("\n")), with(others.join("\n"))],
    }
}
