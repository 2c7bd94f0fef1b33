//! Finds files on disk.

use std::path::{Path, PathBuf};
use std::{fmt, io};
use walkdir::WalkDir;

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
    pub fn new(path: impl Into<PathBuf>, cause: io::Error) -> ReadError {
        ReadError { path: path.into(), cause }
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cannot read {}: {}", self.path.display(), self.cause)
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
    let matches = |path: &Path| path.extension().is_some_and(|e| e.eq_ignore_ascii_case(extension));
    let is_hidden =
        |path: &Path| path.file_name().is_some_and(|it| it.as_encoded_bytes().starts_with(b"."));
    let walk = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
    let mut found = Vec::new();
    for entry in walk.filter_entry(|e| e.depth() == 0 || !is_hidden(e.path())) {
        match entry {
            Ok(entry) if entry.file_type().is_file() && matches(entry.path()) => {
                found.push(entry.into_path());
            }
            Ok(_) => {}
            Err(error) => {
                let at = error.path().unwrap_or(path).to_owned();
                // Emacs locks a file with a hidden dead link beside it, named `.#` and its name.
                if error.depth() > 0 && is_hidden(&at) {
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
