//! Writes the script of one card: its frame here, and its abilities through the English grammar.

use super::printed::{PrintedCard, PrintedFace};
use super::report::Stop;
use crate::host::Library;
use crate::ir::{Closed, Layout};
use std::fmt::Write;

/// The script, neither formatted nor checked.
pub(super) fn write(card: &PrintedCard, words: &Library) -> Result<String, Stop> {
    let abilities = |face: &PrintedFace| {
        words.read_rules_text(&face.name, &face.type_line, &face.text).map_err(Stop::Wording)
    };
    let layout = card.layout.clone().map_err(Stop::Frame)?;
    let mut script = String::new();
    for (at, face) in card.faces.iter().enumerate() {
        let word = match layout {
            _ if at == 0 => "card",
            Layout::Transforming => "\ntransforms",
            Layout::Modal => "\nmodal",
            Layout::Prepare => "\nprepares",
            Layout::Flip => "\nflipped",
            Layout::Inset if face.is("Omen") => "\nomen",
            Layout::Inset => "\nadventure",
            _ => "\nsplit",
        };
        let (frame, abilities) = (frame(face).map_err(Stop::Frame)?, abilities(face)?);
        let gap = if abilities.trim().is_empty() { "" } else { "\n" };
        let _ = write!(script, "{word} {} {{\n{frame}{gap}{abilities}", quoted(&face.name));
    }
    Ok(script + &"}\n".repeat(card.faces.len()))
}

/// A card of another name that has just the abilities of a face, if its text imports.
pub(crate) fn abilities_as_card(name: &str, face: &PrintedFace, words: &Library) -> Option<String> {
    let abilities = words.read_rules_text(&face.name, &face.type_line, &face.text).ok()?;
    let frame = frame(&PrintedFace::typed(name, &face.type_line, "")).ok()?;
    Some(format!("card {} {{\n{frame}{abilities}}}\n", quoted(name)))
}

fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('\\', "\\\\").replace('"', "\\\""))
}

/// Each field is tested first, so that what a file holds can never be read as code.
fn frame(face: &PrintedFace) -> Result<String, String> {
    let refuse = |what: &str, text: &str| Err(format!("cannot read the {what} \"{text}\""));
    if face.name.is_empty() || face.name.contains(char::is_control) {
        return refuse("name", &face.name);
    }
    let mut lines = String::new();
    if !face.mana_cost.is_empty() {
        if !is_mana_cost(&face.mana_cost) {
            return refuse("mana cost", &face.mana_cost);
        }
        lines += &format!("cost {}\n", face.mana_cost);
    }
    if !face.color_indicator.is_empty() {
        let colors: Vec<_> = face.color_indicator.iter().map(Closed::word).collect();
        lines += &format!("color {}\n", colors.join(" "));
    }
    if face.type_line.is_empty() {
        return Err("it has no type line".to_owned());
    }
    if !face.type_line.chars().all(|it| it.is_alphanumeric() || " —-'".contains(it)) {
        return refuse("type line", &face.type_line);
    }
    lines += &format!("type {}\n", face.type_line.replace('—', "-"));
    if let Some((power, toughness)) = &face.size {
        let size = format!("{power}/{toughness}");
        if !is_stat(power) || !is_stat(toughness) {
            return refuse("power and toughness", &size);
        }
        lines += &format!("pt {size}\n");
    }
    for (word, number) in [("loyalty", &face.loyalty), ("defense", &face.defense)] {
        match number {
            Some(number) if number.parse::<u32>().is_err() => return refuse(word, number),
            Some(number) => lines += &format!("{word} {number}\n"),
            None => {}
        }
    }
    Ok(lines)
}

pub(super) fn is_mana_cost(text: &str) -> bool {
    let is_symbol = |symbol: &str| {
        let inside = symbol.strip_prefix('{').and_then(|it| it.strip_suffix('}'));
        inside.is_some_and(|it| {
            !it.is_empty() && it.chars().all(|it| it.is_ascii_alphanumeric() || it == '/')
        })
    };
    !text.is_empty() && text.split_inclusive('}').all(is_symbol)
}

/// `2`, `-1`, `*` or `1+*`.
pub(super) fn is_stat(text: &str) -> bool {
    let mut terms = text.strip_prefix(['+', '-']).unwrap_or(text).split(['+', '-']);
    terms.all(|term| term == "*" || term.parse::<u32>().is_ok())
}
