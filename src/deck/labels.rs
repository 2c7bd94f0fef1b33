//! Tells cards from titles and headings, where a row could be either.

use super::heading::Heading;
use super::known::Known;
use super::rows::{Listed, Row};
use super::{DeckEntry, Section, is_whole};

/// A row, once it is decided what it is.
#[derive(Clone, Copy)]
pub(super) enum Line<'a> {
    Blank,
    Title(&'a DeckEntry),
    Heading(Heading),
    /// A heading whose words mean nothing here.
    Label(&'a DeckEntry),
    Card(&'a Listed),
}

/// A line without a count that stands where a title or a heading would, but may be a card.
pub(super) struct Doubtful<'a> {
    pub at: usize,
    pub card: &'a Listed,
    /// It is at the top, and a blank row or a heading follows it.
    pub stands_apart: bool,
}

impl Line<'_> {
    fn is_counted(&self) -> bool {
        matches!(self, Line::Card(card) if !card.is_bare)
    }
}

/// The doubtful lines are given as titles and labels.
pub(super) fn read<'a>(rows: &'a [Row], known: Known<'_>) -> (Vec<Line<'a>>, Vec<Doubtful<'a>>) {
    let mut lines = Vec::with_capacity(rows.len());
    for (at, row) in rows.iter().enumerate() {
        lines.push(match row {
            Row::Blank => Line::Blank,
            Row::Heading(heading) => Line::Heading(*heading),
            Row::Label(label) => Line::Label(label),
            Row::Card(card) => match card.heading {
                Some(heading) if counts_a_group(card, &rows[at + 1..], known) => {
                    Line::Heading(heading)
                }
                _ => Line::Card(card),
            },
        });
    }
    let doubtful = mark_labels(&mut lines, known);
    (lines, doubtful)
}

/// Whether a row such as `24 Lands` is a heading: it names no card, and either is worded as only a
/// heading would be, or counts the cards below it.
fn counts_a_group(card: &Listed, below: &[Row], known: Known<'_>) -> bool {
    let name = card.entry.name.as_str();
    let lower = name.to_lowercase();
    let is_worded_so = !name.contains(char::is_lowercase)
        || ["s", ":", "board", "deck", "total"].into_iter().any(|end| lower.ends_with(end));
    let group = below.iter().map_while(|row| match row {
        Row::Card(card) if card.heading.is_none() => Some(u64::from(card.entry.count)),
        _ => None,
    });
    !known.is_card(&card.entry)
        && (is_worded_so || group.sum::<u64>() == u64::from(card.entry.count))
}

/// In a list whose cards have counts, a line without one is a title at the top, and a heading where
/// it opens a block or follows a whole deck. If any other card lacks a count, they are all cards.
fn mark_labels<'a>(lines: &mut [Line<'a>], known: Known<'_>) -> Vec<Doubtful<'a>> {
    let Some(titles) = end_of_titles(lines, known) else { return Vec::new() };
    let mut labels = Vec::new();
    let (mut counts_are_optional, mut section, mut cards) = (false, Section::Main, 0);
    for (at, line) in lines.iter().copied().enumerate() {
        match line {
            Line::Heading(Heading::Section(next)) => section = next,
            Line::Card(card) if matches!(section, Section::Commander | Section::Companion) => {
                cards += u64::from(card.entry.count);
                section = Section::Main;
            }
            Line::Card(card) if card.is_bare => {
                let opens_block =
                    is_whole(cards) || matches!(lines[..at].last(), Some(Line::Blank));
                let next = lines[at + 1..].iter().find(|line| !matches!(line, Line::Blank));
                if at < titles || (opens_block && next.is_some_and(Line::is_counted)) {
                    labels.push((at, card));
                } else {
                    counts_are_optional |= matches!(section, Section::Main | Section::Sideboard);
                }
            }
            Line::Card(card) => cards += u64::from(card.entry.count),
            _ => {}
        }
    }
    let mut doubtful = Vec::new();
    for (at, card) in labels {
        let (is_title, next) = (at < titles, lines.get(at + 1).copied());
        if counts_are_optional && !matches!(next, Some(Line::Heading(_))) {
            continue;
        }
        lines[at] = if is_title { Line::Title(&card.entry) } else { Line::Label(&card.entry) };
        if !known.has_library() || known.is_card(&card.entry) {
            let stands_apart = is_title && matches!(next, Some(Line::Blank | Line::Heading(_)));
            doubtful.push(Doubtful { at, card, stands_apart });
        }
    }
    doubtful
}

/// How many lines at the top may be titles. `None` for a list of nothing but names.
fn end_of_titles(lines: &[Line<'_>], known: Known<'_>) -> Option<usize> {
    let top = lines
        .iter()
        .position(|line| line.is_counted() || matches!(line, Line::Heading(_) | Line::Label(_)))?;
    let is_set_off = matches!(lines[..top].last(), Some(Line::Blank))
        || matches!(lines[top], Line::Heading(it) if it != Heading::Section(Section::Sideboard));
    let names_a_card = |line: &Line<'_>| matches!(line, Line::Card(it) if known.is_card(&it.entry));
    if is_set_off && known.has_library() && !lines[..top].iter().any(names_a_card) {
        return Some(top);
    }
    Some(lines[..top].iter().position(|line| matches!(line, Line::Card(_))).map_or(0, |at| at + 1))
}
