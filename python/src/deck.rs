use crate::convert::{Any, Mapping, text_or_bytes, to_limits, to_python};
use crate::errors;
use cardscript::{Decklist, Limits};
use pyo3::prelude::*;
use std::path::PathBuf;

/// A decklist, from its text in any of the common formats. `name` is only for messages.
///
/// A deck that needs higher `limits` than the default ones needs them in its `Library` too.
#[pyclass(frozen, module = "cardscript")]
pub struct Deck {
    pub list: Decklist,
    bytes: Vec<u8>,
    name: String,
    limits: Limits,
}

impl Deck {
    fn parse(bytes: Vec<u8>, name: String, limits: Mapping) -> PyResult<Deck> {
        let limits = to_limits(limits)?;
        let list = Decklist::parse_within(&name, &bytes, limits).map_err(errors::load)?;
        Ok(Deck { list, bytes, name, limits })
    }
}

#[pymethods]
impl Deck {
    #[new]
    #[pyo3(signature = (text, name = "deck", limits = None))]
    fn new(text: &Any<'_>, name: &str, limits: Mapping) -> PyResult<Deck> {
        Deck::parse(text_or_bytes(text)?, name.to_owned(), limits)
    }

    /// The decklist in a file, which is never read past the default `file_bytes`.
    #[staticmethod]
    #[pyo3(signature = (path, limits = None))]
    fn read(path: PathBuf, limits: Mapping) -> PyResult<Deck> {
        let bytes = cardscript::read_file(&path).map_err(errors::read)?;
        Deck::parse(bytes, path.display().to_string(), limits)
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> PyResult<(&[u8], &str, Any<'py>)> {
        Ok((&self.bytes, &self.name, to_python(py, &self.limits)?))
    }

    fn __repr__(&self) -> String {
        let cards: u32 = self.list.main().iter().map(|entry| entry.count).sum();
        format!("<Deck {:?} of {cards} cards>", self.name)
    }
}
