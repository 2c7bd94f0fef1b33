use crate::convert::{Any, Mapping, text_or_bytes, to_limits, to_python};
use crate::errors;
use crate::library::Library;
use cardscript::{DeckEntry, Decklist, Limits, SetupError};
use pyo3::prelude::*;
use serde_json::json;
use std::path::PathBuf;

/// A decklist, from its text in any of the common formats. `name` is only for messages.
///
/// A deck that needs higher `limits` than the default ones needs them in its `Library` too.
#[pyclass(frozen, module = "cardscript")]
pub struct Deck {
    list: Decklist,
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

    fn settled(&self, cards: &cardscript::Library) -> PyResult<Decklist> {
        cards.settle_deck(&self.list).map_err(|it| errors::setup(SetupError::UnknownCards(it)))
    }

    /// The list to play with. Its warnings are given as one `DeckWarning`.
    pub fn for_game(&self, py: Python<'_>, cards: &cardscript::Library) -> PyResult<Decklist> {
        let list = self.settled(cards)?;
        errors::warn_of_deck(py, &list.warnings())?;
        Ok(list)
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

    /// The deck as a game with this library reads it, with its warnings.
    fn settle<'py>(&self, library: &Bound<'py, Library>) -> PyResult<Any<'py>> {
        let list = self.settled(&library.get().cards)?;
        let entry = |it: &DeckEntry| json!({ "count": it.count, "name": it.name, "line": it.line });
        let [main, sideboard, commanders] = [list.main(), list.sideboard(), list.commanders()]
            .map(|entries| Vec::from_iter(entries.iter().map(entry)));
        let settled = json!({
            "main": main,
            "sideboard": sideboard,
            "commanders": commanders,
            "diagnostics": list.warnings(),
        });
        to_python(library.py(), &settled)
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> PyResult<(&[u8], &str, Any<'py>)> {
        Ok((&self.bytes, &self.name, to_python(py, &self.limits)?))
    }

    fn __repr__(&self) -> String {
        let cards: u32 = self.list.main().iter().map(|entry| entry.count).sum();
        format!("<Deck {:?} of {cards} cards>", self.name)
    }
}
