//! Reads lines from a terminal, with history and completion, or from a pipe.

use super::complete::Words;
use crate::cli::output::{Stream, printable};
use cardscript::Playthrough;
use encoding_rs::{Decoder, UTF_8};
use rustyline::error::ReadlineError;
use rustyline::history::DefaultHistory;
use rustyline::{CompletionType, Config, Editor};
use std::io::{self, BufRead, IsTerminal};

const PROMPT: &str = "> ";
const LONGEST_LINE: usize = 1 << 20;

pub enum Input {
    Terminal(Box<Editor<Words, DefaultHistory>>),
    Pipe {
        /// It follows a byte order mark, and is gone once the pipe has ended.
        decoder: Option<Decoder>,
        unread: String,
    },
}

impl Input {
    pub fn open() -> io::Result<Input> {
        if !io::stdin().is_terminal() {
            return Ok(Input::Pipe { decoder: Some(UTF_8.new_decoder()), unread: String::new() });
        }
        let config = Config::builder().completion_type(CompletionType::List).auto_add_history(true);
        Ok(Input::Terminal(Box::new(
            Editor::with_config(config.build()).map_err(io::Error::other)?,
        )))
    }

    /// The next line, unless the input has ended or the person has pressed Ctrl-C.
    pub fn line(&mut self, play: &Playthrough) -> io::Result<Option<String>> {
        match self {
            Input::Terminal(editor) => {
                editor.set_helper(Some(Words::of(play)));
                match editor.readline(PROMPT) {
                    Ok(line) => Ok(Some(line)),
                    Err(ReadlineError::Eof | ReadlineError::Interrupted) => Ok(None),
                    Err(error) => Err(io::Error::other(error)),
                }
            }
            Input::Pipe { decoder, unread } => {
                let mut searched = 0;
                while !unread[searched..].contains('\n') && decoder.is_some() {
                    searched = unread.len();
                    if searched > LONGEST_LINE {
                        return Err(io::Error::other("a line is longer than the limit of 1 MiB"));
                    }
                    read_more(decoder, unread)?;
                }
                if unread.is_empty() {
                    return Ok(None);
                }
                let end = unread.find('\n').map_or(unread.len(), |at| at + 1);
                let line = unread.drain(..end).as_str().trim().to_owned();
                Stream::Out.write(&format!("{PROMPT}{}\n", printable(&line)))?;
                Ok(Some(line))
            }
        }
    }
}

fn read_more(decoder: &mut Option<Decoder>, text: &mut String) -> io::Result<()> {
    let mut stdin = io::stdin().lock();
    let bytes = stdin.fill_buf()?;
    let count = bytes.len();
    if let Some(decoder) = decoder {
        text.reserve(decoder.max_utf8_buffer_length(count).unwrap_or(count));
        let _ = decoder.decode_to_string(bytes, text, count == 0);
    }
    stdin.consume(count);
    decoder.take_if(|_| count == 0);
    Ok(())
}
