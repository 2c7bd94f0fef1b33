//! `cardscript check`

use super::Finished;
use super::cards::Cards;
use super::output::{Stream, counted};
use cardscript::{Severity, find_files};
use clap::Args;
use std::path::PathBuf;

/// Find the mistakes in scripts
///
/// Exits with 0 if there is no error, 1 if there is one, and 2 for a wrong call or when no script
/// is found.
#[derive(Args)]
pub struct Check {
    /// Scripts, or folders of them
    #[arg(required = true, value_name = "PATH")]
    scripts: Vec<PathBuf>,
    #[command(flatten)]
    cards: Cards,
}

impl Check {
    pub fn run(self) -> Finished {
        let mut scripts = Vec::new();
        for path in &self.scripts {
            scripts.extend(find_files(path, "card")?);
        }
        if scripts.is_empty() {
            return Err("no script was found: a script's name ends in `.card`".into());
        }
        let problems = self.cards.load(&scripts)?.own;
        let errors =
            problems.iter().filter(|(found, _)| found.severity() == Severity::Error).count();
        Stream::Out.write(&problems.render(Stream::Out.has_color()))?;
        Stream::Out.write(&format!(
            "{} checked: {}, {}\n",
            counted(scripts.len(), "script"),
            counted(errors, "error"),
            counted(problems.len() - errors, "warning"),
        ))?;
        Ok(errors == 0)
    }
}
