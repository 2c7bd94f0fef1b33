//! Writes a card's text from its script, and imports that again.

use crate::{Card, Finding, starts_face};
use cardscript::{Library, format_script};
use rayon::prelude::*;

/// A finding or none for each card.
pub fn check(cards: &[Card], library: &Library) -> Vec<Option<Finding>> {
    let scripts: Vec<_> = cards.par_iter().map(|card| again(card, library)).collect();
    let changed = cards
        .iter()
        .zip(&scripts)
        .filter_map(|(card, script)| script.as_deref().ok().filter(|it| *it != card.script));
    let builder =
        Library::builder().samples(false).script("again.card", changed.collect::<String>());
    let (changed, _) = builder.build_lenient();
    let judge = |(card, script): (&Card, Result<String, Finding>)| {
        let script = match script {
            Ok(script) => script,
            Err(finding) => return Some(finding),
        };
        if changed.fingerprint(&card.name()) == library.fingerprint(&card.name()) {
            return None;
        }
        let lines =
            |script| str::lines(script).map(str::trim).filter(|it| !it.is_empty()).chain([""]);
        let (first, again) = lines(&card.script).zip(lines(&script)).find(|(a, b)| a != b)?;
        Some(failure("text imports otherwise", format!("`{first}` came back as `{again}`")))
    };
    cards.iter().zip(scripts).map(judge).collect()
}

fn failure(kind: &'static str, detail: String) -> Finding {
    Finding { kind, detail, is_failure: true }
}

fn again(card: &Card, library: &Library) -> Result<String, Finding> {
    let text = library.rules_text(&card.name());
    let text = text.ok_or_else(|| failure("no text", "the library lacks it".to_owned()))?;
    if let Some(gap) = text.gaps().next() {
        return Err(failure("no text", gap.to_string()));
    }
    let mut frames = frames(&card.script).into_iter();
    let mut script = String::new();
    for ((name, type_line), text) in card.faces.iter().zip(face_texts(&text.to_string())) {
        let abilities = library.read_rules_text(name, type_line, &text);
        let abilities = abilities.map_err(|it| failure("text does not import", it.to_string()))?;
        script += &format!("{}\n{abilities}\n", frames.next().unwrap_or_default());
    }
    script += &"}\n".repeat(card.faces.len());
    format_script("again.card", &script)
        .map_err(|it| failure("text does not import", it.to_string()))
}

/// The lines of each face that are not abilities.
fn frames(script: &str) -> Vec<String> {
    let (mut frames, mut is_in_frame) = (Vec::new(), false);
    for line in script.lines() {
        frames.extend(starts_face(line).then(String::new));
        is_in_frame = starts_face(line) || is_in_frame && !["", "}"].contains(&line.trim());
        if let Some(frame) = frames.last_mut().filter(|_| is_in_frame) {
            *frame += &format!("{line}\n");
        }
    }
    frames
}

/// With two faces, each stands under a line with its name.
fn face_texts(text: &str) -> Vec<String> {
    match text.strip_prefix("// ") {
        Some(faces) => {
            let rules = |face: &str| face.split_once('\n').unwrap_or_default().1.to_owned();
            faces.split("\n// ").map(rules).collect()
        }
        None => vec![text.to_owned()],
    }
}
