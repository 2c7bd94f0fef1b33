//! The files that a command is given.

use cardscript::{ReadError, find_files, has_extension};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub const NO_SCRIPT: &str = "no script was found: a script's name ends in `.card`";

pub fn is_scenario(path: &Path) -> bool {
    has_extension(path, "scenario")
}

/// Each file that is named, and the scripts in each folder.
pub fn scripts(paths: &[impl AsRef<Path>]) -> Result<Vec<PathBuf>, ReadError> {
    let found = paths.iter().map(|path| find_files(path.as_ref(), "card"));
    Ok(found.collect::<Result<Vec<_>, _>>()?.concat())
}

/// Keeps a file once, however many ways lead to it.
pub fn drop_repeats(files: &mut Vec<PathBuf>) {
    let mut seen = BTreeSet::new();
    files.retain(|file| seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone())));
}

/// With no path given, the current folder, if that is part of a set.
pub fn or_this_set(paths: &mut Vec<PathBuf>) -> Result<(), Box<dyn std::error::Error>> {
    if paths.is_empty() {
        if cardscript::set_files(Path::new("."))?.is_empty() {
            return Err("give a PATH, or run this in a set: a folder that has a `set.card`".into());
        }
        paths.push(".".into());
    }
    Ok(())
}
