//! What a file says, row by row, before anything is inferred.

use super::heading::Heading;
use super::{DeckEntry, Section};
use crate::Limits;
use crate::text::{Diagnostic, FileId, Location, Sources, Span};

/// A larger count on one line is a slip, unless a host allows far larger decks.
const MOST_COPIES: usize = 1_000;

#[derive(Debug)]
pub(super) enum Row {
    Blank,
    Heading(Heading),
    /// A heading whose words mean nothing here.
    Label(DeckEntry),
    Card(Listed),
}

/// A row that may name a card.
#[derive(Debug)]
pub(super) struct Listed {
    pub entry: DeckEntry,
    /// Where the row itself says that the card goes.
    pub section: Option<Section>,
    /// A name alone, which could also be a title or a heading.
    pub is_bare: bool,
    /// `#!Commander` marks a commander on Deckstats, but is any user's tag on Moxfield.
    pub has_commander_tag: bool,
    /// What else it could be, as `24 Lands` could.
    pub heading: Option<Heading>,
    /// An error, unless the row is in a section that is left out.
    pub problem: Option<Box<Diagnostic>>,
}

#[derive(Debug)]
pub(super) struct Listing {
    pub sources: Sources,
    pub file: FileId,
    pub rows: Vec<Row>,
    pub problems: Vec<Diagnostic>,
}

/// Gathers what a reader finds.
pub(super) struct Rows {
    listing: Listing,
    most_copies: usize,
}

impl Rows {
    pub fn new(sources: Sources, file: FileId, limits: Limits) -> Rows {
        let listing = Listing { sources, file, rows: Vec::new(), problems: Vec::new() };
        Rows { listing, most_copies: MOST_COPIES.max(limits.deck_cards / 10) }
    }

    pub fn span(&self, start: usize, length: usize) -> Span {
        Span::new(self.listing.file, start, start + length)
    }

    pub fn push(&mut self, row: Row) {
        self.listing.rows.push(row);
    }

    pub fn report(&mut self, problem: Diagnostic) {
        self.listing.problems.push(problem);
    }

    pub fn fail(&mut self, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::error("deck-syntax", span, message));
    }

    pub fn card(&self, count: &str, name: &str, span: Span) -> Listed {
        let most = self.most_copies;
        let copies = count.parse::<u32>().ok().filter(|copies| *copies as usize <= most);
        let problem = if name.is_empty() {
            Some(Diagnostic::error("deck-syntax", span, "expected a card's name"))
        } else if copies.is_none() {
            let message =
                format!("`{count}` is not a count of cards: expected a whole number up to {most}");
            Some(Diagnostic::error("deck-count", span, message))
        } else {
            None
        };
        let line = Location::of(span, &self.listing.sources).line;
        Listed {
            entry: DeckEntry { count: copies.unwrap_or(0), name: name.to_owned(), line, span },
            section: None,
            is_bare: false,
            has_commander_tag: false,
            heading: None,
            problem: problem.map(Box::new),
        }
    }

    pub fn finish(self) -> Listing {
        self.listing
    }
}
