//! A run's results, with its CSV tables as columns.

use std::path::PathBuf;
use std::sync::Arc;

use bship_run::RunKind;
use bship_store::read_run;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arguments::value_error;
use crate::background::wait_for;
use crate::columns::read_columns;

#[pyclass(module = "bship_bench._native", frozen)]
pub(crate) struct Results(Arc<bship_api::Results>);

impl From<bship_api::Results> for Results {
    fn from(results: bship_api::Results) -> Results {
        Results(Arc::new(results))
    }
}

impl Results {
    /// The results, for work on another thread.
    pub(crate) fn shared(&self) -> Arc<bship_api::Results> {
        Arc::clone(&self.0)
    }
}

#[pyfunction]
pub(crate) fn load(py: Python<'_>, folder: PathBuf) -> PyResult<Results> {
    let load = move || bship_api::Results::load(&folder, read_run(&folder)?.kind());
    wait_for(py, load).map(Results::from)
}

#[pymethods]
impl Results {
    fn is_tournament(&self) -> bool {
        self.0.run.kind() == RunKind::Tournament
    }

    /// The columns of a CSV file. There are none if a folder of this run would not have the file.
    fn table<'py>(&self, py: Python<'py>, file: String) -> PyResult<Bound<'py, PyDict>> {
        let results = self.shared();
        let read = move || {
            let text = results.table(&file).unwrap_or_default();
            read_columns(&text).map_err(bship_core::Error::failed)
        };
        let table = PyDict::new(py);
        for (name, values) in wait_for(py, read)? {
            table.set_item(name, values.into_array(py)?)?;
        }
        Ok(table)
    }

    fn json(&self) -> PyResult<String> {
        serde_json::to_string(&self.0.run).map_err(value_error)
    }

    fn text(&self) -> String {
        self.0.tables(false)
    }

    fn page(&self) -> String {
        self.0.page()
    }

    fn forfeits(&self) -> Vec<String> {
        self.0.forfeits().map(ToString::to_string).collect()
    }

    /// The records as a JSON list.
    fn records(&self, py: Python<'_>) -> PyResult<String> {
        let results = self.shared();
        wait_for(py, move || {
            let json = match results.run.kind() {
                RunKind::Benchmark => {
                    let records = results.scores().iter().flat_map(|block| &block.records);
                    serde_json::to_string(&records.collect::<Vec<_>>())
                }
                RunKind::Tournament => {
                    let duels = results.duels().iter().flat_map(|block| &block.rows);
                    let records = duels.filter_map(|duel| duel.record.as_ref());
                    serde_json::to_string(&records.collect::<Vec<_>>())
                }
            };
            json.map_err(bship_core::Error::failed)
        })
    }

    /// Writes the files from which `load` makes these results again.
    fn write_files(&self, py: Python<'_>, folder: PathBuf) -> PyResult<()> {
        let results = self.shared();
        wait_for(py, move || results.write_copy(&folder))
    }

    fn save(&self, py: Python<'_>, folder: PathBuf, force: bool) -> PyResult<()> {
        let results = self.shared();
        wait_for(py, move || results.save(&folder, force))
    }

    fn write_page(&self, py: Python<'_>, folder: PathBuf) -> PyResult<()> {
        let results = self.shared();
        wait_for(py, move || results.write_page(&folder))
    }
}
