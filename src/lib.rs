//! A small typed language for Magic: The Gathering cards, and an interpreter that plays them.

mod check;
mod deck;
mod engine;
mod ir;
mod scenario;
mod syntax;
mod text;

pub use deck::{DeckEntry, Decklist};
pub use text::{Diagnostic, Diagnostics, Location, Severity};
