//! Long work on a thread of its own, while the caller's heeds Ctrl-C and shows progress.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::arguments::exception;
use crate::strategy::Supervisor;

const POLL: Duration = Duration::from_millis(50);
/// How long stopped work has to close its files before the caller goes on without it.
const GRACE: Duration = Duration::from_millis(600);

/// The games done and the games in all, once play has begun.
#[derive(Clone, Default)]
pub(crate) struct Progress(Arc<Mutex<Option<(u64, u64)>>>);

impl bship_run::Observer for Progress {
    fn progress(&self, done: u64, total: u64) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some((done, total));
    }
}

impl Progress {
    pub(crate) fn show(&self, show: &Bound<'_, PyAny>) -> PyResult<()> {
        let latest = self.0.lock().unwrap_or_else(PoisonError::into_inner).take();
        latest.map_or(Ok(()), |latest| show.call1(latest).map(drop))
    }
}

/// Runs `work`, and calls `meanwhile` every so often and at its end. An exception from there, from
/// a signal's handler or from a strategy stops the work and is raised.
pub(crate) fn in_background<T: Send + 'static>(
    py: Python<'_>,
    supervisor: &Supervisor,
    meanwhile: impl Fn() -> PyResult<()>,
    work: impl FnOnce() -> bship_core::Result<T> + Send + 'static,
) -> PyResult<T> {
    let (sender, mut receiver) = mpsc::channel();
    let worker = thread::Builder::new().spawn(move || drop(sender.send(work())))?;
    let result = loop {
        let receiver = &mut receiver;
        let received = py.detach(move || receiver.recv_timeout(POLL));
        let raised = supervisor
            .raised
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .take();
        let heed = || py.check_signals().and_then(|()| meanwhile());
        match (raised.map_or_else(heed, Err), received) {
            (Err(error), _) => break Err(error),
            (_, Ok(result)) => break result.map_err(exception),
            (_, Err(RecvTimeoutError::Timeout)) => {}
            (_, Err(_)) => break Err(PyRuntimeError::new_err("the work's thread has failed")),
        }
    };
    if result.is_err() {
        supervisor.interrupt(py);
        let began = Instant::now();
        while !(worker.is_finished() && supervisor.is_idle()) && began.elapsed() < GRACE {
            py.detach(|| thread::sleep(POLL / 10));
        }
    }
    result
}

/// As [`in_background`], for work that plays no games.
pub(crate) fn wait_for<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce() -> bship_core::Result<T> + Send + 'static,
) -> PyResult<T> {
    in_background(py, &Supervisor::default(), || Ok(()), work)
}
