//! A Python strategy as an `Entry`, which the engine plays like any other.

use std::ffi::c_ulong;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bship_core::{Cause, Cell, Entry, Fault, PastGame, Rng, Strategy, View, printable};
use bship_run::Stop;
use pyo3::exceptions::PyException;
use pyo3::ffi;
use pyo3::prelude::*;

use crate::cell::read_cell;
use crate::past_game::PyPastGame;
use crate::rng::PyRng;
use crate::view::{History, PyView};

/// What one run's Python strategies share with whoever waits for it.
#[derive(Default)]
pub(crate) struct Supervisor {
    pub(crate) stop: Stop,
    /// Whether an exception forfeits its game. Otherwise it ends the run.
    forfeits: bool,
    /// The first exception that ended the run.
    pub(crate) raised: Mutex<Option<PyErr>>,
    /// The thread of each game that a Python strategy is playing.
    threads: Mutex<Vec<c_ulong>>,
}

impl Supervisor {
    pub(crate) fn new(forfeits: bool) -> Arc<Supervisor> {
        Arc::new(Supervisor {
            forfeits,
            ..Supervisor::default()
        })
    }

    /// Stops the run. Signals reach only the main thread, so this passes Ctrl-C on to any strategy
    /// that is still thinking.
    #[allow(unsafe_code, reason = "PyO3 has no safe form of this call")]
    pub(crate) fn interrupt(&self, _attached: Python<'_>) {
        self.stop.stop();
        for thread in self.threads().clone() {
            // SAFETY: this thread is attached, and the exception's type is never freed.
            unsafe { ffi::PyThreadState_SetAsyncExc(thread as _, ffi::PyExc_KeyboardInterrupt) };
        }
    }

    pub(crate) fn is_idle(&self) -> bool {
        self.threads().is_empty()
    }

    fn threads(&self) -> MutexGuard<'_, Vec<c_ulong>> {
        self.threads.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `start()` gives a fresh [`PythonPlayer`].
    pub(crate) fn entry(self: &Arc<Self>, name: &str, start: Py<PyAny>) -> Entry {
        let maker = Arc::new(Maker {
            start,
            supervisor: Arc::clone(self),
        });
        Entry::new(name, "a Python strategy", move || Adapter {
            maker: Arc::clone(&maker),
            seat: None,
        })
    }
}

struct Maker {
    start: Py<PyAny>,
    supervisor: Arc<Supervisor>,
}

/// The Python objects of a strategy, for one game or, if it learns, for one match.
pub(crate) struct PythonPlayer {
    /// A function from a view and a stream to a cell.
    shoot: Py<PyAny>,
    learn: Option<Py<PyAny>>,
    game: Option<(Py<PyRng>, Arc<History>)>,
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

    /// At a game's first shot, its stream passes to Python for good.
    pub(crate) fn shoot(&mut self, py: Python<'_>, view: &View, rng: &Rng) -> PyResult<Cell> {
        let (rng, history) = match &mut self.game {
            Some(game) => game,
            none => none.insert((
                Py::new(py, PyRng(rng.clone()))?,
                History::new(py, view.rules())?,
            )),
        };
        let arguments = (PyView::new(view, history), &*rng);
        read_cell(&self.shoot.bind(py).call1(arguments)?, view.rules().board())
    }

    /// Returns whether it plays the next game too.
    pub(crate) fn learn(&mut self, py: Python<'_>, game: PyPastGame) -> PyResult<bool> {
        self.game = None;
        let learned = self.learn.as_ref().map(|learn| learn.call1(py, (game,)));
        Ok(learned.transpose()?.is_some())
    }
}

struct Adapter {
    maker: Arc<Maker>,
    seat: Option<(Option<PythonPlayer>, ThreadState)>,
}

impl Adapter {
    /// Runs Python code on its player, and unwinds with the fault if that raises.
    fn call<T>(&mut self, code: impl FnOnce(Python<'_>, &mut PythonPlayer) -> PyResult<T>) -> T {
        // The engine throws away the games that end after a stop.
        let result = match self.maker.supervisor.stop.is_stopped() {
            true => Err(Fault::new(Cause::Crash, "was stopped")),
            false => Python::attach(|py| {
                let result = self.player(py).and_then(|player| code(py, player));
                result.map_err(|error| self.fault(py, error))
            }),
        };
        result.unwrap_or_else(|fault| std::panic::resume_unwind(Box::new(fault)))
    }

    fn player(&mut self, py: Python<'_>) -> PyResult<&mut PythonPlayer> {
        let Maker { start, supervisor } = &*self.maker;
        let seat = (self.seat).get_or_insert_with(|| (None, ThreadState::keep(py, supervisor)));
        match &mut seat.0 {
            Some(player) => Ok(player),
            none => Ok(none.insert(PythonPlayer::start(start.bind(py))?)),
        }
    }

    fn fault(&self, py: Python<'_>, error: PyErr) -> Fault {
        let supervisor = &self.maker.supervisor;
        let fault = Fault::new(
            Cause::Crash,
            format!("raised {}", printable(&error.to_string())),
        );
        if !(supervisor.forfeits && error.is_instance_of::<PyException>(py)) {
            let mut raised = supervisor
                .raised
                .lock()
                .unwrap_or_else(PoisonError::into_inner);
            raised.get_or_insert(error);
            supervisor.stop.stop();
        }
        fault
    }
}

impl Strategy for Adapter {
    fn shoot(&mut self, view: &View, rng: &mut Rng) -> Cell {
        self.call(|py, player| player.shoot(py, view, rng))
    }

    fn learn(&mut self, game: &PastGame<'_>) -> bool {
        self.call(|py, player| player.learn(py, PyPastGame::new(game, game.other_board())))
    }
}

impl Drop for Adapter {
    fn drop(&mut self) {
        if let Some((player, state)) = self.seat.take() {
            Python::try_attach(|py| {
                drop(player);
                state.release(py);
            });
            let mut threads = self.maker.supervisor.threads();
            let place = threads.iter().position(|&thread| thread == state.thread);
            place.map(|place| threads.swap_remove(place));
        }
    }
}

/// Keeps Python's record of a worker thread for a whole game. Python would otherwise make and free
/// one at every shot, which takes several times as long as a simple strategy does.
struct ThreadState {
    state: ffi::PyGILState_STATE,
    thread: c_ulong,
}

#[allow(
    unsafe_code,
    reason = "PyO3 keeps a thread's state only for the length of a closure"
)]
impl ThreadState {
    fn keep(_attached: Python<'_>, supervisor: &Supervisor) -> ThreadState {
        // SAFETY: on an attached thread the first only raises a count; the second has no conditions.
        let (state, thread) =
            unsafe { (ffi::PyGILState_Ensure(), ffi::PyThread_get_thread_ident()) };
        supervisor.threads().push(thread);
        ThreadState { state, thread }
    }

    fn release(&self, _attached: Python<'_>) {
        // SAFETY: it lowers that count once, on the same thread, which stays attached.
        unsafe { ffi::PyGILState_Release(self.state) };
    }
}
