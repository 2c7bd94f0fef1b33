//! From the words of rules to text: spaces, capitals, and what a card calls itself.

use super::tokens::{BREAK, SELF};
use crate::ir::{CardType, Face, Program, Supertype};

/// No space comes before these.
const TIGHT: [&str; 9] = [".", ",", ":", ";", "/", "'s", "'", "'ve", "'re"];

/// How a card speaks of itself.
#[derive(Default)]
pub(super) struct Voice {
    /// Its name, or "this creature".
    itself: String,
    pub is_spell: bool,
    /// What an Aura enchants, if one noun says it (303.4m).
    bearer: Option<String>,
}

/// Words as they would stand in the middle of a sentence.
pub(super) fn join(words: &[&str]) -> String {
    Voice { itself: SELF.into(), ..Voice::default() }.spell(words, false)
}

impl Voice {
    pub fn of(face: &Face, program: &Program) -> Voice {
        let is_spell =
            [CardType::Instant, CardType::Sorcery].iter().any(|it| face.types.contains(*it));
        let mut subtypes = face.subtypes.iter().map(|it| program.subtypes.word(it.0));
        let noun = subtypes
            .find(|it| ["Aura", "Equipment", "Vehicle", "Saga", "Class", "Siege"].contains(it));
        let types = [CardType::Creature, CardType::Land, CardType::Artifact, CardType::Enchantment];
        let card_type =
            types.into_iter().find(|it| face.types.contains(*it)).map(|it| it.to_string());
        let itself = match noun.map(str::to_owned).or(card_type) {
            _ if is_spell => face.name.to_string(),
            Some(noun) if !face.supertypes.contains(Supertype::Legendary) => format!("this {noun}"),
            _ => face.name.split(',').next().unwrap_or_default().to_owned(),
        };
        Voice { itself, is_spell, bearer: None }
    }

    /// Takes the noun of an enchant ability, if these words are one.
    pub fn note_bearer(&mut self, words: &[&str]) {
        if let ["Enchant", noun @ ("creature" | "land" | "artifact")]
        | ["Enchant", noun @ "creature", "you", "control"] = words
        {
            self.bearer = Some((*noun).to_owned());
        }
    }

    /// `starts` says whether the first word starts a sentence.
    pub fn spell(&self, words: &[&str], mut starts: bool) -> String {
        let mut text = String::new();
        let (mut is_glued, mut is_quoted) = (true, false);
        let at = |at: usize| words.get(at).copied().unwrap_or_default();
        for (index, &token) in words.iter().enumerate() {
            let (last, next) = (at(index.wrapping_sub(1)), at(index + 1));
            let word = match token {
                "." if last == "\"" && text.ends_with(".\"") => continue,
                "other" if last == "a" => continue,
                "a" if next == "other" => "another",
                "a" if starts_with_vowel(next) => "an",
                "non" if next.starts_with(char::is_uppercase) => "non-",
                "-" if index == 0 => "−",
                "¦" => "|",
                BREAK => {
                    text.push('\n');
                    (starts, is_glued) = (true, true);
                    continue;
                }
                "permanent" if last == "enchanted" => self.bearer.as_deref().unwrap_or(token),
                SELF if self.itself == SELF => SELF,
                SELF if last == "cast" || next == "costs" || at(index + 3) == "countered" => {
                    "this spell"
                }
                SELF if next == "from" && ["graveyard", "hand"].contains(&at(index + 3))
                    || last == "discard" =>
                {
                    "this card"
                }
                SELF if is_quoted => "this permanent",
                SELF if self.is_spell && ["was", "'s"].contains(&next) => "this spell",
                SELF => &self.itself,
                word => word,
            };
            let is_range = last.parse::<u32>().is_ok() && word == "-"
                || word == "+" && ["", BREAK, "¦"].contains(&next);
            let is_tight_dash = word == "—" && index > 0 && !is_spaced_dash(words, index);
            let closes = word == "\"" && is_quoted;
            let is_spree = word == "+" && next.starts_with('{');
            if word == "•" || is_spree && index > 0 {
                text.push('\n');
            } else if !(is_glued || closes || is_tight_dash || is_range || TIGHT.contains(&word)) {
                text.push(' ');
            }
            let mut letters = word.chars();
            if starts {
                text.extend(letters.next().into_iter().flat_map(char::to_uppercase));
            }
            text.extend(letters);
            is_quoted ^= word == "\"";
            let opens = word == "\"" && is_quoted;
            // Each cost of an activated ability starts with a capital.
            let is_in_cost = words[index..]
                .iter()
                .take_while(|it| !["\"", ".", BREAK].contains(it))
                .any(|it| *it == ":");
            let ends_quote = closes && last == "." && next == ".";
            starts = opens
                || ends_quote
                || [".", ":", "—", "•", "|"].contains(&word)
                || word == "," && is_in_cost;
            is_glued = opens
                || is_tight_dash
                || ["+", "-", "−", "/", "non", "non-"].contains(&word) && !is_spree && next != "¦";
        }
        text
    }
}

/// A keyword's dash touches its cost. The dash of a chapter, a mode or a heading has spaces.
fn is_spaced_dash(words: &[&str], at: usize) -> bool {
    let is_cost = |it: &&str| it.parse::<u32>().is_ok() || *it == "X";
    let has_ability =
        words[at..].contains(&":") || words[at..].iter().filter(|it| **it == ".").count() != 1;
    let is_keyword =
        at <= 3 && !words[..at].iter().any(|it| it.chars().all(|letter| "IV+".contains(letter)));
    let is_heading = has_ability || ["solve", "speed", "Solved"].contains(&words[at - 1]);
    !is_cost(&words[at - 1]) && (is_heading || !is_keyword)
}

fn starts_with_vowel(word: &str) -> bool {
    let word = word.to_lowercase();
    word.starts_with(['a', 'e', 'i', 'o', 'u', '8']) && !word.starts_with("uni")
        || ["x", "11", "18", "hour"].contains(&word.as_str())
}
