//! Where the fleets of a [`Batch`](crate::batch::Batch) come from.

use std::path::PathBuf;
use std::sync::Arc;

use bship_bench::built_in_catalog;
use bship_core::{DEFAULT_PLACER, FleetSource, Layout, LayoutList, Placer, Rules, Streams};
use pyo3::exceptions::PyRuntimeWarning;
use pyo3::prelude::*;

use crate::arguments::{Keywords, read, value_error};
use crate::background::{Reports, wait_for};
use crate::layouts::{Layouts, take_layouts};
use crate::placer::place_once;

pub(crate) enum Fleets {
    BuiltIn(Arc<dyn Placer>),
    /// The function that starts a Python placer.
    Python(Py<PyAny>),
    Listed(Arc<LayoutList>),
}

impl Fleets {
    /// Takes an environment's keywords `placement`, `layouts` and `letters`.
    pub(crate) fn take(
        py: Python<'_>,
        keywords: &mut Keywords<'_>,
        rules: &Rules,
    ) -> PyResult<Fleets> {
        let letters = keywords.take("letters")?;
        let reports = Reports::default();
        let fleets = match (
            keywords.take_any("placement"),
            take_layouts(keywords, rules)?,
        ) {
            (Some(_), Some(_)) => Err(value_error("give `layouts` or `placement`, not both")),
            (None, Some(Layouts::Listed(list))) => Ok(Fleets::Listed(Arc::new(list))),
            (None, Some(Layouts::File(path))) => {
                Fleets::of_file(py, path, rules, letters, &reports)
            }
            (Some(start), None) if start.is_callable() => Ok(Fleets::Python(start.unbind())),
            (Some(label), None) => {
                let label: PathBuf = read("placement", &label)?;
                Fleets::of_label(py, &label.to_string_lossy(), rules, letters, &reports)
            }
            (None, None) => Fleets::of_label(py, DEFAULT_PLACER, rules, letters, &reports),
        }?;

        let category = py.get_type::<PyRuntimeWarning>();
        for note in reports.take_warnings() {
            py.import("warnings")?
                .call_method1("warn", (note, &category))?;
        }
        Ok(fleets)
    }

    /// A built-in placer, or a layouts file.
    pub(crate) fn of_label(
        py: Python<'_>,
        label: &str,
        rules: &Rules,
        letters: Option<String>,
        reports: &Reports,
    ) -> PyResult<Fleets> {
        let catalog = built_in_catalog();
        if let Ok(FleetSource::File(path)) = catalog.fleet_source(label) {
            return Fleets::of_file(py, path, rules, letters, reports);
        }
        let label = label.to_owned();
        let rules = rules.clone();
        wait_for(py, move || {
            let choice = catalog.choose_as(bship_core::Role::Placer, &label)?;
            choice.prepare_placer(&rules).map(Fleets::BuiltIn)
        })
    }

    pub(crate) fn of_file(
        py: Python<'_>,
        path: PathBuf,
        rules: &Rules,
        letters: Option<String>,
        reports: &Reports,
    ) -> PyResult<Fleets> {
        let rules = rules.clone();
        let reports = reports.clone();
        wait_for(py, move || {
            let list = bship_api::read_layouts(&path, &rules, letters.as_deref(), &reports)?;
            Ok(Fleets::Listed(Arc::new(list)))
        })
    }

    /// The layout that a benchmark with these streams has in game `number`.
    pub(crate) fn layout(
        &self,
        py: Python<'_>,
        rules: &Rules,
        streams: &Streams,
        number: u64,
    ) -> PyResult<Layout> {
        match self {
            Fleets::BuiltIn(placer) => Ok(placer.place(&mut streams.game(number))),
            Fleets::Python(start) => place_once(start.bind(py), rules, &streams.game(number)),
            Fleets::Listed(list) => Ok(list.cyclic(number - 1)),
        }
    }
}
