//! Reads and writes the terminal, or whatever stands in for it.

use cardscript::{Limits, ReadError, TextFile};
use std::io::{self, IsTerminal, Read, Write};

pub const STDIN: &str = "<stdin>";

/// All of standard input, unless that is larger than a file may be.
pub fn read_stdin() -> Result<TextFile, ReadError> {
    let (mut bytes, most) = (Vec::new(), Limits::default().file_bytes);
    let fail = |cause| ReadError::new(STDIN, cause);
    if io::stdin().take(most as u64 + 1).read_to_end(&mut bytes).map_err(fail)? > most {
        return Err(fail(io::Error::other(format!(
            "it is larger than the limit of {} MiB",
            most >> 20
        ))));
    }
    Ok(TextFile::from_bytes(bytes))
}

#[derive(Clone, Copy)]
pub enum Stream {
    Out,
    Err,
}

impl Stream {
    /// A reader that has gone away, as `head` does, is no error: the exit status still tells.
    pub fn write(self, text: &str) -> io::Result<()> {
        self.write_bytes(text.as_bytes())
    }

    pub fn write_bytes(self, bytes: &[u8]) -> io::Result<()> {
        let written = match self {
            Stream::Out => io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()),
            Stream::Err => io::stderr().write_all(bytes),
        };
        match written {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            written => written,
        }
    }

    pub fn has_color(self) -> bool {
        let is_terminal = match self {
            Stream::Out => io::stdout().is_terminal(),
            Stream::Err => io::stderr().is_terminal(),
        };
        is_terminal && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
    }
}

/// Blanks the control characters of users' text, which would steer the terminal.
pub fn printable(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() && letter != '\n', "?")
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
