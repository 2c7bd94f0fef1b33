//! Draws diagnostics for a terminal. The only module that knows ariadne.

use super::{Diagnostic, FileId, Location, Severity, Sources, Span};
use ariadne::{Cache, Color, Config, IndexType, Label, Report, ReportKind, Source};
use std::collections::BTreeMap;
use std::fmt::{Debug, Display};

/// Nobody reads more at a terminal, and the formats for programs have them all.
const MOST_SHOWN: usize = 1000;
/// In bytes. A longer line is not drawn, and a longer message is cut.
const WIDEST: usize = 1000;

struct Files<'a> {
    sources: &'a Sources,
    indexed: BTreeMap<FileId, Source<String>>,
}

impl Cache<FileId> for Files<'_> {
    type Storage = String;

    fn fetch(&mut self, id: &FileId) -> Result<&Source<String>, impl Debug> {
        let text = &self.sources.file(*id).text;
        Ok::<_, ()>(
            self.indexed.entry(*id).or_insert_with(|| Source::from(blanked(text, "\n\r\t"))),
        )
    }

    fn display<'a>(&self, id: &'a FileId) -> Option<impl Display + 'a> {
        Some(blanked(&self.sources.file(*id).name, ""))
    }
}

/// A user's text with a `?` for whatever would steer a terminal. It keeps its line feeds.
pub fn printable(text: &str) -> String {
    text.replace(|letter| steers(letter) && letter != '\n', "?")
}

/// The same for a name, in which a line feed would start a line of its owner's choosing.
pub fn printable_name(name: &str) -> String {
    name.replace(steers, "?")
}

/// Control characters, the other line breaks, and what turns the direction of the text after it.
fn steers(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Keeps every byte offset.
fn blanked(text: &str, kept: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for letter in text.chars() {
        if steers(letter) && !kept.contains(letter) {
            shown.extend(std::iter::repeat_n('?', letter.len_utf8()));
        } else {
            shown.push(letter);
        }
    }
    shown
}

fn clipped(text: &str) -> String {
    let more = if text.len() > WIDEST { "…" } else { "" };
    printable(&text[..text.floor_char_boundary(WIDEST)]) + more
}

fn is_on_a_wide_line(span: Span, sources: &Sources) -> bool {
    let file = sources.file(span.file);
    let range = file.range(span);
    [range.start, range.end].into_iter().any(|offset| {
        let (line, start) = file.lines().line(offset);
        file.lines().start(line + 1).unwrap_or(file.text.len()) - start > WIDEST
    })
}

/// Where there are too many to show, warnings are left out first.
pub(super) fn render(list: &[Diagnostic], sources: &Sources, color: bool) -> String {
    let mut files = Files { sources, indexed: BTreeMap::new() };
    let is_error = |found: &Diagnostic| found.severity == Severity::Error;
    let mut warnings = 0..MOST_SHOWN.saturating_sub(list.iter().filter(|it| is_error(it)).count());
    let shown = list.iter().filter(|found| is_error(found) || warnings.next().is_some());
    let mut out = Vec::new();
    for found in shown.take(MOST_SHOWN) {
        // Writing to memory cannot fail.
        let _ = report(found, sources, color).write(&mut files, &mut out);
    }
    if list.len() > MOST_SHOWN {
        out.extend(format!("… and {} more\n", list.len() - MOST_SHOWN).bytes());
    }
    String::from_utf8_lossy(&out).lines().flat_map(|line| [line.trim_end(), "\n"]).collect()
}

type Place = (FileId, std::ops::Range<usize>);

fn report(found: &Diagnostic, sources: &Sources, color: bool) -> Report<'static, Place> {
    let place = |span: Span| (span.file, sources.file(span.file).range(span));
    let (kind, tint) = match found.severity {
        Severity::Error => (ReportKind::Error, Color::Red),
        Severity::Warning => (ReportKind::Warning, Color::Yellow),
    };
    let report = Report::build(kind, place(found.span))
        .with_config(Config::default().with_color(color).with_index_type(IndexType::Byte))
        .with_code(found.code);
    let (message, help) = (clipped(&found.message), found.help.as_deref().map(clipped));
    if !sources.file(found.span.file).has_text() || is_on_a_wide_line(found.span, sources) {
        let at = clipped(&Location::of(found.span, sources).to_string());
        let help = help.map(|help| format!("\n    Help: {help}")).unwrap_or_default();
        return report.with_message(format!("{message}\n    at {at}{help}")).finish();
    }
    let label = |span, text: &str, tint| {
        Label::new(place(span)).with_message(clipped(text)).with_color(tint)
    };
    let related = found.related.iter().filter(|(span, _)| !is_on_a_wide_line(*span, sources));
    let mut report = report
        .with_message(message)
        .with_label(label(found.span, found.label.as_deref().unwrap_or("here"), tint))
        .with_labels(related.map(|(span, text)| label(*span, text, Color::Blue)));
    help.into_iter().for_each(|help| report.set_help(help));
    report.finish()
}
