//! `cardscript completions`

use super::output::Stream;
use super::{Cli, Finished};
use clap::{Args, CommandFactory};
use clap_complete::Shell;

/// Print a script that completes these commands in a shell
///
/// For example, add `source <(cardscript completions bash)` to ~/.bashrc.
#[derive(Args)]
pub struct Completions {
    /// The shell that will run it
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> Finished {
        // clap_complete panics when it cannot write, so it is not given standard output.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "cardscript", &mut script);
        Stream::Out.write(&String::from_utf8_lossy(&script))?;
        Ok(true)
    }
}
