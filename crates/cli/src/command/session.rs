//! The command's side of a job: a progress bar, warnings on standard error, and Ctrl-C.

use std::cell::OnceCell;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use bship_api::Context;
use bship_core::{Catalog, Message, Result, Spelling};
use bship_run::{Observer, Stop};
use indicatif::{HumanDuration, ProgressBar, ProgressState, ProgressStyle};

use super::estimate::Estimate;
use super::{console, signals};

const TEMPLATE: &str = "{wide_bar} {human_pos} of {human_len} games, {time_left}";
const REDRAW: Duration = Duration::from_millis(200);

/// Watches one job. Its bar appears with the first game, if standard error is a terminal.
pub(super) struct Session<'a> {
    catalog: &'a Catalog,
    stop: Stop,
    quiet: bool,
    bar: OnceCell<ProgressBar>,
    folder: OnceCell<PathBuf>,
}

impl<'a> Session<'a> {
    /// From now on a signal stops the job. A process starts only one session.
    pub(super) fn start(catalog: &'a Catalog, quiet: bool) -> Result<Session<'a>> {
        Ok(Session {
            catalog,
            stop: signals::stop()?,
            quiet,
            bar: OnceCell::new(),
            folder: OnceCell::new(),
        })
    }

    /// Runs a job, and clears the progress bar after it.
    pub(super) fn run<T>(&self, job: impl FnOnce(Context<'_>) -> Result<T>) -> Result<T> {
        let result = job(Context {
            program: Some(console::program()),
            always_stores: true,
            ..Context::new(self.catalog, self.stop.clone(), self)
        });
        if let Some(bar) = self.bar.get() {
            bar.finish_and_clear();
        }
        result
    }

    pub(super) fn is_stopped(&self) -> bool {
        self.stop.is_stopped()
    }

    /// Whether the job got as far as playing games.
    pub(super) fn has_begun(&self) -> bool {
        self.bar.get().is_some()
    }

    /// The folder that has the run's games, even if the run then failed.
    pub(super) fn folder(&self) -> Option<&Path> {
        self.folder.get().map(PathBuf::as_path)
    }

    fn new_bar(&self, done: u64, total: u64) -> ProgressBar {
        let bar = if self.quiet {
            ProgressBar::hidden()
        } else {
            ProgressBar::new(total).with_position(done)
        };
        if !bar.is_hidden()
            && let Ok(style) = ProgressStyle::with_template(TEMPLATE)
        {
            bar.set_style(with_time_left(style, done));
            bar.enable_steady_tick(REDRAW);
        }
        bar
    }
}

/// Fills in the template's `time_left`. The bar's own estimate follows the last few seconds, and so
/// says nothing true of games that take longer.
fn with_time_left(style: ProgressStyle, done: u64) -> ProgressStyle {
    let estimate = Arc::new(Mutex::new(Estimate::new(Instant::now(), done)));
    let write = move |state: &ProgressState, out: &mut dyn Write| {
        let mut estimate = estimate.lock().unwrap_or_else(PoisonError::into_inner);
        let total = state.len().unwrap_or(0);
        let _ = match estimate.time_left(Instant::now(), state.pos(), total) {
            Some(left) => write!(out, "{} left", HumanDuration(left)),
            None => write!(out, "time left not yet known"),
        };
    };
    style.with_key("time_left", write)
}

impl Observer for Session<'_> {
    fn progress(&self, done: u64, total: u64) {
        let bar = self.bar.get_or_init(|| self.new_bar(done, total));
        // A watched contest plays again and again.
        if bar.is_finished() {
            bar.reset();
            if !bar.is_hidden() {
                bar.enable_steady_tick(REDRAW);
            }
        }
        // A tournament shrinks as its pairings end early.
        if bar.length() != Some(total) {
            bar.set_length(total);
        }
        bar.set_position(done);
    }

    fn warn(&self, warning: &Message) {
        let text = warning.spelled(Spelling::Flag);
        match self.bar.get() {
            Some(bar) => bar.suspend(|| console::warn(text)),
            None => console::warn(text),
        }
    }

    fn note(&self, file: &Path, note: &str) {
        console::Notes.note(file, note);
    }

    fn stored_in(&self, folder: &Path) {
        self.folder.get_or_init(|| folder.to_owned());
    }
}
