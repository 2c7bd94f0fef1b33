//! Writes a file whole or not at all.

use cardscript::TextFile;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

/// Fails with `AlreadyExists` if the file is there, unless it is to be replaced.
pub fn write(path: &Path, text: &str, replaces: bool) -> io::Result<()> {
    if replaces && path.is_file() {
        return TextFile::read(path).map_err(|error| error.cause)?.replace(path, text);
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    // A temporary file's own permissions would hide it from everyone else.
    let create = |draft: &Path| File::create_new(draft);
    let mut file = tempfile::Builder::new().make_in(folder.unwrap_or(Path::new(".")), create)?;
    file.write_all(text.as_bytes())?;
    file.as_file().sync_all()?;
    file.persist_noclobber(path).map(drop).map_err(|failure| failure.error)
}
