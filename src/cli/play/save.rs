//! Writes a game to a file, at no cost to what else the file holds.

use cardscript::{Playthrough, ScenarioFile, TextFile, create_file};
use std::io;
use std::path::{Path, PathBuf};

/// The scenario file that a game started from, as it was last read or written.
pub struct Origin {
    pub path: PathBuf,
    pub file: TextFile,
}

impl Origin {
    fn is_at(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|real| self.path.canonicalize().is_ok_and(|it| it == real))
    }
}

pub fn create(play: &Playthrough, title: &str, path: &Path) -> io::Result<()> {
    create_file(path, play.to_scenario(title).map_err(unwritable)?.as_bytes())
}

pub fn replace(
    play: &Playthrough,
    title: &str,
    path: &Path,
    origin: Option<&mut Origin>,
) -> io::Result<()> {
    if let Some(origin) = origin.filter(|origin| origin.is_at(path))
        && let Some(text) = play.to_source_file().map_err(unwritable)?
    {
        origin.file.replace(path, &text)?;
        origin.file = TextFile::from_bytes(origin.file.encode(&text)?);
        return Ok(());
    }
    let old = TextFile::read(path).map_err(|it| it.cause)?;
    let parsed = ScenarioFile::parse("", old.text().as_bytes());
    let has_scenarios = parsed.scenarios().next().is_some() && parsed.errors().is_empty();
    if !has_scenarios && !old.text().trim().is_empty() {
        return Err(io::Error::other("it holds something other than scenarios"));
    }
    old.replace(path, &play.to_scenario(title).map_err(unwritable)?)
}

fn unwritable(cause: impl ToString) -> io::Error {
    io::Error::other(cause.to_string())
}
