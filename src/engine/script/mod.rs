//! Runs the IR: values, filters, actions and continuous effects.

mod act;
mod batch;
mod control;
mod describe;
mod effects;
mod eval;
mod filter;
mod inspect;
mod locate;
mod modify;
mod quick_match;
mod range;
mod read;
mod select;
mod together;

pub(super) use effects::{Clause, Want};
pub(super) use modify::modify;
pub(super) use quick_match::Surroundings;
