//! Nests tokens by their brackets, and finds the comments and blank lines between them.

use crate::syntax::tokens::{Holds, ItemTokens, Joint, Role, Token};
use std::iter::Peekable;
use std::slice::Iter;

pub(super) struct Script {
    pub items: Vec<Entry>,
    pub end: Gap,
    pub comments: Vec<String>,
}

/// An item, a statement, an argument or the like. It has at least one piece.
pub(super) struct Entry {
    pub before: Gap,
    pub pieces: Vec<Piece>,
}

/// A token, or a bracket with all that it holds.
pub(super) struct Piece {
    /// The comments between it and the piece before it in its entry.
    pub comments: Vec<Comment>,
    pub spaced: bool,
    pub joint: Option<Joint>,
    pub text: String,
    pub inside: Option<Box<Inside>>,
    /// Its width on one line, unless it needs several.
    pub width: Option<usize>,
}

pub(super) struct Inside {
    pub holds: Holds,
    pub entries: Vec<Entry>,
    pub end: Gap,
    pub closer: String,
}

#[derive(Default)]
pub(super) struct Gap {
    pub comments: Vec<Comment>,
    pub ends_blank: bool,
}

pub(super) struct Comment {
    pub text: String,
    /// The line breaks between it and what is before it.
    pub breaks: usize,
}

impl Script {
    pub fn read(text: &str, items: &[ItemTokens]) -> Script {
        let mut reader = Reader { text, at: 0, item_end: 0, comments: Vec::new() };
        let mut entries = Vec::new();
        for item in items {
            let before = reader.gap(item.range.start);
            reader.item_end = item.range.end;
            let pieces = reader.pieces(&mut item.tokens.iter().peekable());
            entries.push(Entry { before, pieces });
        }
        Script { items: entries, end: reader.gap(text.len()), comments: reader.comments }
    }
}

impl Piece {
    pub fn holds(&self) -> Option<Holds> {
        self.inside.as_ref().map(|inside| inside.holds)
    }

    /// Whether it is a pair of braces with something between them.
    pub fn is_block(&self) -> bool {
        self.text == "{"
            && self.inside.as_ref().is_some_and(|i| !i.entries.is_empty() || i.has_comments())
    }
}

impl Inside {
    /// Whether there is a comment between its entries or around them.
    pub fn has_comments(&self) -> bool {
        let mut gaps = self.entries.iter().map(|entry| &entry.before).chain([&self.end]);
        gaps.any(|gap| !gap.comments.is_empty())
    }

    /// The width of its entries on one line, each but the first after a separator and a space.
    pub fn width(&self) -> Option<usize> {
        let widths = self.entries.iter().map(|entry| Some(width(&entry.pieces)? + 2));
        let total = widths.sum::<Option<usize>>().filter(|_| !self.has_comments())?;
        Some(total.saturating_sub(2))
    }
}

/// The width of pieces on one line, without what comes before the first.
pub(super) fn width(pieces: &[Piece]) -> Option<usize> {
    let Some((first, rest)) = pieces.split_first() else { return Some(0) };
    let spaced = |piece: &Piece| {
        Some(piece.width.filter(|_| piece.comments.is_empty())? + usize::from(piece.spaced))
    };
    Some(first.width? + rest.iter().map(spaced).sum::<Option<usize>>()?)
}

pub(super) fn columns(text: &str) -> usize {
    text.chars().count()
}

struct Reader<'t> {
    text: &'t str,
    at: usize,
    item_end: usize,
    comments: Vec<String>,
}

type Tokens<'t> = Peekable<Iter<'t, Token>>;

impl Reader<'_> {
    /// Reads up to an offset, over blanks, comments, separators and commas.
    fn gap(&mut self, end: usize) -> Gap {
        let mut comments = Vec::new();
        let mut breaks = 0;
        while let Some(letter) = self.text.get(self.at..end).and_then(|rest| rest.chars().next()) {
            let rest = &self.text[self.at..end];
            if rest.starts_with("//") {
                let line = &rest[..rest.find(['\n', '\r']).unwrap_or(rest.len())];
                // After the `;` that ends an item, it documents the next one.
                if line.starts_with("///") && self.at >= self.item_end {
                    breaks = breaks.max(1);
                }
                let text = line.trim_end().to_owned();
                self.comments.push(text.clone());
                comments.push(Comment { text, breaks: std::mem::take(&mut breaks) });
                self.at += line.len();
            } else {
                let is_break = letter == '\n' || letter == '\r' && !rest.starts_with("\r\n");
                breaks += usize::from(is_break);
                self.at += letter.len_utf8();
            }
        }
        Gap { comments, ends_blank: breaks > 1 }
    }

    /// Reads to the end of an entry.
    fn pieces(&mut self, tokens: &mut Tokens) -> Vec<Piece> {
        let mut pieces = Vec::new();
        while let Some(token) =
            tokens.next_if(|t| t.role != Role::Close && (pieces.is_empty() || !t.starts_entry))
        {
            let comments = self.gap(token.range.start).comments;
            self.at = token.range.end;
            let (inside, width) = match token.role {
                Role::Open(holds) => {
                    let inside = self.inside(holds, tokens);
                    let width = bracket_width(&inside, &self.text[token.range.start..self.at]);
                    (Some(Box::new(inside)), width)
                }
                _ => (None, Some(columns(&token.text))),
            };
            let (spaced, text) = (!token.touches, token.text.clone());
            pieces.push(Piece { comments, spaced, joint: token.joint, text, inside, width });
        }
        pieces
    }

    fn inside(&mut self, holds: Holds, tokens: &mut Tokens) -> Inside {
        let mut entries = Vec::new();
        loop {
            let next = *tokens.peek().expect("the grammar closes every bracket");
            let before = self.gap(next.range.start);
            if next.role == Role::Close {
                tokens.next();
                self.at = next.range.end;
                return Inside { holds, entries, end: before, closer: next.text.clone() };
            }
            entries.push(Entry { before, pieces: self.pieces(tokens) });
        }
    }
}

/// Braces that the author opened stay open, and a card's always are.
fn bracket_width(inside: &Inside, written: &str) -> Option<usize> {
    let width = inside.width()?;
    match inside.holds {
        _ if inside.entries.is_empty() => Some(2),
        Holds::Arguments | Holds::Expression => Some(width + 2),
        Holds::Statements | Holds::Names if !written.contains(['\n', '\r']) => Some(width + 4),
        _ => None,
    }
}
