//! Scenario files: a position, some play, and what must be true afterwards.

pub(crate) mod ast;
mod explain;
mod file;
#[cfg(feature = "cli")]
mod next;
mod parse;
mod print;
mod report;
mod run;
#[cfg(test)]
mod tests;

pub(crate) use file::parse_file;
#[cfg(feature = "cli")]
pub(crate) use next::{Next, what_can_follow};
pub(crate) use parse::parse_line;
pub use report::{Report, Scenario, ScenarioFile, Verdict};
pub use run::{Offer, Playthrough};
