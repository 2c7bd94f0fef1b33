//! Sorts the cards of a list into piles, as its headings and marks say.

use super::heading::Heading;
use super::known::Known;
use super::labels::Line;
use super::rows::Listed;
use super::{DeckEntry, Section, doubt, is_whole, total};
use crate::text::Diagnostic;

/// What stands above a block of the main deck.
#[derive(Clone, Copy)]
pub(super) enum Opening<'a> {
    Nothing,
    Heading,
    Label(&'a DeckEntry),
}

pub(super) struct Block<'a> {
    /// Its first entry in the main deck.
    pub start: usize,
    pub opening: Opening<'a>,
}

/// A title, or a heading whose words mean nothing here.
pub(super) struct Skipped<'a> {
    pub line: &'a DeckEntry,
    /// Where the cards below a heading went. A title has none.
    pub section: Option<Section>,
    pub cards_before: u64,
}

#[derive(Default)]
pub(super) struct Piles<'a> {
    pub main: Vec<DeckEntry>,
    pub sideboard: Vec<DeckEntry>,
    pub commanders: Vec<DeckEntry>,
    pub companions: Vec<DeckEntry>,
    pub tokens: Vec<DeckEntry>,
    pub problems: Vec<Diagnostic>,
    pub blocks: Vec<Block<'a>>,
    pub skipped: Vec<Skipped<'a>>,
    pub has_sideboard_heading: bool,
    /// How many entries of the sideboard stand right under its heading. Programs that have no
    /// place for commanders write them as the others.
    pub headed_sideboard: usize,
}

impl Piles<'_> {
    pub fn deck_size(&self) -> u64 {
        total(&self.main) + total(&self.commanders)
    }
}

struct Sorter<'a> {
    piles: Piles<'a>,
    section: Section,
    section_is_empty: bool,
    /// Groups straight after a section's heading are inside that section.
    nests_groups: bool,
    /// More cards follow a `Commander` heading than can be commanders.
    runs_on: bool,
    /// A blank row has set the cards to come off from their section's heading.
    is_set_off: bool,
    /// Set if the next card of the main deck starts a block.
    opening: Option<Opening<'a>>,
    deck_size: u64,
}

pub(super) fn sort<'a>(lines: &[Line<'a>], known: Known<'_>) -> Piles<'a> {
    let mut sorter = Sorter {
        piles: Piles::default(),
        section: Section::Main,
        section_is_empty: true,
        nests_groups: false,
        runs_on: false,
        is_set_off: false,
        opening: Some(Opening::Nothing),
        deck_size: 0,
    };
    for (at, line) in lines.iter().copied().enumerate() {
        match line {
            Line::Blank => sorter.blank(),
            Line::Title(title) => sorter.skip(title, None),
            Line::Heading(Heading::Total) => {}
            Line::Heading(Heading::Section(section)) => sorter.enter(section, &lines[at + 1..]),
            Line::Heading(heading) => sorter.group(heading == Heading::Group, Opening::Heading),
            Line::Label(label) => {
                // Once the deck is whole, an unknown heading is not taken to add to it.
                sorter.group(!is_whole(sorter.deck_size), Opening::Label(label));
                sorter.skip(label, Some(sorter.section));
            }
            Line::Card(card) => sorter.add(card, known),
        }
    }
    sorter.piles
}

impl<'a> Sorter<'a> {
    fn is_in_preamble(&self) -> bool {
        matches!(self.section, Section::Commander | Section::Companion)
    }

    fn blank(&mut self) {
        self.opening = self.opening.or(Some(Opening::Nothing));
        self.is_set_off = !self.section_is_empty;
        if self.is_in_preamble() && self.is_set_off {
            self.section = Section::Main;
        }
    }

    fn skip(&mut self, line: &'a DeckEntry, section: Option<Section>) {
        self.piles.skipped.push(Skipped { line, section, cards_before: self.deck_size });
    }

    fn enter(&mut self, section: Section, below: &[Line<'_>]) {
        let run = below.iter().skip_while(|line| matches!(line, Line::Blank));
        let run = run.map_while(|line| match line {
            Line::Card(card) if card.section.is_none() => Some(u64::from(card.entry.count)),
            _ => None,
        });
        self.runs_on = section == Section::Commander && run.sum::<u64>() > 2;
        self.section = section;
        (self.section_is_empty, self.nests_groups, self.is_set_off) = (true, false, false);
        self.piles.has_sideboard_heading |= section == Section::Sideboard;
        if section == Section::Main {
            self.opening = Some(Opening::Heading);
        }
    }

    fn group(&mut self, ends_section: bool, opening: Opening<'a>) {
        self.nests_groups |= self.section_is_empty;
        if self.is_in_preamble() || (ends_section && !self.nests_groups) {
            self.section = Section::Main;
        }
        (self.opening, self.is_set_off) = (Some(opening), false);
    }

    fn add(&mut self, card: &Listed, known: Known<'_>) {
        let entry = &card.entry;
        if self.section == Section::Commander && self.runs_on && card.section.is_none() {
            self.end_commanders_at(entry, known);
        }
        self.section_is_empty = false;
        let section = match card.section.unwrap_or(self.section) {
            Section::LeftOut => return,
            _ if card.has_commander_tag && known.might_command(entry) => Section::Commander,
            section => section,
        };
        if let Some(problem) = &card.problem {
            return self.piles.problems.push(Diagnostic::clone(problem));
        } else if entry.count == 0 {
            return;
        }
        let piles = &mut self.piles;
        if card.section.is_none() && section == Section::Main {
            let start = piles.main.len();
            piles.blocks.extend(self.opening.take().map(|opening| Block { start, opening }));
        } else if card.section.is_none() && section == Section::Sideboard && !self.is_set_off {
            piles.headed_sideboard = piles.sideboard.len() + 1;
        }
        if matches!(section, Section::Main | Section::Commander) {
            self.deck_size += u64::from(entry.count);
        }
        let pile = match section {
            Section::Main => &mut piles.main,
            Section::Sideboard => &mut piles.sideboard,
            Section::Commander => &mut piles.commanders,
            Section::Companion => &mut piles.companions,
            Section::Tokens => &mut piles.tokens,
            Section::LeftOut => return,
        };
        pile.push(entry.clone());
    }

    /// A deck has one commander, or two partners (702.124g).
    fn end_commanders_at(&mut self, entry: &DeckEntry, known: Known<'_>) {
        let is_commander = match &self.piles.commanders[..] {
            [] => known.might_command(entry),
            [first] => known.are_partners(first, entry),
            _ => false,
        };
        if !is_commander {
            self.section = Section::Main;
            let message = format!("the main deck is taken to start at `{}`", entry.name);
            self.piles.problems.push(doubt(
                entry.span,
                message,
                "write `Deck` above its first card",
            ));
        }
    }
}
