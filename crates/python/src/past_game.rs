//! `PastGame`.

use bship_core::{PastGame, Ship, Shot};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};

use crate::cell::{self, PyShot};
use crate::packing::{damaged_pickle, pack_shots, reduce, unpack_shots};

/// A game of a match that has ended, as one board shows it: a fleet, and the shots fired at it.
#[pyclass(name = "PastGame", module = "bship_bench", frozen, eq, hash)]
#[derive(Clone, PartialEq, Hash)]
pub(crate) struct PyPastGame {
    board: PastBoard,
    other: Option<PastBoard>,
}

#[derive(Clone, PartialEq, Hash)]
struct PastBoard {
    ships: Vec<Ship>,
    shots: Vec<Shot>,
}

/// The layout's text, and the packed shots.
type PackedBoard = (String, Vec<u8>);

impl PastBoard {
    fn of(game: &PastGame<'_>) -> PastBoard {
        PastBoard {
            ships: game.layout().ships().to_vec(),
            shots: game.shots().to_vec(),
        }
    }

    fn pack(&self) -> PackedBoard {
        let ships: Vec<String> = self.ships.iter().map(Ship::to_string).collect();
        (ships.join(" "), pack_shots(&self.shots))
    }

    fn unpack((layout, shots): PackedBoard) -> PyResult<PastBoard> {
        let ships: Result<Vec<Ship>, _> = layout.split(' ').map(str::parse).collect();
        Ok(PastBoard {
            ships: ships.map_err(|_| damaged_pickle())?,
            shots: unpack_shots(&shots)?,
        })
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
        let ships = self.board.ships.iter();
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

    #[staticmethod]
    fn _unpickle(board: PackedBoard, other: Option<PackedBoard>) -> PyResult<PyPastGame> {
        Ok(PyPastGame {
            board: PastBoard::unpack(board)?,
            other: other.map(PastBoard::unpack).transpose()?,
        })
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let other = self.other.as_ref().map(PastBoard::pack);
        reduce::<PyPastGame>(py, (self.board.pack(), other))
    }

    fn __repr__(&self) -> String {
        let (layout, _) = self.board.pack();
        format!("<PastGame {layout}, {} shots>", self.board.shots.len())
    }
}
