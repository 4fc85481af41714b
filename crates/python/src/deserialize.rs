//! Reads keyword arguments into a spec through serde, so that a new setting needs no code here.

use std::fmt::{self, Display};
use std::path::PathBuf;

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};
use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeOwned, Expected, IntoDeserializer, Unexpected, Visitor};

/// Makes a `T` whose fields are these keywords. An error names the keyword.
pub(crate) fn from_keywords<T: DeserializeOwned>(
    keywords: &[(String, Bound<'_, PyAny>)],
) -> PyResult<T> {
    let read = |keywords: &[(String, Bound<'_, PyAny>)]| {
        let entries = keywords
            .iter()
            .map(|(name, value)| (name.clone(), Value(value.clone())));
        T::deserialize(MapDeserializer::new(entries))
    };
    // serde does not say which field was wrong, so each is tried on its own first.
    for keyword in keywords {
        read(std::slice::from_ref(keyword)).map_err(|error| error.about(&keyword.0))?;
    }
    read(keywords).map_err(|error| PyValueError::new_err(error.to_string()))
}

/// A Python value as a serde deserializer.
struct Value<'py>(Bound<'py, PyAny>);

impl<'de> de::Deserializer<'de> for Value<'_> {
    type Error = BadValue;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, BadValue> {
        let value = self.0;
        if let Ok(switch) = value.extract::<bool>() {
            visitor.visit_bool(switch)
        } else if let Ok(number) = value.extract::<u64>() {
            visitor.visit_u64(number)
        } else if let Ok(number) = value.extract::<i64>() {
            visitor.visit_i64(number)
        } else if value.hasattr("__index__").unwrap_or(false) {
            Err(de::Error::custom(format!("{value} is out of range")))
        } else if let Ok(number) = value.extract::<f64>() {
            visitor.visit_f64(number)
        } else if let Ok(text) = value.extract::<PathBuf>() {
            visitor.visit_str(&text.to_string_lossy())
        } else if value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>() {
            let items: Vec<Bound<'_, PyAny>> = value.extract().map_err(de::Error::custom)?;
            visitor.visit_seq(SeqDeserializer::new(items.into_iter().map(Value)))
        } else {
            let kind = value.get_type().to_string();
            Err(de::Error::invalid_type(Unexpected::Other(&kind), &visitor))
        }
    }

    /// A keyword that is `None` was dropped before it got here.
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, BadValue> {
        visitor.visit_some(self)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct
        newtype_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}

impl IntoDeserializer<'_, BadValue> for Value<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

#[derive(Debug)]
struct BadValue {
    problem: String,
    /// Python tells a value of the wrong type from a wrong value of the right one.
    has_wrong_type: bool,
}

impl BadValue {
    fn about(self, keyword: &str) -> PyErr {
        let message = format!("`{keyword}`: {}", self.problem);
        if self.has_wrong_type {
            PyTypeError::new_err(message)
        } else {
            PyValueError::new_err(message)
        }
    }
}

impl de::Error for BadValue {
    fn custom<T: Display>(problem: T) -> BadValue {
        BadValue {
            problem: problem.to_string(),
            has_wrong_type: false,
        }
    }

    fn invalid_type(given: Unexpected<'_>, wanted: &dyn Expected) -> BadValue {
        BadValue {
            problem: format!("expected {wanted}, not {given}"),
            has_wrong_type: true,
        }
    }

    fn invalid_value(given: Unexpected<'_>, _: &dyn Expected) -> BadValue {
        de::Error::custom(format!("{given} is out of range"))
    }
}

impl Display for BadValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.problem)
    }
}

impl std::error::Error for BadValue {}
