//! What a review found.

use bship_analysis::Review;
use bship_bench::built_in_catalog;
use bship_core::parse_shot_log;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arguments::Keywords;
use crate::background::wait_for;
use crate::rules::take_rules;

#[pyclass(module = "bship_bench._native", frozen)]
pub(crate) struct Reviewed(pub(crate) Review);

#[pyfunction]
pub(crate) fn review_log(log: String, settings: &Bound<'_, PyDict>) -> PyResult<Reviewed> {
    let mut keywords = Keywords::new(Some(settings));
    let rules = take_rules(&mut keywords)?;
    keywords.finish()?;
    let review = move || {
        let log = parse_shot_log(&rules, &log)?;
        bship_api::review_log(&rules, &log, &built_in_catalog())
    };
    wait_for(settings.py(), review).map(Reviewed)
}

#[pymethods]
impl Reviewed {
    fn json(&self) -> String {
        bship_report::review_json(&self.0)
    }

    fn text(&self) -> String {
        bship_report::review_text(&self.0, false)
    }

    fn page(&self) -> String {
        bship_report::review_page(&self.0)
    }
}
