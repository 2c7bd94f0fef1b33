//! Plain values that pass between a game and its host.

use crate::engine::{ObjectId, PlayerId};
use serde::{Deserialize, Serialize};

/// A field of an [event](crate::Event), or an argument or result of a
/// [host's function](crate::LibraryBuilder::function).
///
/// In JSON it is `null`, a boolean, a number, a string, an array, `{"player": SEAT}` or
/// `{"object": ID, "name": NAME}`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Json", into = "Json")]
#[non_exhaustive]
pub enum Value {
    /// No value.
    Nothing,
    /// True or false.
    Bool(bool),
    /// A whole number.
    Int(i64),
    /// A name, a word of the rules such as a zone, or mana such as `{G}{G}`.
    Text(String),
    /// A player.
    Player(PlayerId),
    /// An object.
    #[non_exhaustive]
    Object {
        /// Which one, unless the viewer may not tell it from others.
        id: Option<ObjectId>,
        /// Its name, if it has one that the viewer may know.
        name: Option<String>,
    },
    /// Several values.
    List(Vec<Value>),
}

#[derive(Serialize, Deserialize)]
#[serde(untagged, deny_unknown_fields)]
#[serde(expecting = "expected null, a boolean, a whole number, a string, a player or a list")]
enum Json {
    Nothing,
    Bool(bool),
    Int(i64),
    Text(String),
    List(Vec<Value>),
    Player { player: u8 },
    Object { object: Option<u32>, name: Option<String> },
}

impl From<Json> for Value {
    fn from(json: Json) -> Value {
        match json {
            Json::Nothing => Value::Nothing,
            Json::Bool(flag) => Value::Bool(flag),
            Json::Int(number) => Value::Int(number),
            Json::Text(text) => Value::Text(text),
            Json::List(items) => Value::List(items),
            Json::Player { player } => Value::Player(PlayerId(player)),
            Json::Object { object, name } => Value::Object { id: object.map(ObjectId), name },
        }
    }
}

impl From<Value> for Json {
    fn from(value: Value) -> Json {
        match value {
            Value::Nothing => Json::Nothing,
            Value::Bool(flag) => Json::Bool(flag),
            Value::Int(number) => Json::Int(number),
            Value::Text(text) => Json::Text(text),
            Value::List(items) => Json::List(items),
            Value::Player(player) => Json::Player { player: player.0 },
            Value::Object { id, name } => Json::Object { object: id.map(|id| id.0), name },
        }
    }
}
