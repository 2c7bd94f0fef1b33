//! Tells a sideboard set off by a blank row from the last of several groups of cards.

use super::{DeckEntry, total};

/// The largest sideboard in constructed play (100.4a).
const SIDEBOARD_LIMIT: u64 = 15;

/// Whether `last`, the last of `blocks` runs of cards between blank rows, is a sideboard.
pub(super) fn is_sideboard(before: &[DeckEntry], last: &[DeckEntry], blocks: usize) -> bool {
    let (deck, side) = (total(before), total(last));
    // The sizes of whole decks: 100.2b, 100.2a, with twenty more for a companion, and 903.5a.
    let whole = |cards| matches!(cards, 40 | 60 | 80 | 100);
    if blocks == 2 && side <= 2 && deck + side == 100 {
        return true;
    }
    if whole(deck + side) && deck != 60 {
        return false;
    }
    if side <= SIDEBOARD_LIMIT && deck >= 60 {
        return true;
    }
    let holds_the_lands = has_basic_land(last) && !has_basic_land(before);
    !holds_the_lands && blocks == 2 && (whole(deck) || side <= SIDEBOARD_LIMIT && side < deck)
}

fn has_basic_land(entries: &[DeckEntry]) -> bool {
    entries.iter().any(|entry| {
        let name = entry.name.to_lowercase();
        let name = name.strip_prefix("snow-covered ").unwrap_or(&name);
        matches!(name, "plains" | "island" | "swamp" | "mountain" | "forest" | "wastes")
    })
}
