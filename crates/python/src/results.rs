//! A run's results, with its CSV tables as columns.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use bship_run::RunKind;
use bship_store::read_run;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use crate::arguments::value_error;
use crate::arrays::column;
use crate::background::wait_for;

/// These hold labels, which stay text even where they look like numbers.
const LABEL_COLUMNS: [&str; 5] = ["strategy", "player", "opponent", "first", "winner"];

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

    fn warnings(&self) -> &[String] {
        &self.0.warnings
    }

    fn save(&self, py: Python<'_>, folder: PathBuf, force: bool) -> PyResult<()> {
        let results = self.shared();
        wait_for(py, move || results.save(&folder, force))
    }
}

/// A column, dictionary-encoded: millions of games have few labels and scores between them.
#[derive(Default)]
struct Texts {
    distinct: HashMap<String, usize>,
    rows: Vec<usize>,
}

enum Column {
    Whole(Vec<i64>),
    /// An empty cell is NaN.
    Decimal(Vec<f64>),
    Text(Texts),
}

impl Column {
    /// Adds a cell, and widens the column's type if it must. Text shows in a column's first cell.
    fn push(&mut self, cell: &str) {
        match self {
            Column::Whole(values) => match cell.parse() {
                Ok(value) => values.push(value),
                Err(_) => {
                    *self =
                        match values.is_empty() && !cell.is_empty() && cell.parse::<f64>().is_err()
                        {
                            true => Column::Text(Texts::default()),
                            false => Column::Decimal(values.iter().map(|&it| it as f64).collect()),
                        };
                    self.push(cell);
                }
            },
            Column::Decimal(values) => values.push(cell.parse().unwrap_or(f64::NAN)),
            Column::Text(Texts { distinct, rows }) => {
                let (known, new) = (distinct.get(cell).copied(), distinct.len());
                rows.push(known.unwrap_or_else(|| *distinct.entry(cell.to_owned()).or_insert(new)));
            }
        }
    }

    fn into_array(self, py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
        match self {
            Column::Whole(values) => column(py, values),
            Column::Decimal(values) => column(py, values),
            Column::Text(Texts { distinct, rows }) => {
                let mut texts = Vec::from_iter(distinct.iter().map(|_| py.None()));
                for (text, &place) in distinct.iter().filter(|(text, _)| !text.is_empty()) {
                    texts[place] = PyString::new(py, text).into_any().unbind();
                }
                column(py, texts)?.get_item(column(py, rows)?)
            }
        }
    }
}

fn read_columns(text: &[u8]) -> csv::Result<Vec<(String, Column)>> {
    let (mut reader, mut row) = (csv::Reader::from_reader(text), csv::StringRecord::new());
    let empty = |name: &str| match LABEL_COLUMNS.contains(&name) {
        true => (name.to_owned(), Column::Text(Texts::default())),
        false => (name.to_owned(), Column::Whole(Vec::new())),
    };
    let mut columns = Vec::from_iter(reader.headers()?.iter().map(empty));
    while reader.read_record(&mut row)? {
        (columns.iter_mut().zip(&row)).for_each(|((_, column), cell)| column.push(cell));
    }
    Ok(columns)
}
