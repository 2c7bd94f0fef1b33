//! The errors of the protocol.

use crate::{Diagnostics, PlayError, ReadError, SaveError, SetupError};
use serde::Serialize;
use serde_json::{Value as Json, json};

/// The negative ones are JSON-RPC's own.
#[derive(Clone, Copy)]
pub(super) enum Code {
    Parse = -32700,
    Request = -32600,
    Method = -32601,
    Params = -32602,
    Internal = -32603,
    NotFound = 1,
    Load = 2,
    Setup = 3,
    Illegal = 4,
    GameOver = 5,
    Fault = 6,
    Save = 7,
}

#[derive(Serialize)]
pub(super) struct Failure {
    code: i32,
    message: String,
    #[serde(skip_serializing_if = "Json::is_null")]
    data: Json,
}

impl Failure {
    pub fn new(code: Code, message: impl ToString) -> Failure {
        Failure { code: code as i32, message: message.to_string(), data: Json::Null }
    }

    pub fn of(code: Code, problems: &Diagnostics) -> Failure {
        Failure { data: json!({ "diagnostics": problems }), ..Failure::new(code, problems) }
    }
}

impl From<ReadError> for Failure {
    fn from(error: ReadError) -> Failure {
        Failure::new(Code::Load, error)
    }
}

impl From<SetupError> for Failure {
    fn from(error: SetupError) -> Failure {
        match error {
            SetupError::UnknownCards(problems) | SetupError::Position(problems) => {
                Failure::of(Code::Setup, &problems)
            }
            SetupError::Play(error) => error.into(),
            _ => Failure::new(Code::Setup, error),
        }
    }
}

impl From<PlayError> for Failure {
    fn from(error: PlayError) -> Failure {
        match &error {
            PlayError::GameOver => Failure::new(Code::GameOver, error),
            PlayError::Illegal(_) => Failure::new(Code::Illegal, error),
            PlayError::Fault { place, .. } => {
                let data = place.as_ref().map(|(card, at)| {
                    json!({ "card": card, "file": at.file, "line": at.line, "column": at.column })
                });
                Failure { data: data.unwrap_or_default(), ..Failure::new(Code::Fault, error) }
            }
        }
    }
}

impl From<SaveError> for Failure {
    fn from(error: SaveError) -> Failure {
        let data = match &error {
            SaveError::ChangedCards(names) => json!({ "cards": names }),
            _ => Json::Null,
        };
        Failure { data, ..Failure::new(Code::Save, error) }
    }
}
