//! The one road that every change takes: proposed, "can't", replaced, applied as a batch,
//! recorded, and matched against triggers.

mod apply;
mod damage;
mod in_force;
mod index;
mod listeners;
mod pipeline;
mod replace;
mod triggers;
mod zones;

pub(super) use in_force::InForce;
pub(super) use replace::label_by_source;
