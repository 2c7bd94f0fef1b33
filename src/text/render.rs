//! Draws diagnostics for a terminal. The only module that knows ariadne.

use super::{Diagnostic, FileId, Severity, Sources, Span};
use ariadne::{Cache, Color, Config, IndexType, Label, Report, ReportKind, Source};
use std::collections::BTreeMap;
use std::fmt::{Debug, Display};

struct Files<'a> {
    sources: &'a Sources,
    indexed: BTreeMap<FileId, Source<String>>,
}

impl Cache<FileId> for Files<'_> {
    type Storage = String;

    fn fetch(&mut self, id: &FileId) -> Result<&Source<String>, impl Debug> {
        let text = &self.sources.file(*id).text;
        Ok::<_, ()>(self.indexed.entry(*id).or_insert_with(|| Source::from(printable(text))))
    }

    fn display<'a>(&self, id: &'a FileId) -> Option<impl Display + 'a> {
        Some(printable(&self.sources.file(*id).name))
    }
}

/// Blanks control characters, which would steer the terminal, and keeps every byte offset.
fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for letter in text.chars() {
        if letter.is_control() && !matches!(letter, '\n' | '\r' | '\t') {
            shown.extend(std::iter::repeat_n('?', letter.len_utf8()));
        } else {
            shown.push(letter);
        }
    }
    shown
}

pub(super) fn render(list: &[Diagnostic], sources: &Sources, color: bool) -> String {
    let mut files = Files { sources, indexed: BTreeMap::new() };
    let place = |span: Span| (span.file, sources.file(span.file).range(span));
    let mut out = Vec::new();
    for found in list {
        let (kind, tint) = match found.severity {
            Severity::Error => (ReportKind::Error, Color::Red),
            Severity::Warning => (ReportKind::Warning, Color::Yellow),
        };
        let label = |span, text: &str, tint| {
            Label::new(place(span)).with_message(printable(text)).with_color(tint)
        };
        let mut report = Report::build(kind, place(found.span))
            .with_config(Config::default().with_color(color).with_index_type(IndexType::Byte))
            .with_code(found.code)
            .with_message(printable(&found.message))
            .with_label(label(found.span, found.label.as_deref().unwrap_or("here"), tint))
            .with_labels(found.related.iter().map(|(span, text)| label(*span, text, Color::Blue)));
        if let Some(help) = &found.help {
            report.set_help(printable(help));
        }
        // Writing to memory cannot fail.
        let _ = report.finish().write(&mut files, &mut out);
    }
    String::from_utf8_lossy(&out).lines().flat_map(|line| [line.trim_end(), "\n"]).collect()
}
