//! The effect IR: plain data that the checker writes and the interpreter runs.

mod ability;
mod behavior;
mod card;
mod derive;
mod event;
mod external;
mod facts;
mod identity;
mod list;
mod mana;
mod node;
mod primitive;
mod program;
mod set;
mod signature;
mod walk;
mod words;

pub(crate) use ability::*;
pub(crate) use behavior::*;
pub(crate) use card::*;
pub(crate) use event::*;
pub(crate) use external::*;
pub(crate) use facts::*;
pub use mana::Mana;
pub(crate) use mana::Symbol;
pub(crate) use node::*;
pub(crate) use primitive::*;
pub(crate) use program::*;
pub(crate) use set::Set;
pub(crate) use signature::*;
pub(crate) use words::*;
pub use words::{Color, Step, Zone};
