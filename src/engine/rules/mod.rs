//! The structure of the game: turns, priority, the stack, combat and state-based actions.

mod activate;
mod announce;
mod attach;
mod cast;
mod combat;
mod combat_damage;
mod copy;
mod cost;
mod declaration;
mod designations;
mod lands;
mod layouts;
mod listing;
mod loops;
mod merge;
mod outlook;
mod permission;
mod players;
mod precheck;
mod priority;
mod resolve;
mod retarget;
mod setup;
mod state_based;
mod targets;
mod turn;
mod ways;

pub(super) use listing::{Listed, Objects};
pub(super) use precheck::Payer;
pub(crate) use setup::{Placement, Position, Seat};
