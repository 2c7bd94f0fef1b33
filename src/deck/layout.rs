//! Tells a sideboard that nothing marks from the last of several groups of cards.

use super::known::Known;
use super::{DeckEntry, is_whole, total};

/// The largest sideboard in constructed play (100.4a).
const SIDEBOARD_LIMIT: u64 = 15;

/// A main deck, divided where its last block of cards starts.
pub(super) struct Split<'a> {
    pub before: &'a [DeckEntry],
    pub last: &'a [DeckEntry],
    pub blocks: usize,
    pub commanders: u64,
}

pub(super) struct Verdict {
    pub is_sideboard: bool,
    pub is_sure: bool,
}

pub(super) fn judge(split: &Split<'_>, known: Known<'_>) -> Verdict {
    let sure = |is_sideboard: bool| Verdict { is_sideboard, is_sure: true };
    let likely = |is_sideboard: bool| Verdict { is_sideboard, is_sure: false };
    let lands = |entries: &[DeckEntry]| -> u64 {
        entries.iter().filter(|it| known.is_land(it)).map(|it| u64::from(it.count)).sum()
    };
    let (deck, side) = (total(split.before) + split.commanders, total(split.last));
    let (all, is_second) = (deck + side, split.blocks == 2);
    if all == 100 && split.commanders > 0 {
        return sure(false);
    }
    if all == 100 && side <= 2 {
        // These are commanders, which the sideboard then gives up.
        return sure(is_second || split.last.iter().all(|entry| known.can_command(entry)));
    }
    let fits_constructed = deck >= 60 && side <= SIDEBOARD_LIMIT;
    if fits_constructed && !is_whole(all) {
        return sure(true);
    }
    let (lands_before, lands_last) = (lands(split.before), lands(split.last));
    if lands_last > lands_before && lands_last * 2 > side {
        return sure(false);
    }
    if !is_second {
        let is_sure = deck < 40 || (is_whole(all) && (all == 100 || deck < 60));
        return Verdict { is_sideboard: false, is_sure };
    }
    if deck < 40 {
        let is_small = !is_whole(all) && side <= SIDEBOARD_LIMIT && side < deck;
        return if is_small { likely(true) } else { sure(false) };
    }
    if !is_whole(all) {
        return Verdict { is_sideboard: true, is_sure: is_whole(deck) };
    }
    // Both readings give a deck. A limited deck's sideboard can be of any size (100.4b).
    let is_limited = deck < 60 && lands_before > 0 && (deck <= 42 || all == 80);
    let is_constructed = deck == 60 || (fits_constructed && (all == 80 || side == SIDEBOARD_LIMIT));
    likely(is_limited || is_constructed)
}
