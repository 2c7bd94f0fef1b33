//! `cardscript serve`

use super::Finished;
use super::cards::Cards;
use super::output::Stream;
use clap::Args;
use std::io::{BufReader, ErrorKind, stdin, stdout};

/// Scripts and trials nest deeply, and a stack overflow would end every game.
const STACK_BYTES: usize = 64 << 20;

/// Host games for another program, over standard input and output
///
/// Each line is a JSON-RPC 2.0 message, such as {"jsonrpc":"2.0","id":1,"method":"version"}.
/// Exits with 0 when the input ends, and 2 if the cards cannot be read.
#[derive(Args)]
pub struct Serve {
    #[command(flatten)]
    cards: Cards,
}

impl Serve {
    pub fn run(self) -> Finished {
        let loaded = self.cards.load(&[])?;
        if loaded.others.has_errors() {
            Stream::Err.write(&loaded.others.render(Stream::Err.has_color()))?;
        }
        let serve = || cardscript::serve(loaded.library, BufReader::new(stdin()), stdout());
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(serve)?;
        match thread.join().map_err(|_| "the server failed")? {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
            _ => Ok(true),
        }
    }
}
