//! Reads every format that has one card a line.

use super::card_line::{self, CardLine, strip_prefix_blind};
use super::heading::{self, Heading};
use super::{Builder, Section, layout};

/// XMage's lines about the deck.
const NOTES: [&str; 4] = ["NAME:", "AUTHOR:", "LAYOUT MAIN:", "LAYOUT SIDEBOARD:"];

enum Row<'a> {
    Blank,
    Title,
    Heading(Heading),
    /// A comment that names a group. It is weaker than a heading, since it may be just a remark.
    GroupComment,
    Card(CardLine<'a>),
}

impl Row<'_> {
    fn is_bare_name(&self) -> bool {
        matches!(self, Row::Card(CardLine { count: None, decorated: false, .. }))
    }
}

pub(super) fn read(text: &str, deck: &mut Builder) {
    let lines =
        text.lines().map(|l| l.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}'));
    let forge = lines.clone().any(|line| {
        ["[metadata]", "[main]"].iter().any(|section| line.eq_ignore_ascii_case(section))
    });
    let mut rows: Vec<Row> = lines.filter_map(|line| classify(line, forge)).collect();
    find_titles(&mut rows);

    let mut section = Section::Main;
    // Groups straight after a section's heading are inside that section.
    let (mut section_is_empty, mut nests_groups) = (true, false);
    let (mut after_blank, mut last_block_is_headed, mut sideboard_is_headed) = (true, false, false);
    let (mut main_blocks, mut last_side_block) = (Vec::new(), 0);
    for row in rows {
        let in_preamble = matches!(section, Section::Commander | Section::Companion);
        match row {
            Row::Title => {}
            Row::Blank => {
                after_blank = true;
                if in_preamble && !section_is_empty && !forge {
                    section = Section::Main;
                }
            }
            Row::Heading(Heading::Section(next)) => {
                (section, section_is_empty, nests_groups) = (next, true, false);
                sideboard_is_headed |= next == Section::Sideboard;
            }
            Row::Heading(Heading::Group) | Row::GroupComment => {
                nests_groups |= section_is_empty;
                if in_preamble || !nests_groups && matches!(row, Row::Heading(_)) {
                    section = Section::Main;
                }
                last_block_is_headed |= after_blank && !deck.main.is_empty();
                after_blank = false;
            }
            Row::Card(card) => {
                let goes_to = card.section.unwrap_or(section);
                match goes_to {
                    Section::Main if after_blank || main_blocks.is_empty() => {
                        main_blocks.push(deck.main.len());
                        last_block_is_headed = false;
                    }
                    Section::Sideboard if after_blank => last_side_block = deck.sideboard.len(),
                    _ => {}
                }
                let start = card.name.as_ptr().addr() - text.as_ptr().addr();
                let span = deck.span(start, start + card.name.len());
                deck.add(goes_to, card.count.unwrap_or("1"), card.name, span);
                (section_is_empty, after_blank) = (false, false);
            }
        }
    }

    if let [_, .., last] = main_blocks[..]
        && !(forge || last_block_is_headed || sideboard_is_headed)
        && deck.sideboard.is_empty()
        && layout::is_sideboard(&deck.main[..last], &deck.main[last..], main_blocks.len())
    {
        deck.sideboard = deck.main.split_off(last);
    }
    if !sideboard_is_headed || last_side_block > 0 {
        deck.promote_commanders(last_side_block);
    }
}

/// `None` for a line that says nothing about the cards.
fn classify(line: &str, forge: bool) -> Option<Row<'_>> {
    // A spreadsheet's empty row, or a rule drawn across the page.
    if line.chars().all(|c| c.is_whitespace() || matches!(c, ',' | ';' | '-' | '=' | '_')) {
        return Some(Row::Blank);
    }
    let heading = heading::read(line);
    if line.starts_with("//") || line.starts_with('#') {
        return heading.map(|heading| match heading {
            Heading::Group => Row::GroupComment,
            section => Row::Heading(section),
        });
    }
    if NOTES.iter().any(|note| strip_prefix_blind(line, note).is_some()) {
        return None;
    }
    if let Some(heading) = heading {
        return Some(Row::Heading(heading));
    }
    let card = card_line::read(line);
    if card.count.is_none() && line.starts_with('[') && card.name.is_empty() {
        let other = if forge { Heading::Section(Section::LeftOut) } else { Heading::Group };
        return Some(Row::Heading(other));
    }
    let is_group = card.count.is_none() && card.section.is_none() && line.ends_with(':');
    Some(if is_group { Row::Heading(Heading::Group) } else { Row::Card(card) })
}

/// In a list whose cards have counts, a first line without one is a title, and one that
/// opens a later block is a heading. Where any other card lacks a count, they are all cards.
fn find_titles(rows: &mut [Row]) {
    let is_counted = |row: &Row| matches!(row, Row::Card(_)) && !row.is_bare_name();
    let first_heading = rows.iter().position(|row| matches!(row, Row::Heading(_)));
    let Some(first_counted) = rows.iter().position(is_counted).or(first_heading) else { return };
    let top = first_heading.unwrap_or(usize::MAX).min(first_counted);
    let mut labels = Vec::new();
    let mut counts_are_optional = false;
    let mut section = Section::Main;
    for (index, row) in rows.iter().enumerate() {
        if let Row::Heading(Heading::Section(next)) = row {
            section = *next;
        } else if row.is_bare_name() {
            let opens_block = index == 0 || matches!(rows[index - 1], Row::Blank);
            let is_title = index < top && labels.is_empty();
            if is_title || opens_block && rows.get(index + 1).is_some_and(is_counted) {
                labels.push((index, is_title));
            } else {
                counts_are_optional |= section != Section::LeftOut;
            }
        }
    }
    for (index, is_title) in labels {
        let stands_apart = matches!(rows.get(index + 1), Some(Row::Heading(_)));
        if !counts_are_optional || stands_apart {
            rows[index] = if is_title { Row::Title } else { Row::Heading(Heading::Group) };
        }
    }
}
