//! Runs the IR: values, filters, actions and continuous effects.

mod act;
mod batch;
mod control;
mod describe;
mod effects;
mod eval;
mod filter;
mod range;
mod read;
mod sift;

pub(super) use describe::modify;
pub(super) use effects::{Clause, Want};
pub(super) use sift::Surroundings;
