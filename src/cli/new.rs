//! `cardscript new`

use super::Finished;
use super::output::{Stream, as_argument, shown};
use clap::Args;
use std::fs;
use std::path::PathBuf;

const FILES: [(&str, &str); 4] = [
    ("set.card", include_str!("new_set/set.card")),
    ("keywords.card", include_str!("new_set/keywords.card")),
    ("cards.card", include_str!("new_set/cards.card")),
    ("cards.scenario", include_str!("new_set/cards.scenario")),
];

/// Start a set with a card, a keyword and a scenario
///
/// Nothing is overwritten: if one of the set's files exists, none is written.
#[derive(Args)]
pub struct New {
    /// The set's folder, which is made if it does not exist
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl New {
    pub fn run(self) -> Finished {
        let paths = FILES.map(|(name, _)| self.folder.join(name));
        if let Some(taken) = paths.iter().find(|path| path.symlink_metadata().is_ok()) {
            return Err(format!("{} already exists, so nothing was written", shown(taken)).into());
        }
        fs::create_dir_all(&self.folder)
            .map_err(|cause| format!("cannot make the folder {}: {cause}", shown(&self.folder)))?;
        for (at, (path, (_, text))) in paths.iter().zip(FILES).enumerate() {
            if let Err(cause) = cardscript::create_file(path, text.as_bytes()) {
                // Half a set would make the next attempt refuse.
                paths[..at].iter().for_each(|path| _ = fs::remove_file(path));
                return Err(format!("cannot write {}: {cause}", shown(path)).into());
            }
        }
        let folder = as_argument(&self.folder);
        let mut report: String =
            paths.iter().map(|path| format!("created {}\n", shown(path))).collect();
        report += "\nNext:\n";
        report
            .extend(["check", "test", "fmt"].map(|verb| format!("  cardscript {verb} {folder}\n")));
        Stream::Out.write(&report)?;
        Ok(true)
    }
}
