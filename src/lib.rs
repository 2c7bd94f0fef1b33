//! A small typed language for Magic: The Gathering cards, and an interpreter that plays them.

<<<<<<< HEAD
mod ir;
=======
mod deck;
mod scenario;
>>>>>>> afd98692032a112f5f8e0c662face0b265c91db3
mod text;

pub use deck::{DeckEntry, Decklist};
pub use text::{Diagnostic, Diagnostics, Location, Severity};
