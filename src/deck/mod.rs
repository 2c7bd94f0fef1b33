//! Decklists, as the common deck builders and clients export them.

mod card_line;
mod heading;
mod layout;
mod plain;
mod resolve;
#[cfg(test)]
mod tests;
mod xml;

pub(crate) use resolve::Resolved;

use crate::Limits;
use crate::text::too_large;
use crate::text::{Diagnostic, Diagnostics, FileId, Location, Sources, Span, decode, fold_name};
use std::collections::BTreeSet;

/// A larger count on one line is a slip, unless a host allows far larger decks.
const MOST_COPIES: usize = 1_000;

/// The cards of a deck by name, not yet matched to any scripts.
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
    sources: Sources,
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
        let mut builder = Builder { limits, ..Builder::default() };
        if bytes.len() > limits.file_bytes {
            builder.file = builder.sources.add(file_name, "");
            builder.fail(builder.span(0, 0), format!("this file {}", too_large(limits.file_bytes)));
            return builder.finish();
        }
        // Lines are counted by line feeds, so a lone carriage return becomes one.
        let text = decode(bytes).replace("\r\n", "\n").replace('\r', "\n");
        builder.file = builder.sources.add(file_name, text.as_str());
        let most_lines = limits.deck_cards.max(Limits::DEFAULT.deck_cards).saturating_mul(10);
        if text.contains('\0') {
            builder.fail(builder.span(0, 0), "this is not a text file, so not a decklist");
        } else if memchr::memchr2_iter(b'\n', b'<', text.as_bytes()).nth(most_lines).is_some() {
            let message = format!("a decklist has at most {most_lines} lines and tags");
            builder.fail(builder.span(0, 0), message);
        } else if text.trim_start().starts_with('<') {
            xml::read(&text, &mut builder);
        } else {
            plain::read(&text, &mut builder);
        }
        builder.finish()
    }

    /// Refuses a list of more than `most` cards.
    pub(crate) fn fits(&self, most: usize) -> Result<(), Diagnostics> {
        match excess([&self.main, &self.commanders, &self.sideboard].into_iter().flatten(), most) {
            Some(error) => Err(Diagnostics::new(self.sources.clone(), vec![error])),
            None => Ok(()),
        }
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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Section {
    Main,
    Sideboard,
    Commander,
    Companion,
    /// Maybeboards, tokens and the like.
    LeftOut,
}

/// Gathers what a reader finds.
#[derive(Default)]
struct Builder {
    limits: Limits,
    sources: Sources,
    file: FileId,
    main: Vec<DeckEntry>,
    sideboard: Vec<DeckEntry>,
    commanders: Vec<DeckEntry>,
    companions: Vec<DeckEntry>,
    errors: Vec<Diagnostic>,
}

fn total(entries: &[DeckEntry]) -> u64 {
    entries.iter().map(|entry| u64::from(entry.count)).sum()
}

/// An error at the line that takes a deck past `most` cards.
fn excess<'a>(mut entries: impl Iterator<Item = &'a DeckEntry>, most: usize) -> Option<Diagnostic> {
    let mut cards = 0;
    let last = entries.find(|entry| {
        cards += u64::from(entry.count);
        cards > most as u64
    })?;
    Some(Diagnostic::error(
        "deck-count",
        last.span,
        format!("a decklist holds at most {most} cards"),
    ))
}

impl Builder {
    fn span(&self, start: usize, end: usize) -> Span {
        Span::new(self.file, start, end)
    }

    fn fail(&mut self, span: Span, message: impl Into<String>) {
        self.errors.push(Diagnostic::error("deck-syntax", span, message));
    }

    fn add(&mut self, section: Section, count: &str, name: &str, span: Span) {
        let list = match section {
            Section::Main => &mut self.main,
            Section::Sideboard => &mut self.sideboard,
            Section::Commander => &mut self.commanders,
            Section::Companion => &mut self.companions,
            Section::LeftOut => return,
        };
        let most = MOST_COPIES.max(self.limits.deck_cards / 10);
        match count.parse::<u32>() {
            _ if name.is_empty() => self.fail(span, "expected a card's name"),
            Ok(0) => {}
            Ok(count) if count as usize <= most => {
                let line = Location::of(span, &self.sources).line;
                list.push(DeckEntry { count, name: name.to_owned(), line, span });
            }
            _ => {
                let message = format!(
                    "`{count}` is not a count of cards: expected a whole number up to {most}"
                );
                self.errors.push(Diagnostic::error("deck-count", span, message));
            }
        }
    }

    /// MTGO and XMage have no place for commanders but the sideboard. One or two single cards
    /// there that bring the deck to exactly 100 (903.5a) are taken as such.
    fn promote_commanders(&mut self, from: usize) {
        let last = &self.sideboard[from..];
        if self.commanders.is_empty()
            && last.len() <= 2
            && last.iter().all(|entry| entry.count == 1)
            && total(&self.main) + total(last) == 100
        {
            self.commanders = self.sideboard.split_off(from);
        }
    }

    fn finish(mut self) -> Result<Decklist, Diagnostics> {
        let all = [&self.main, &self.commanders, &self.sideboard, &self.companions];
        self.errors.extend(excess(all.into_iter().flatten(), self.limits.deck_cards));
        if self.errors.is_empty() && self.main.is_empty() && self.commanders.is_empty() {
            let error = Diagnostic::error("deck-empty", self.span(0, 0), "the deck has no cards");
            self.errors.push(error.with_help("write one card a line, such as `20 Forest`"));
        }
        if !self.errors.is_empty() {
            return Err(Diagnostics::new(self.sources, self.errors));
        }
        let Builder { main, mut sideboard, commanders, mut companions, sources, .. } = self;
        // Arena lists a companion under its own heading and again in the sideboard.
        let listed: BTreeSet<_> = sideboard.iter().map(|entry| fold_name(&entry.name)).collect();
        companions.retain(|entry| !listed.contains(&fold_name(&entry.name)));
        sideboard.append(&mut companions);
        Ok(Decklist { main, sideboard, commanders, sources })
    }
}
