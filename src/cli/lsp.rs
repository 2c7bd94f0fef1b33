//! `cardscript lsp`

use super::Finished;
use clap::Args;
use std::io::{BufReader, stdin, stdout};

/// Serve an editor, over standard input and output
///
/// This is a language server for scripts and scenarios; the editor starts it. Exits with 0 if the
/// editor shut it down first, and 1 if not.
#[derive(Args)]
pub struct Lsp {
    /// Changes nothing; some editors always pass it
    #[arg(long)]
    stdio: bool,
    /// Changes nothing: the server ends when its input does
    #[arg(long = "clientProcessId", value_name = "PID")]
    client_process_id: Option<String>,
}

impl Lsp {
    pub fn run(self) -> Finished {
        Ok(cardscript::serve_lsp(BufReader::new(stdin()), stdout().lock())?)
    }
}
