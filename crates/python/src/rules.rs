//! `Rules`, and the rules' flags as keywords.

use bship_core::{
    Board, Cell, Keyword, RuleChanges, RuleSet, Rules, fleet_text, parse_board, parse_fleet,
};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyInt, PyList, PyString, PyTuple};

use crate::arguments::{Keywords, exception, read, type_error, value_error};
use crate::cell::{self, PyCell, interned, read_cell};

/// The rules of a game: "classic", "russian", "salvo" or other `Rules`, changed by the command's
/// flags as keywords, as in `Rules(board="12x8", fleet=[5, 3, 3], reveal="sunk")`.
#[pyclass(name = "Rules", module = "bship_bench", frozen, eq, hash)]
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct PyRules(pub(crate) Rules);

/// Takes the keyword `rules` and those that change it.
pub(crate) fn take_rules(keywords: &mut Keywords<'_>) -> PyResult<Rules> {
    let base = keywords.take_any("rules");
    read_rules(base.as_ref(), keywords)
}

/// Takes the keywords that change the `base` rules, which are the classic ones unless given.
pub(crate) fn read_rules(
    base: Option<&Bound<'_, PyAny>>,
    keywords: &mut Keywords<'_>,
) -> PyResult<Rules> {
    let base = match base {
        Some(base) => read_base(base)?,
        None => Rules::classic(),
    };
    let changes = RuleChanges {
        board: keywords.take_any("board").map(read_board).transpose()?,
        fleet: keywords.take_any("fleet").map(read_fleet).transpose()?,
        touching: keywords.take_word("touching")?,
        reveal: keywords.take_word("reveal")?,
        turns: keywords.take_word("turns")?,
        salvo: keywords.take_any("salvo").map(read_salvo).transpose()?,
        repeats: keywords.take_word("repeats")?,
    };
    changes.apply(base).map_err(exception)
}

fn read_board(board: Bound<'_, PyAny>) -> PyResult<Board> {
    if !board.is_instance_of::<PyString>() && !board.is_instance_of::<PyInt>() {
        let wanted = "'COLUMNSxROWS' or a square's side";
        return Err(type_error("`board`", wanted, &board));
    }
    parse_board(&board.to_string()).map_err(exception)
}

fn read_fleet(fleet: Bound<'_, PyAny>) -> PyResult<Vec<usize>> {
    match fleet.cast::<PyString>() {
        Ok(text) => parse_fleet(&text.to_cow()?).map_err(exception),
        Err(_) => read("fleet", &fleet),
    }
}

/// A number may be text, as it is in a flag.
fn read_salvo(value: Bound<'_, PyAny>) -> PyResult<usize> {
    if let Ok(text) = value.extract::<String>()
        && let Ok(size) = text.parse()
    {
        return Ok(size);
    }
    read("salvo", &value)
}

fn read_base(base: &Bound<'_, PyAny>) -> PyResult<Rules> {
    if let Ok(rules) = base.cast::<PyRules>() {
        return Ok(rules.get().0.clone());
    }
    let Ok(name) = base.extract::<String>() else {
        let wanted = "a Rules or a name such as 'classic'";
        return Err(type_error("`rules`", wanted, base));
    };
    Ok(RuleSet::from_keyword(&name).map_err(exception)?.rules())
}

impl PyRules {
    /// The keywords that make these rules.
    fn keywords<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let keywords = PyDict::new(py);
        keywords.set_item("board", self.0.board().to_string())?;
        keywords.set_item("fleet", fleet_text(self.0.fleet()))?;
        keywords.set_item("touching", self.touching())?;
        keywords.set_item("reveal", self.reveal())?;
        keywords.set_item("turns", self.turns())?;
        for (name, value) in self.0.variations() {
            keywords.set_item(name, value)?;
        }
        Ok(keywords)
    }

    fn on_board(&self, cell: &Bound<'_, PyAny>) -> PyResult<Cell> {
        let board = self.0.board();
        let cell = read_cell(cell, board)?;
        if !board.contains(cell) {
            return Err(value_error(format!("{cell} is off the {board} board")));
        }
        Ok(cell)
    }
}

#[pymethods]
impl PyRules {
    #[new]
    #[pyo3(signature = (rules=None, **changes))]
    fn new(
        rules: Option<&Bound<'_, PyAny>>,
        changes: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<PyRules> {
        let mut keywords = Keywords::new(changes);
        let rules = read_rules(rules, &mut keywords)?;
        keywords.finish()?;
        Ok(PyRules(rules))
    }

    /// The board's width.
    #[getter]
    fn columns(&self) -> usize {
        self.0.board().columns()
    }

    /// The board's height.
    #[getter]
    fn rows(&self) -> usize {
        self.0.board().rows()
    }

    /// The ships' lengths.
    #[getter]
    fn fleet<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.0.fleet())
    }

    /// How near to each other ships may lie.
    #[getter]
    fn touching(&self) -> &str {
        self.0.touching().keyword()
    }

    /// What is announced beyond hit or miss.
    #[getter]
    fn reveal(&self) -> &str {
        self.0.reveal().keyword()
    }

    /// How many shots make a turn.
    #[getter]
    fn turns(&self) -> &str {
        self.0.turns().keyword()
    }

    /// The shots in every salvo, if they do not go by the ships afloat.
    #[getter]
    fn salvo(&self) -> Option<usize> {
        self.0.salvo()
    }

    /// What becomes of a shot at a cell that was shot before.
    #[getter]
    fn repeats(&self) -> &str {
        self.0.repeats().keyword()
    }

    /// The `Cell` for a name or an index.
    fn cell(&self, cell: &Bound<'_, PyAny>) -> PyResult<&Py<PyCell>> {
        interned(cell.py(), self.on_board(cell)?)
    }

    /// `row * columns + column`, which is the cell's action in the environment.
    fn index(&self, cell: &Bound<'_, PyAny>) -> PyResult<usize> {
        Ok(self.0.board().index(self.on_board(cell)?))
    }

    /// The cells that share a side with this one, in reading order.
    fn neighbours<'py>(&self, cell: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyList>> {
        cell::list(cell.py(), self.0.board().neighbours(self.on_board(cell)?))
    }

    fn __getnewargs_ex__<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Bound<'py, PyTuple>, Bound<'py, PyDict>)> {
        Ok((PyTuple::empty(py), self.keywords(py)?))
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let keywords: Vec<String> = self
            .keywords(py)?
            .iter()
            .map(|(name, value)| format!("{name}={value:?}"))
            .collect();
        Ok(format!("Rules({})", keywords.join(", ")))
    }
}
