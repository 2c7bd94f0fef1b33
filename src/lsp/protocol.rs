//! The protocol's errors, URIs and positions.

use crate::text::{self, SourceFile, Span};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::{Value, json};
use std::borrow::Cow;
use std::ops::Range;
use std::path::{Path, PathBuf};

pub(super) type Answer<T = Value> = Result<T, Fault>;

pub(super) struct Fault {
    pub code: Code,
    pub message: String,
}

#[derive(Clone, Copy)]
pub(super) enum Code {
    Parse = -32700,
    InvalidRequest = -32600,
    MethodNotFound = -32601,
    InvalidParams = -32602,
    Internal = -32603,
    NotInitialized = -32002,
    RequestFailed = -32803,
}

impl Code {
    pub fn because(self, message: impl Into<String>) -> Fault {
        Fault { code: self, message: message.into() }
    }
}

/// A parameter by its dotted path, such as `textDocument.uri`.
pub(super) fn parameter<'v, T>(
    params: &'v Value,
    path: &str,
    kind: &str,
    read: impl FnOnce(&'v Value) -> Option<T>,
) -> Answer<T> {
    read(path.split('.').fold(params, |value, key| &value[key]))
        .ok_or_else(|| Code::InvalidParams.because(format!("`{path}` must be {kind}")))
}

pub(super) fn string<'v>(params: &'v Value, path: &str) -> Answer<&'v str> {
    parameter(params, path, "a string", Value::as_str)
}

pub(super) fn markdown(text: impl Into<String>) -> Value {
    json!({ "kind": "markdown", "value": text.into() })
}

/// The file that a URI names, if it names one on this machine.
pub(super) fn path_of(uri: &str) -> Option<PathBuf> {
    let rest = uri.strip_prefix("file:")?;
    let rest = rest.strip_prefix("//localhost").or(rest.strip_prefix("//")).unwrap_or(rest);
    let path = percent_decode_str(rest).decode_utf8().ok()?;
    let after_root = path.strip_prefix('/')?;
    Some(if cfg!(windows) { after_root } else { &path }.into())
}

pub(super) fn uri_of(path: &Path) -> String {
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b':').remove(b'.').remove(b'-').remove(b'_');
    let mut path = path.display().to_string();
    if cfg!(windows) {
        path = format!("/{}", path.trim_start_matches(r"\\?\").replace('\\', "/"));
    }
    format!("file://{}", utf8_percent_encode(&path, ESCAPED))
}

pub(super) fn bytes(span: Span) -> Range<usize> {
    span.start as usize..span.end as usize
}

/// Converts between byte offsets and positions, which count UTF-16 units along a line.
pub(super) struct Lines<'t> {
    text: &'t str,
    index: Cow<'t, text::Lines>,
}

impl<'t> Lines<'t> {
    pub fn new(text: &'t str) -> Self {
        Lines { text, index: Cow::Owned(text::Lines::new(text)) }
    }

    /// A file is indexed only once.
    pub fn of(file: &'t SourceFile) -> Self {
        Lines { text: &file.text, index: Cow::Borrowed(file.lines()) }
    }

    /// The number of the line that holds an offset, and where that line starts.
    pub fn line(&self, offset: usize) -> (usize, usize) {
        self.index.line(offset)
    }

    fn position(&self, offset: usize) -> Value {
        let offset = self.text.floor_char_boundary(offset);
        let (line, start) = self.line(offset);
        let character = self.index.width(self.text, start..offset).utf16_units;
        json!({ "line": line, "character": character })
    }

    pub fn range(&self, range: Range<usize>) -> Value {
        json!({ "start": self.position(range.start), "end": self.position(range.end) })
    }

    pub fn edit(&self, range: Range<usize>, text: &str) -> Value {
        json!({ "range": self.range(range), "newText": text })
    }

    /// Reads the position at a path. One past the end of its line or file means that end.
    pub fn offset(&self, params: &Value, path: &str) -> Answer<usize> {
        let number = |key: &str| {
            parameter(params, &format!("{path}.{key}"), "a whole number from 0", |value| {
                usize::try_from(value.as_u64()?).ok()
            })
        };
        let (line, mut units) = (number("line")?, number("character")?);
        let Some(start) = self.index.start(line) else { return Ok(self.text.len()) };
        for (at, letter) in self.text[start..].char_indices() {
            match units.checked_sub(letter.len_utf16()) {
                Some(left) if !matches!(letter, '\n' | '\r') => units = left,
                _ => return Ok(start + at),
            }
        }
        Ok(self.text.len())
    }

    /// Reads the `range` of a request or a change.
    pub fn offsets(&self, params: &Value) -> Answer<Range<usize>> {
        let range = self.offset(params, "range.start")?..self.offset(params, "range.end")?;
        if range.start > range.end {
            return Err(Code::InvalidParams.because("`range` ends before it starts"));
        }
        Ok(range)
    }
}
