use crate::convert::{Any, Mapping, from_python, items, to_limits, to_python};
use crate::errors;
use cardscript::{Diagnostics, LibraryBuilder, Value};
use pyo3::exceptions::{PyKeyError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyTuple};
use pyo3::{PyTraverseError, PyVisit};
use std::path::PathBuf;
use std::sync::Arc;

/// Compiled cards, which any number of games and threads can share.
///
/// Each path is a script, a folder or a bundle, and `scripts` maps names to texts. Where two define
/// a card, `scripts` wins, then the earlier path, and the samples come last. `functions` maps the
/// signature of each `extern action` to a callable. Any error raises `LoadError`, unless `lenient`
/// asks to keep the cards that are sound.
#[pyclass(frozen, module = "cardscript")]
pub struct Library {
    pub cards: cardscript::Library,
    problems: Diagnostics,
    /// By signature. The closures in `cards` share this one reference, so that the collector can be
    /// told of all that there are. Whatever holds a clone of `cards` must also hold this object.
    functions: Arc<Py<PyDict>>,
}

fn gather(
    paths: Vec<PathBuf>,
    scripts: Mapping,
    mut builder: LibraryBuilder,
) -> PyResult<LibraryBuilder> {
    for (name, text) in items(scripts)? {
        builder = builder.script(name, text.extract::<String>()?);
    }
    paths.into_iter().try_fold(builder, LibraryBuilder::cards).map_err(errors::read)
}

fn call(functions: &Py<PyDict>, signature: &str, arguments: &[Value]) -> Result<Value, String> {
    Python::attach(|py| {
        let attempt = || {
            let function = functions.bind(py).as_any().get_item(signature)?;
            let arguments: Vec<Any> = to_python(py, &arguments)?.extract()?;
            from_python(&function.call1(PyTuple::new(py, arguments)?)?)
        };
        attempt().map_err(|raised| {
            let message = raised.to_string();
            errors::RAISED.set(Some(raised));
            message
        })
    })
}

fn builder(samples: bool, limits: Mapping) -> PyResult<LibraryBuilder> {
    Ok(cardscript::Library::builder().samples(samples).limits(to_limits(limits)?))
}

impl Library {
    fn build(
        py: Python<'_>,
        mut builder: LibraryBuilder,
        functions: Mapping,
        lenient: bool,
    ) -> PyResult<Library> {
        let kept = Arc::new(PyDict::new(py).unbind());
        for (signature, function) in items(functions)? {
            if !function.is_callable() {
                return Err(PyTypeError::new_err(format!("`{signature}` needs a callable")));
            }
            kept.bind(py).set_item(&signature, &function)?;
            let (kept, key) = (Arc::clone(&kept), signature.clone());
            builder = builder.function(signature, move |arguments| call(&kept, &key, arguments));
        }
        let (cards, problems) = py.detach(|| builder.build_lenient());
        if problems.has_errors() && !lenient {
            return Err(errors::load(problems));
        }
        Ok(Library { cards, problems, functions: kept })
    }
}

#[pymethods]
impl Library {
    #[new]
    #[pyo3(signature = (*paths, scripts = None, samples = true, functions = None, limits = None, lenient = false))]
    fn new(
        py: Python<'_>,
        paths: Vec<PathBuf>,
        scripts: Mapping,
        samples: bool,
        functions: Mapping,
        limits: Mapping,
        lenient: bool,
    ) -> PyResult<Library> {
        Library::build(py, gather(paths, scripts, builder(samples, limits)?)?, functions, lenient)
    }

    /// The library that `to_bytes` or `cardscript build` wrote.
    #[staticmethod]
    #[pyo3(signature = (data, functions = None, limits = None))]
    fn from_bytes(
        py: Python<'_>,
        data: &[u8],
        functions: Mapping,
        limits: Mapping,
    ) -> PyResult<Library> {
        Library::build(py, builder(false, limits)?.bundle("bundle", data), functions, false)
    }

    /// A bundle of all its cards, without the host's functions.
    fn to_bytes<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        PyBytes::new(py, &py.detach(|| self.cards.to_bytes()))
    }

    /// The warnings of its scripts and, if it was loaded leniently, their errors.
    #[getter]
    fn diagnostics<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        to_python(py, &self.problems)
    }

    /// The name of every face of every card, sorted.
    fn card_names(&self) -> Vec<&str> {
        self.cards.card_names()
    }

    /// A card's rules text, written from its script.
    fn rules_text(&self, name: &str) -> PyResult<String> {
        let text = self.cards.rules_text(name).map(|text| text.to_string());
        text.ok_or_else(|| PyKeyError::new_err(name.to_owned()))
    }

    fn __contains__(&self, name: &str) -> bool {
        self.cards.has_card(name)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Any<'py>, Bound<'py, PyTuple>)> {
        let limits = to_python(py, &self.cards.limits())?;
        // A copy, as the caller may keep it after this library has been cleared.
        let functions = self.functions.bind(py).copy()?;
        // The built-in cards are not written out, as they are wherever this package is.
        let samples = self.cards.has_samples();
        let own = || match samples {
            true => self.cards.export(cardscript::ExportFormat::Bundle),
            false => self.cards.to_bytes(),
        };
        let arguments =
            (PyBytes::new(py, &py.detach(own)), samples, functions, limits).into_pyobject(py)?;
        Ok((py.get_type::<Library>().getattr("_unpickle")?, arguments))
    }

    #[staticmethod]
    fn _unpickle(
        py: Python<'_>,
        data: &[u8],
        samples: bool,
        functions: Mapping,
        limits: Mapping,
    ) -> PyResult<Library> {
        Library::build(py, builder(samples, limits)?.bundle("bundle", data), functions, false)
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&*self.functions)
    }

    fn __clear__(&self, py: Python<'_>) {
        self.functions.bind(py).clear();
    }

    fn __repr__(&self) -> String {
        format!("<Library of {} card faces>", self.cards.card_names().len())
    }
}

/// Every error and warning in some scripts, which are given as for `Library`.
#[pyfunction]
#[pyo3(signature = (*paths, scripts = None, samples = true, limits = None))]
pub fn check<'py>(
    py: Python<'py>,
    paths: Vec<PathBuf>,
    scripts: Mapping,
    samples: bool,
    limits: Mapping,
) -> PyResult<Any<'py>> {
    let builder = gather(paths, scripts, builder(samples, limits)?)?;
    to_python(py, &py.detach(|| builder.check()))
}
