//! Matches a decklist's names to cards.

use super::{DeckEntry, Decklist};
use crate::text::{Diagnostic, Diagnostics, MOST_SUGGESTIONS, fold_name, suggest};
use std::collections::BTreeSet;

/// A deck with one item for each copy of a card, in the order written.
#[derive(Clone, Debug)]
pub(crate) struct Resolved<T> {
    pub main: Vec<T>,
    pub sideboard: Vec<T>,
    pub commanders: Vec<T>,
}

impl Decklist {
    /// Looks every card up with `find`. Each unknown name is reported once, with the nearest of
    /// `names`.
    pub(crate) fn resolve<T: Clone>(
        &self,
        find: impl Fn(&str) -> Option<T>,
        names: &[&str],
    ) -> Result<Resolved<T>, Diagnostics> {
        let mut reported = BTreeSet::new();
        let mut errors = Vec::new();
        let mut expand = |entries: &[DeckEntry]| {
            let mut cards = Vec::new();
            for DeckEntry { count, name, span, .. } in entries {
                if let Some(card) = find(name).or_else(|| find_by_faces(name, &find)) {
                    cards.extend(std::iter::repeat_n(card, *count as usize));
                } else if reported.insert(fold_name(name)) {
                    let names = if errors.len() < MOST_SUGGESTIONS { names } else { &[] };
                    let nearest = |name: &str| suggest(name, names.iter().copied());
                    let faces = faces(name);
                    let meant = nearest(&faces.join(" // ")).or_else(|| nearest(faces.first()?));
                    let message = format!("unknown card `{name}`");
                    errors.push(
                        Diagnostic::error("unknown-card", *span, message).with_suggestion(meant),
                    );
                }
            }
            cards
        };
        let deck = Resolved {
            commanders: expand(&self.commanders),
            main: expand(&self.main),
            sideboard: expand(&self.sideboard),
        };
        if errors.is_empty() {
            Ok(deck)
        } else {
            Err(Diagnostics::new(self.sources.clone(), errors))
        }
    }
}

fn faces(name: &str) -> Vec<&str> {
    name.split('/').map(str::trim).filter(|face| !face.is_empty()).collect()
}

fn find_by_faces<T>(name: &str, find: &impl Fn(&str) -> Option<T>) -> Option<T> {
    let faces = faces(name);
    let [front, back, ..] = faces[..] else { return None };
    // The front alone could be another card, so the rest must be a known face, or a remark.
    let is_remark = front.starts_with(char::is_uppercase) && !back.starts_with(char::is_uppercase);
    find(&faces.join(" // ")).or_else(|| find(front).filter(|_| is_remark || find(back).is_some()))
}
