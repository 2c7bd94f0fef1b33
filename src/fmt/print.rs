//! Chooses where lines break. What does not fit opens its blocks first, then breaks at its loosest
//! joints, and last opens its widest bracket.

use super::pieces::{Comment, Entry, Gap, Inside, Piece, Script, columns, width};
use crate::syntax::tokens::{Holds, Joint, runs_on};

pub(crate) const WIDTH: usize = 100;
pub(crate) const INDENT: usize = 2;

pub(super) fn script(script: &Script, ending: &str) -> String {
    let mut printer = Printer { text: String::new(), ending, column: 0, indent: 0 };
    let is_card = |item: &Entry| item.pieces[0].text == "card";
    for (index, item) in script.items.iter().enumerate() {
        let stands_apart = index > 0 && (is_card(item) || is_card(&script.items[index - 1]));
        let place = match index {
            0 => Place::First,
            _ if stands_apart && !has_blank_line(&item.before) => Place::Apart,
            _ => Place::Later,
        };
        printer.gap(&item.before, 0, place);
        printer.entry(&item.pieces, Room::hanging(0, 0));
    }
    let place = if script.items.is_empty() { Place::First } else { Place::Later };
    printer.comments(&script.end.comments, 0, place);
    printer.new_line(0);
    printer.text
}

fn has_blank_line(gap: &Gap) -> bool {
    gap.ends_blank || gap.comments.iter().any(|comment| comment.breaks > 1)
}

/// Whether a blank line comes before a line.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    /// Never.
    First,
    /// If the author left one.
    Later,
    /// Always.
    Apart,
}

#[derive(Clone, Copy)]
struct Room {
    /// The indentation of the lines that go on after a joint.
    hang: usize,
    /// The width of what must follow on the last line.
    tail: usize,
}

impl Room {
    fn hanging(indent: usize, tail: usize) -> Room {
        Room { hang: indent + INDENT, tail }
    }

    fn before(self, tail: usize) -> Room {
        Room { tail, ..self }
    }
}

struct Printer<'t> {
    text: String,
    ending: &'t str,
    column: usize,
    /// The indentation of the current line.
    indent: usize,
}

impl Printer<'_> {
    fn write(&mut self, text: &str) {
        self.text.push_str(text);
        self.column += columns(text);
    }

    fn new_line(&mut self, indent: usize) {
        if !self.text.is_empty() {
            self.text.push_str(self.ending);
        }
        self.text.extend(std::iter::repeat_n(' ', indent));
        (self.column, self.indent) = (indent, indent);
    }

    fn space_before(&mut self, piece: &Piece) {
        self.write(if piece.spaced { " " } else { "" });
    }

    fn fits(&self, width: Option<usize>, more: usize) -> bool {
        width.is_some_and(|width| self.column + width + more <= WIDTH)
    }

    fn start_line(&mut self, indent: usize, place: Place, was_apart: bool) {
        if place == Place::Apart || place == Place::Later && was_apart {
            self.new_line(0);
        }
        self.new_line(indent);
    }

    /// Gives the place of the line after them.
    fn comments(&mut self, comments: &[Comment], indent: usize, mut place: Place) -> Place {
        for comment in comments {
            if comment.breaks == 0 && !self.text.is_empty() {
                self.write(" ");
            } else {
                self.start_line(indent, place, comment.breaks > 1);
                place = Place::Later;
            }
            self.write(&comment.text);
        }
        place
    }

    fn gap(&mut self, gap: &Gap, indent: usize, place: Place) {
        let place = self.comments(&gap.comments, indent, place);
        self.start_line(indent, place, gap.ends_blank);
    }

    fn flat(&mut self, pieces: &[Piece]) {
        for (index, piece) in pieces.iter().enumerate() {
            if index > 0 {
                self.space_before(piece);
            }
            self.write(&piece.text);
            let Some(inside) = &piece.inside else { continue };
            let padding = if piece.is_block() { " " } else { "" };
            self.write(padding);
            for (index, entry) in inside.entries.iter().enumerate() {
                if index > 0 {
                    self.write(if has_statements(inside) { "; " } else { ", " });
                }
                self.flat(&entry.pieces);
            }
            self.write(padding);
            self.write(&inside.closer);
        }
    }

    /// Prints a whole statement or argument.
    fn entry(&mut self, pieces: &[Piece], room: Room) {
        if self.fits(width(pieces), room.tail) {
            return self.flat(pieces);
        }
        let indent = self.indent;
        // A value that has only short blocks keeps them short, if a line of its own is enough.
        let value = pieces.iter().position(|piece| piece.joint == Some(Joint::Value));
        if let Some((name, value)) = value.map(|at| pieces.split_at(at))
            && value[0].comments.is_empty()
            && self.fits(width(name), 0)
            && width(value).is_some_and(|width| room.hang + width + room.tail <= WIDTH)
        {
            self.flat(name);
            self.new_line(room.hang);
            return self.flat(value);
        }
        for (index, part) in pieces.split_inclusive(Piece::is_block).enumerate() {
            if index > 0 {
                self.join(&part[0], indent);
            }
            match part.split_last() {
                Some((block, head)) if block.is_block() => {
                    if !head.is_empty() {
                        // Deeper than the block's own lines, to stand apart from them.
                        self.phrase(head, Room { hang: indent + 2 * INDENT, tail: 2 });
                        self.join(block, indent);
                    }
                    self.open(block, indent);
                }
                _ => self.phrase(part, room),
            }
        }
    }

    /// Goes on to a piece: on this line, unless a comment ends it.
    fn join(&mut self, piece: &Piece, indent: usize) {
        if piece.comments.is_empty() {
            return self.space_before(piece);
        }
        self.comments(&piece.comments, indent, Place::First);
        self.new_line(indent);
    }

    /// Prints pieces of which none is a block.
    fn phrase(&mut self, pieces: &[Piece], room: Room) {
        let mut lines = pieces.chunk_by(|_, next| next.comments.is_empty()).enumerate().peekable();
        while let Some((index, line)) = lines.next() {
            if index > 0 {
                self.join(&line[0], room.hang);
            }
            self.joints(line, if lines.peek().is_some() { room.before(0) } else { room });
        }
    }

    /// Prints pieces that have no comment between them.
    fn joints(&mut self, pieces: &[Piece], room: Room) {
        if self.fits(width(pieces), room.tail) {
            return self.flat(pieces);
        }
        let Some(loosest) = pieces[1..].iter().filter_map(|piece| piece.joint).min() else {
            return self.brackets(pieces, room.tail);
        };
        let mut parts = pieces.chunk_by(|_, next| next.joint != Some(loosest)).peekable();
        let mut is_first = true;
        while let Some(part) = parts.next() {
            let tail = if parts.peek().is_some() { 0 } else { room.tail };
            let mut hang = room.hang;
            if !std::mem::take(&mut is_first) {
                if self.stays(part, loosest, room.before(tail)) {
                    self.space_before(&part[0]);
                } else {
                    self.new_line(room.hang);
                    hang += if loosest == Joint::Value { 0 } else { INDENT };
                }
            } else if matches!(loosest, Joint::Clause | Joint::Or) {
                hang += INDENT;
            }
            self.joints(part, Room { hang, tail });
        }
    }

    /// Whether the part after a joint starts on the current line.
    fn stays(&self, part: &[Piece], joint: Joint, room: Room) -> bool {
        let fits_here = self.fits(width(part), 1 + room.tail);
        let fits_below = width(part).is_some_and(|width| room.hang + width + room.tail <= WIDTH);
        let has_joints = part[1..].iter().any(|piece| piece.joint.is_some());
        match joint {
            Joint::Value => fits_here || !fits_below && !has_joints && self.fits(lead(part), 1),
            Joint::Comma | Joint::Sum => fits_here || width(part).is_none() && self.hugs(part, 1),
            Joint::Clause | Joint::Or | Joint::And => false,
        }
    }

    /// Prints pieces with no joint between them, by opening brackets.
    fn brackets(&mut self, mut pieces: &[Piece], tail: usize) {
        while !self.fits(width(pieces), tail) {
            let Some(at) = self.bracket_to_open(pieces) else { break };
            self.flat(&pieces[..at]);
            if at > 0 {
                self.space_before(&pieces[at]);
            }
            let (bracket, rest) = (&pieces[at], &pieces[at + 1..]);
            let after = rest.first().map_or(0, |next| usize::from(next.spaced));
            self.bracket(
                bracket,
                lead(rest).map_or(after + tail + flat_width(rest), |w| after + w),
            );
            if let Some(next) = rest.first() {
                self.space_before(next);
            }
            pieces = rest;
        }
        self.flat(pieces);
    }

    /// The widest bracket that opens within the line, looking no further than one that must open.
    fn bracket_to_open(&self, pieces: &[Piece]) -> Option<usize> {
        let mut widest: Option<(usize, usize)> = None;
        let mut column = self.column;
        for (at, piece) in pieces.iter().enumerate() {
            column += usize::from(at > 0 && piece.spaced);
            if column >= WIDTH && widest.is_some() {
                break;
            }
            let Some(width) = piece.width else { return Some(at) };
            if can_open(piece) && widest.is_none_or(|(_, most)| width > most) {
                widest = Some((at, width));
            }
            column += width;
        }
        widest.map(|(at, _)| at)
    }

    /// Whether the pieces fit as far as the `{` of a block within them.
    fn hugs(&self, pieces: &[Piece], more: usize) -> bool {
        self.fits(to_block(pieces), more)
    }

    /// Prints a bracket that does not fit. It shares its lines with a block or a lone call in it.
    fn bracket(&mut self, piece: &Piece, tail: usize) {
        let Some(inside) = &piece.inside else { return };
        let is_lone_call = matches!(&inside.entries[..], [only]
            if matches!(&only.pieces[..], [_, call] if call.holds() == Some(Holds::Arguments))
                && self.fits(lead(&only.pieces), 1)
                && width(&only.pieces).is_some_and(|width| self.indent + INDENT + width > WIDTH));
        let ends_in_block = inside.entries.last().is_some_and(|e| to_block(&e.pieces).is_some());
        let holds_block =
            (ends_in_block || piece.width.is_none()) && self.hugs(std::slice::from_ref(piece), 0);
        if inside.has_comments() || !is_lone_call && !holds_block {
            return self.open(piece, self.indent);
        }
        self.write(&piece.text);
        for (index, entry) in inside.entries.iter().enumerate() {
            self.write(if index > 0 { ", " } else { "" });
            let tail = if index + 1 < inside.entries.len() { 1 } else { 1 + tail };
            self.entry(&entry.pieces, Room::hanging(self.indent, tail));
        }
        self.write(&inside.closer);
    }

    /// Prints what a bracket holds on lines of its own.
    fn open(&mut self, piece: &Piece, indent: usize) {
        let Some(inside) = &piece.inside else { return };
        let (entries, inner) = (&inside.entries, indent + INDENT);
        let fills = !has_statements(inside)
            && (entries.iter().all(|entry| entry.pieces.len() == 1)
                || inside.width().is_some_and(|width| inner + width <= WIDTH));
        self.write(&piece.text);
        for (index, entry) in entries.iter().enumerate() {
            let separator =
                entries.get(index + 1).map_or("", |next| separator(inside, entry, next));
            let stands_apart =
                !entry.before.comments.is_empty() || entry.before.ends_blank && piece.is_block();
            if index == 0 {
                self.gap(&entry.before, inner, Place::First);
            } else if stands_apart {
                self.gap(&entry.before, inner, Place::Later);
            } else if fills && self.fits(width(&entry.pieces), 1 + separator.len()) {
                self.write(" ");
            } else {
                self.new_line(inner);
            }
            let hang = if inside.holds == Holds::Expression { inner } else { inner + INDENT };
            self.entry(&entry.pieces, Room { hang, tail: separator.len() });
            self.write(separator);
        }
        let place = if entries.is_empty() { Place::First } else { Place::Later };
        self.comments(&inside.end.comments, inner, place);
        self.new_line(indent);
        self.write(&inside.closer);
    }
}

fn has_statements(inside: &Inside) -> bool {
    matches!(inside.holds, Holds::Face | Holds::Statements)
}

/// What ends an entry's line. A statement needs its `;` only where it would run on into the next.
fn separator(inside: &Inside, entry: &Entry, next: &Entry) -> &'static str {
    if !has_statements(inside) {
        return ",";
    }
    let mut start = next.pieces[0].text.clone();
    if let Some(second) = next.pieces.get(1) {
        start.extend([if second.spaced { " " } else { "" }, &second.text]);
    }
    if entry.pieces.last().is_some_and(|last| runs_on(&last.text, &start)) { ";" } else { "" }
}

fn can_open(piece: &Piece) -> bool {
    piece.inside.is_some() && piece.width != Some(2)
}

fn flat_width(pieces: &[Piece]) -> usize {
    width(pieces).unwrap_or(0)
}

/// The width up to the first bracket that can open, with that bracket.
fn lead(pieces: &[Piece]) -> Option<usize> {
    let at = pieces.iter().position(can_open)?;
    Some(width(&pieces[..at])? + usize::from(at > 0 && pieces[at].spaced) + 1)
}

/// The width up to the first block at any depth, with its `{`, unless a comment comes first.
fn to_block(pieces: &[Piece]) -> Option<usize> {
    let mut total = 0;
    for (at, piece) in pieces.iter().enumerate() {
        if at > 0 && !piece.comments.is_empty() {
            return None;
        }
        total += usize::from(at > 0 && piece.spaced);
        if piece.is_block() {
            return Some(total + 1);
        }
        if let Some(inside) = piece.inside.as_ref().filter(|inside| !inside.has_comments()) {
            let mut within = 1;
            for entry in &inside.entries {
                if let Some(width) = to_block(&entry.pieces) {
                    return Some(total + within + width);
                }
                within += width(&entry.pieces)? + 2;
            }
        }
        total += piece.width?;
    }
    None
}
