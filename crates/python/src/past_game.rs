//! `PastGame`.

use bship_core::{Layout, PastGame, Shot};
use pyo3::prelude::*;
use pyo3::types::PyList;

use crate::cell::{self, PyShot};

/// A game of a match that has ended, as one board shows it: a fleet, and the shots fired at it.
#[pyclass(name = "PastGame", module = "bship_bench", frozen)]
pub(crate) struct PyPastGame {
    board: (Layout, Vec<Shot>),
    other: Option<(Layout, Vec<Shot>)>,
}

impl PyPastGame {
    pub(crate) fn new(game: &PastGame<'_>, other: Option<PastGame<'_>>) -> PyPastGame {
        let board = |game: &PastGame<'_>| (*game.layout(), game.shots().to_vec());
        PyPastGame {
            board: board(game),
            other: other.as_ref().map(board),
        }
    }
}

#[pymethods]
impl PyPastGame {
    /// Each ship's cells, in the order of `Rules.fleet`.
    #[getter]
    fn layout<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyList>>> {
        let ships = self.board.0.ships().iter();
        ships.map(|ship| cell::list(py, ship.cells())).collect()
    }

    /// The answered shots at it, in the order fired. In a duel the loser's stop short.
    #[getter]
    fn shots(&self) -> Vec<PyShot> {
        self.board.1.iter().copied().map(PyShot).collect()
    }

    /// The other fleet of a duel and the shots at it. A benchmark has none.
    #[getter]
    fn other_board(&self) -> Option<PyPastGame> {
        self.other.clone().map(|board| PyPastGame {
            other: Some(self.board.clone()),
            board,
        })
    }

    fn __repr__(&self) -> String {
        format!("<PastGame {}, {} shots>", self.board.0, self.board.1.len())
    }
}
