//! What a library can tell about a name in a decklist.

use super::DeckEntry;
use crate::ir::{AbilityUse, CardDef, CardType, Program, Supertype};

/// The standard library's partner abilities (702.124a).
const PARTNER_KEYWORDS: [&str; 5] =
    ["partner", "partner_group", "partner_with", "choose_a_background", "doctors_companion"];

#[derive(Clone, Copy)]
pub(super) struct CardFacts {
    pub is_land: bool,
    /// It can be a deck's one commander (903.3).
    pub leads: bool,
    /// It can be one of two commanders (702.124).
    pub pairs: bool,
    pub is_companion: bool,
}

impl CardFacts {
    pub fn of(card: &CardDef, program: &Program) -> CardFacts {
        let face = &card.faces[0];
        let is_a = |word: &str| face.subtypes.iter().any(|it| program.subtypes.word(it.0) == word);
        let has = |name: &str| {
            face.abilities.iter().any(|ability| {
                matches!(ability, AbilityUse::Keyword(id, _) if program[*id].about.name == name)
            })
        };
        let is_legendary = face.supertypes.contains(Supertype::Legendary);
        let has_body = face.types.contains(CardType::Creature)
            || is_a("Vehicle")
            || (is_a("Spacecraft") && face.size.is_some());
        let takes_a_partner =
            PARTNER_KEYWORDS.into_iter().any(has) || is_a("Background") || is_a("Doctor");
        CardFacts {
            is_land: face.types.contains(CardType::Land),
            leads: (is_legendary && has_body) || has("can_be_commander"),
            pairs: is_legendary && takes_a_partner,
            is_companion: has("companion"),
        }
    }
}

type Lookup<'a> = &'a dyn Fn(&str) -> Option<CardFacts>;

#[derive(Clone, Copy)]
pub(super) struct Known<'a>(Option<Lookup<'a>>);

impl<'a> Known<'a> {
    pub const NOTHING: Self = Known(None);

    pub fn from_library(lookup: Lookup<'a>) -> Self {
        Known(Some(lookup))
    }

    pub fn has_library(self) -> bool {
        self.0.is_some()
    }

    pub fn facts(self, entry: &DeckEntry) -> Option<CardFacts> {
        self.0.and_then(|lookup| lookup(&entry.name))
    }

    pub fn is_card(self, entry: &DeckEntry) -> bool {
        self.facts(entry).is_some()
    }

    pub fn is_land(self, entry: &DeckEntry) -> bool {
        self.facts(entry).map_or_else(|| is_basic_land(&entry.name), |card| card.is_land)
    }

    /// Whether it is a single card that is known to be able to be a commander.
    pub fn can_command(self, entry: &DeckEntry) -> bool {
        entry.count == 1 && self.facts(entry).is_some_and(|card| card.leads || card.pairs)
    }

    /// The same, but an unknown card has the benefit of the doubt.
    pub fn might_command(self, entry: &DeckEntry) -> bool {
        entry.count == 1 && self.facts(entry).is_none_or(|card| card.leads || card.pairs)
    }

    pub fn are_partners(self, first: &DeckEntry, second: &DeckEntry) -> bool {
        [first, second]
            .into_iter()
            .all(|entry| entry.count == 1 && self.facts(entry).is_some_and(|card| card.pairs))
    }
}

fn is_basic_land(name: &str) -> bool {
    let name = name.to_lowercase();
    let name = name.strip_prefix("snow-covered ").unwrap_or(&name);
    matches!(name, "plains" | "island" | "swamp" | "mountain" | "forest" | "wastes")
}
