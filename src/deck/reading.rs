//! Makes a deck of a file's rows: infers what they leave unsaid, and says where that is in doubt.

use super::known::Known;
use super::labels::{self, Line};
use super::layout::{self, Split};
use super::rows::{Listing, Row};
use super::sections::{self, Block, Opening, Piles, Skipped};
use super::{DeckEntry, Decklist, Section, commanders, doubt, is_whole, total};
use crate::text::{Diagnostic, Diagnostics, Severity, Span, fold_name};
use std::collections::BTreeSet;
use std::sync::Arc;

pub(super) fn read(
    listing: Arc<Listing>,
    known: Known<'_>,
    most_cards: usize,
) -> Result<Decklist, Diagnostics> {
    let Piles { main, mut sideboard, commanders, mut companions, mut problems, .. } =
        best_reading(&listing.rows, known);
    // Arena lists a companion under its own heading and again in the sideboard.
    if !companions.is_empty() {
        let listed: BTreeSet<_> = sideboard.iter().map(|entry| fold_name(&entry.name)).collect();
        companions.retain(|entry| !listed.contains(&fold_name(&entry.name)));
        sideboard.append(&mut companions);
    }
    problems.extend_from_slice(&listing.problems);
    problems.extend(excess(main.iter().chain(&commanders).chain(&sideboard), most_cards));
    let (mut errors, warnings): (Vec<_>, Vec<_>) =
        problems.into_iter().partition(|problem| problem.severity == Severity::Error);
    if errors.is_empty() && main.is_empty() && commanders.is_empty() {
        let start = Span::new(listing.file, 0, 0);
        let error = Diagnostic::error("deck-empty", start, "the deck has no cards");
        errors.push(error.with_help("write one card a line, such as `20 Forest`"));
    }
    if errors.is_empty() {
        Ok(Decklist { main, sideboard, commanders, warnings, listing })
    } else {
        Err(Diagnostics::new(listing.sources.clone(), errors))
    }
}

/// An error at the line that takes a deck past `most` cards.
fn excess<'a>(mut entries: impl Iterator<Item = &'a DeckEntry>, most: usize) -> Option<Diagnostic> {
    let mut cards = 0;
    let last = entries.find(|entry| {
        cards += u64::from(entry.count);
        cards > most as u64
    })?;
    let message = format!("a decklist holds at most {most} cards");
    Some(Diagnostic::error("deck-count", last.span, message))
}

/// Reads the lines that could be cards or headings both ways, and keeps the likelier deck.
fn best_reading<'a>(rows: &'a [Row], known: Known<'_>) -> Piles<'a> {
    let (mut lines, doubtful) = labels::read(rows, known);
    let without = arrange(&lines, known);
    let is_whole_without = is_whole(without.deck_size());
    if doubtful.is_empty() || (is_whole_without && !known.has_library()) {
        return without;
    }
    for line in &doubtful {
        lines[line.at] = Line::Card(line.card);
    }
    let mut with = arrange(&lines, known);
    if is_whole(with.deck_size()) || without.deck_size() == 0 {
        return with;
    }
    if is_whole_without || !known.has_library() || doubtful.iter().all(|line| line.stands_apart) {
        return without;
    }
    for line in &doubtful {
        let DeckEntry { name, span, .. } = &line.card.entry;
        let message = format!("`{name}` has no count, and is read as one copy of that card");
        with.problems.push(doubt(*span, message, "write its count, or `//` before a title"));
    }
    with
}

fn arrange<'a>(lines: &[Line<'a>], known: Known<'_>) -> Piles<'a> {
    let mut piles = sections::sort(lines, known);
    infer_sideboard(&mut piles, known);
    settle_tokens(&mut piles, known);
    commanders::infer(&mut piles, known);
    report_skipped(&mut piles, known);
    piles
}

fn infer_sideboard(piles: &mut Piles<'_>, known: Known<'_>) {
    let [_, .., Block { start, opening }] = piles.blocks[..] else { return };
    let (before, last) = piles.main.split_at(start);
    let commanders = total(&piles.commanders);
    let deck = total(before) + commanders;
    let is_label = |block: &&Block<'_>| matches!(block.opening, Opening::Label(_));
    let label = match opening {
        _ if piles.has_sideboard_heading || !piles.sideboard.is_empty() => return,
        Opening::Nothing => None,
        // Among other unknown headings it is one more category, unless a whole deck is above it.
        Opening::Label(label) if is_whole(deck) => Some(label),
        Opening::Label(label) if deck > 40 && piles.blocks.iter().filter(is_label).count() == 1 => {
            Some(label)
        }
        Opening::Label(_) | Opening::Heading => return,
    };
    let split = Split { before, last, blocks: piles.blocks.len(), commanders };
    let verdict = layout::judge(&split, known);
    if !verdict.is_sure && label.is_none() {
        let place = if verdict.is_sideboard { "a sideboard" } else { "part of the main deck" };
        let message = format!("the {} cards from here on are read as {place}", total(last));
        piles.problems.push(doubt(last[0].span, message, "write `Sideboard` or `Deck` above them"));
    }
    if verdict.is_sideboard {
        piles.sideboard = piles.main.split_off(start);
        if let Some(skipped) = piles.skipped.iter_mut().rfind(|it| Some(it.line) == label) {
            skipped.section = Some(Section::Sideboard);
        }
    }
}

/// `Tokens` heads either the tokens that a deck makes, or the cards that make them.
fn settle_tokens(piles: &mut Piles<'_>, known: Known<'_>) {
    let (tokens, deck) = (std::mem::take(&mut piles.tokens), piles.deck_size());
    let may_be_cards = !known.has_library() || tokens.iter().any(|entry| known.is_card(entry));
    if may_be_cards && !is_whole(deck) && is_whole(deck + total(&tokens)) {
        return piles.main.extend(tokens);
    }
    for entry in tokens {
        let is_card = known.is_card(&entry);
        let reading = match (is_card, is_whole(deck)) {
            (false, true) => continue,
            (true, false) => "a card of the deck",
            _ => "a token, and left out",
        };
        let message = format!("`{}` is under `Tokens`, and is read as {reading}", entry.name);
        piles.problems.push(doubt(entry.span, message, "list it under `Deck` or `Maybeboard`"));
        if is_card && !is_whole(deck) {
            piles.main.push(entry);
        }
    }
}

/// A title or an unknown heading passes in silence only if it is no card and the deck is whole.
fn report_skipped(piles: &mut Piles<'_>, known: Known<'_>) {
    let deck = piles.deck_size();
    for Skipped { line, section, cards_before } in std::mem::take(&mut piles.skipped) {
        let is_card = known.is_card(line);
        let could_end_deck = cards_before == 60 && deck != 100;
        let is_harmless = is_whole(deck) && !is_card && !could_end_deck;
        let reading = match section {
            None | Some(Section::Main) if is_harmless => continue,
            None => "a title",
            Some(Section::Main) => "a heading within the main deck",
            Some(Section::Sideboard) => "a heading of the sideboard",
            Some(_) => "a heading of cards that are left out",
        };
        let what = if is_card { " names a card, but" } else { "" };
        let message = format!("`{}`{what} is read as {reading}", line.name);
        let help = "give a card a count, call a section `Deck` or `Sideboard`, or write `//` first";
        piles.problems.push(doubt(line.span, message, help));
    }
}
