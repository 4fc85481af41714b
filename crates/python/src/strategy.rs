//! A Python strategy as an `Entry`, which the engine plays like any other.

use std::ffi::c_ulong;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bship_core::{Cause, Cell, Entry, Fault, Rng, Strategy, View, printable};
use bship_scores::Stop;
use pyo3::exceptions::PyException;
use pyo3::ffi;
use pyo3::prelude::*;

use crate::cell::read_cell;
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

    /// `start()` gives a function from a view and a stream to a cell, for one game.
    pub(crate) fn entry(self: &Arc<Self>, name: &str, start: Py<PyAny>) -> Entry {
        let maker = Arc::new(Maker {
            start,
            supervisor: Arc::clone(self),
        });
        Entry::new(name, "a Python strategy", move || Adapter {
            maker: Arc::clone(&maker),
            game: None,
        })
    }
}

struct Maker {
    start: Py<PyAny>,
    supervisor: Arc<Supervisor>,
}

/// The Python objects of one strategy's game.
pub(crate) struct PythonGame {
    shoot: Py<PyAny>,
    rng: Py<PyRng>,
    history: Arc<History>,
}

impl PythonGame {
    pub(crate) fn start(start: &Bound<'_, PyAny>, view: &View, rng: Rng) -> PyResult<PythonGame> {
        Ok(PythonGame {
            shoot: start.call0()?.unbind(),
            rng: Py::new(start.py(), PyRng(rng))?,
            history: History::new(start.py(), view.rules())?,
        })
    }

    pub(crate) fn shoot(&self, py: Python<'_>, view: &View) -> PyResult<Cell> {
        let arguments = (PyView::new(view, &self.history), &self.rng);
        read_cell(&self.shoot.bind(py).call1(arguments)?, view.rules().board())
    }
}

struct Adapter {
    maker: Arc<Maker>,
    game: Option<(Option<PythonGame>, ThreadState)>,
}

impl Adapter {
    fn ask(&mut self, py: Python<'_>, view: &View, rng: &Rng) -> PyResult<Cell> {
        let Maker { start, supervisor } = &*self.maker;
        match &mut self
            .game
            .get_or_insert_with(|| (None, ThreadState::keep(py, supervisor)))
            .0
        {
            Some(game) => game.shoot(py, view),
            // The game's stream passes to Python for good.
            none => none
                .insert(PythonGame::start(start.bind(py), view, rng.clone())?)
                .shoot(py, view),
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
        // The engine throws away the games that end after a stop.
        let cell = match self.maker.supervisor.stop.is_stopped() {
            true => Err(Fault::new(Cause::Crash, "was stopped")),
            false => Python::attach(|py| self.ask(py, view, rng).map_err(|it| self.fault(py, it))),
        };
        cell.unwrap_or_else(|fault| std::panic::resume_unwind(Box::new(fault)))
    }
}

impl Drop for Adapter {
    fn drop(&mut self) {
        if let Some((game, state)) = self.game.take() {
            Python::try_attach(|py| {
                drop(game);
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
