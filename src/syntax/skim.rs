//! Finds the items of a well laid out script, and the words in them, without parsing it.

use super::layout::starts_item;
use std::borrow::Cow;

/// An item that starts a line, with whatever follows it up to the next.
pub(crate) struct Skimmed<'t> {
    pub text: &'t str,
    /// The word that says what it is, such as `keyword`.
    pub kind: &'t str,
    /// What it defines, as far as that is letters and digits.
    pub name: &'t str,
}

/// All of the text but what comes before the first item.
pub(crate) fn items(text: &str) -> impl Iterator<Item = Skimmed<'_>> {
    let lines =
        std::iter::once(0).chain(memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1));
    let is_start = |at: &usize| {
        text.as_bytes().get(*at).is_some_and(u8::is_ascii_lowercase) && starts_item(&text[*at..])
    };
    let mut starts = lines.filter(is_start).peekable();
    std::iter::from_fn(move || {
        let text = &text[starts.next()?..starts.peek().copied().unwrap_or(text.len())];
        let mut words = words(text).skip_while(|word| matches!(*word, "builtin" | "extern"));
        let kind = words.next().unwrap_or_default();
        let name =
            words.find(|word| kind != "designation" || *word != "unique").unwrap_or_default();
        Some(Skimmed { text, kind, name })
    })
}

fn is_letter(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// Every run of ASCII letters and digits, in comments and quotes too.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        let start = at + bytes[at..].iter().position(|byte| is_letter(*byte))?;
        at = start + bytes[start..].iter().take_while(|byte| is_letter(**byte)).count();
        Some(&text[start..at])
    })
}

/// A word of code.
pub(crate) struct Mention<'t> {
    pub word: &'t str,
    /// Whether it has arguments, and stands after the item's first `{` outside parentheses.
    pub is_call_in_body: bool,
}

/// The words outside comments and straight quotes. A parameter's name, before its `:`, is left out.
pub(crate) fn mentions(text: &str) -> impl Iterator<Item = Mention<'_>> {
    let (bytes, mut at, mut parentheses, mut is_body) = (text.as_bytes(), 0, 0, false);
    std::iter::from_fn(move || {
        loop {
            let start = at;
            at += 1;
            match *bytes.get(start)? {
                b'(' => parentheses += 1,
                b')' => parentheses -= 1,
                b'{' => is_body |= parentheses == 0,
                b'/' if bytes.get(at) == Some(&b'/') => at += memchr::memchr(b'\n', &bytes[at..])?,
                b'"' => loop {
                    at += memchr::memchr2(b'"', b'\\', bytes.get(at..)?)? + 1;
                    if bytes[at - 1] == b'"' {
                        break;
                    }
                    at += 1;
                },
                byte if is_letter(byte) => {
                    at += bytes[at..].iter().take_while(|byte| is_letter(**byte)).count();
                    let next = bytes.get(at);
                    if next != Some(&b':') {
                        let is_call_in_body = is_body && next == Some(&b'(');
                        return Some(Mention { word: &text[start..at], is_call_in_body });
                    }
                }
                _ => {}
            }
        }
    })
}

/// A card of a formatted script, with whatever follows it up to the next.
pub(crate) struct SkimmedCard<'t> {
    pub start: usize,
    pub text: &'t str,
}

pub(crate) fn cards(text: &str) -> impl Iterator<Item = SkimmedCard<'_>> {
    let later = memchr::memmem::find_iter(text.as_bytes(), b"\ncard \"").map(|at| at + 1);
    let mut starts = text.starts_with("card \"").then_some(0).into_iter().chain(later).peekable();
    std::iter::from_fn(move || {
        let start = starts.next()?;
        Some(SkimmedCard { start, text: &text[start..starts.peek().map_or(text.len(), |it| *it)] })
    })
}

impl<'t> SkimmedCard<'t> {
    pub fn name(&self) -> Cow<'t, str> {
        quoted(self.text.lines().next().unwrap_or_default())
    }

    /// The type line of each face.
    pub fn type_lines(&self) -> impl Iterator<Item = &'t str> {
        self.text.lines().filter_map(|line| line.trim_start().strip_prefix("type "))
    }

    pub fn second_name(&self) -> Option<Cow<'t, str>> {
        let is_face = |line: &&str| {
            let word = line.strip_prefix("  ").and_then(|line| line.split_once(" \""));
            word.is_some_and(|(word, _)| crate::ir::Layout::from_word(word).is_some())
        };
        self.text.lines().find(is_face).map(quoted)
    }
}

/// The first string of a line.
fn quoted(line: &str) -> Cow<'_, str> {
    let rest = line.split_once('"').map_or("", |(_, rest)| rest);
    let is_end = |(at, _): &(usize, &str)| !rest[..*at].ends_with('\\');
    let inner = &rest[..rest.match_indices('"').find(is_end).map_or(0, |(at, _)| at)];
    if inner.contains('\\') { inner.replace('\\', "").into() } else { inner.into() }
}
