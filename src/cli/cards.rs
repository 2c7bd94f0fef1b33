//! The flags of every command that needs cards.

use super::output::{printable_name, show_errors};
use cardscript::{Diagnostics, Library, LibraryBuilder, ReadError};
use clap::Args;
use std::collections::HashSet;
use std::error::Error;
use std::path::PathBuf;

#[derive(Args)]
pub struct Cards {
    /// Also load the cards of this script, folder, bundle or IR file; the first definition of a name wins
    #[arg(long = "cards", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Leave out the built-in cards
    #[arg(long)]
    no_samples: bool,
}

pub struct Loaded {
    /// The cards that are sound.
    pub library: Library,
    /// The problems of the command's own scripts.
    pub own: Diagnostics,
    pub others: Diagnostics,
}

impl Cards {
    /// The arguments that would load the same cards again.
    pub fn arguments(&self) -> Vec<String> {
        let paths = self.paths.iter().map(|path| format!("--cards={}", path.display()));
        paths.chain(self.no_samples.then(|| "--no-samples".to_owned())).collect()
    }

    /// Loads a command's own scripts and their sets first, and then what the flags say. A scenario
    /// file among them brings in its set.
    pub fn load(&self, scripts: &[PathBuf]) -> Result<Loaded, Box<dyn Error>> {
        let (library, problems) = self.gather(Library::builder(), scripts)?.build_lenient();
        refuse_bad_bundles(&problems)?;
        let (own, others) = own_and_others(&problems, scripts);
        Ok(Loaded { library, own, others })
    }

    /// The cards to play with. Those whose scripts have errors are reported, and left out.
    pub fn library(&self) -> Result<Library, Box<dyn Error>> {
        let loaded = self.load(&[])?;
        show_errors(&loaded.others)?;
        Ok(loaded.library)
    }

    pub fn paths(&self) -> &[PathBuf] {
        &self.paths
    }

    /// Adds what `load` would compile.
    pub fn gather(
        &self,
        builder: LibraryBuilder,
        scripts: &[PathBuf],
    ) -> Result<LibraryBuilder, ReadError> {
        let mut builder =
            builder.samples(!self.no_samples).allow_missing_functions().files_and_sets(scripts)?;
        for path in &self.paths {
            builder = builder.cards(path)?;
        }
        Ok(builder)
    }
}

/// A script with an error loses one card. A refused bundle loses them all, so nothing is played.
pub fn refuse_bad_bundles(problems: &Diagnostics) -> Result<(), String> {
    match problems.iter().find(|(it, _)| matches!(it.code(), "invalid-bundle" | "newer-bundle")) {
        Some((found, at)) => {
            let help = found.help().unwrap_or_default();
            Err(format!(
                "cannot load {}: {}\nhelp: {help}",
                printable_name(&at.file),
                found.message()
            ))
        }
        None => Ok(()),
    }
}

/// The problems of a command's own scripts, and the rest.
pub fn own_and_others(problems: &Diagnostics, scripts: &[PathBuf]) -> (Diagnostics, Diagnostics) {
    if problems.is_empty() {
        return (problems.clone(), problems.clone());
    }
    let names: HashSet<_> = scripts.iter().map(|script| script.display().to_string()).collect();
    let is_own = |file: &str| names.contains(file);
    (problems.of_files(is_own), problems.of_files(|file| !is_own(file)))
}
