//! The scripts that are part of the crate: the standard library and the card pool.

use crate::text::BUILT_IN;
use include_dir::{Dir, DirEntry, include_dir};
use std::path::Path;
use std::sync::LazyLock;

static STDLIB: Dir = include_dir!("$CARGO_MANIFEST_DIR/stdlib");
static CARDS: Dir = include_dir!("$CARGO_MANIFEST_DIR/cards");

pub(crate) struct BuiltIn {
    /// Within its folder.
    pub path: &'static Path,
    pub name: String,
    pub text: &'static str,
}

pub(crate) fn stdlib() -> Vec<BuiltIn> {
    embedded(&STDLIB, "stdlib")
}

/// The scripts of the pool, which hold only cards. Written ones come before imported ones.
pub(crate) fn pool() -> &'static [BuiltIn] {
    static POOL: LazyLock<Vec<BuiltIn>> = LazyLock::new(|| {
        let mut scripts = embedded(&CARDS, "cards");
        scripts.sort_by_key(|script| script.path.starts_with("imported"));
        scripts
    });
    &POOL
}

fn embedded(root: &'static Dir, folder: &str) -> Vec<BuiltIn> {
    let mut scripts = Vec::new();
    let mut entries: Vec<_> = root.entries().iter().collect();
    while let Some(entry) = entries.pop() {
        match entry {
            DirEntry::Dir(inner) => entries.extend(inner.entries()),
            DirEntry::File(file) if file.path().extension().is_some_and(|e| e == "card") => {
                let name = format!("{BUILT_IN}{folder}/{}", file.path().display());
                let text = file.contents_utf8().expect("the built-in scripts are UTF-8");
                scripts.push(BuiltIn { path: file.path(), name, text });
            }
            DirEntry::File(_) => {}
        }
    }
    scripts.sort_by_key(|script| script.path);
    scripts
}

pub(crate) fn path_within_stdlib(file: &Path) -> Option<&Path> {
    // Taking a path apart is slow.
    memchr::memmem::find(file.as_os_str().as_encoded_bytes(), b"stdlib")?;
    let is_stdlib = |folder: &&Path| folder.ends_with("stdlib") && folder.join("core").is_dir();
    file.strip_prefix(file.ancestors().find(is_stdlib)?).ok()
}
