//! `cardscript serve`

use super::cards::{Cards, refuse_bad_bundles};
use super::output::show_errors;
use super::{Finished, STACK_BYTES};
use cardscript::{Library, Limits};
use clap::Args;
use std::io::{BufReader, ErrorKind, stdin, stdout};

/// Host games for another program, over standard input and output
///
/// Each line is a JSON-RPC 2.0 message, such as {"jsonrpc":"2.0","id":1,"method":"version"}.
/// Exits with 0 when the input ends, and 2 if the cards cannot be read.
#[derive(Args)]
pub struct Serve {
    #[command(flatten)]
    cards: Cards,
    /// Change some limits, such as {"request_bytes":1000000,"players":4}
    #[arg(long, value_name = "JSON", value_parser = |text: &str| serde_json::from_str::<Limits>(text))]
    limits: Option<Limits>,
}

impl Serve {
    pub fn run(self) -> Finished {
        let builder = Library::builder().limits(self.limits.unwrap_or_default());
        let (library, problems) = self.cards.gather(builder, &[])?.build_lenient();
        refuse_bad_bundles(&problems)?;
        show_errors(&problems)?;
        let serve = || cardscript::serve(library, BufReader::new(stdin()), stdout());
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(serve)?;
        match thread.join().map_err(|_| "the server failed")? {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
            _ => Ok(true),
        }
    }
}
