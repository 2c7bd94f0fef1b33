//! Decklists, as the common deck builders and clients export them.
//!
//! A reader (`plain`, `table` or `xml`) turns a file into rows, and `reading` turns the rows into a
//! deck. That second step runs once without a library, and again with what one knows.

mod card_line;
mod columns;
mod commanders;
mod heading;
mod known;
mod labels;
mod layout;
mod plain;
mod reading;
mod resolve;
mod rows;
mod sections;
mod table;
#[cfg(test)]
mod tests;
mod xml;

pub(crate) use resolve::Resolved;

use crate::Limits;
use crate::text::{Diagnostic, Diagnostics, Sources, Span, decode, too_large};
use known::Known;
use rows::{Listing, Rows};
use std::sync::Arc;

/// The cards of a deck by name.
///
/// Some lists can be read in two ways. [`Decklist::parse`] gives the reading that the text alone
/// suggests, and [`Library::settle_deck`](crate::Library::settle_deck) the one that a game uses.
///
/// ```
/// let deck = cardscript::Decklist::parse("deck.txt", b"20 Forest\nSideboard\n2x Island")?;
/// assert_eq!((deck.main()[0].count, deck.main()[0].name.as_str()), (20, "Forest"));
/// assert_eq!(deck.sideboard()[0].line, 3);
/// # Ok::<(), cardscript::Diagnostics>(())
/// ```
#[derive(Clone, Debug)]
pub struct Decklist {
    main: Vec<DeckEntry>,
    sideboard: Vec<DeckEntry>,
    commanders: Vec<DeckEntry>,
    warnings: Vec<Diagnostic>,
    listing: Arc<Listing>,
}

/// One line of a decklist.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DeckEntry {
    /// How many copies, at least one.
    pub count: u32,
    /// The card's name as written, without its set, number or tags.
    pub name: String,
    /// The line of the file, from 1.
    pub line: usize,
    pub(crate) span: Span,
}

impl Decklist {
    /// Reads a decklist, telling its format from its content. `file_name` is only for messages.
    ///
    /// # Errors
    ///
    /// Every line that cannot be read, or that the list holds no cards or far too many.
    pub fn parse(file_name: &str, bytes: &[u8]) -> Result<Decklist, Diagnostics> {
        Decklist::parse_within(file_name, bytes, Limits::DEFAULT)
    }

    /// The same, with other limits than the default ones.
    ///
    /// # Errors
    ///
    /// As for [`Decklist::parse`].
    pub fn parse_within(
        file_name: &str,
        bytes: &[u8],
        limits: Limits,
    ) -> Result<Decklist, Diagnostics> {
        let is_too_large = bytes.len() > limits.file_bytes;
        let text = if is_too_large { String::new() } else { decode(bytes) };
        // Lines are counted by line feeds, so a lone carriage return becomes one.
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let mut sources = Sources::default();
        let file = sources.add(file_name, text.as_str());
        let mut rows = Rows::new(sources, file, limits);
        let start = rows.span(0, 0);
        let most_lines = limits.deck_cards.max(Limits::DEFAULT.deck_cards).saturating_mul(10);
        if is_too_large {
            rows.fail(start, format!("this file {}", too_large(limits.file_bytes)));
        } else if text.contains('\0') {
            rows.fail(start, "this is not a text file, so not a decklist");
        } else if memchr::memchr2_iter(b'\n', b'<', text.as_bytes()).nth(most_lines).is_some() {
            rows.fail(start, format!("a decklist has at most {most_lines} lines and tags"));
        } else if text.trim_start().starts_with('<') {
            xml::read(&text, &mut rows);
        } else if let Some(table) = table::Table::find(&text) {
            table.read(&mut rows);
        } else {
            plain::read(&text, &mut rows);
        }
        reading::read(Arc::new(rows.finish()), Known::NOTHING, limits.deck_cards)
    }

    /// The main deck, without the commanders.
    pub fn main(&self) -> &[DeckEntry] {
        &self.main
    }

    /// The sideboard, with any companion.
    pub fn sideboard(&self) -> &[DeckEntry] {
        &self.sideboard
    }

    /// The commanders, if there are any.
    pub fn commanders(&self) -> &[DeckEntry] {
        &self.commanders
    }

    /// Where this reading is in doubt and, once the list is settled, the cards of its sideboard
    /// that were left out as unknown.
    pub fn warnings(&self) -> Diagnostics {
        Diagnostics::new(self.listing.sources.clone(), self.warnings.clone())
    }
}

/// Where a row gives several, the first of them counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Section {
    Commander,
    Companion,
    /// Maybeboards and the like.
    LeftOut,
    Sideboard,
    /// Either tokens, or the cards of the deck that make them.
    Tokens,
    Main,
}

fn total(entries: &[DeckEntry]) -> u64 {
    entries.iter().map(|entry| u64::from(entry.count)).sum()
}

/// The usual sizes of a deck: 100.2b, 100.2a, with twenty more for a companion, and 903.5a.
fn is_whole(cards: u64) -> bool {
    matches!(cards, 40 | 60 | 80 | 100)
}

fn doubt(span: Span, message: impl Into<String>, help: &str) -> Diagnostic {
    Diagnostic::warning("deck-doubt", span, message).with_help(help)
}
