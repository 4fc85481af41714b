//! Python's arguments in, and the library's errors out as Python's exceptions.

use std::fmt::Display;

use bship_core::{Error, ErrorKind, Keyword, UnknownName};
use pyo3::exceptions::{PyOverflowError, PyRuntimeError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde::de::DeserializeOwned;

use crate::deserialize::from_keywords;

/// Bad input is a `ValueError`, and a job that failed is a `RuntimeError`. Its text names keywords, and
/// its `_with_flags` has the same text for a command to print.
pub(crate) fn exception(error: impl Into<Error>) -> PyErr {
    let error = error.into();
    let exception = match error.kind() {
        ErrorKind::Input => value_error(&error),
        _ => PyRuntimeError::new_err(error.to_string()),
    };
    let noted = Python::attach(|py| {
        exception
            .value(py)
            .setattr("_with_flags", error.with_flags())
    });
    noted.err().unwrap_or(exception)
}

pub(crate) fn value_error(message: impl Display) -> PyErr {
    PyValueError::new_err(message.to_string())
}

/// The error "`what` is `wanted`, not ...", for a value of the wrong type.
pub(crate) fn type_error(what: &str, wanted: &str, given: &Bound<'_, PyAny>) -> PyErr {
    match given.get_type().name() {
        Ok(kind) => PyTypeError::new_err(format!("{what} must be {wanted}, not {kind}")),
        Err(error) => error,
    }
}

/// Converts a value, with an error that names it. A number out of range is a `ValueError`.
pub(crate) fn read<'py, T: FromPyObjectOwned<'py>>(
    name: &str,
    value: &Bound<'py, PyAny>,
) -> PyResult<T> {
    let py = value.py();
    value.extract::<T>().map_err(|error| {
        let error: PyErr = error.into();
        if error.is_instance_of::<PyOverflowError>(py) {
            return value_error(format!("`{name}` cannot be {value}; it is out of range"));
        }
        PyErr::from_type(error.get_type(py), format!("`{name}`: {}", error.value(py)))
    })
}

/// A call's keyword arguments. Each reader takes its own, and what nobody took is refused.
pub(crate) struct Keywords<'py> {
    given: Vec<(String, Bound<'py, PyAny>)>,
    known: Vec<String>,
}

impl<'py> Keywords<'py> {
    pub(crate) fn new(given: Option<&Bound<'py, PyDict>>) -> Keywords<'py> {
        let given = given.into_iter().flatten();
        Keywords {
            given: given
                .map(|(name, value)| (name.to_string(), value))
                .collect(),
            known: Vec::new(),
        }
    }

    /// The value, unless it was left out or is `None`.
    pub(crate) fn take<T: FromPyObjectOwned<'py>>(&mut self, name: &str) -> PyResult<Option<T>> {
        let value = self.take_any(name);
        value.map(|value| read(name, &value)).transpose()
    }

    /// Like [`take`](Self::take), for a value of any type.
    pub(crate) fn take_any(&mut self, name: &str) -> Option<Bound<'py, PyAny>> {
        if !self.known.iter().any(|known| known == name) {
            self.known.push(name.to_owned());
        }
        let index = self.given.iter().position(|(given, _)| given == name)?;
        let (_, value) = self.given.remove(index);
        if value.is_none() { None } else { Some(value) }
    }

    /// Takes the keywords with these names, as the fields of a `T`.
    pub(crate) fn take_fields<T: DeserializeOwned>(&mut self, names: Vec<String>) -> PyResult<T> {
        let mut given = Vec::new();
        for name in names {
            if let Some(value) = self.take_any(&name) {
                given.push((name, value));
            }
        }
        from_keywords(&given)
    }

    /// Takes one of a setting's fixed words.
    pub(crate) fn take_word<K: Keyword>(&mut self, name: &str) -> PyResult<Option<K>> {
        match self.take::<String>(name)? {
            Some(word) => K::from_keyword(&word).map(Some).map_err(exception),
            None => Ok(None),
        }
    }

    /// Takes a switch, which is off unless it was given.
    pub(crate) fn take_switch(&mut self, name: &str) -> PyResult<bool> {
        Ok(self.take(name)?.unwrap_or(false))
    }

    /// Refuses any keyword that nobody has taken.
    pub(crate) fn finish(self) -> PyResult<()> {
        let Some((name, _)) = self.given.first() else {
            return Ok(());
        };
        let unknown = UnknownName::new("keyword", name, self.known.iter().map(String::as_str));
        Err(PyTypeError::new_err(unknown.to_string()))
    }
}
