//! The native part of the Python package. Doc comments here become its docstrings.

mod convert;
mod deck;
mod errors;
mod game;
mod library;
mod simulate;

use pyo3::prelude::*;
use pyo3::types::PyTuple;

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add("AGENTS", PyTuple::new(module.py(), cardscript::AGENT_NAMES)?)?;
    module.add_class::<library::Library>()?;
    module.add_class::<deck::Deck>()?;
    module.add_class::<game::Game>()?;
    module.add_function(wrap_pyfunction!(library::check, module)?)?;
    module.add_function(wrap_pyfunction!(simulate::simulate, module)?)
}
