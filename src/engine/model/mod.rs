//! The data of a game. Nothing here runs a script or applies a rule.

mod catalog;
mod characteristics;
mod decision;
mod derived;
mod effect;
mod event;
mod lazy;
mod object;
mod persistent;
mod player;
mod price;
mod random;
mod reach;
mod sieve;
mod state;
mod summary;
mod turn;
mod value;

pub(crate) use catalog::*;
pub(crate) use characteristics::*;
pub use decision::{Choice, Decision, Pick, Question, Way};
pub(crate) use derived::*;
pub(crate) use effect::*;
pub(crate) use event::*;
pub(crate) use object::*;
pub(crate) use persistent::*;
pub(crate) use player::*;
pub(crate) use price::*;
pub(crate) use random::*;
pub(crate) use reach::*;
pub(crate) use sieve::{Condition, Operand, Sieve};
pub(crate) use state::*;
pub(crate) use summary::*;
pub(crate) use turn::*;
pub(crate) use value::*;
pub use value::{ObjectId, PlayerId, Thing};
