//! The one road that every change takes: proposed, "can't", replaced, applied as a batch,
//! recorded, and matched against triggers.

mod after_damage;
mod apply;
mod damage;
mod entering;
mod in_force;
mod index;
mod listeners;
mod pipeline;
mod replace;
mod triggers;
mod zones;

pub(super) use after_damage::AfterDamage;
pub(super) use in_force::InForce;
pub(super) use replace::label_by_source;
