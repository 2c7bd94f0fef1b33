//! Source files and spans of bytes within them.

use super::Lines;
use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

/// What the name of a built-in script starts with.
pub(crate) const BUILT_IN: &str = "<built in>/";

/// Whether a file's name ends so, in either case.
pub fn has_extension(path: &std::path::Path, extension: &str) -> bool {
    // Taking a path apart is slow, and a set may have a file for every card.
    let bytes = path.as_os_str().as_encoded_bytes();
    let (rest, ending) = bytes.split_at(bytes.len().saturating_sub(extension.len()));
    ending.eq_ignore_ascii_case(extension.as_bytes())
        && matches!(rest, [.., last, b'.'] if !std::path::is_separator(char::from(*last)))
}

/// What to say of a file that is past a limit.
pub(crate) fn too_large(most: usize) -> String {
    match most % (1 << 20) {
        0 => format!("is larger than the limit of {} MiB", most >> 20),
        _ => format!("is larger than the limit of {most} bytes"),
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct FileId(pub u32);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(file: FileId, start: usize, end: usize) -> Span {
        let narrow = |offset| u32::try_from(offset).unwrap_or(u32::MAX);
        Span { file, start: narrow(start), end: narrow(end) }
    }

    /// A place in a file that has no text.
    pub fn at_line(file: FileId, line: u32, column: u32) -> Span {
        Span { file, start: line, end: column }
    }

    pub fn contains(self, inner: Span) -> bool {
        self.file == inner.file && self.start <= inner.start && inner.end <= self.end
    }

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Span) -> Span {
        Span { end: last.end, ..self }
    }
}

#[derive(Debug)]
pub(crate) struct SourceFile {
    pub name: String,
    pub text: Cow<'static, str>,
    has_text: bool,
    lines: OnceLock<Lines>,
}

impl SourceFile {
    /// A script that a bundle was built from has only its name.
    pub fn has_text(&self) -> bool {
        self.has_text
    }

    /// The span's bytes, kept inside the text and on character boundaries.
    pub fn range(&self, span: Span) -> std::ops::Range<usize> {
        let start = self.text.floor_char_boundary(span.start as usize);
        start..self.text.ceil_char_boundary(span.end as usize).max(start)
    }

    /// The line and the column, in characters, both from 1.
    pub fn line_and_column(&self, span: Span) -> (usize, usize) {
        if !self.has_text {
            return (span.start as usize, span.end as usize);
        }
        let offset = self.range(span).start;
        let (line, start) = self.lines().line(offset);
        (line + 1, self.lines().width(&self.text, start..offset).characters + 1)
    }

    pub fn lines(&self) -> &Lines {
        self.lines.get_or_init(|| Lines::new(&self.text))
    }
}

/// The files that spans point into.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sources(Vec<Arc<SourceFile>>);

impl Sources {
    pub fn add(&mut self, name: impl Into<String>, text: impl Into<String>) -> FileId {
        self.push(name.into(), Cow::Owned(text.into()), true)
    }

    pub fn add_built_in(&mut self, name: &str, text: &'static str) -> FileId {
        self.push(name.to_owned(), Cow::Borrowed(text), true)
    }

    /// The spans of such a file are made by `Span::at_line`.
    pub fn add_without_text(&mut self, name: &str) -> FileId {
        self.push(name.to_owned(), Cow::Borrowed(""), false)
    }

    fn push(&mut self, name: String, text: Cow<'static, str>, has_text: bool) -> FileId {
        self.0.push(Arc::new(SourceFile { name, text, has_text, lines: OnceLock::new() }));
        FileId(self.0.len() as u32 - 1)
    }

    pub fn is_built_in(&self, span: Span) -> bool {
        self.file(span.file).name.starts_with(BUILT_IN)
    }

    /// Whether it is in the built-in standard library, and not in a copy.
    pub fn is_stdlib(&self, span: Span) -> bool {
        let name = self.file(span.file).name.strip_prefix(BUILT_IN);
        name.is_some_and(|path| path.starts_with("stdlib/"))
    }

    /// Whether it is in the built-in card pool.
    #[cfg(feature = "cli")]
    pub fn is_pool(&self, span: Span) -> bool {
        self.is_built_in(span) && !self.is_stdlib(span)
    }

    pub fn file(&self, id: FileId) -> &SourceFile {
        &self.0[id.0 as usize]
    }

    /// What to delete to remove a statement: its whole line, if it has that to itself.
    pub fn with_its_line(&self, span: Span) -> Span {
        let file = self.file(span.file);
        let range = file.range(span);
        let before = file.text[..range.start].trim_end_matches([' ', '\t']);
        let after = file.text[range.end..].trim_start_matches([' ', '\t', ';']);
        let next_line = after.strip_prefix("\r\n").or_else(|| after.strip_prefix('\n'));
        match next_line.filter(|_| before.is_empty() || before.ends_with('\n')) {
            Some(next) => Span::new(span.file, before.len(), file.text.len() - next.len()),
            None => Span::new(span.file, range.start, file.text.len() - after.len()),
        }
    }

    pub fn files(&self) -> impl Iterator<Item = (FileId, &SourceFile)> {
        (0..).map(FileId).zip(self.0.iter().map(|file| &**file))
    }

    pub fn text(&self, span: Span) -> &str {
        let file = self.file(span.file);
        &file.text[file.range(span)]
    }
}
