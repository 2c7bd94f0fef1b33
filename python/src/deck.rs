use crate::convert::{Any, text_or_bytes};
use crate::errors;
use cardscript::Decklist;
use pyo3::prelude::*;
use std::path::PathBuf;

/// A decklist, from its text in any of the common formats. `name` is only for messages.
#[pyclass(frozen, module = "cardscript")]
pub struct Deck {
    pub list: Decklist,
    bytes: Vec<u8>,
    name: String,
}

impl Deck {
    fn parse(bytes: Vec<u8>, name: String) -> PyResult<Deck> {
        Ok(Deck { list: Decklist::parse(&name, &bytes).map_err(errors::load)?, bytes, name })
    }
}

#[pymethods]
impl Deck {
    #[new]
    #[pyo3(signature = (text, name = "deck"))]
    fn new(text: &Any<'_>, name: &str) -> PyResult<Deck> {
        Deck::parse(text_or_bytes(text)?, name.to_owned())
    }

    /// The decklist in a file.
    #[staticmethod]
    fn read(path: PathBuf) -> PyResult<Deck> {
        let bytes = cardscript::read_file(&path).map_err(errors::read)?;
        Deck::parse(bytes, path.display().to_string())
    }

    fn __getnewargs__(&self) -> (&[u8], &str) {
        (&self.bytes, &self.name)
    }

    fn __repr__(&self) -> String {
        let cards: u32 = self.list.main().iter().map(|entry| entry.count).sum();
        format!("<Deck {:?} of {cards} cards>", self.name)
    }
}
