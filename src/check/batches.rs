//! Parses, checks and lints cards a few at a time. The trees of a large set would otherwise take
//! thirty times the memory of its text, and every pass would miss the processor's cache.

use super::Checker;
use super::scope::Scope;
use crate::lint::{Linter, Review};
use crate::syntax::Unparsed;
use crate::syntax::ast::Item;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

const BATCH: usize = 16;

/// What the checker of a batch only reads, and so shares with that of the definitions.
#[derive(Clone, Default)]
pub(super) struct Shared<T>(Arc<T>);

impl<T> Shared<T> {
    pub fn new(value: T) -> Self {
        Shared(Arc::new(value))
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Clone> DerefMut for Shared<T> {
    fn deref_mut(&mut self) -> &mut T {
        Arc::make_mut(&mut self.0)
    }
}

impl Checker<'_> {
    /// Every definition must have been checked.
    pub(super) fn in_batches(
        mut self,
        tier: usize,
        cards: Vec<Unparsed>,
        linter: Option<&Linter>,
        review: &mut Review,
    ) -> Self {
        let (mut cards, mut batch) = (cards.into_iter(), Vec::new());
        while cards.len() > 0 {
            batch.extend(cards.by_ref().take(BATCH).map(|card| card.parse(&mut self.diagnostics)));
            let before = self.program.extent();
            self = self.batch(tier, &batch, linter, review);
            // A program that is only good for lints need not keep the cards that they have seen.
            if self.unread.is_some() {
                self.program.truncate(before);
                self.behavior.truncate(self.program.node_count());
            }
            batch.drain(..).for_each(|card| review.outline(card));
        }
        self
    }

    /// A checker that borrows from these cards cannot outlive them, so the fields that borrow
    /// nothing move on to a new one.
    pub(super) fn batch(
        self,
        tier: usize,
        cards: &[Item],
        linter: Option<&Linter>,
        review: &mut Review,
    ) -> Self {
        let (defs, tiers, unread) = (self.defs.clone(), self.tiers.clone(), self.unread);
        let mut brief: Checker<'_> = self;
        brief.cards(tier, cards, linter, review);
        let (scope, recorder) = (Scope::default(), None);
        let Checker { program, diagnostics, events, word_tiers, behavior, open, sound, .. } = brief;
        Checker {
            program,
            diagnostics,
            defs,
            tiers,
            events,
            word_tiers,
            behavior,
            open,
            scope,
            sound,
            recorder,
            unread,
        }
    }
}
