//! Writes a card's text from its script, and imports that. The same script is the same IR.

use crate::{Card, Finding, starts_face};
use cardscript::{Library, format_script};

pub fn check(card: &Card, library: &Library) -> Option<Finding> {
    let failure = |kind, detail: String| Some(Finding { kind, detail, is_failure: true });
    let Some(text) = library.rules_text(&card.name()) else {
        return failure("no text", "the library lacks it".to_owned());
    };
    if let Some(gap) = text.gaps().next() {
        return failure("no text", gap.to_string());
    }
    let mut frames = frames(&card.script).into_iter();
    let mut script = String::new();
    for ((name, type_line), text) in card.faces.iter().zip(face_texts(&text.to_string())) {
        script += &frames.next().unwrap_or_default();
        match library.read_rules_text(name, type_line, &text) {
            Ok(abilities) => script += &abilities,
            Err(error) => return failure("text does not import", error.to_string()),
        }
    }
    script += &"}\n".repeat(card.faces.len());
    let script = format_script("again.card", &script).unwrap_or(script);
    let lines = |script| str::lines(script).map(str::trim).filter(|it| !it.is_empty()).chain([""]);
    let (first, again) = lines(&card.script).zip(lines(&script)).find(|(a, b)| a != b)?;
    failure("text imports otherwise", format!("`{first}` came back as `{again}`"))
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
