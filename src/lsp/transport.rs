//! The frames that carry messages: a `Content-Length` header, a blank line, and JSON.

use crate::Limits;
use crate::text::too_large;
use serde_json::Value;
use std::io::{self, BufRead, Read, Write};

const LONGEST_HEADER: u64 = 4096;

/// The next message, or why it could not be read. `None` at the end of the input.
pub(super) fn read(input: &mut impl BufRead) -> io::Result<Option<Result<Value, String>>> {
    let (mut length, mut has_header) = (None, false);
    loop {
        let mut line = Vec::new();
        if input.by_ref().take(LONGEST_HEADER).read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        match line.trim() {
            "" if has_header => break,
            "" => continue,
            // The rest of a frame whose length was wrong may come before the header.
            line if let Some((_, number)) = line.rsplit_once("content-length:") => {
                length = number.trim().parse::<u64>().ok();
            }
            _ => {}
        }
        has_header = true;
    }
    let Some(length) = length else {
        return Ok(Some(Err("the message has no valid `Content-Length`".into())));
    };
    let most = Limits::DEFAULT.file_bytes;
    if length > most as u64 {
        io::copy(&mut input.by_ref().take(length), &mut io::sink())?;
        return Ok(Some(Err(format!("the message {}", too_large(most)))));
    }
    // The buffer grows as bytes arrive, so a false length costs nothing.
    let mut body = Vec::new();
    if (input.by_ref().take(length).read_to_end(&mut body)? as u64) < length {
        return Ok(None);
    }
    Ok(Some(serde_json::from_slice(&body).map_err(|e| format!("the message is not JSON: {e}"))))
}

pub(super) fn write(output: &mut impl Write, mut message: Value) -> io::Result<()> {
    message["jsonrpc"] = "2.0".into();
    let body = message.to_string();
    write!(output, "Content-Length: {}\r\n\r\n{body}", body.len())?;
    output.flush()
}
