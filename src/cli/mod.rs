//! The command line. It uses only the library's public interface.

mod build;
mod cards;
mod check;
mod completions;
mod explain;
mod findings;
mod fmt;
mod import;
mod lsp;
mod new;
mod output;
mod paths;
mod play;
mod serve;
mod sim;
mod test;
mod text;
mod watch;

use clap::{Parser, Subcommand};
use std::process::ExitCode;

/// Checks and plays Magic: The Gathering cards that are written as scripts.
#[derive(Parser)]
#[command(name = "cardscript", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    #[command(visible_alias = "lint")]
    Check(check::Check),
    Explain(explain::Explain),
    Test(test::Test),
    Text(text::Text),
    Import(import::Import),
    Build(build::Build),
    Fmt(fmt::Fmt),
    New(new::New),
    Completions(completions::Completions),
    Lsp(lsp::Lsp),
    Serve(serve::Serve),
    Sim(sim::Sim),
    Play(play::Play),
}

/// For threads that play. Scripts and trials nest deeply, and an overflow would end every game.
const STACK_BYTES: usize = 64 << 20;

/// Whether all was well, or why the command could not do its work.
type Finished = Result<bool, Box<dyn std::error::Error>>;

pub fn run() -> ExitCode {
    let finished = match Cli::parse().command {
        Command::Check(command) => command.run(),
        Command::Explain(command) => command.run(),
        Command::Test(command) => command.run(),
        Command::Text(command) => command.run(),
        Command::Import(command) => command.run(),
        Command::Build(command) => command.run(),
        Command::Fmt(command) => command.run(),
        Command::New(command) => command.run(),
        Command::Completions(command) => command.run(),
        Command::Lsp(command) => command.run(),
        Command::Serve(command) => command.run(),
        Command::Sim(command) => command.run(),
        Command::Play(command) => command.run(),
    };
    match finished {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::from(1),
        Err(error) => {
            // There is nowhere left to report a failure to write this.
            let _ = output::report(&*error);
            ExitCode::from(2)
        }
    }
}
