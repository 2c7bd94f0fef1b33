use crate::convert::{Any, Mapping, from_python, items, to_limits, to_python};
use crate::errors;
use cardscript::{Diagnostics, LibraryBuilder, Value};
use pyo3::exceptions::{PyKeyError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyTuple};
use std::path::PathBuf;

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
    functions: Py<PyDict>,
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

fn call(function: &Py<PyAny>, arguments: &[Value]) -> Result<Value, String> {
    Python::attach(|py| {
        let attempt = || {
            let arguments: Vec<Any> = to_python(py, &arguments)?.extract()?;
            from_python(&function.bind(py).call1(PyTuple::new(py, arguments)?)?)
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
        let kept = PyDict::new(py);
        for (signature, function) in items(functions)? {
            if !function.is_callable() {
                return Err(PyTypeError::new_err(format!("`{signature}` needs a callable")));
            }
            kept.set_item(&signature, &function)?;
            let function = function.unbind();
            builder = builder.function(signature, move |arguments| call(&function, arguments));
        }
        let (cards, problems) = py.detach(|| builder.build_lenient());
        if problems.has_errors() && !lenient {
            return Err(errors::load(problems));
        }
        Ok(Library { cards, problems, functions: kept.unbind() })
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
        let arguments = (self.to_bytes(py), &self.functions, limits).into_pyobject(py)?;
        Ok((py.get_type::<Library>().getattr("from_bytes")?, arguments))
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
