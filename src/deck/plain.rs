//! Reads every format that has one card a line.

use super::Section;
use super::card_line::{self, CardLine, starts_with_error_value, strip_prefix_blind};
use super::heading::{self, Heading};
use super::rows::{Listed, Row, Rows};

/// Lines about the deck, most of them XMage's.
const NOTES: [&str; 5] = ["NAME:", "AUTHOR:", "FORMAT:", "LAYOUT MAIN:", "LAYOUT SIDEBOARD:"];

/// The sections of a Forge file that hold no card of the deck.
const FORGE_EXTRAS: [&str; 9] = [
    "[metadata]",
    "[avatar]",
    "[conspiracy]",
    "[contraptions]",
    "[dungeon]",
    "[planes]",
    "[quest]",
    "[schemes]",
    "[shop]",
];

pub(super) fn read(text: &str, rows: &mut Rows) {
    let lines: Vec<&str> = text
        .lines()
        .map(|line| line.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}'))
        .collect();
    let is_forge = lines.iter().any(|line| is_one_of(line, &["[metadata]", "[main]"]));
    let mut previous = "";
    for (at, line) in lines.iter().copied().enumerate() {
        // Arena's `About` holds the deck's name.
        let is_about = is_one_of(line, &["about"])
            || (is_one_of(previous, &["about"]) && strip_prefix_blind(line, "name").is_some());
        previous = line;
        if is_about || (is_forge && line.is_empty()) {
            continue;
        }
        if is_forge && is_one_of(line, &FORGE_EXTRAS) {
            rows.push(Row::Heading(Heading::Section(Section::LeftOut)));
        } else if lines.get(at + 1).is_some_and(|next| is_category_of(line, next)) {
            rows.push(Row::Heading(Heading::Group));
        } else {
            read_line(line, offset(text, line), rows);
        }
    }
}

fn is_one_of(line: &str, words: &[&str]) -> bool {
    words.iter().any(|word| line.eq_ignore_ascii_case(word))
}

/// Where `part`, a slice of `text`, starts in it.
fn offset(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

/// Archidekt heads each category with its name, which may be any word, such as `Tokens`.
fn is_category_of(line: &str, next: &str) -> bool {
    let card = card_line::read(next);
    let name = line.trim_start_matches(['#', '/', ' ']);
    card.section.is_none() && !name.is_empty() && card.category == Some(name)
}

/// Reads a trimmed line that stands at the byte `start` of the file.
pub(super) fn read_line(line: &str, start: usize, rows: &mut Rows) {
    // A spreadsheet's empty row, or a rule drawn across the page.
    if line.chars().all(|c| c.is_whitespace() || matches!(c, ',' | ';' | '-' | '=' | '_')) {
        return rows.push(Row::Blank);
    }
    let heading = heading::read(line);
    if line.starts_with("//") || (line.starts_with('#') && !starts_with_error_value(line)) {
        match heading {
            Some(Heading::Group) => rows.push(Row::Heading(Heading::GroupComment)),
            Some(heading) => rows.push(Row::Heading(heading)),
            None => {}
        }
        return;
    }
    if NOTES.iter().any(|note| strip_prefix_blind(line, note).is_some()) {
        return;
    }
    let card = card_line::read(line);
    let is_label = card.count.is_none()
        && card.section.is_none()
        && (line.ends_with(':') || (line.starts_with('[') && card.name.is_empty()));
    let row = match heading {
        // With a count, it could be a card whose name sounds like a heading.
        Some(heading) if card.count.is_none() || card.name.is_empty() => Row::Heading(heading),
        None if is_label => Row::Label(rows.card("1", line, rows.span(start, line.len())).entry),
        _ => match inline_heading(line).filter(|_| card.count.is_none()) {
            Some((Heading::Section(section @ (Section::Commander | Section::Companion)), card)) => {
                let listed = listed(&card, start + offset(line, card.name), rows);
                Row::Card(Listed { section: Some(section), is_bare: false, ..listed })
            }
            Some((heading, card)) => {
                rows.push(Row::Heading(heading));
                Row::Card(listed(&card, start + offset(line, card.name), rows))
            }
            None => {
                let heading = heading.filter(|_| !card.decorated);
                Row::Card(Listed {
                    heading,
                    ..listed(&card, start + offset(line, card.name), rows)
                })
            }
        },
    };
    rows.push(row);
}

/// A heading and a card on one line, as in `Commander: 1 Name`.
fn inline_heading(line: &str) -> Option<(Heading, CardLine<'_>)> {
    let (head, rest) = line.split_once(':').filter(|(head, _)| !is_one_of(head, &["sb"]))?;
    let heading = heading::read(head)?;
    let card = card_line::read(rest.trim_start());
    // `Deck: Name` is a title.
    let may_be_bare = matches!(heading, Heading::Section(section) if section != Section::Main);
    (card.count.is_some() || may_be_bare).then_some((heading, card))
}

/// The row of a card whose name stands at the byte `start` of the file.
pub(super) fn listed(card: &CardLine<'_>, start: usize, rows: &Rows) -> Listed {
    Listed {
        section: card.section,
        is_bare: card.count.is_none() && !card.decorated,
        has_commander_tag: card.has_commander_tag,
        ..rows.card(card.count.unwrap_or("1"), card.name, rows.span(start, card.name.len()))
    }
}
