//! Recognises the headings of a text decklist.

use super::Section;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Heading {
    Section(Section),
    /// A group within a section, such as `Creatures (12)`.
    Group,
}

const GROUP_WORDS: [&str; 14] = [
    "artifact",
    "battle",
    "card",
    "creature",
    "enchantment",
    "instant",
    "land",
    "other",
    "planeswalker",
    "sorc",
    "sorcerie",
    "sorcery",
    "spell",
    "total",
];

/// Looks at the words alone, so `Sideboard:`, `[Sideboard]` and `15 SIDEBOARD` are the same.
pub(super) fn read(line: &str) -> Option<Heading> {
    let line = line.to_lowercase();
    let mut words: Vec<&str> = line
        .split(|c: char| !c.is_alphabetic())
        .filter(|word| !matches!(*word, "" | "and"))
        .map(|word| word.strip_suffix('s').unwrap_or(word))
        .collect();
    if !words.is_empty() && words.iter().all(|word| GROUP_WORDS.contains(word)) {
        return Some(Heading::Group);
    }
    words.retain(|word| *word != "card");
    Some(Heading::Section(match words.concat().as_str() {
        "deck" | "decklist" | "main" | "maindeck" | "mainboard" => Section::Main,
        "sideboard" | "side" | "sb" => Section::Sideboard,
        "commander" | "commandzone" => Section::Commander,
        "companion" => Section::Companion,
        "maybeboard" | "maybe" | "considering" | "token" | "tokenextra" | "emblem" | "about"
        | "attraction" | "sticker" => Section::LeftOut,
        _ => return None,
    }))
}
