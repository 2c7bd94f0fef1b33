//! A small typed language for Magic: The Gathering cards, and an interpreter that plays them.

mod scenario;
mod text;

pub use text::{Diagnostic, Diagnostics, Location, Severity};
