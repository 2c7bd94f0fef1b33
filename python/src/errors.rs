//! Makes the package's exceptions from the library's errors.

use crate::convert::to_python;
use cardscript::{Diagnostics, PlayError, ReadError, SaveError, SetupError};
use pyo3::exceptions::{PyException, PyOSError};
use pyo3::prelude::*;
use serde_json::{Value as Json, json};
use std::cell::RefCell;

thread_local! {
    /// What a host's function last raised on this thread, to be the cause of the fault.
    pub static RAISED: RefCell<Option<PyErr>> = const { RefCell::new(None) };
}

fn exception(class: &str, message: impl ToString, details: Json) -> PyErr {
    Python::attach(|py| -> PyResult<PyErr> {
        let error = py.import("cardscript._errors")?.call_method1(class, (message.to_string(),))?;
        for (name, value) in details.as_object().into_iter().flatten() {
            error.setattr(name, to_python(py, value)?)?;
        }
        Ok(PyErr::from_value(error))
    })
    .unwrap_or_else(|failure| failure)
}

pub fn load(problems: Diagnostics) -> PyErr {
    exception("LoadError", &problems, json!({ "diagnostics": problems }))
}

pub fn warn_of_deck(py: Python<'_>, warnings: &Diagnostics) -> PyResult<()> {
    if !warnings.is_empty() {
        let warning = exception("DeckWarning", warnings, json!({ "diagnostics": warnings }));
        py.import("warnings")?.call_method1("warn", (warning.value(py),))?;
    }
    Ok(())
}

/// `OSError` picks its subclass, such as `FileNotFoundError`, by the number.
pub fn read(error: ReadError) -> PyErr {
    match error.cause.raw_os_error() {
        Some(number) => {
            PyOSError::new_err((number, error.cause.to_string(), error.path.into_os_string()))
        }
        None => PyOSError::new_err(error.to_string()),
    }
}

pub fn setup(error: SetupError) -> PyErr {
    match error {
        SetupError::UnknownCards(problems) | SetupError::Position(problems) => {
            exception("SetupError", &problems, json!({ "diagnostics": problems }))
        }
        SetupError::Play(error) => play(error),
        _ => exception("SetupError", error, Json::Null),
    }
}

pub fn play(error: PlayError) -> PyErr {
    let PlayError::Fault { place, .. } = &error else {
        return exception("IllegalAnswer", error, Json::Null);
    };
    let place = place.as_ref().map(
        |(card, at)| json!({ "card": card, "file": at.file, "line": at.line, "column": at.column }),
    );
    let fault = exception("Fault", &error, place.unwrap_or_default());
    Python::attach(|py| match RAISED.take() {
        // Ctrl-C and `sys.exit` are not the function's failure.
        Some(raised) if !raised.is_instance_of::<PyException>(py) => raised,
        cause => {
            fault.set_cause(py, cause);
            fault
        }
    })
}

pub fn endless(decisions: usize) -> PyErr {
    exception("Fault", format!("the game had not ended after {decisions} decisions"), Json::Null)
}

pub fn save(error: SaveError) -> PyErr {
    let details = match &error {
        SaveError::ChangedCards(names) => json!({ "cards": names }),
        _ => Json::Null,
    };
    exception("SaveError", error, details)
}
