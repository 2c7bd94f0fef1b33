//! Problems found in a file, as data.

use super::{Sources, Span, printable_name};
use std::fmt;

/// Whether a problem stops a file from being used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// The file, or the card at fault, cannot be used.
    Error,
    /// The file works, but probably not as its author meant.
    Warning,
}

/// One problem, and where it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub(crate) code: &'static str,
    pub(crate) severity: Severity,
    pub(crate) message: String,
    pub(crate) span: Span,
    pub(crate) label: Option<String>,
    pub(crate) related: Vec<(Span, String)>,
    pub(crate) help: Option<String>,
    pub(crate) fix: Option<Fix>,
}

/// A change to a file that would mend a problem.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    pub(crate) title: String,
    /// Text to put in the place of each span. They are in one file, and do not overlap.
    pub(crate) edits: Vec<(Span, String)>,
    pub(crate) safe: bool,
}

impl Fix {
    /// What the change does, in a few words.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// Whether it is surely what the author meant, and so can be applied without asking.
    pub fn is_safe(&self) -> bool {
        self.safe
    }
}

impl Diagnostic {
    pub(crate) fn error(code: &'static str, span: Span, message: impl Into<String>) -> Self {
        Diagnostic {
            code,
            severity: Severity::Error,
            message: message.into(),
            span,
            label: None,
            related: Vec::new(),
            help: None,
            fix: None,
        }
    }

    pub(crate) fn warning(code: &'static str, span: Span, message: impl Into<String>) -> Self {
        Diagnostic { severity: Severity::Warning, ..Diagnostic::error(code, span, message) }
    }

    /// Offers to put `text` in the place of a span.
    pub(crate) fn with_fix(self, title: impl Into<String>, span: Span, text: &str) -> Self {
        let fix = Fix { title: title.into(), edits: vec![(span, text.to_owned())], safe: false };
        Diagnostic { fix: Some(fix), ..self }
    }

    /// Lets the fix be applied without asking.
    pub(crate) fn safely(self) -> Self {
        Diagnostic { fix: self.fix.map(|fix| Fix { safe: true, ..fix }), ..self }
    }

    pub(crate) fn with_label(self, label: impl Into<String>) -> Self {
        Diagnostic { label: Some(label.into()), ..self }
    }

    pub(crate) fn with_related(mut self, span: Span, label: impl Into<String>) -> Self {
        self.related.push((span, label.into()));
        self
    }

    pub(crate) fn with_help(self, help: impl Into<String>) -> Self {
        Diagnostic { help: Some(help.into()), ..self }
    }

    /// Adds a "did you mean" for the text of the span, if there is a name to suggest.
    pub(crate) fn with_suggestion(self, name: Option<&str>) -> Self {
        let span = self.span;
        self.with_suggestion_at(span, name)
    }

    pub(crate) fn with_suggestion_at(self, span: Span, name: Option<&str>) -> Self {
        match name {
            Some(name) => (self.with_help(format!("did you mean `{name}`?"))).with_fix(
                format!("Write `{name}`"),
                span,
                name,
            ),
            None => self,
        }
    }

    /// Keeps the quotes of a name that a suggestion replaces. A slip of case alone is no guess.
    fn fit_suggestion(&mut self, sources: &Sources) {
        let is_suggestion = self.help.as_ref().is_some_and(|it| it.starts_with("did you mean"));
        let Some(Fix { edits, safe, .. }) = self.fix.as_mut().filter(|_| is_suggestion) else {
            return;
        };
        let [(span, text)] = &mut edits[..] else { return };
        let written = sources.text(*span);
        if written.starts_with(['"', '“']) && !text.starts_with('"') {
            *text = format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""));
        }
        *safe |= written != text && written.to_lowercase() == text.to_lowercase();
    }

    /// The stable name of this kind of problem, such as `undefined-reference`.
    pub fn code(&self) -> &str {
        self.code
    }

    /// Whether this is an error or a warning.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// What is wrong, in one line.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What to write instead, where that is known.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }

    /// A change that would mend it, where one is known.
    pub fn fix(&self) -> Option<&Fix> {
        self.fix.as_ref()
    }
}

/// A place in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The file's name, as it was given.
    pub file: String,
    /// The line, from 1.
    pub line: usize,
    /// The column in characters, from 1.
    pub column: usize,
}

impl Location {
    pub(crate) fn of(span: Span, sources: &Sources) -> Location {
        let file = sources.file(span.file);
        let (line, column) = file.line_and_column(span);
        Location { file: file.name.clone(), line, column }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", printable_name(&self.file), self.line, self.column)
    }
}

/// Problems in the order of their places, together with the files that they point into.
#[derive(Clone, Default)]
pub struct Diagnostics {
    pub(crate) sources: Sources,
    pub(crate) list: Vec<Diagnostic>,
}

impl Diagnostics {
    pub(crate) fn new(sources: Sources, mut list: Vec<Diagnostic>) -> Self {
        list.sort_by_key(|diagnostic| diagnostic.span);
        list.dedup();
        list.iter_mut().for_each(|found| found.fit_suggestion(&sources));
        Diagnostics { sources, list }
    }

    /// Each problem with its place.
    pub fn iter(&self) -> impl Iterator<Item = (&Diagnostic, Location)> {
        self.list.iter().map(|found| (found, Location::of(found.span, &self.sources)))
    }

    /// How many problems there are.
    pub fn len(&self) -> usize {
        self.list.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    /// Whether any problem is an error.
    pub fn has_errors(&self) -> bool {
        self.list.iter().any(|found| found.severity == Severity::Error)
    }

    /// Where a problem ends.
    pub fn end_of(&self, problem: &Diagnostic) -> Location {
        Location::of(Span { start: problem.span.end, ..problem.span }, &self.sources)
    }

    /// Applies the safe fixes for one file to its text, or with `unsafe_too` all of them. Gives
    /// the new text and the number of fixes, which is 0 if this is not the text that was checked.
    ///
    /// A fix that overlaps an earlier one is left for another check to find.
    #[doc(hidden)]
    pub fn apply_fixes(&self, file: &str, text: &str, unsafe_too: bool) -> (String, usize) {
        let (mut fixed, mut done, mut count) = (String::new(), 0, 0);
        let is_the_file = |(_, source): &(_, &super::source::SourceFile)| {
            source.name == file && source.text.replace('\r', "\n") == text.replace('\r', "\n")
        };
        let id = self.sources.files().find(is_the_file).map(|(id, _)| id);
        let ending = super::line_ending(text);
        let fixes = self.list.iter().filter_map(|found| found.fix.as_ref());
        let mut fixes: Vec<_> =
            fixes.filter(|fix| fix.safe || unsafe_too).map(|fix| fix.edits.clone()).collect();
        fixes.iter_mut().for_each(|edits| edits.sort());
        fixes.sort();
        fixes.dedup();
        for edits in fixes {
            if edits
                .first()
                .is_none_or(|(span, _)| Some(span.file) != id || (span.start as usize) < done)
            {
                continue;
            }
            for (span, new) in edits {
                let range = self.sources.file(span.file).range(span);
                fixed += &text[done..range.start];
                fixed += &new.replace("\r\n", "\n").replace('\n', ending);
                done = range.end;
            }
            count += 1;
        }
        (fixed + &text[done..], count)
    }

    /// The problems in the files whose names pass a test, and those that point into one of them.
    #[must_use]
    #[doc(hidden)]
    pub fn of_files(&self, keep: impl Fn(&str) -> bool) -> Diagnostics {
        let is_kept = |span: Span| keep(&self.sources.file(span.file).name);
        let kept = (self.list.iter())
            .filter(|found| is_kept(found.span) || found.related.iter().any(|it| is_kept(it.0)));
        Diagnostics { sources: self.sources.clone(), list: kept.cloned().collect() }
    }

    /// All the problems with their source lines, for a terminal.
    pub fn render(&self, color: bool) -> String {
        super::render::render(&self.list, &self.sources, color)
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

impl fmt::Debug for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Diagnostics {}
