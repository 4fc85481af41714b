//! NumPy's arrays. NumPy is imported with the first one, so that the command starts without it.

use bship_core::{Board, Cell};
use numpy::ndarray::ArrayD;
use numpy::{Element, IntoPyArray, PyArray1, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::IntoPyDict;

use crate::arguments::{type_error, value_error};
use crate::cell::cell_at;

/// The crate `numpy` would panic where this import fails, as it does at a Ctrl-C.
pub(crate) fn numpy(py: Python<'_>) -> PyResult<&Bound<'_, PyModule>> {
    static NUMPY: PyOnceLock<Py<PyModule>> = PyOnceLock::new();
    let numpy = NUMPY.get_or_try_init(py, || py.import("numpy").map(Bound::unbind))?;
    Ok(numpy.bind(py))
}

/// A new array, which takes over the values.
pub(crate) fn array<'py, T: Element>(
    py: Python<'py>,
    shape: &[usize],
    values: Vec<T>,
) -> PyResult<Bound<'py, PyAny>> {
    numpy(py)?;
    let array = ArrayD::from_shape_vec(shape, values).map_err(value_error)?;
    Ok(array.into_pyarray(py).into_any())
}

/// A new array of one dimension.
pub(crate) fn column<T: Element>(py: Python<'_>, values: Vec<T>) -> PyResult<Bound<'_, PyAny>> {
    array(py, &[values.len()], values)
}

/// One cell for each of `count` games, from anything that NumPy reads as whole numbers.
pub(crate) fn read_actions(
    actions: &Bound<'_, PyAny>,
    count: usize,
    board: Board,
) -> PyResult<Vec<Cell>> {
    let actions = whole_numbers(actions)?;
    if let Ok(vector) = actions.cast::<PyArray1<i64>>()
        && let Ok(vector) = vector.try_readonly()
        && vector.as_array().len() == count
    {
        let mut cells = Vec::with_capacity(count);
        for &action in vector.as_array() {
            cells.push(cell_at(board, action)?);
        }
        return Ok(cells);
    }
    let shape = actions.getattr("shape")?;
    Err(value_error(format!(
        "give one action for each game, in the shape ({count},), not {shape}"
    )))
}

/// The actions as an array of `int64`, in any shape.
fn whole_numbers<'py>(actions: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    let py = actions.py();
    let numpy = numpy(py)?;
    if actions.cast::<PyArray1<i64>>().is_ok() {
        return Ok(actions.clone());
    }
    let given = numpy.call_method1("asarray", (actions,))?;
    let casting = [("casting", "same_kind")].into_py_dict(py)?;
    given
        .call_method("astype", ("int64",), Some(&casting))
        .map_err(|_| {
            let first = given.call_method1("item", (0,));
            let example = first.as_ref().unwrap_or(actions);
            type_error("an action", "a whole number", example)
        })
}
