//! Writes a file whole or not at all.

use std::io::{self, Write};
use std::path::Path;

/// Fails with `AlreadyExists` if the file is there, unless it is to be replaced.
pub fn write(path: &Path, text: &str, replaces: bool) -> io::Result<()> {
    // Replacing a link would leave its target as it was.
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // A temporary file's own permissions would hide it from everyone else.
    let mut file =
        tempfile::Builder::new().make_in(folder, |draft| std::fs::File::create_new(draft))?;
    file.write_all(text.as_bytes())?;
    if let Ok(old) = path.metadata()
        && old.is_file()
    {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.as_file().sync_all()?;
    let kept = if replaces { file.persist(&path) } else { file.persist_noclobber(&path) };
    kept.map(drop).map_err(|failure| failure.error)
}
