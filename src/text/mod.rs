//! Text as people save it: decoding, positions, name matching and diagnostics.

mod decode;
mod diagnostic;
mod lines;
mod names;
mod render;
mod source;
mod stable_hash;

#[cfg(feature = "cli")]
pub(crate) use decode::detect as detect_encoding;
pub(crate) use decode::{decode, encode_like, line_ending};
pub use diagnostic::{Diagnostic, Diagnostics, Fix, Location, Severity};
pub(crate) use lines::Lines;
pub(crate) use names::{MOST_SUGGESTIONS, fold_name, suggest};
pub use render::{printable, printable_name};
#[cfg(feature = "cli")]
pub(crate) use source::SourceFile;
pub use source::has_extension;
pub(crate) use source::{BUILT_IN, FileId, Sources, Span, too_large};
pub(crate) use stable_hash::StableHash;
