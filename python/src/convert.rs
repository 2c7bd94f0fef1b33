//! Data crosses as JSON, so that Python sees just what a client of `cardscript serve` does.

use cardscript::Limits;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyMapping, PyString};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub type Any<'py> = Bound<'py, PyAny>;
pub type Mapping<'a, 'py> = Option<&'a Bound<'py, PyMapping>>;

pub fn to_python<'py>(py: Python<'py>, value: &impl Serialize) -> PyResult<Any<'py>> {
    let text = serde_json::to_string(value).map_err(|it| PyValueError::new_err(it.to_string()))?;
    py.import("json")?.call_method1("loads", (text,))
}

pub fn from_python<T: DeserializeOwned>(value: &Any<'_>) -> PyResult<T> {
    let text: String = value.py().import("json")?.call_method1("dumps", (value,))?.extract()?;
    serde_json::from_str(&text).map_err(|error| PyValueError::new_err(error.to_string()))
}

/// The bytes of `str` or `bytes`.
pub fn text_or_bytes(value: &Any<'_>) -> PyResult<Vec<u8>> {
    match (value.cast::<PyBytes>(), value.cast::<PyString>()) {
        (Ok(bytes), _) => Ok(bytes.as_bytes().to_vec()),
        (_, Ok(text)) => Ok(text.to_str()?.into()),
        _ => Err(PyTypeError::new_err(format!(
            "expected str or bytes, not {}",
            value.get_type().name()?
        ))),
    }
}

pub fn items<'py>(mapping: Mapping<'_, 'py>) -> PyResult<Vec<(String, Any<'py>)>> {
    mapping.map_or(Ok(Vec::new()), |mapping| mapping.items()?.extract())
}

/// The default limits, but for those that are given.
pub fn to_limits(given: Mapping) -> PyResult<Limits> {
    match given {
        Some(given) => from_python(PyDict::from_sequence(given.items()?.as_any())?.as_any()),
        None => Ok(Limits::default()),
    }
}
