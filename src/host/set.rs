//! Sets: folders of scripts that share their definitions.

use super::{ReadError, find_files};
use crate::syntax::{self, ast::ItemKind};
use crate::text::{FileId, decode};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub(crate) const SET_FILE: &str = "set.card";

/// The scripts of the set that a file or folder belongs to, and then those of each set that it
/// uses, in order of precedence. The first list includes the file itself, if it has been saved.
///
/// A set's root is the nearest folder at or above the path that holds a `set.card`. Without one,
/// there are no lists.
///
/// # Errors
///
/// The first file or folder that cannot be read.
pub fn set_files(path: &Path) -> Result<Vec<Vec<PathBuf>>, ReadError> {
    let Some(root) = set_root(path) else { return Ok(Vec::new()) };
    let mut roots = Vec::new();
    visit(root, &mut BTreeSet::new(), &mut roots)?;
    roots.iter().rev().map(|root| own_files(root)).collect()
}

/// The root, written the way the path was where that is possible.
pub(crate) fn set_root(path: &Path) -> Option<PathBuf> {
    let is_root = |folder: &&Path| folder.join(SET_FILE).is_file();
    let mut written = path.ancestors().take_while(|folder| !folder.ends_with(".."));
    let root = written.find(is_root).map(Path::to_owned).or_else(|| {
        let real = path.canonicalize().or_else(|_| std::path::absolute(path)).ok()?;
        real.ancestors().find(is_root).map(Path::to_owned)
    })?;
    Some(if root.as_os_str().is_empty() { ".".into() } else { root })
}

/// Lists each set after those that it uses.
fn visit(
    root: PathBuf,
    seen: &mut BTreeSet<PathBuf>,
    roots: &mut Vec<PathBuf>,
) -> Result<(), ReadError> {
    if !seen.insert(root.canonicalize().map_err(|cause| ReadError::new(&root, cause))?) {
        return Ok(());
    }
    let marker = root.join(SET_FILE);
    if marker.is_file() {
        let bytes = std::fs::read(&marker).map_err(|cause| ReadError::new(&marker, cause))?;
        for item in syntax::parse(FileId(0), &decode(&bytes), &mut Vec::new()).iter().rev() {
            if let ItemKind::Use(folder) = &item.kind
                && root.join(&folder.text).is_dir()
            {
                visit(root.join(&folder.text), seen, roots)?;
            }
        }
    }
    roots.push(root);
    Ok(())
}

/// A folder below with a `set.card` of its own is another set.
fn own_files(root: &Path) -> Result<Vec<PathBuf>, ReadError> {
    let mut files = find_files(root, "card")?;
    let markers = files.iter().filter(|file| file.ends_with(SET_FILE));
    let inner: Vec<_> = markers
        .filter_map(|file| file.parent().filter(|at| *at != root))
        .map(Path::to_owned)
        .collect();
    files.retain(|file| !inner.iter().any(|folder| file.starts_with(folder)));
    Ok(files)
}
