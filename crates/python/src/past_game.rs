//! `PastGame`.

use bship_core::{Layout, PastGame, Shot};
use pyo3::prelude::*;
use pyo3::types::PyList;

use crate::cell::{self, PyShot};

/// A game of a match that has ended, as one board shows it: a fleet, and the shots fired at it.
#[pyclass(name = "PastGame", module = "bship_bench", frozen)]
pub(crate) struct PyPastGame {
    board: PastBoard,
    other: Option<PastBoard>,
}

#[derive(Clone)]
struct PastBoard {
    layout: Layout,
    shots: Vec<Shot>,
}

impl PastBoard {
    fn of(game: &PastGame<'_>) -> PastBoard {
        PastBoard {
            layout: *game.layout(),
            shots: game.shots().to_vec(),
        }
    }
}

impl PyPastGame {
    pub(crate) fn new(game: &PastGame<'_>, other: Option<PastGame<'_>>) -> PyPastGame {
        PyPastGame {
            board: PastBoard::of(game),
            other: other.as_ref().map(PastBoard::of),
        }
    }
}

#[pymethods]
impl PyPastGame {
    /// Each ship's cells, in the order of `Rules.fleet`.
    #[getter]
    fn layout<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyList>>> {
        let ships = self.board.layout.ships().iter();
        ships.map(|ship| cell::list(py, ship.cells())).collect()
    }

    /// The answered shots at it, in the order fired. In a duel the loser's stop short.
    #[getter]
    fn shots(&self) -> Vec<PyShot> {
        self.board.shots.iter().copied().map(PyShot).collect()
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
        let PastBoard { layout, shots } = &self.board;
        format!("<PastGame {layout}, {} shots>", shots.len())
    }
}
