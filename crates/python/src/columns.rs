//! Reads one of a run's CSV tables into columns, for NumPy.

use std::collections::HashMap;

use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::arrays::column;

/// These hold labels, which stay text even where they look like numbers.
const LABEL_COLUMNS: [&str; 5] = ["strategy", "player", "opponent", "first", "winner"];

pub(crate) enum Column {
    Whole(Vec<i64>),
    /// An empty cell is NaN.
    Decimal(Vec<f64>),
    /// An empty cell is `None`.
    Text(Texts),
}

/// A column of text, dictionary-encoded, since millions of games have few labels between them.
#[derive(Default)]
pub(crate) struct Texts {
    codes: HashMap<String, usize>,
    rows: Vec<usize>,
}

/// Each column with its heading.
pub(crate) fn read_columns(text: &[u8]) -> csv::Result<Vec<(String, Column)>> {
    let mut reader = csv::Reader::from_reader(text);
    let mut columns: Vec<(String, Column)> = reader
        .headers()?
        .iter()
        .map(|heading| (heading.to_owned(), Column::new(heading)))
        .collect();

    let mut row = csv::StringRecord::new();
    while reader.read_record(&mut row)? {
        for ((_, column), cell) in columns.iter_mut().zip(&row) {
            column.push(cell);
        }
    }
    Ok(columns)
}

impl Column {
    fn new(heading: &str) -> Column {
        if LABEL_COLUMNS.contains(&heading) {
            Column::Text(Texts::default())
        } else {
            Column::Whole(Vec::new())
        }
    }

    /// Adds a cell, and widens the column's type if it must. The first cell says whether it is text.
    fn push(&mut self, cell: &str) {
        match self {
            Column::Whole(values) => {
                if let Ok(value) = cell.parse() {
                    values.push(value);
                    return;
                }
                let is_text = !cell.is_empty() && cell.parse::<f64>().is_err();
                *self = if is_text && values.is_empty() {
                    Column::Text(Texts::default())
                } else {
                    Column::Decimal(values.iter().map(|&value| value as f64).collect())
                };
                self.push(cell);
            }
            Column::Decimal(values) => values.push(cell.parse().unwrap_or(f64::NAN)),
            Column::Text(texts) => texts.push(cell),
        }
    }

    pub(crate) fn into_array(self, py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
        match self {
            Column::Whole(values) => column(py, values),
            Column::Decimal(values) => column(py, values),
            Column::Text(texts) => texts.into_array(py),
        }
    }
}

impl Texts {
    fn push(&mut self, cell: &str) {
        if let Some(&code) = self.codes.get(cell) {
            self.rows.push(code);
            return;
        }
        let code = self.codes.len();
        self.codes.insert(cell.to_owned(), code);
        self.rows.push(code);
    }

    /// An array of objects, in which equal texts are one object.
    fn into_array(self, py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
        let mut objects: Vec<Py<PyAny>> = self.codes.iter().map(|_| py.None()).collect();
        for (text, &code) in &self.codes {
            if !text.is_empty() {
                objects[code] = PyString::new(py, text).into_any().unbind();
            }
        }
        column(py, objects)?.get_item(column(py, self.rows)?)
    }
}
