//! Carries exceptions and Ctrl-C between a job's caller and the threads that run its Python code.

use std::ffi::c_ulong;
use std::marker::PhantomData;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bship_core::{Cause, Fault, printable};
use bship_run::Stop;
use pyo3::exceptions::{PyException, PyRuntimeError};
use pyo3::ffi;
use pyo3::prelude::*;

pyo3::create_exception!(
    bship_bench,
    Abort,
    PyRuntimeError,
    "Raised by a player whose service has failed. It stops the run, whatever `on_error` says. No \
     unfinished game is scored, and the run can be resumed."
);

/// What one job's Python players share with the thread that waits for it.
#[derive(Default)]
pub(crate) struct Supervisor {
    pub(crate) stop: Stop,
    /// Whether an exception forfeits its game. Otherwise it ends the job.
    exceptions_forfeit: bool,
    /// The first exception that ended the job.
    exception: Mutex<Option<PyErr>>,
    /// The thread of each [`KeptThread`].
    threads: Mutex<Vec<c_ulong>>,
}

impl Supervisor {
    pub(crate) fn new(exceptions_forfeit: bool) -> Arc<Supervisor> {
        Arc::new(Supervisor {
            exceptions_forfeit,
            ..Supervisor::default()
        })
    }

    /// Runs a player's Python code for the engine. If that raises, this unwinds with the fault,
    /// which is how a strategy or a placer tells the engine of one.
    pub(crate) fn call<T>(&self, code: impl FnOnce(Python<'_>) -> PyResult<T>) -> T {
        // The engine throws away the games that end after a stop.
        let result = if self.stop.is_stopped() {
            Err(Fault::new(Cause::Crash, "was stopped"))
        } else {
            Python::attach(|py| code(py).map_err(|error| self.fault(py, error)))
        };
        result.unwrap_or_else(|fault| std::panic::resume_unwind(Box::new(fault)))
    }

    /// The fault that an exception stands for. Unless it only forfeits a game, the job stops.
    fn fault(&self, py: Python<'_>, error: PyErr) -> Fault {
        let message = format!("raised {}", printable(&error.to_string()));
        let only_forfeits = self.exceptions_forfeit
            && error.is_instance_of::<PyException>(py)
            && !error.is_instance_of::<Abort>(py);
        if !only_forfeits {
            lock(&self.exception).get_or_insert(error);
            self.stop.stop();
        }
        Fault::new(Cause::Crash, message)
    }

    /// The exception that has ended the job, if one has.
    pub(crate) fn take_exception(&self) -> Option<PyErr> {
        lock(&self.exception).take()
    }

    /// Stops the job. Signals reach only the main thread, so this passes Ctrl-C on to any strategy
    /// that is still thinking.
    #[allow(unsafe_code, reason = "PyO3 has no safe form of this call")]
    pub(crate) fn interrupt(&self, _attached: Python<'_>) {
        self.stop.stop();
        let threads = lock(&self.threads).clone();
        for thread in threads {
            // SAFETY: this thread is attached, and the exception's type is never freed.
            unsafe { ffi::PyThreadState_SetAsyncExc(thread as _, ffi::PyExc_KeyboardInterrupt) };
        }
    }

    /// Whether no Python player is in the middle of a game.
    pub(crate) fn is_idle(&self) -> bool {
        lock(&self.threads).is_empty()
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Keeps Python's state of a worker thread, which Ctrl-C then reaches. Python would otherwise make
/// and free one at every shot, which takes several times as long as a simple strategy does.
pub(crate) struct KeptThread {
    supervisor: Arc<Supervisor>,
    state: ffi::PyGILState_STATE,
    thread: c_ulong,
    /// It must be dropped on the thread that made it.
    _not_send: PhantomData<*const ()>,
}

#[allow(
    unsafe_code,
    reason = "PyO3 keeps a thread's state only for the length of a closure"
)]
impl KeptThread {
    pub(crate) fn new(_attached: Python<'_>, supervisor: &Arc<Supervisor>) -> KeptThread {
        // SAFETY: on an attached thread this only raises a count.
        let state = unsafe { ffi::PyGILState_Ensure() };
        // SAFETY: it has no preconditions.
        let thread = unsafe { ffi::PyThread_get_thread_ident() };
        lock(&supervisor.threads).push(thread);
        KeptThread {
            supervisor: Arc::clone(supervisor),
            state,
            thread,
            _not_send: PhantomData,
        }
    }

    /// Lets the thread's state go, after dropping the Python `objects` that were used on it.
    pub(crate) fn release<T>(self, objects: T) {
        // This does nothing once the interpreter is shutting down.
        Python::try_attach(|_| {
            drop(objects);
            // SAFETY: it lowers that count once, on the same thread, which stays attached.
            unsafe { ffi::PyGILState_Release(self.state) };
        });
        let mut threads = lock(&self.supervisor.threads);
        if let Some(index) = threads.iter().position(|&thread| thread == self.thread) {
            threads.swap_remove(index);
        }
    }
}
