//! The pass before the grammar: it splits a file into items, matches brackets, caps nesting, and
//! blanks comments and the line breaks that end no statement. Every byte keeps its offset.

mod faults;

use crate::text::{Diagnostic, FileId, Span};
use std::ops::Range;

/// How deep brackets and chains of operators may go, so that no later pass runs out of stack.
pub(crate) const DEEPEST: usize = crate::Limits::DEFAULT.nesting;

pub(crate) const ITEM_WORDS: &[&str] = &[
    "card",
    "token",
    "designation",
    "intrinsic",
    "mark",
    "subtypes",
    "counters",
    "causes",
    "keyword",
    "event",
    "builtin",
    "extern",
    "value",
    "filter",
    "pattern",
    "action",
    "effect",
    "allow",
    "warn",
    "deny",
    "use",
];

/// Whether a word adds a level to the tree.
fn is_operator(word: &str) -> bool {
    matches!(word, "or" | "and" | "not" | "is" | "in" | "may" | "as" | "next" | "when_you_do")
        || matches!(word, "if" | "unless" | "until" | "as_long_as" | "forever")
        || matches!(word, "for" | "while" | "modes" | "together")
}

pub(super) struct Chunk {
    pub range: Range<usize>,
    pub doc: String,
    pub fault: Option<Box<Diagnostic>>,
}

/// An open bracket, or the item itself.
#[derive(Default)]
struct Level {
    bracket: Option<char>,
    at: usize,
    indent: usize,
    /// The operators of the statement so far, and the depth of its deepest bracket.
    operators: usize,
    inner: usize,
    deepest: usize,
}

struct Scanner<'t> {
    file: FileId,
    text: &'t str,
    deepest: usize,
    at: usize,
    /// The text, with blanks written over it as far as `at`.
    cleaned: Vec<u8>,
    /// Where the last item's indentation suggests that a `{` was left out.
    lost_opener: Option<usize>,
}

pub(super) fn split(file: FileId, text: &str, deepest: usize) -> (String, Vec<Chunk>) {
    let mut scanner = Scanner {
        file,
        text,
        deepest,
        at: 0,
        cleaned: text.as_bytes().to_vec(),
        lost_opener: None,
    };
    let mut chunks: Vec<Chunk> = Vec::new();
    loop {
        let doc = scanner.skip_to_item();
        let (start, rest) = (scanner.at, scanner.rest());
        if rest.is_empty() {
            let cleaned = String::from_utf8(scanner.cleaned).expect("whole characters are blanked");
            return (cleaned, chunks);
        }
        let word = first_word(rest);
        let is_item = ITEM_WORDS.contains(&word);
        let strays = !is_item && (rest.starts_with('}') || !scanner.starts_line());
        let fault = if is_item {
            scanner.item().err()
        } else {
            let lost = scanner.lost_opener.take().filter(|_| strays);
            Some(lost.map_or_else(|| scanner.stray(word), |at| scanner.unopened(at)).into())
        };
        if fault.is_some() {
            scanner.recover(start);
        }
        match chunks.last_mut() {
            // A `}` too many cut the item before short, so that one cannot be trusted.
            Some(last) if strays => last.fault = last.fault.take().or(fault),
            _ => chunks.push(Chunk { range: start..scanner.at, doc, fault }),
        }
    }
}

fn is_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

fn is_blank(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '\u{feff}' | '\u{200b}')
}

fn first_word(text: &str) -> &str {
    let plain = text.bytes().take_while(|it| it.is_ascii_alphanumeric() || *it == b'_').count();
    if text.as_bytes().get(plain).is_none_or(u8::is_ascii) {
        return &text[..plain];
    }
    &text[..text.find(|letter| !is_letter(letter)).unwrap_or(text.len())]
}

fn first_line(text: &str) -> &str {
    &text[..memchr::memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len())]
}

fn line_start(text: &str, at: usize) -> usize {
    memchr::memrchr2(b'\n', b'\r', &text.as_bytes()[..at]).map_or(0, |end| end + 1)
}

pub(crate) fn starts_item(line: &str) -> bool {
    let word = first_word(line);
    let after = line[word.len()..].trim_start_matches([' ', '\t', '\u{a0}']);
    ITEM_WORDS.contains(&word)
        && after.starts_with(|letter| is_letter(letter) || "\"“#{".contains(letter))
}

/// The length of the mana symbol that the text starts with.
pub(crate) fn symbol_length(text: &str) -> Option<usize> {
    let inside = text.strip_prefix('{')?;
    let length = inside.find(|letter: char| !letter.is_ascii_alphanumeric() && letter != '/')?;
    (length > 0 && inside[length..].starts_with('}')).then_some(length + 2)
}

/// Whether a line that ends in this token leaves its statement unfinished.
pub(crate) fn dangles(last: &str) -> bool {
    matches!(last, "," | "=" | "+" | "-" | "or" | "and" | "says")
}

/// Whether a line that starts so goes on with the statement before it.
pub(crate) fn continues(line: &str) -> bool {
    if !matches!(
        line.as_bytes().first(),
        Some(b'a' | b'e' | b'f' | b'o' | b's' | b'.' | b'=' | b'-' | b'{')
    ) {
        return false;
    }
    let word = first_word(line);
    let clause = matches!(word, "from" | "only" | "says")
        && line[word.len()..]
            .trim_start_matches(|c| is_blank(c) && !"\n\r".contains(c))
            .starts_with(|c| is_letter(c) || "\"“".contains(c));
    clause
        || matches!(word, "else" | "or" | "and")
        || line.starts_with(['.', '='])
        || line.starts_with("->")
        || line.starts_with('{') && symbol_length(line).is_none()
}

impl<'t> Scanner<'t> {
    fn rest(&self) -> &'t str {
        &self.text[self.at..]
    }

    fn keep(&mut self, length: usize) {
        self.at += length;
    }

    fn blank(&mut self, length: usize) {
        self.cleaned[self.at..][..length].fill(b' ');
        self.at += length;
    }

    fn starts_line(&self) -> bool {
        self.at == 0 || self.text[..self.at].ends_with(['\n', '\r', '\u{feff}'])
    }

    fn error(&self, code: &'static str, at: Range<usize>, message: String) -> Diagnostic {
        Diagnostic::error(code, Span::new(self.file, at.start, at.end), message)
    }

    /// Skips what lies between items, and gives the documentation in it.
    fn skip_to_item(&mut self) -> String {
        let mut doc = Vec::new();
        let mut breaks = 0;
        while let Some(letter) = self.rest().chars().next() {
            if self.rest().starts_with("//") {
                let comment = first_line(self.rest());
                doc.extend(comment.strip_prefix("///").map(str::trim));
                self.blank(comment.len());
                breaks = 0;
            } else if is_blank(letter) || letter == ';' {
                let is_lone_return = letter == '\r' && !self.rest().starts_with("\r\n");
                breaks += usize::from(letter == '\n' || is_lone_return);
                if breaks > 1 {
                    doc.clear();
                }
                self.blank(letter.len_utf8());
            } else {
                break;
            }
        }
        doc.join(" ")
    }

    /// The length of the blanks and comments ahead, and the indentation of what follows them.
    fn gap(&self) -> (usize, usize) {
        let bytes = self.rest().as_bytes();
        let breaks = bytes.iter().take_while(|it| matches!(it, b'\n' | b'\r')).count();
        let indent = bytes[breaks..].iter().take_while(|it| **it == b' ').count();
        if bytes.get(breaks + indent).is_some_and(|next| (b'0'..=b'~').contains(next)) {
            return (breaks + indent, indent);
        }
        let mut rest = self.rest().trim_start_matches(is_blank);
        while rest.starts_with("//") {
            rest = rest[first_line(rest).len()..].trim_start_matches(is_blank);
        }
        let gap = &self.rest()[..self.rest().len() - rest.len()];
        (gap.len(), gap.chars().rev().take_while(|letter| !"\n\r".contains(*letter)).count())
    }

    /// Moves on to the next item that starts a line, leaving its documentation to be read.
    fn recover(&mut self, start: usize) {
        loop {
            let starts = starts_item(self.rest()) || self.rest().starts_with("///");
            if self.rest().is_empty() || self.at > start && self.starts_line() && starts {
                return;
            }
            self.keep(first_line(self.rest()).len().max(1));
        }
    }

    fn string(&mut self, opener: char) -> Result<(), Box<Diagnostic>> {
        let bytes = self.rest().as_bytes();
        let plain = bytes
            .iter()
            .skip(1)
            .take_while(|it| !matches!(it, b'"' | b'\\' | b'\n' | b'\r'))
            .count();
        if opener == '"' && bytes.get(plain + 1) == Some(&b'"') {
            self.keep(plain + 2);
            return Ok(());
        }
        let mut letters =
            self.rest().char_indices().skip(1).take_while(|(_, c)| !"\n\r".contains(*c));
        while let Some((at, letter)) = letters.next() {
            if letter == '\\' {
                letters.next();
            } else if letter == '"' || letter == '”' && opener == '“' {
                self.keep(at + letter.len_utf8());
                return Ok(());
            }
        }
        let at = self.at..self.at + first_line(self.rest()).len();
        Err(self
            .error("unclosed-quote", at, "this quote is never closed".into())
            .with_label("its closing `\"` is missing from this line")
            .into())
    }

    /// Reads to the end of one item.
    fn item(&mut self) -> Result<(), Box<Diagnostic>> {
        let mut level = Level::default();
        let mut outer: Vec<Level> = Vec::new();
        let is_word_list = matches!(first_word(self.rest()), "subtypes" | "counters" | "causes");
        // The first block that the indentation ends before any `}` does: its `{`, and its end.
        let mut suspect = None;
        let (item_start, mut last_end) = (self.at, self.at);
        self.lost_opener = None;
        let (mut indent, mut last) = (0, "");
        while let Some(letter) = self.rest().chars().next() {
            if letter == ' ' {
                self.keep(1);
                continue;
            }
            let (start, rest) = (self.at, self.rest());
            let mut weight = 0;
            match letter {
                '/' if rest.starts_with("//") => {
                    self.blank(first_line(rest).len());
                    continue;
                }
                '\n' | '\r' => {
                    let (gap, next_indent) = self.gap();
                    let next = &rest[gap..];
                    let joined = dangles(last) || continues(next);
                    let is_closed = next.starts_with('}') && next_indent == level.indent;
                    let is_inline = || last != "{" && line_start(self.text, start) <= level.at;
                    if level.bracket == Some('{')
                        && suspect.is_none()
                        && next_indent <= level.indent
                        && !is_closed
                        && !joined
                        && (next_indent < indent || is_inline())
                    {
                        suspect = Some((level.at, last_end));
                    }
                    if next_indent == 0 && starts_item(next) || outer.is_empty() && !joined {
                        if next_indent > 0
                            && !self.cleaned[item_start..start].iter().any(|it| b"{=".contains(it))
                        {
                            self.lost_opener = Some(line_start(self.text, start));
                        }
                        break;
                    }
                    indent = next_indent;
                    if joined || level.bracket != Some('{') {
                        self.blank(gap);
                    } else {
                        self.cleaned[start] = b'\n';
                        self.at += 1;
                        self.blank(gap - 1);
                        (level.operators, level.inner) = (0, 0);
                    }
                    continue;
                }
                _ if is_blank(letter) => {
                    self.blank(letter.len_utf8());
                    continue;
                }
                ';' if outer.is_empty() => break,
                ';' | ',' => {
                    self.keep(1);
                    (level.operators, level.inner) = (0, 0);
                }
                '"' | '“' => {
                    self.string(letter)?;
                    weight = 1;
                }
                '{' if let Some(length) = symbol_length(rest) => {
                    self.keep(length);
                    weight = usize::from(!last.ends_with('}'));
                }
                '(' | '[' | '{' => {
                    self.keep(1);
                    let opened =
                        Level { bracket: Some(letter), at: start, indent, ..Level::default() };
                    level.operators += usize::from(letter != '{');
                    outer.push(std::mem::replace(&mut level, opened));
                }
                ')' | ']' | '}' => {
                    let is_open = |open: &Level| open.bracket.map(closer) == Some(letter);
                    match level.bracket {
                        Some(open) if !is_open(&level) && outer.iter().any(is_open) => {
                            return Err(self.unclosed(open, level.at));
                        }
                        _ if !is_open(&level) => {
                            let message = format!("this `{letter}` closes nothing");
                            return Err(self
                                .error("unmatched-bracket", start..start + 1, message)
                                .into());
                        }
                        _ => self.keep(1),
                    }
                    if letter == '}' && self.lost_opener.is_none() && indent > level.indent {
                        self.lost_opener = self.likely_opener(&level, start, indent);
                    }
                    let closed = std::mem::replace(&mut level, outer.pop().unwrap_or_default());
                    level.inner = level.inner.max(closed.deepest + 1);
                }
                '−' | '‐'..='―' => {
                    self.blank(letter.len_utf8());
                    self.cleaned[self.at - 1] = b'-';
                    weight = 1;
                }
                _ if is_letter(letter) => {
                    let word = first_word(rest);
                    self.keep(word.len());
                    // Two words in a row are an operator too: side by side.
                    let ends_value =
                        |c| matches!(c, ')' | ']' | '}' | '"' | '”' | '#') || is_letter(c);
                    let beside = last.ends_with(ends_value) && !is_operator(last);
                    weight = usize::from(!is_word_list && (beside || is_operator(word)));
                }
                _ => {
                    self.keep(letter.len_utf8());
                    weight = 1;
                }
            }
            (last, last_end) = (&self.text[start..self.at], self.at);
            level.operators += weight;
            level.deepest = level.deepest.max(level.operators + level.inner);
            let around: usize = outer.iter().map(|open| open.operators + 1).sum();
            if around + level.operators + level.inner > self.deepest {
                return Err(self
                    .error(
                        "too-deep",
                        start..self.at,
                        "this is nested or chained too deeply".into(),
                    )
                    .with_help("name some of its parts with `let`, or in definitions")
                    .into());
            }
        }
        match level.bracket {
            Some('{') => {
                let (open, end) = suspect.unwrap_or((level.at, last_end));
                Err(self.unclosed_block(open, end))
            }
            Some(open) => Err(self.unclosed(open, level.at)),
            None => Ok(()),
        }
    }
}

fn closer(bracket: char) -> char {
    match bracket {
        '(' => ')',
        '[' => ']',
        _ => '}',
    }
}
