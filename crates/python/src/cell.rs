//! `Cell` and `Shot`.

use bship_core::{Board, Cell, Keyword, MAX_SIDE, Shot};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBool, PyList, PyString, PyTuple};

use crate::arguments::{exception, read, type_error, value_error};
use crate::packing::{damaged_pickle, pack_shots, reduce, unpack_shots};

/// A place on the board: `Cell("B7")`, or `Cell(column=1, row=6)`. Cells sort in reading order.
#[pyclass(name = "Cell", module = "bship_bench", frozen, eq, ord, hash)]
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct PyCell(Cell);

/// The one object for a cell. A view lists many at each shot, and these need no allocating.
pub(crate) fn interned(py: Python<'_>, cell: Cell) -> PyResult<&'static Py<PyCell>> {
    static CELLS: PyOnceLock<Vec<Py<PyCell>>> = PyOnceLock::new();
    let make = |index| Py::new(py, PyCell(Cell::new(index % MAX_SIDE, index / MAX_SIDE)));
    let cells = CELLS.get_or_try_init(py, || (0..MAX_SIDE * MAX_SIDE).map(make).collect())?;
    Ok(&cells[cell.row() * MAX_SIDE + cell.column()])
}

/// A Python list of these cells.
pub(crate) fn list(
    py: Python<'_>,
    cells: impl IntoIterator<Item = Cell>,
) -> PyResult<Bound<'_, PyList>> {
    let cells = cells.into_iter().map(|cell| interned(py, cell));
    PyList::new(py, cells.collect::<PyResult<Vec<_>>>()?)
}

/// Reads a `Cell`, its name or its index. The first two may be off this board.
pub(crate) fn read_cell(value: &Bound<'_, PyAny>, board: Board) -> PyResult<Cell> {
    if let Ok(cell) = value.cast::<PyCell>() {
        return Ok(cell.get().0);
    }
    if let Ok(name) = value.cast::<PyString>() {
        return name.to_cow()?.parse().map_err(exception);
    }
    match value.extract() {
        Ok(index) if !value.is_instance_of::<PyBool>() => cell_at(board, index),
        _ => Err(type_error(
            "a cell",
            "a Cell, a name such as 'B7', or row * columns + column",
            value,
        )),
    }
}

/// The cell whose index is `row * columns + column`.
#[inline]
pub(crate) fn cell_at(board: Board, index: i64) -> PyResult<Cell> {
    let last = board.area() - 1;
    match usize::try_from(index) {
        Ok(index) if index <= last => Ok(board.cell(index)),
        _ => Err(value_error(format!(
            "the cells of a {board} board are numbered from 0 to {last}, not {index}"
        ))),
    }
}

#[pymethods]
impl PyCell {
    #[new]
    #[pyo3(signature = (column, row=None))]
    fn new(column: &Bound<'_, PyAny>, row: Option<&Bound<'_, PyAny>>) -> PyResult<PyCell> {
        let Some(row) = row else {
            let wanted = "a name such as 'B7', or a column and a row";
            let name: String = column
                .extract()
                .map_err(|_| type_error("a cell", wanted, column))?;
            return name.parse().map(PyCell).map_err(exception);
        };
        let column: usize = read("column", column)?;
        let row: usize = read("row", row)?;
        if column >= MAX_SIDE || row >= MAX_SIDE {
            let last = MAX_SIDE - 1;
            return Err(value_error(format!(
                "a column and a row must be from 0 to {last}"
            )));
        }
        Ok(PyCell(Cell::new(column, row)))
    }

    /// From 0 at the left.
    #[getter]
    fn column(&self) -> usize {
        self.0.column()
    }

    /// From 0 at the top.
    #[getter]
    fn row(&self) -> usize {
        self.0.row()
    }

    fn __getnewargs__(&self) -> (String,) {
        (self.0.to_string(),)
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("Cell('{}')", self.0)
    }
}

/// A shot and all that was announced about it. Its text is a line of a log: `B2 sunk 3`.
#[pyclass(name = "Shot", module = "bship_bench", frozen, eq, hash)]
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct PyShot(pub(crate) Shot);

#[pymethods]
impl PyShot {
    /// The cell that was shot.
    #[getter]
    fn cell(&self, py: Python<'_>) -> PyResult<&Py<PyCell>> {
        interned(py, self.0.cell())
    }

    /// "miss", "hit" or "sunk".
    #[getter]
    fn outcome(&self) -> &str {
        self.0.outcome().keyword()
    }

    /// Whether it struck a ship. A sinking is a hit.
    #[getter]
    fn is_hit(&self) -> bool {
        self.0.is_hit()
    }

    /// Whether it was wasted on a cell that had been shot before.
    #[getter]
    fn is_repeat(&self) -> bool {
        self.0.is_repeat()
    }

    /// The length of the ship that it struck, if the rules tell that.
    #[getter]
    fn ship_length(&self) -> Option<usize> {
        self.0.ship_length()
    }

    /// The struck ship's index in `Rules.fleet`, under reveal "every-hit".
    #[getter]
    fn ship_index(&self) -> Option<usize> {
        self.0.ship_index()
    }

    /// The cells of the ship that it sank, under reveal "cells".
    #[getter]
    fn sunk_ship<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyList>>> {
        self.0
            .sunk_ship()
            .map(|ship| list(py, ship.cells()))
            .transpose()
    }

    #[staticmethod]
    fn _unpickle(packed: &[u8]) -> PyResult<PyShot> {
        match unpack_shots(packed)?[..] {
            [shot] => Ok(PyShot(shot)),
            _ => Err(damaged_pickle()),
        }
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        reduce::<PyShot>(py, (pack_shots(&[self.0]),))
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("<Shot {}>", self.0)
    }
}
