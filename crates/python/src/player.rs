//! The Python objects of one strategy or placer, and the calls that are made on them.

use std::collections::BTreeMap;
use std::sync::Arc;

use bship_core::{Cell, Game, Layout, Rng, Rules, View};
use pyo3::exceptions::{PyBaseException, PyTypeError};
use pyo3::prelude::*;

use crate::cell::{PyCell, interned, read_cell};
use crate::layouts::read_layout;
use crate::packing::pack_cells;
use crate::past_game::PyPastGame;
use crate::rng::PyRng;
use crate::rules::PyRules;
use crate::shutdown::call_or_hang;
use crate::view::{History, PyView};

/// The class of this name in `_starters.py`.
#[derive(FromPyObject)]
struct Methods {
    shoot: Option<Py<PyAny>>,
    place: Option<Py<PyAny>>,
    learn: Option<Py<PyAny>>,
}

/// A strategy or a placer, for one game or, if it learns, for one match.
pub(crate) struct PythonPlayer {
    methods: Methods,
    /// It is made at a game's first shot.
    game: Option<GameObjects>,
}

/// The objects that last for one game.
struct GameObjects {
    rng: Py<PyRng>,
    history: Arc<History>,
}

impl PythonPlayer {
    /// Calls `start` with the options in the player's label.
    pub(crate) fn start(
        start: &Bound<'_, PyAny>,
        options: &BTreeMap<String, String>,
    ) -> PyResult<PythonPlayer> {
        Ok(PythonPlayer {
            methods: call_or_hang(start, (options,))?.extract()?,
            game: None,
        })
    }

    pub(crate) fn places(&self) -> bool {
        self.methods.place.is_some()
    }

    pub(crate) fn learns(&self) -> bool {
        self.methods.learn.is_some()
    }

    /// `rng` is read only at a game's first shot. From then on Python has the stream.
    pub(crate) fn shoot(&mut self, py: Python<'_>, view: &View, rng: &Rng) -> PyResult<Cell> {
        let Some(shoot) = &self.methods.shoot else {
            return Err(PyTypeError::new_err("it has no method shoot(view, rng)"));
        };
        let game = match &mut self.game {
            Some(game) => game,
            none => none.insert(GameObjects {
                rng: Py::new(py, PyRng(rng.clone()))?,
                history: History::new(py, view.rules())?,
            }),
        };
        let arguments = (PyView::new(view, &game.history), &game.rng);
        let cell = call_or_hang(shoot.bind(py), arguments)?;
        read_cell(&cell, view.rules().board())
    }

    pub(crate) fn place(&self, py: Python<'_>, rules: &Rules, rng: &Rng) -> PyResult<Layout> {
        let Some(place) = &self.methods.place else {
            return Err(PyTypeError::new_err("it has no method place(rules, rng)"));
        };
        let arguments = (PyRules(rules.clone()), PyRng(rng.clone()));
        let layout = call_or_hang(place.bind(py), arguments)?;
        read_layout(&layout, rules).map_err(|error| {
            let message = format!("a placer's fleet is refused: {}", error.value(py));
            PyErr::from_type(error.get_type(py), message)
        })
    }

    /// Returns whether it plays the next game too.
    pub(crate) fn learn(&mut self, py: Python<'_>, game: PyPastGame) -> PyResult<bool> {
        self.game = None;
        let Some(learn) = &self.methods.learn else {
            return Ok(false);
        };
        call_or_hang(learn.bind(py), (game,))?;
        Ok(true)
    }
}

/// A strategy in a worker process. It is called just as the engine would call it.
#[pyclass(module = "bship_bench._native")]
pub(crate) struct HostedPlayer(PythonPlayer);

#[pymethods]
impl HostedPlayer {
    #[new]
    fn new(methods: Methods) -> HostedPlayer {
        HostedPlayer(PythonPlayer {
            methods,
            game: None,
        })
    }

    fn shoot(&mut self, py: Python<'_>, view: &PyView, rng: &PyRng) -> PyResult<&Py<PyCell>> {
        interned(py, self.0.shoot(py, &view.view, &rng.0)?)
    }

    fn place(&self, py: Python<'_>, rules: &PyRules, rng: &PyRng) -> PyResult<String> {
        Ok(self.0.place(py, &rules.0, &rng.0)?.to_string())
    }

    fn learn(&mut self, py: Python<'_>, game: &PyPastGame) -> PyResult<bool> {
        self.0.learn(py, game.clone())
    }

    /// Plays until the fleet has sunk, a shot is refused or the strategy raises. Returns the cells
    /// that it chose, and the exception.
    fn play(
        &mut self,
        rules: &PyRules,
        layout: &Bound<'_, PyAny>,
        rng: &PyRng,
    ) -> PyResult<(Vec<u8>, Option<Py<PyBaseException>>)> {
        let py = layout.py();
        let mut game = Game::new(&rules.0);
        game.start(&read_layout(layout, &rules.0)?);
        let mut cells = Vec::new();
        while !game.is_over() {
            let cell = match self.0.shoot(py, game.view(), &rng.0) {
                Ok(cell) => cell,
                Err(error) => return Ok((pack_cells(&cells), Some(error.into_value(py)))),
            };
            cells.push(cell);
            if game.shoot(cell).is_err() {
                break;
            }
        }
        Ok((pack_cells(&cells), None))
    }
}

/// The number of the engine's thread that is calling, from 0.
#[pyfunction]
pub(crate) fn worker_index() -> usize {
    rayon::current_thread_index().unwrap_or(0)
}
