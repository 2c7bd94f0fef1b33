//! Reads and writes the terminal, or whatever stands in for it.

use cardscript::{Diagnostics, Limits, ReadError, TextFile};
pub use cardscript::{printable, printable_name};
use std::io::{self, IsTerminal, Read, Write};
use std::path::Path;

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

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Human,
    Json,
}

#[derive(Clone, Copy)]
pub enum Stream {
    Out,
    Err,
}

impl Stream {
    pub fn write(self, text: &str) -> io::Result<()> {
        self.write_bytes(text.as_bytes())
    }

    /// A reader that has gone away, as `head` does, is no error: the exit status still tells.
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

/// Says why a command could not do some of its work.
pub fn report(error: &dyn std::error::Error) -> io::Result<()> {
    Stream::Err.write(&format!("error: {}\n", printable(&error.to_string())))
}

/// Shows problems beside a command's own output.
pub fn show(problems: &Diagnostics) -> io::Result<()> {
    Stream::Err.write(&problems.render(Stream::Err.has_color()))
}

/// The same, unless they are only warnings.
pub fn show_errors(problems: &Diagnostics) -> io::Result<()> {
    if problems.has_errors() { show(problems) } else { Ok(()) }
}

/// A path for people to read, on one line.
pub fn shown(path: &Path) -> String {
    printable_name(&path.to_string_lossy())
}

/// A path as it must be typed in a shell.
pub fn as_argument(path: &Path) -> String {
    let text = path.display().to_string();
    shell_word(&if text.starts_with('-') { format!("./{text}") } else { text })
}

pub fn shell_word(word: &str) -> String {
    let is_plain =
        |c: char| c.is_alphanumeric() || "-_.:=,+@".contains(c) || std::path::is_separator(c);
    let word = printable_name(word);
    match word.chars().all(is_plain) {
        true => word,
        false if cfg!(windows) => format!("\"{word}\""),
        false => format!("'{}'", word.replace('\'', r"'\''")),
    }
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
