//! Sets: folders of scripts that share their definitions.

use super::files::real_path;
use super::{ReadError, find_files};
use crate::syntax::{
    self, SET_FILE,
    ast::{ItemKind, Name},
};
use crate::text::{FileId, decode, has_extension};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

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

/// Sorts files by the set that they belong to, in the order given. Those of no set are one group.
pub fn group_by_set(files: &[PathBuf]) -> Vec<Vec<PathBuf>> {
    grouped(files).into_iter().map(|(_, files)| files).collect()
}

fn grouped(files: &[PathBuf]) -> Vec<(Option<PathBuf>, Vec<PathBuf>)> {
    let mut groups: Vec<(Option<PathBuf>, Vec<PathBuf>)> = Vec::new();
    let (mut by_folder, mut by_root) = (BTreeMap::new(), BTreeMap::new());
    for file in files {
        let at = *by_folder.entry(file.parent().map(Path::as_os_str)).or_insert_with(|| {
            let root = set_root(file);
            *by_root.entry(root.as_deref().map(real_path)).or_insert_with(|| {
                groups.push((root, Vec::new()));
                groups.len() - 1
            })
        });
        groups[at].1.push(file.clone());
    }
    groups
}

/// The scripts to load for some files, in order of precedence: those of no set, then each set
/// before those that it uses. In its set a given script comes first, under its given name.
pub(super) fn tiers(files: &[PathBuf]) -> Result<Vec<Vec<PathBuf>>, ReadError> {
    let (mut seen, mut roots, mut given) = (BTreeSet::new(), Vec::new(), BTreeMap::new());
    for (root, mut files) in grouped(files).into_iter().rev() {
        files.retain(|file| !has_extension(file, "scenario"));
        given.insert(root.as_deref().map(real_path), files);
        if let Some(root) = root {
            visit(root, &mut seen, &mut roots)?;
        }
    }
    let mut tiers = vec![given.remove(&None).unwrap_or_default()];
    for root in roots.iter().rev() {
        let given = given.remove(&Some(real_path(root))).unwrap_or_default();
        tiers.push([given, own_files(root)?].concat());
    }
    Ok(tiers)
}

/// The folders that a `set.card` uses.
pub(super) fn uses(text: &str) -> Vec<Name> {
    let items = syntax::parse(FileId(0), text, &mut Vec::new()).into_iter();
    items
        .filter_map(|item| if let ItemKind::Use(it) = item.kind { Some(it) } else { None })
        .collect()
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
        let bytes = super::read_file(&marker)?;
        for folder in uses(&decode(&bytes)).iter().rev() {
            if root.join(&folder.text).is_dir() {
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
