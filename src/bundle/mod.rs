//! The IR as a product: bundles, IR files and the fingerprints of cards.
//!
//! `export` turns a program into a `Document`, and `container` turns that into bytes. `import`
//! goes back, and trusts nothing in what it reads.

mod container;
mod document;
mod export;
mod import;
mod shape;
#[cfg(test)]
mod tests;
mod wire;

pub use container::{ExportFormat, is_export};
pub(crate) use container::{decode, encode, is_compiled};
pub(crate) use export::{Extent, export, fingerprint};
pub(crate) use import::Linker;

use crate::text::{Diagnostic, FileId, Span};

/// A document that has been decoded, but not yet checked.
pub(crate) struct Stored(document::Document);

impl Stored {
    /// Whether it needs no standard library but its own.
    pub fn is_whole(&self) -> bool {
        self.0.whole_stdlib
    }
}

/// Why a file is refused.
#[derive(Debug)]
pub(crate) enum Refusal {
    /// Its bytes are not those of a document.
    Damaged(String),
    /// It says something that no script compiles to.
    IllFormed(String),
    /// It needs something that this release lacks.
    Newer(String),
}

impl Refusal {
    pub fn at(self, file: FileId) -> Diagnostic {
        let span = Span::new(file, 0, 0);
        let error = |message| Diagnostic::error("invalid-bundle", span, message);
        match self {
            Refusal::Damaged(cause) => error(format!("this file is damaged: {cause}")),
            Refusal::IllFormed(cause) => error(format!("this file's code is not valid: {cause}")),
            Refusal::Newer(cause) => Diagnostic::error(
                "newer-bundle",
                span,
                format!("this file is from a newer version of cardscript: {cause}"),
            ),
        }
    }
}
