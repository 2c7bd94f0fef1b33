//! Turns a document into the bytes of a bundle or an IR file, and back.
//!
//! A bundle is `MAGIC`, the version (4 bytes), the length and the XXH3 hash of the rest (8 bytes
//! each, all little-endian), and then the document as `wire` encodes it.

use super::document::{Document, FORMAT, VERSION};
use super::{Refusal, Stored, wire};
use serde::{Deserialize, Serialize};
use serde_json::ser::Formatter;
use std::io::{self, Write};
use std::path::Path;
use xxhash_rust::xxh3::xxh3_64;

/// As in PNG, a transfer that takes the file for text changes one of these.
const MAGIC: &[u8; 16] = b"\x89cardscript\r\n\x1a\n\0";
const HEADER: usize = MAGIC.len() + 4 + 8 + 8;

/// A way to store compiled cards. `docs/ir.md` describes both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ExportFormat {
    /// Binary, and the quickest to load.
    Bundle,
    /// The IR as JSON, for other programs to read.
    Json,
}

pub(crate) fn encode(Stored(document): &Stored, format: ExportFormat) -> Vec<u8> {
    const IN_MEMORY: &str = "writing plain data to memory cannot fail";
    let mut bytes = Vec::new();
    match format {
        ExportFormat::Bundle => {
            bytes.resize(HEADER, 0);
            wire::write(document, &mut bytes).expect(IN_MEMORY);
            let (header, body) = bytes.split_at_mut(HEADER);
            let (length, hash) = ((body.len() as u64).to_le_bytes(), xxh3_64(body).to_le_bytes());
            header.copy_from_slice(&[&MAGIC[..], &VERSION.to_le_bytes(), &length, &hash].concat());
        }
        ExportFormat::Json => {
            let mut writer = serde_json::Serializer::with_formatter(&mut bytes, Rows::default());
            document.serialize(&mut writer).expect(IN_MEMORY);
            bytes.push(b'\n');
        }
    }
    bytes
}

/// Whether a file that starts so is meant as a bundle or an IR file, and not as a script.
pub(crate) fn is_compiled(path: &Path, start: &[u8]) -> bool {
    let is = |wanted| crate::text::has_extension(path, wanted);
    is("bundle") || is("json") || start.starts_with(&MAGIC[..5]) || !is("card") && is_json(start)
}

/// Whether a file that starts so was written as a bundle or an IR file, of any version.
pub fn is_export(start: &[u8]) -> bool {
    let text: String = crate::text::decode(start).split_whitespace().collect();
    start.starts_with(&MAGIC[..5])
        || is_json(start) && text.contains(&format!("\"format\":\"{FORMAT}\""))
}

fn is_json(bytes: &[u8]) -> bool {
    let start = crate::text::decode(&bytes[..bytes.len().min(256)]);
    start.trim_start().strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"'))
}

pub(crate) fn decode(bytes: &[u8]) -> Result<Stored, Refusal> {
    let document = match bytes {
        [] => return Err(Refusal::Damaged("it is empty".into())),
        _ if is_json(bytes) => from_json(bytes)?,
        _ => from_bundle(bytes)?,
    };
    check_header(&document.format, document.version)?;
    Ok(Stored(document))
}

fn check_header(format: &str, version: u32) -> Result<(), Refusal> {
    match version {
        _ if format != FORMAT => Err(Refusal::Damaged(format!("its `format` is not `{FORMAT}`"))),
        0 => Err(Refusal::Damaged("there is no version 0".into())),
        1..=VERSION => Ok(()),
        _ => Err(Refusal::Newer(format!(
            "its format is version {version}, and this release reads up to {VERSION}"
        ))),
    }
}

fn from_bundle(bytes: &[u8]) -> Result<Document, Refusal> {
    let damaged = |cause: &str| Refusal::Damaged(cause.to_owned());
    if !bytes.starts_with(&MAGIC[..bytes.len().min(MAGIC.len())]) {
        return Err(damaged("it does not start as a bundle or an IR file does"));
    }
    let (header, body) = bytes.split_at_checked(HEADER).ok_or(damaged("it is cut short"))?;
    let number = |at: usize, length: usize| {
        let digits = header[MAGIC.len() + at..][..length].iter().rev();
        digits.fold(0, |number, digit| number << 8 | u64::from(*digit))
    };
    check_header(FORMAT, number(0, 4) as u32)?;
    let (expected, length) = (number(4, 8), body.len() as u64);
    if length != expected {
        let fault = if length < expected { "is cut short" } else { "goes on past its end" };
        return Err(damaged(&format!(
            "it {fault}: {length} bytes follow its header, not {expected}"
        )));
    }
    if xxh3_64(body) != number(12, 8) {
        return Err(damaged("its checksum does not match"));
    }
    wire::read(body).map_err(|cause| Refusal::IllFormed(cause.to_string()))
}

fn from_json(bytes: &[u8]) -> Result<Document, Refusal> {
    #[derive(Deserialize)]
    struct Header {
        #[serde(default)]
        format: String,
        #[serde(default)]
        version: u32,
    }

    let text = crate::text::decode(bytes);
    serde_json::from_str(&text).or_else(|cause| {
        // What this release cannot read may be fine in the version that the file names.
        if let Ok(Header { format, version }) = serde_json::from_str(&text) {
            check_header(&format, version)?;
        }
        let refusal = if cause.is_data() { Refusal::IllFormed } else { Refusal::Damaged };
        Err(refusal(cause.to_string()))
    })
}

/// Gives each entry of the document's lists a line, so that two builds compare well.
#[derive(Default)]
struct Rows {
    depth: usize,
    has_rows: bool,
}

impl Rows {
    fn open<W: ?Sized + Write>(&mut self, out: &mut W, bracket: &[u8]) -> io::Result<()> {
        self.depth += 1;
        self.has_rows &= self.depth > 2;
        out.write_all(bracket)
    }

    fn entry<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.has_rows |= self.depth == 2;
        out.write_all(if first { b"" } else { b"," })?;
        out.write_all(match self.depth {
            1 => b"\n ",
            2 => b"\n  ",
            _ => b"",
        })
    }

    fn close<W: ?Sized + Write>(&mut self, out: &mut W, bracket: &[u8]) -> io::Result<()> {
        self.depth -= 1;
        out.write_all(match self.depth {
            0 => b"\n",
            1 if self.has_rows => b"\n ",
            _ => b"",
        })?;
        out.write_all(bracket)
    }
}

impl Formatter for Rows {
    fn begin_array<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.open(out, b"[")
    }

    fn begin_object<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.open(out, b"{")
    }

    fn begin_array_value<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.entry(out, first)
    }

    fn begin_object_key<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.entry(out, first)
    }

    fn end_array<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.close(out, b"]")
    }

    fn end_object<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.close(out, b"}")
    }
}
