//! Recognises the headings of a decklist.

use super::Section;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Heading {
    Section(Section),
    /// A group within a section, such as `Creatures (12)`.
    Group,
    /// A comment that names a group. It is weaker than a heading, since it may be just a remark.
    GroupComment,
    /// A sum, such as `60 cards`, which heads nothing.
    Total,
}

const GROUP_WORDS: [&str; 15] = [
    "artifact",
    "battle",
    "card",
    "creature",
    "enchantment",
    "instant",
    "land",
    "nonland",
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
    // A heading counts `cards`, or `1 card` after its name. Any other `card` ends a card's name.
    if line.trim_end().ends_with("card") && !line.contains("1 card") {
        return None;
    }
    let mut words: Vec<&str> = line
        .split(|c: char| !c.is_alphabetic())
        .filter(|word| !matches!(*word, "" | "and"))
        .map(|word| word.strip_suffix('s').unwrap_or(word))
        .collect();
    if !words.is_empty() && words.iter().all(|word| GROUP_WORDS.contains(word)) {
        let is_sum = words.iter().all(|word| matches!(*word, "card" | "total"));
        return Some(if is_sum { Heading::Total } else { Heading::Group });
    }
    words.retain(|word| *word != "card");
    // Arena writes its headings in the player's language.
    Some(Heading::Section(match words.concat().as_str() {
        "deck" | "decklist" | "main" | "maindeck" | "mainboard" | "md" | "mazo" | "mazzo"
        | "baralho" | "колода" | "デッキ" => Section::Main,
        "sideboard" | "side" | "sidedeck" | "sb" | "outside" | "réserve" | "reserve"
        | "reserva" | "banquillo" | "сайдборд" | "サイドボード" => Section::Sideboard,
        "commander" | "commandzone" | "cmdr" | "commandant" | "comandante" | "kommandeur"
        | "командир" | "統率者" => Section::Commander,
        "companion" | "compagnon" | "compagno" | "compañero" | "companheiro" | "gefährte"
        | "相棒" => Section::Companion,
        "token" => Section::Tokens,
        "maybeboard" | "maybe" | "considering" | "acquire" | "acquireboard" | "tokenextra"
        | "emblem" | "attraction" | "sticker" => Section::LeftOut,
        _ => return None,
    }))
}

/// The section that a heading or a cell names, if it names one.
pub(super) fn section(text: &str) -> Option<Section> {
    match read(text) {
        Some(Heading::Section(section)) => Some(section),
        _ => None,
    }
}
