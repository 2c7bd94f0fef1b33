//! Copies of the built-in scripts on disk, since an editor can open only a file.

use crate::built_in::{pool, stdlib};
use crate::text::BUILT_IN;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs, io};

static SCRIPTS: LazyLock<Vec<(String, &str)>> =
    LazyLock::new(|| stdlib().iter().chain(pool()).map(|it| (it.name.clone(), it.text)).collect());

static CACHE: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = |name| env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    let base = (folder("XDG_CACHE_HOME").or_else(|| folder("LOCALAPPDATA")))
        .or_else(|| Some(folder("HOME")?.join(".cache")))
        .unwrap_or_else(env::temp_dir);
    base.join("cardscript")
});

/// Named after what it holds, so that two versions of the program can run side by side.
static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
    let mut hasher = DefaultHasher::new();
    SCRIPTS.hash(&mut hasher);
    CACHE.join(format!("built-in-{:016x}", hasher.finish()))
});

/// Whether a script is a built-in one, or a copy of one.
pub(super) fn is_built_in(name: &str) -> bool {
    name.starts_with(BUILT_IN)
        || Path::new(name).ancestors().any(|folder| folder.ends_with(last_two(&FOLDER)))
}

/// The cache may be reached through a link, so only the end of its path is sure.
fn last_two(folder: &Path) -> &Path {
    folder.ancestors().nth(2).and_then(|base| folder.strip_prefix(base).ok()).unwrap_or(folder)
}

/// The file that holds a script. A built-in one is written out if need be.
pub(super) fn on_disk(name: &str) -> io::Result<PathBuf> {
    let Some(within) = name.strip_prefix(BUILT_IN) else { return Ok(name.into()) };
    let wanted = FOLDER.join(within);
    let is_whole = |path: &Path, text: &str| fs::read(path).is_ok_and(|it| it == text.as_bytes());
    if SCRIPTS.iter().any(|script| script.0 == name && is_whole(&wanted, script.1)) {
        return Ok(wanted);
    }
    // A copy of the standard library is read as a whole, and a script of cards by itself.
    let is_needed = |other: &str| other == name || other[BUILT_IN.len()..].starts_with("stdlib/");
    for (name, text) in SCRIPTS.iter().filter(|script| is_needed(&script.0)) {
        let path = FOLDER.join(name.trim_start_matches(BUILT_IN));
        if !is_whole(&path, text) {
            write_read_only(&path, text).map_err(|cause| {
                io::Error::new(cause.kind(), format!("cannot write {}: {cause}", path.display()))
            })?;
        }
    }
    Ok(wanted)
}

fn write_read_only(path: &Path, text: &str) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(&FOLDER))?;
    let draft = path.with_extension(std::process::id().to_string());
    fs::write(&draft, text)?;
    let mut permissions = fs::metadata(&draft)?.permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&draft, permissions)?;
    fs::rename(draft, path)
}
