//! Runs long work on a thread of its own, so that the calling thread can handle Ctrl-C and show
//! progress.

use std::path::Path;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use bship_core::{Message, Spelling, shown};
use bship_run::{Observer, Progress, Stage};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::arguments::exception;
use crate::supervisor::Supervisor;

const POLL: Duration = Duration::from_millis(50);
/// How long stopped work has to close its files before the caller goes on without it.
const GRACE: Duration = Duration::from_millis(600);

/// What a job has reported, until the calling thread takes it.
#[derive(Clone, Default)]
pub(crate) struct Reports(Arc<Mutex<Unread>>);

#[derive(Default)]
struct Unread {
    /// The latest progress of any stage. It stays, since the line's clock goes on.
    progress: Option<Progress>,
    /// The games done and the games in all.
    games: Option<(u64, u64)>,
    warnings: Vec<String>,
}

impl Observer for Reports {
    fn progress(&self, progress: Progress) {
        let mut unread = self.unread();
        unread.progress = Some(progress);
        unread.games = progress.own_games().or(unread.games);
    }

    fn warn(&self, warning: &Message) {
        let text = warning.spelled(Spelling::Keyword);
        self.unread().warnings.push(text);
    }

    fn note(&self, file: &Path, note: &str) {
        let text = format!("{}: {note}", shown(file));
        self.unread().warnings.push(text);
    }
}

impl Reports {
    /// Calls `show` with the stage, its counts and their unit.
    pub(crate) fn show_stage(&self, show: &Bound<'_, PyAny>) -> PyResult<()> {
        let latest = self.unread().progress;
        let Progress { stage, done, total } = latest.unwrap_or(Progress::begun(Stage::Preparing));
        show.call1((stage.title(), done, total, stage.unit()))?;
        Ok(())
    }

    /// Calls `show` with the latest counts of games, if they have changed.
    pub(crate) fn show_games(&self, show: &Bound<'_, PyAny>) -> PyResult<()> {
        let latest = self.unread().games.take();
        if let Some(counts) = latest {
            show.call1(counts)?;
        }
        Ok(())
    }

    pub(crate) fn take_warnings(&self) -> Vec<String> {
        std::mem::take(&mut self.unread().warnings)
    }

    fn unread(&self) -> MutexGuard<'_, Unread> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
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
    let (sender, receiver) = mpsc::channel();
    let worker = thread::Builder::new().spawn(move || {
        // The caller has gone if it was interrupted.
        let _ = sender.send(work());
    })?;

    let result = receive(py, receiver, supervisor, meanwhile);
    if result.is_err() {
        supervisor.interrupt(py);
        let began = Instant::now();
        while !(worker.is_finished() && supervisor.is_idle()) && began.elapsed() < GRACE {
            py.detach(|| thread::sleep(POLL / 10));
        }
    }
    result
}

/// Waits for the work's result, or for an exception.
fn receive<T: Send>(
    py: Python<'_>,
    mut receiver: Receiver<bship_core::Result<T>>,
    supervisor: &Supervisor,
    meanwhile: impl Fn() -> PyResult<()>,
) -> PyResult<T> {
    loop {
        // A receiver is not `Sync`, so only a unique borrow of it may go into `detach`.
        let receiver = &mut receiver;
        let received = py.detach(move || receiver.recv_timeout(POLL));
        if let Some(error) = supervisor.take_exception() {
            return Err(error);
        }
        py.check_signals()?;
        meanwhile()?;
        match received {
            Ok(result) => return result.map_err(exception),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                return Err(PyRuntimeError::new_err("the work's thread has failed"));
            }
        }
    }
}

/// As [`in_background`], for work that plays no games.
pub(crate) fn wait_for<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce() -> bship_core::Result<T> + Send + 'static,
) -> PyResult<T> {
    in_background(py, &Supervisor::default(), || Ok(()), work)
}
