//! The host's API as JSON-RPC 2.0, a message to a line. It uses only the public interface.

/// Declares the parameters of methods.
macro_rules! params {
    ($($name:ident { $($(#[$note:meta])* $field:ident: $ty:ty),* })*) => {$(
        #[derive(serde::Deserialize)]
        #[serde(deny_unknown_fields)]
        pub(super) struct $name { $($(#[$note])* $field: $ty),* }
    )*};
}

mod failure;
mod games;
mod libraries;
#[cfg(test)]
mod tests;
mod wire;

use crate::{Game, Library};
use failure::{Code, Failure};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};
use std::collections::BTreeMap;
use std::io::{self, BufRead, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use wire::{MOST_WAITING, Wire};

const PROTOCOL: u32 = 1;

/// Answers requests until the input ends. `library` is number 0, and its limits apply throughout.
///
/// # Errors
///
/// The input cannot be read, or the output cannot be written.
pub fn serve(
    library: Library,
    input: impl BufRead + Send + 'static,
    output: impl Write + Send + 'static,
) -> io::Result<()> {
    let wire = Wire::new(Box::new(input), Box::new(output), library.limits().request_bytes);
    let mut server =
        Server { wire, libraries: Handles::new("library"), games: Handles::new("game") };
    server.libraries.add(library);
    while let Some(message) = server.wire.receive()? {
        let response = match message {
            Ok(Json::Array(batch)) if batch.len() > MOST_WAITING => {
                let message = format!("a batch has at most {MOST_WAITING} requests");
                Some(response(Json::Null, Err(Failure::new(Code::Request, message))))
            }
            Ok(Json::Array(batch)) if !batch.is_empty() => {
                let all: Vec<_> = batch.into_iter().filter_map(|one| server.respond(one)).collect();
                (!all.is_empty()).then_some(Json::Array(all))
            }
            Ok(request) => server.respond(request),
            Err(failure) => Some(response(Json::Null, Err(failure))),
        };
        response.iter().try_for_each(|response| server.wire.send(response))?;
    }
    Ok(())
}

struct Server {
    wire: Wire,
    libraries: Handles<Library>,
    games: Handles<Game>,
}

type Reply = Result<Json, Failure>;

fn response(id: Json, reply: Reply) -> Json {
    match reply {
        Ok(result) => json!({ "jsonrpc": "2.0", "id": id, "result": result }),
        Err(error) => json!({ "jsonrpc": "2.0", "id": id, "error": error }),
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct NoParams {}

impl Server {
    /// A notification gets no response.
    fn respond(&mut self, mut request: Json) -> Option<Json> {
        let id = request.get("id").cloned();
        let params = request.get_mut("params").map(Json::take).unwrap_or_default();
        let refusal = match request["method"].as_str() {
            _ if matches!(id, Some(Json::Bool(_) | Json::Array(_) | Json::Object(_))) => {
                let failure = Failure::new(Code::Request, "an `id` is a number or a string");
                return Some(response(Json::Null, Err(failure)));
            }
            Some(method) if request["jsonrpc"] == "2.0" => {
                let reply = catch_unwind(AssertUnwindSafe(|| self.call(method, params)));
                let bug =
                    || Failure::new(Code::Internal, "the interpreter failed; no game changed");
                return Some(response(id?, reply.unwrap_or_else(|_| Err(bug()))));
            }
            Some(_) => "a request needs `\"jsonrpc\": \"2.0\"`",
            None => "a request is an object with a `method`",
        };
        Some(response(id.unwrap_or_default(), Err(Failure::new(Code::Request, refusal))))
    }

    fn call(&mut self, method: &str, params: Json) -> Reply {
        match method {
            "version" => read(params).map(
                |NoParams {}| json!({ "protocol": PROTOCOL, "version": env!("CARGO_PKG_VERSION") }),
            ),
            "library.load" => self.load(read(params)?),
            "library.check" => self.check(read(params)?),
            "library.cards" => self.cards(read(params)?),
            "library.text" => self.text(read(params)?),
            "library.drop" => self.drop_library(read(params)?),
            "game.new" => self.start(read(params)?),
            "game.status" => self.status_of(read(params)?),
            "game.answer" => self.answer(read(params)?),
            "game.concede" => self.concede(read(params)?),
            "game.observe" => self.observe(read(params)?),
            "game.events" => self.events(read(params)?),
            "game.suggest" => self.suggest(read(params)?),
            "game.fork" => self.fork(read(params)?),
            "game.resample" => self.resample(read(params)?),
            "game.save" => self.save(read(params)?),
            "game.restore" => self.restore(read(params)?),
            "game.drop" => self.drop_game(read(params)?),
            _ => Err(Failure::new(Code::Method, format!("there is no method {method:?}"))),
        }
    }
}

fn read<T: DeserializeOwned>(params: Json) -> Result<T, Failure> {
    let params = match params {
        Json::Null => json!({}),
        Json::Object(_) => params,
        _ => return Err(Failure::new(Code::Params, "`params` is an object of named parameters")),
    };
    serde_path_to_error::deserialize(params).map_err(|error| Failure::new(Code::Params, error))
}

/// Numbers what a client holds. No number is used twice, so a stale one cannot reach another.
struct Handles<T> {
    noun: &'static str,
    held: BTreeMap<u64, T>,
    next: u64,
}

impl<T> Handles<T> {
    fn new(noun: &'static str) -> Self {
        Handles { noun, held: BTreeMap::new(), next: 0 }
    }

    fn add(&mut self, item: T) -> u64 {
        self.held.insert(self.next, item);
        self.next += 1;
        self.next - 1
    }

    fn get(&self, number: u64) -> Result<&T, Failure> {
        let missing =
            || Failure::new(Code::NotFound, format!("there is no {} {number}", self.noun));
        self.held.get(&number).ok_or_else(missing)
    }

    fn remove(&mut self, number: u64) -> Reply {
        self.get(number)?;
        self.held.remove(&number);
        Ok(Json::Null)
    }
}
