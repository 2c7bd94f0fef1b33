//! Making mana, finding a way to pay it, and what a permanent could produce.

mod pay;
mod pool;
mod produce;
mod simple_sources;
mod solver;
mod sources;
mod stand_ins;

pub(super) use pay::{Charge, Feed};
pub(super) use pool::Tapping;
pub(super) use produce::Producible;
pub(super) use simple_sources::SimpleSources;
pub(super) use sources::{Claim, Source, claims_of};
