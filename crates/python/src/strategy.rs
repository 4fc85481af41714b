//! A Python strategy as an `Entry`, which the engine plays like any other.

use std::sync::Arc;

use bship_core::{Cell, Entry, Factory, PastGame, Rng, Strategy, View};
use pyo3::prelude::*;

use crate::cell::read_cell;
use crate::past_game::PyPastGame;
use crate::rng::PyRng;
use crate::supervisor::{KeptThread, Supervisor};
use crate::view::{History, PyView};

/// An entry whose strategies are made by calling `start`.
pub(crate) fn python_entry(name: &str, start: Py<PyAny>, supervisor: &Arc<Supervisor>) -> Entry {
    let factory = PythonFactory {
        start: Arc::new(start),
        supervisor: Arc::clone(supervisor),
    };
    Entry::new(name, "a Python strategy", factory)
}

/// The Python objects of a strategy, for one game or, if it learns, for one match.
pub(crate) struct PythonPlayer {
    /// A function from a view and a stream to a cell.
    shoot: Py<PyAny>,
    learn: Option<Py<PyAny>>,
    /// It is made at a game's first shot.
    game: Option<GameObjects>,
}

/// The objects that last for one game.
struct GameObjects {
    rng: Py<PyRng>,
    history: Arc<History>,
}

impl PythonPlayer {
    pub(crate) fn start(start: &Bound<'_, PyAny>) -> PyResult<PythonPlayer> {
        let (shoot, learn) = start.call0()?.extract()?;
        Ok(PythonPlayer {
            shoot,
            learn,
            game: None,
        })
    }

    pub(crate) fn learns(&self) -> bool {
        self.learn.is_some()
    }

    /// `rng` is read only at a game's first shot. From then on Python has the stream.
    pub(crate) fn shoot(&mut self, py: Python<'_>, view: &View, rng: &Rng) -> PyResult<Cell> {
        let game = match &mut self.game {
            Some(game) => game,
            none => none.insert(GameObjects {
                rng: Py::new(py, PyRng(rng.clone()))?,
                history: History::new(py, view.rules())?,
            }),
        };
        let arguments = (PyView::new(view, &game.history), &game.rng);
        read_cell(&self.shoot.bind(py).call1(arguments)?, view.rules().board())
    }

    /// Returns whether it plays the next game too.
    pub(crate) fn learn(&mut self, py: Python<'_>, game: PyPastGame) -> PyResult<bool> {
        self.game = None;
        let Some(learn) = &self.learn else {
            return Ok(false);
        };
        learn.call1(py, (game,))?;
        Ok(true)
    }
}

#[derive(Clone)]
struct PythonFactory {
    start: Arc<Py<PyAny>>,
    supervisor: Arc<Supervisor>,
}

impl Factory for PythonFactory {
    fn start(&self) -> impl Strategy {
        PythonStrategy {
            factory: self,
            player: None,
            thread: None,
        }
    }
}

/// It makes its Python objects at the first call, where an exception can be handled.
struct PythonStrategy<'a> {
    factory: &'a PythonFactory,
    player: Option<PythonPlayer>,
    thread: Option<KeptThread>,
}

impl PythonStrategy<'_> {
    fn call<T>(&mut self, code: impl FnOnce(Python<'_>, &mut PythonPlayer) -> PyResult<T>) -> T {
        let PythonFactory { start, supervisor } = self.factory;
        supervisor.call(|py| {
            self.thread
                .get_or_insert_with(|| KeptThread::new(py, supervisor));
            let player = match &mut self.player {
                Some(player) => player,
                none => none.insert(PythonPlayer::start(start.bind(py))?),
            };
            code(py, player)
        })
    }
}

impl Strategy for PythonStrategy<'_> {
    fn shoot(&mut self, view: &View, rng: &mut Rng) -> Cell {
        self.call(|py, player| player.shoot(py, view, rng))
    }

    fn learn(&mut self, game: &PastGame<'_>) -> bool {
        self.call(|py, player| player.learn(py, PyPastGame::new(game, game.other_board())))
    }
}

impl Drop for PythonStrategy<'_> {
    fn drop(&mut self) {
        if let Some(thread) = self.thread.take() {
            thread.release(self.player.take());
        }
    }
}
