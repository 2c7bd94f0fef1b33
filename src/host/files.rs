//! Finds and reads files.

use crate::Limits;
use crate::text::{has_extension, printable_name, too_large};
use foldhash::HashMap;
use std::ffi::{OsStr, OsString};
use std::fmt;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

/// A file or folder that could not be read.
#[derive(Debug)]
#[non_exhaustive]
pub struct ReadError {
    /// The file or folder.
    pub path: PathBuf,
    /// What the system said.
    pub cause: io::Error,
}

impl ReadError {
    /// Blames a path for an error.
    #[doc(hidden)]
    pub fn new(path: impl Into<PathBuf>, cause: io::Error) -> ReadError {
        ReadError { path: path.into(), cause }
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cannot read {}: {}", printable_name(&self.path.to_string_lossy()), self.cause)
    }
}

impl std::error::Error for ReadError {}

/// The files with an extension in a folder and below it, sorted by name and without hidden ones.
/// A path to a file gives that file, whatever its extension.
///
/// # Errors
///
/// The path, or a folder or matching file below it, cannot be read.
pub fn find_files(path: &Path, extension: &str) -> Result<Vec<PathBuf>, ReadError> {
    if !path.metadata().map_err(|cause| ReadError::new(path, cause))?.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let matches = |path: &Path| has_extension(path, extension);
    let is_hidden = |name: &OsStr| name.as_encoded_bytes().starts_with(b".");
    // The entries of one folder differ only in their names, which whole paths are quicker to compare by.
    let by_name = |a: &DirEntry, b: &DirEntry| a.path().as_os_str().cmp(b.path().as_os_str());
    let walk = WalkDir::new(path).follow_links(true).sort_by(by_name).into_iter();
    let mut found = Vec::new();
    for entry in walk.filter_entry(|e| e.depth() == 0 || !is_hidden(e.file_name())) {
        match entry {
            Ok(entry) if entry.file_type().is_file() && matches(entry.path()) => {
                found.push(entry.into_path());
            }
            Ok(_) => {}
            Err(error) => {
                let at = error.path().unwrap_or(path).to_owned();
                // Emacs locks a file with a hidden dead link beside it, named `.#` and its name.
                if error.depth() > 0 && at.file_name().is_some_and(is_hidden) {
                    continue;
                }
                // A link back to a parent, or a dead link to something else, hides no file.
                if let Some(cause) = error.into_io_error()
                    && (cause.kind() != io::ErrorKind::NotFound || matches(&at))
                {
                    return Err(ReadError::new(at, cause));
                }
            }
        }
    }
    Ok(found)
}

/// The bytes of a script, a scenario file or a decklist.
///
/// # Errors
///
/// It cannot be read, or is larger than the default [`Limits::file_bytes`].
pub fn read_file(path: &Path) -> Result<Vec<u8>, ReadError> {
    read_at_most(path, |_| Limits::DEFAULT.file_bytes)
}

/// Enough of a file to tell what kind it is.
const START: u64 = 4096;

/// `most` gives the limit for a file that starts with some bytes. An endless file ends there.
pub(super) fn read_at_most(
    path: &Path,
    most: impl Fn(&[u8]) -> usize,
) -> Result<Vec<u8>, ReadError> {
    let read = || {
        let (mut file, mut bytes) = (File::open(path)?, Vec::with_capacity(START as usize));
        let has_more = (&mut file).take(START).read_to_end(&mut bytes)? as u64 == START;
        let most = most(&bytes);
        let length = if has_more { file.metadata()?.len() } else { 0 };
        if has_more && length <= most as u64 {
            bytes.try_reserve(length as usize)?;
            file.take((most as u64).saturating_sub(START - 1)).read_to_end(&mut bytes)?;
        }
        match length.max(bytes.len() as u64) > most as u64 {
            true => {
                Err(io::Error::new(io::ErrorKind::FileTooLarge, format!("it {}", too_large(most))))
            }
            false => Ok(bytes),
        }
    };
    read().map_err(|cause| ReadError::new(path, cause))
}

/// The first bytes of an ordinary file. A pipe gives none, as it could not be read again.
pub(super) fn start_of(path: &Path) -> Vec<u8> {
    let mut bytes = Vec::new();
    if path.is_file() {
        // Reading the whole file reports any error.
        let _ = File::open(path).and_then(|file| file.take(START).read_to_end(&mut bytes));
    }
    bytes
}

pub(super) fn real_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// Resolves each folder once, since a set may have a file for every card.
#[derive(Clone, Debug, Default)]
pub(super) struct RealPaths(HashMap<OsString, PathBuf>);

impl RealPaths {
    /// The real path, and whether the given one is an ordinary file and no link.
    pub fn of(&mut self, path: &Path) -> (PathBuf, bool) {
        let is_plain = fs::symlink_metadata(path).is_ok_and(|it| it.is_file());
        match path.parent().zip(path.file_name()) {
            Some((folder, name)) if is_plain && !folder.as_os_str().is_empty() => {
                let real = self.0.entry(folder.into()).or_insert_with(|| real_path(folder));
                (real.join(name), true)
            }
            _ => (real_path(path), is_plain),
        }
    }
}
