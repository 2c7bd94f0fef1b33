//! Splits a script or a scenario into tokens, however unfinished it is.

use crate::syntax::layout::symbol_length;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Word,
    Number,
    /// In quotes, of which the second may be missing.
    Text,
    Mana,
    Counter,
    Comment,
    /// A line break or a `;`.
    Break,
    Sign,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'t> {
    pub kind: Kind,
    pub text: &'t str,
    pub start: usize,
}

const QUOTES: [char; 4] = ['"', '“', '”', '„'];

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn range(&self) -> Range<usize> {
        self.start..self.end()
    }

    /// Its range without its quotes or its `#`.
    pub fn inner(&self) -> Range<usize> {
        match self.kind {
            Kind::Counter => self.start + 1..self.end(),
            Kind::Text => {
                let inside = quoted(self.text).0;
                self.start + inside.start..self.start + inside.end
            }
            _ => self.range(),
        }
    }

    pub fn inner_text(&self) -> &str {
        let inner = self.inner();
        &self.text[inner.start - self.start..inner.end - self.start]
    }

    /// What it says, without quotes, escapes or `#`.
    pub fn name(&self) -> String {
        let mut letters = self.inner_text().chars();
        let mut name = String::new();
        while let Some(letter) = letters.next() {
            name.extend(if letter == '\\' { letters.next() } else { Some(letter) });
        }
        name
    }

    /// Whether what is typed at an offset becomes part of it.
    pub fn holds(&self, offset: usize) -> bool {
        match self.kind {
            Kind::Word | Kind::Number => (self.start..=self.end()).contains(&offset),
            Kind::Text | Kind::Counter | Kind::Comment => {
                offset > self.start && offset <= self.inner().end
            }
            _ => offset > self.start && offset < self.end(),
        }
    }
}

/// A name as it is written between quotes.
pub(super) fn escaped(name: &str) -> String {
    let mut text = String::new();
    for letter in name.chars() {
        text.extend((letter == '\\' || QUOTES.contains(&letter)).then_some('\\'));
        text.push(letter);
    }
    text
}

/// Where each part between separators is, for a text that begins at `start`.
pub(super) fn split_ranges(text: &str, separator: &str, mut start: usize) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    for part in text.split(separator) {
        ranges.push(start..start + part.len());
        start += part.len() + separator.len();
    }
    ranges
}

fn is_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

fn run(text: &str, test: impl Fn(char) -> bool) -> usize {
    text.find(|letter| !test(letter)).unwrap_or(text.len())
}

/// The inside of the quotes that a text starts with, and where they end.
fn quoted(text: &str) -> (Range<usize>, usize) {
    let (start, is_straight) = (text.ceil_char_boundary(1), text.starts_with('"'));
    let mut is_escaped = false;
    for (at, letter) in text.char_indices().skip(1) {
        match letter {
            '\n' | '\r' => return (start..at, at),
            _ if std::mem::take(&mut is_escaped) => {}
            '\\' => is_escaped = true,
            '"' => return (start..at, at + 1),
            '”' if !is_straight => return (start..at, at + letter.len_utf8()),
            _ => {}
        }
    }
    (start..text.len(), text.len())
}

/// A subtype may hold a hyphen or an apostrophe. In a scenario, any word may hold a hyphen.
fn word_length(text: &str, in_scenario: bool) -> usize {
    let joiners: &[char] = match in_scenario {
        true => &['-'],
        false if text.starts_with(char::is_uppercase) => &['-', '\'', '’'],
        false => &[],
    };
    let mut length = run(text, is_letter);
    while let Some(rest) = text[length..].strip_prefix(joiners)
        && rest.starts_with(char::is_alphabetic)
        && (in_scenario || text[..length].chars().nth(1).is_some())
    {
        length = text.len() - rest.len() + run(rest, is_letter);
    }
    length
}

pub(super) fn tokens(text: &str, in_scenario: bool) -> Vec<Token<'_>> {
    let (mut all, mut start) = (Vec::new(), 0);
    while let Some(letter) = text[start..].chars().next() {
        let rest = &text[start..];
        let (kind, length) = match letter {
            '\n' | '\r' | ';' => (Kind::Break, 1),
            _ if letter.is_whitespace() || matches!(letter, '\u{feff}' | '\u{200b}') => {
                start += letter.len_utf8();
                continue;
            }
            '/' if rest.starts_with("//") => (Kind::Comment, run(rest, |c| !"\n\r".contains(c))),
            _ if QUOTES.contains(&letter) => (Kind::Text, quoted(rest).1),
            '{' if let Some(length) = mana_length(rest) => (Kind::Mana, length),
            '#' if !in_scenario => (Kind::Counter, 1 + run(&rest[1..], is_letter)),
            '0'..='9' => (Kind::Number, run(rest, is_letter)),
            _ if is_letter(letter) => (Kind::Word, word_length(rest, in_scenario)),
            _ => (Kind::Sign, letter.len_utf8()),
        };
        all.push(Token { kind, text: &rest[..length], start });
        start += length;
    }
    all
}

/// `{flying}` is a block, though it is shaped like a symbol.
fn mana_length(text: &str) -> Option<usize> {
    let is_word = |part: &str| part.len() > 1 && part.contains(|c: char| c.is_ascii_lowercase());
    symbol_length(text).filter(|length| !text[1..length - 1].split('/').any(is_word))
}

/// The name that the cursor is on, or just after.
pub(super) fn name_at(tokens: &[Token], offset: usize) -> Option<usize> {
    tokens.iter().rposition(|token| {
        matches!(token.kind, Kind::Word | Kind::Text | Kind::Counter)
            && (token.start..=token.end()).contains(&offset)
    })
}
