//! Writes a file whole, or not at all.

use super::files::real_path;
use std::fs::{File, Metadata};
use std::io::{self, Write};
use std::path::Path;
use tempfile::{NamedTempFile, TempPath};

/// Makes or replaces a file, all at once or not at all. One that is replaced keeps its
/// permissions, and a symbolic link to it stays a link. A device or a pipe is simply written to.
///
/// # Errors
///
/// The file is read-only or cannot be written, and is then as it was.
pub fn write_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    match path.metadata() {
        Ok(found) if !found.is_file() => File::options().write(true).open(path)?.write_all(bytes),
        _ => replace_if(path, bytes, |_| Ok(())),
    }
}

/// Makes a file, all at once or not at all.
///
/// # Errors
///
/// It cannot be written, or is `AlreadyExists`.
pub fn create_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    draft(path, bytes, None)?.persist_noclobber(path).map_err(|failure| failure.error)
}

/// Like `create_file`, for thousands of files that can be made again: it does not wait for the disk.
#[cfg(feature = "cli")]
pub(crate) fn create_file_unsynced(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    if let Some(mut file) = nameless(folder) {
        file.write_all(bytes)?;
        if give_name(&file, path).is_ok() {
            return Ok(());
        }
    }
    let mut new = named(folder)?;
    new.write_all(bytes)?;
    new.persist_noclobber(path).map(drop).map_err(|failure| failure.error)
}

/// `is_ready` has the last word, once the new file is safe on the disk.
pub(super) fn replace_if(
    path: &Path,
    bytes: &[u8],
    is_ready: impl FnOnce(&Path) -> io::Result<()>,
) -> io::Result<()> {
    let real = real_path(path);
    let old = real.metadata().ok();
    if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(io::Error::other("it is read-only"));
    }
    let draft = draft(&real, bytes, old)?;
    is_ready(&real)?;
    draft.persist(&real).map_err(|failure| failure.error)
}

/// A whole file beside `path`, with the owner and permissions of the one that it is to replace.
fn draft(path: &Path, bytes: &[u8], old: Option<Metadata>) -> io::Result<TempPath> {
    let folder = path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let fill = |file: &mut File| {
        if let Some(old) = &old {
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                // Only some users may give a file away, and the others still get their edit.
                let _ = fchown(&*file, Some(old.uid()), Some(old.gid()));
            }
            file.set_permissions(old.permissions())?;
        }
        file.write_all(bytes)?;
        file.sync_all()
    };
    if let Some(mut file) = nameless(folder) {
        fill(&mut file)?;
        if let Ok(linked) = tempfile::Builder::new().make_in(folder, |at| give_name(&file, at)) {
            return Ok(linked.into_temp_path());
        }
    }
    let mut new = named(folder)?;
    fill(new.as_file_mut())?;
    Ok(new.into_temp_path())
}

/// A hidden file with the usual permissions. A temporary file's own would keep everyone else out.
fn named(folder: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().make_in(folder, |at| File::create_new(at))
}

/// A file that gets a name only once it is whole, so that Ctrl-C leaves nothing behind. There is
/// none on a file system that cannot do so.
#[cfg(target_os = "linux")]
fn nameless(folder: &Path) -> Option<File> {
    use rustix::fs::{Mode, OFlags, open};
    let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
    open(folder, flags, Mode::from_raw_mode(0o666)).ok().map(File::from)
}

#[cfg(target_os = "linux")]
fn give_name(file: &File, path: &Path) -> io::Result<()> {
    use rustix::fs::{AtFlags, CWD, linkat};
    // Older kernels let only some users do this, and everyone go through `/proc`.
    if linkat(file, "", CWD, path, AtFlags::EMPTY_PATH).is_ok() {
        return Ok(());
    }
    let opened = format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(file));
    Ok(linkat(CWD, &opened, CWD, path, AtFlags::SYMLINK_FOLLOW)?)
}

#[cfg(not(target_os = "linux"))]
fn nameless(_: &Path) -> Option<File> {
    None
}

#[cfg(not(target_os = "linux"))]
fn give_name(_: &File, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
