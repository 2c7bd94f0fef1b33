//! Matches a decklist's names to cards.

use super::known::{CardFacts, Known};
use super::{DeckEntry, Decklist, reading};
use crate::ir::{CardId, Program};
use crate::text::{Diagnostic, Diagnostics, MOST_SUGGESTIONS, fold_name, suggest};
use std::collections::BTreeSet;
use std::sync::Arc;

/// A deck with one item for each copy of a card, in the order written.
#[derive(Clone, Debug)]
pub(crate) struct Resolved {
    pub main: Vec<CardId>,
    pub sideboard: Vec<CardId>,
    pub commanders: Vec<CardId>,
    /// The same deck by name, with its warnings.
    pub list: Decklist,
    /// Whether an unknown card of the sideboard was left out.
    pub lacks_cards: bool,
}

impl Decklist {
    /// Reads the list again with what `find` knows, and looks every card up. Each unknown name is
    /// reported once, with the nearest of `names`.
    pub(crate) fn resolve(
        &self,
        program: &Program,
        find: impl Fn(&str) -> Option<CardId>,
        names: &[&str],
    ) -> Result<Resolved, Diagnostics> {
        let lookup = |name: &str| find(name).or_else(|| find_by_faces(name, &find));
        let facts = |name: &str| lookup(name).map(|card| CardFacts::of(&program[card], program));
        let (listing, known) = (Arc::clone(&self.listing), Known::from_library(&facts));
        let mut list = reading::read(listing, known, program.limits.deck_cards)?;

        let (mut reported, mut unknown) = (BTreeSet::new(), Vec::new());
        let mut expand = |entries: &mut Vec<DeckEntry>, is_needed: bool| {
            let mut cards = Vec::new();
            entries.retain(|entry| {
                let found = lookup(&entry.name);
                if let Some(card) = found {
                    cards.extend(std::iter::repeat_n(card, entry.count as usize));
                } else if reported.insert(fold_name(&entry.name)) {
                    let names = if unknown.len() < MOST_SUGGESTIONS { names } else { &[] };
                    unknown.push(unknown_card(entry, is_needed, names));
                }
                found.is_some()
            });
            cards
        };
        let commanders = expand(&mut list.commanders, true);
        let main = expand(&mut list.main, true);
        let sideboard = expand(&mut list.sideboard, false);
        let unknown = Diagnostics::new(self.listing.sources.clone(), unknown);
        if unknown.has_errors() {
            return Err(unknown);
        }
        let lacks_cards = !unknown.is_empty();
        list.warnings.extend(unknown.list);
        Ok(Resolved { main, sideboard, commanders, list, lacks_cards })
    }
}

fn unknown_card(entry: &DeckEntry, is_needed: bool, names: &[&str]) -> Diagnostic {
    let DeckEntry { name, span, .. } = entry;
    let nearest = |name: &str| suggest(name, names.iter().copied());
    let faces = faces(name);
    let meant = nearest(&faces.join(" // ")).or_else(|| nearest(faces.first()?));
    let problem = if is_needed {
        Diagnostic::error("unknown-card", *span, format!("unknown card `{name}`"))
    } else {
        let message = format!("unknown card `{name}` is left out of the sideboard");
        Diagnostic::warning("unknown-card", *span, message)
    };
    problem.with_suggestion(meant)
}

/// A reversible printing has a card on both sides, so its name repeats a face.
fn faces(name: &str) -> Vec<&str> {
    let mut seen = BTreeSet::new();
    let faces = name.split('/').map(str::trim);
    faces.filter(|face| !face.is_empty() && seen.insert(fold_name(face))).collect()
}

fn find_by_faces(name: &str, find: &impl Fn(&str) -> Option<CardId>) -> Option<CardId> {
    let faces = faces(name);
    find(&faces.join(" // ")).or_else(|| {
        let [front, back, ..] = faces[..] else { return None };
        // The front alone could be another card, so the rest must be a known face, or a remark.
        let is_remark =
            front.starts_with(char::is_uppercase) && !back.starts_with(char::is_uppercase);
        find(front).filter(|_| is_remark || find(back).is_some())
    })
}
