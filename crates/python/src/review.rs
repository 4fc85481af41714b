//! What a review found.

use bship_bench::{Review, ReviewResults};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arguments::Keywords;
use crate::background::wait_for;
use crate::rules::take_rules;

#[pyclass(module = "bship_bench._native", frozen)]
pub(crate) struct Reviewed(pub(crate) ReviewResults);

#[pyfunction]
pub(crate) fn review_log(log: String, settings: &Bound<'_, PyDict>) -> PyResult<Reviewed> {
    let mut keywords = Keywords::new(Some(settings));
    let rules = take_rules(&mut keywords)?;
    keywords.finish()?;
    wait_for(settings.py(), move || Review::of_log(&rules, &log)).map(Reviewed)
}

#[pymethods]
impl Reviewed {
    fn json(&self) -> String {
        self.0.json()
    }

    fn text(&self) -> String {
        self.0.tables()
    }

    fn page(&self) -> String {
        self.0.page()
    }
}
