//! Lines of JSON to and from the client, who is also asked for the results of its functions.

use super::failure::{Code, Failure};
use serde_json::{Value as Json, json};
use std::collections::VecDeque;
use std::io::{self, BufRead, Read, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// How many messages may wait their turn: in a batch, or while the client owes a result.
pub(super) const MOST_WAITING: usize = 10_000;

/// A message, or why a line is not one.
type Incoming = Result<Json, Failure>;

/// A library's functions each hold a clone.
#[derive(Clone)]
pub(super) struct Wire(Arc<Mutex<Ends>>);

struct Ends {
    input: Box<dyn BufRead + Send>,
    output: Box<dyn Write + Send>,
    most_bytes: usize,
    waiting: VecDeque<Incoming>,
    calls: u64,
}

impl Wire {
    pub fn new(
        input: Box<dyn BufRead + Send>,
        output: Box<dyn Write + Send>,
        most_bytes: usize,
    ) -> Wire {
        let ends = Ends { input, output, most_bytes, waiting: VecDeque::new(), calls: 0 };
        Wire(Arc::new(Mutex::new(ends)))
    }

    fn ends(&self) -> MutexGuard<'_, Ends> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `None` at the end of the input.
    pub fn receive(&self) -> io::Result<Option<Incoming>> {
        let mut ends = self.ends();
        ends.waiting.pop_front().map_or_else(|| ends.read(), |message| Ok(Some(message)))
    }

    pub fn send(&self, message: &Json) -> io::Result<()> {
        self.ends().write(message)
    }

    /// Sends the client a request, and gives its result. Other messages wait their turn.
    pub fn ask(&self, method: &str, params: Json) -> Result<Json, String> {
        let mut ends = self.ends();
        ends.calls += 1;
        let id = format!("call-{}", ends.calls);
        let request = json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params });
        ends.write(&request).map_err(|error| error.to_string())?;
        while ends.waiting.len() < MOST_WAITING {
            match ends.read().map_err(|error| error.to_string())? {
                None => return Err("the input ended before its result".to_owned()),
                Some(Ok(mut reply)) if reply["id"] == id && reply.get("method").is_none() => {
                    let message = reply["error"]["message"].as_str().map(str::to_owned);
                    let result = reply.get_mut("result").filter(|_| message.is_none());
                    let failure = message.unwrap_or_else(|| "the response has no result".into());
                    return result.map(Json::take).ok_or(failure);
                }
                Some(Ok(request)) => ends.waiting.push_back(Ok(request)),
                // It may have been the result, and then both sides would wait for ever.
                Some(Err(failure)) => {
                    ends.waiting.push_back(Err(failure));
                    return Err("a line that is not JSON came instead of its result".to_owned());
                }
            }
        }
        Err(format!("{MOST_WAITING} other messages came before its result"))
    }
}

impl Ends {
    fn write(&mut self, message: &Json) -> io::Result<()> {
        self.output.write_all(format!("{message}\n").as_bytes())?;
        self.output.flush()
    }

    fn read(&mut self) -> io::Result<Option<Incoming>> {
        loop {
            let (mut line, most) = (Vec::new(), self.most_bytes);
            let mut limited = self.input.by_ref().take((most as u64).saturating_add(1));
            if limited.read_until(b'\n', &mut line)? == 0 {
                return Ok(None);
            }
            if line.len() > most && !line.ends_with(b"\n") {
                self.input.skip_until(b'\n')?;
                let message = format!("the request is longer than the limit of {most} bytes");
                return Ok(Some(Err(Failure::new(Code::Request, message))));
            }
            let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
            if !line.is_empty() {
                return Ok(Some(serde_json::from_slice(line).map_err(|error| {
                    let hint = if line.contains(&0) { "; send UTF-8, not UTF-16" } else { "" };
                    Failure::new(Code::Parse, format!("the line is not JSON: {error}{hint}"))
                })));
            }
        }
    }
}
