//! A small typed language for Magic: The Gathering cards, and an interpreter that plays them.

mod check;
mod ir;
mod syntax;
mod deck;
mod scenario;
mod text;

pub use deck::{DeckEntry, Decklist};
pub use text::{Diagnostic, Diagnostics, Location, Severity};
