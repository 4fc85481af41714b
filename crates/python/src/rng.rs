//! `Rng`.

use bship_core::Rng;
use pyo3::prelude::*;
use pyo3::types::PyList;

use crate::arguments::{read, type_error, value_error};

/// One game's random stream. A strategy that takes all of its randomness from here plays the same
/// game for the same seed. `Rng(seed)` makes one for a unit test.
#[pyclass(name = "Rng", module = "bship_bench")]
pub(crate) struct PyRng(pub(crate) Rng);

#[pymethods]
impl PyRng {
    #[new]
    fn new(seed: &Bound<'_, PyAny>) -> PyResult<PyRng> {
        Ok(PyRng(Rng::seeded(read("seed", seed)?)))
    }

    /// The arguments of a stream that `__setstate__` then replaces.
    fn __getnewargs__(&self) -> (u64,) {
        (0,)
    }

    fn __getstate__(&self) -> [u8; 32] {
        self.0.to_state()
    }

    fn __setstate__(&mut self, state: [u8; 32]) {
        self.0 = Rng::from_state(state);
    }

    /// 64 random bits, such as a seed for another generator.
    fn bits(&mut self) -> u64 {
        self.0.bits()
    }

    /// A whole number from 0 up to but not including `bound`.
    fn below(&mut self, bound: &Bound<'_, PyAny>) -> PyResult<usize> {
        match read("bound", bound)? {
            0 => Err(value_error("`bound` must be at least 1")),
            bound => Ok(self.0.below(bound)),
        }
    }

    /// A number from 0 up to but not including 1.
    fn fraction(&mut self) -> f64 {
        self.0.fraction()
    }

    /// One of a sequence's items, each equally likely.
    fn pick<'py>(&mut self, items: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        match items.len()? {
            0 => Err(value_error("there is nothing to pick from")),
            count => items.get_item(self.0.below(count)),
        }
    }

    /// Puts a list in a random order, in place.
    fn shuffle(&mut self, items: &Bound<'_, PyAny>) -> PyResult<()> {
        let Ok(list) = items.cast::<PyList>() else {
            return Err(type_error("`items`", "a list", items));
        };
        let mut shuffled: Vec<Bound<'_, PyAny>> = list.iter().collect();
        self.0.shuffle(&mut shuffled);
        for (index, item) in shuffled.into_iter().enumerate() {
            list.set_item(index, item)?;
        }
        Ok(())
    }
}
