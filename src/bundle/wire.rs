//! The encoding inside a bundle: a table of strings, and then the document with an index into that
//! table for every string and for the name of every variant.
//!
//! Formats that number variants would tie bundles to the order of an enum, and those that spell
//! each name out take four times as long to read.
//!
//! | Value | Bytes |
//! |---|---|
//! | The table | The number of strings, and each one's length and UTF-8 |
//! | A number, a flag | LEB128, zigzagged if it has a sign |
//! | A list, a record, an option | The number of its entries, and each of them |
//! | A variant | Its name, and what it holds |

mod read;
mod write;

pub(super) use read::read;
pub(super) use write::write;

use serde::de::value::Error;
