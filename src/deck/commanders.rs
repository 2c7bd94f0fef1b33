//! Finds the commanders of a list that marks none. With them, a deck has 100 cards (903.5a).

use super::known::Known;
use super::sections::{Opening, Piles};
use super::{DeckEntry, doubt, total};

const HELP: &str = "list the commanders under a `Commander` heading";

pub(super) fn infer(piles: &mut Piles<'_>, known: Known<'_>) {
    if piles.commanders.is_empty() {
        match total(&piles.main) {
            98 => take_from_sideboard(piles, 2, known),
            99 => take_from_sideboard(piles, 1, known),
            100 => take_from_top(piles, known),
            _ => {}
        }
    }
    let cards = total(&piles.main);
    if piles.commanders.is_empty()
        && (95..=105).contains(&cards)
        && let Some(card) =
            piles.main.iter().chain(&piles.sideboard).find(|it| known.can_command(it))
    {
        let message = format!(
            "this deck of {cards} cards has no commander, though `{}` could be one",
            card.name
        );
        piles.problems.push(doubt(card.span, message, HELP));
    }
}

/// Why a card of the sideboard could be a commander, the best reason first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    Partner,
    Leader,
    /// Only its place says so.
    UnknownCard,
}

/// MTGO, XMage and Cockatrice have no other place for commanders, or for a companion.
fn take_from_sideboard(piles: &mut Piles<'_>, seats: usize, known: Known<'_>) {
    let headed = piles.headed_sideboard;
    let last_block = if headed < piles.sideboard.len() { headed } else { 0 };
    let is_crowded = total(&piles.sideboard[last_block..]) > seats as u64 + 1;
    let mut ranked = Vec::new();
    for (at, entry) in piles.sideboard.iter().enumerate().filter(|(_, entry)| entry.count == 1) {
        let facts = known.facts(entry);
        let claim = match facts {
            Some(card) if card.pairs && seats == 2 => Claim::Partner,
            Some(card) if card.leads => Claim::Leader,
            None if at >= headed && !is_crowded => Claim::UnknownCard,
            _ => continue,
        };
        ranked.push(((facts.is_some_and(|card| card.is_companion), at < headed, claim), at));
    }
    ranked.sort_unstable();
    let is_tied = ranked.get(seats).is_some_and(|next| next.0 == ranked[seats - 1].0);
    let fills_seat = |claim: Claim| seats == 1 || claim != Claim::Leader;
    let filled = ranked.iter().take(seats).filter(|((_, _, claim), _)| fills_seat(*claim)).count();
    let is_sure = !is_tied && !is_crowded && filled == seats;
    let mut chosen: Vec<usize> = ranked.iter().take(seats).map(|(_, at)| *at).collect();
    chosen.sort_unstable();
    for at in chosen.into_iter().rev() {
        piles.commanders.insert(0, piles.sideboard.remove(at));
    }
    if !is_sure {
        warn(piles, "the deck is short of 100 cards without it");
    }
    if piles.commanders.is_empty()
        && !is_crowded
        && let Some(card) = piles.sideboard.get(headed)
    {
        let message =
            format!("`{}` cannot be a commander, so it is read as a sideboard", card.name);
        piles.problems.push(doubt(
            card.span,
            message,
            "write `Commander`, `Deck` or `Sideboard` above it",
        ));
    }
}

/// Moxfield and others write the commanders first, with no mark.
fn take_from_top(piles: &mut Piles<'_>, known: Known<'_>) {
    if piles.blocks.first().is_some_and(|block| matches!(block.opening, Opening::Heading)) {
        return;
    }
    let main = &piles.main;
    let own_block = piles.blocks.get(1).map(|block| block.start).filter(|length| {
        *length <= 2 && main[..*length].iter().all(|entry| known.might_command(entry))
    });
    let leads =
        |entry: &DeckEntry| entry.count == 1 && known.facts(entry).is_some_and(|it| it.leads);
    let seats = own_block.unwrap_or_else(|| match &main[..] {
        [first, second, ..] if known.are_partners(first, second) => 2,
        [first, ..] => usize::from(leads(first)),
        [] => 0,
    });
    piles.commanders = piles.main.drain(..seats).collect();
    if own_block.is_none() {
        warn(piles, "it comes first in a deck of 100 cards");
    }
}

fn warn(piles: &mut Piles<'_>, reason: &str) {
    for card in &piles.commanders {
        let message = format!("`{}` is read as a commander, since {reason}", card.name);
        piles.problems.push(doubt(card.span, message, HELP));
    }
}
