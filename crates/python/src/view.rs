//! `View`.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use bship_board_view::Picture;
use bship_core::{Cell, Rules, Shot, View, ViewBuilder, parse_shot_log};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};

use crate::arguments::{Keywords, exception, type_error, value_error};
use crate::arrays::array;
use crate::cell::{self, PyShot, read_cell};
use crate::observation::{self, Observations};
use crate::packing::{damaged_pickle, pack_cells, pack_shots, reduce, unpack_cells, unpack_shots};
use crate::rules::{PyRules, read_rules};

/// What the views of one game share. Its address tells that game from any other.
pub(crate) struct History {
    rules: Py<PyRules>,
    /// The objects made for the shots so far, which every later view reuses.
    shots: Py<PyList>,
}

impl History {
    pub(crate) fn new(py: Python<'_>, rules: &Rules) -> PyResult<Arc<History>> {
        Ok(Arc::new(History {
            rules: Py::new(py, PyRules(rules.clone()))?,
            shots: PyList::empty(py).unbind(),
        }))
    }
}

/// All that a strategy may know: the rules, its own shots, and what was announced. A view never
/// changes, so it may be kept.
#[pyclass(name = "View", module = "bship_bench", frozen, eq, hash)]
pub(crate) struct PyView {
    pub(crate) view: Arc<View>,
    pub(crate) history: Arc<History>,
}

impl PartialEq for PyView {
    fn eq(&self, other: &PyView) -> bool {
        self.content() == other.content()
    }
}

impl Hash for PyView {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.content().hash(hasher);
    }
}

impl PyView {
    pub(crate) fn new(view: &View, history: &Arc<History>) -> PyView {
        PyView {
            view: Arc::new(view.clone()),
            history: Arc::clone(history),
        }
    }

    /// All that tells one view from another.
    fn content(&self) -> (&Rules, &[Shot], &[Cell]) {
        (self.view.rules(), self.view.history(), self.view.pending())
    }

    /// A view that belongs to no game.
    fn alone(py: Python<'_>, view: &View) -> PyResult<PyView> {
        Ok(PyView::new(view, &History::new(py, view.rules())?))
    }
}

fn read_shot(shot: &Bound<'_, PyAny>, rules: &Rules) -> PyResult<Shot> {
    if let Ok(shot) = shot.cast::<PyShot>() {
        return Ok(shot.get().0);
    }
    let Ok(line) = shot.extract::<String>() else {
        let wanted = "a Shot or a line such as 'E5 miss'";
        return Err(type_error("a shot", wanted, shot));
    };
    let log = parse_shot_log(rules, &line).map_err(value_error)?;
    match &log.shots[..] {
        [only] => Ok(only.shot),
        _ => Err(value_error("give one shot, as in 'E5 miss'")),
    }
}

#[pymethods]
impl PyView {
    /// The view after a shot log: one shot to a line, as in "E5 miss" or "F6 sunk 3".
    #[staticmethod]
    #[pyo3(signature = (log, rules=None))]
    fn from_log(py: Python<'_>, log: &str, rules: Option<&Bound<'_, PyAny>>) -> PyResult<PyView> {
        let rules = read_rules(rules, &mut Keywords::new(None))?;
        PyView::alone(py, &View::from_log(&rules, log).map_err(exception)?)
    }

    /// The view after one more shot, given as a `Shot` or as a line of a log.
    fn after(&self, shot: &Bound<'_, PyAny>) -> PyResult<PyView> {
        let later = self.view.after(read_shot(shot, self.view.rules())?);
        PyView::alone(shot.py(), &later.map_err(exception)?)
    }

    /// The rules of this game.
    #[getter]
    fn rules(&self) -> &Py<PyRules> {
        &self.history.rules
    }

    /// The shots that have been answered, in the order fired.
    #[getter]
    fn shots<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let made = self.history.shots.bind(py);
        let shots = self.view.shots();
        for &shot in shots.iter().skip(made.len()) {
            made.append(PyShot(shot))?;
        }
        Ok(made.get_slice(0, shots.len()))
    }

    /// The shots, and between them any that were wasted under `repeats="waste"`.
    #[getter]
    fn history(&self) -> Vec<PyShot> {
        self.view.history().iter().copied().map(PyShot).collect()
    }

    /// The shots of this salvo, which have no answer yet.
    #[getter]
    fn pending<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        cell::list(py, self.view.pending().iter().copied())
    }

    /// The cells that may be shot. The same shots always give the same order.
    #[getter]
    fn unshot<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        cell::list(py, self.view.unshot().iter().copied())
    }

    /// Whether the cell may be shot.
    fn is_unshot(&self, cell: &Bound<'_, PyAny>) -> PyResult<bool> {
        let cell = read_cell(cell, self.view.rules().board())?;
        Ok(self.view.is_unshot(cell))
    }

    /// The cells that were hits, in reading order.
    #[getter]
    fn hits<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        cell::list(py, self.view.hits().iter())
    }

    /// The hits that are not known to be on a sunk ship, in reading order.
    #[getter]
    fn unexplained_hits<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        cell::list(py, self.view.unexplained_hits().iter())
    }

    /// The lengths of the ships that are not known to have sunk.
    #[getter]
    fn ships_afloat(&self) -> Vec<usize> {
        self.view.ships_afloat()
    }

    /// An array by [row, column]: 0 unshot, 1 miss, 2 hit, 3 known to be sunk, 4 pending.
    #[getter]
    fn board<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let board = self.view.rules().board();
        array(
            py,
            &[board.rows(), board.columns()],
            observation::board(&self.view),
        )
    }

    /// What the environment would show of this view.
    #[pyo3(signature = (*, chances=false))]
    fn observation<'py>(&self, py: Python<'py>, chances: bool) -> PyResult<Bound<'py, PyAny>> {
        let mut observations = Observations::new(self.view.rules().board(), chances, 1);
        observations.add(py, &observation::planes(&self.view), &self.view)?;
        let (observations, _) = observations.into_arrays(py)?;
        observations.get_item(0)
    }

    #[staticmethod]
    fn _unpickle(
        py: Python<'_>,
        rules: &PyRules,
        shots: &[u8],
        pending: &[u8],
    ) -> PyResult<PyView> {
        let mut builder = ViewBuilder::new(&rules.0);
        for shot in unpack_shots(shots)? {
            if !builder.record(shot) {
                return Err(damaged_pickle());
            }
        }
        for cell in unpack_cells(pending)? {
            if !builder.aim(cell) {
                return Err(damaged_pickle());
            }
        }
        PyView::alone(py, builder.view())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let shots = pack_shots(self.view.history());
        let pending = pack_cells(self.view.pending());
        reduce::<PyView>(py, (&self.history.rules, shots, pending))
    }

    fn __repr__(&self) -> String {
        Picture::new(&self.view).draw(false)
    }
}
