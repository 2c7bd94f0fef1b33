//! Rewrites a file without risk to it.

use super::write::replace_if;
use super::{ReadError, read_file};
use crate::text::{decode, encode_like};
use std::fs;
use std::io;
use std::path::Path;

/// The text of a file, and how that file was encoded.
#[derive(Clone, Debug)]
pub struct TextFile {
    bytes: Vec<u8>,
    text: String,
}

impl TextFile {
    /// Reads UTF-8, UTF-16 or Windows-1252.
    ///
    /// # Errors
    ///
    /// The file cannot be read.
    pub fn read(path: &Path) -> Result<TextFile, ReadError> {
        read_file(path).map(TextFile::from_bytes)
    }

    /// The same for bytes from elsewhere, such as standard input.
    pub fn from_bytes(bytes: Vec<u8>) -> TextFile {
        TextFile { text: decode(&bytes), bytes }
    }

    /// The text, without a byte order mark.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Other text in this file's encoding.
    ///
    /// # Errors
    ///
    /// Something would be lost: the file has bytes that are not text, or cannot hold the new text.
    pub fn encode(&self, text: &str) -> io::Result<Vec<u8>> {
        if encode_like(&self.bytes, &self.text).as_ref() != Some(&self.bytes) {
            return Err(io::Error::other("it holds bytes that are not text in its encoding"));
        }
        encode_like(&self.bytes, text)
            .ok_or_else(|| io::Error::other("its encoding cannot hold the new text"))
    }

    /// Replaces the file at `path`, from which this was read, all at once or not at all. It keeps
    /// its encoding and permissions, and a symbolic link to it stays a link.
    ///
    /// # Errors
    ///
    /// The file is read-only, has changed since it was read, or cannot be encoded or written.
    pub fn replace(&self, path: &Path, text: &str) -> io::Result<()> {
        let bytes = self.encode(text)?;
        if !path.metadata()?.is_file() {
            return Err(io::Error::other("it is not an ordinary file"));
        }
        replace_if(path, &bytes, |real| match fs::read(real)? == self.bytes {
            true => Ok(()),
            false => Err(io::Error::other("it has changed since it was read")),
        })
    }
}
