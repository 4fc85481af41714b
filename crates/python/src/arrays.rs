//! NumPy's arrays. NumPy is imported with the first one, so that the command starts without it.

use numpy::ndarray::ArrayD;
use numpy::{Element, IntoPyArray};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

use crate::arguments::value_error;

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
