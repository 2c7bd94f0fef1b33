//! The data of a game. Nothing here runs a script or applies a rule.

mod catalog;
mod characteristics;
mod decision;
mod effect;
mod event;
mod object;
mod persistent;
mod random;
mod state;
mod value;

pub(crate) use catalog::*;
pub(crate) use characteristics::*;
pub use decision::{Choice, Decision, Pick, Question, Way};
pub(crate) use effect::*;
pub(crate) use event::*;
pub(crate) use object::*;
pub(crate) use persistent::*;
pub(crate) use random::*;
pub(crate) use state::*;
pub(crate) use value::*;
pub use value::{ObjectId, PlayerId, Thing};
