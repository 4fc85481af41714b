//! The command's side of a job: its progress line, warnings on standard error, and Ctrl-C.

use std::cell::{Cell, OnceCell, RefCell};
use std::path::{Path, PathBuf};

use bship_api::Context;
use bship_core::{Catalog, Message, Result, Spelling};
use bship_run::{Observer, Progress, Stage, Stop};

use super::progress_line::ProgressLine;
use super::{console, signals};

/// Watches a command's work. All that can take a second is done within [`Session::run`].
pub(crate) struct Session<'a> {
    catalog: &'a Catalog,
    stop: Stop,
    quiet: bool,
    /// Whether the planned games are only a cap, as with `--until-decided`.
    pub(super) may_end_early: bool,
    line: RefCell<Option<ProgressLine>>,
    has_begun: Cell<bool>,
    folder: OnceCell<PathBuf>,
}

impl<'a> Session<'a> {
    /// From now on a signal stops the job.
    pub(crate) fn start(catalog: &'a Catalog, quiet: bool) -> Result<Session<'a>> {
        Ok(Session {
            catalog,
            stop: signals::stop()?,
            quiet,
            may_end_early: false,
            line: RefCell::new(None),
            has_begun: Cell::new(false),
            folder: OnceCell::new(),
        })
    }

    /// Runs a job under a progress line, which is cleared after it.
    pub(crate) fn run<T>(&self, job: impl FnOnce(Context<'_>) -> Result<T>) -> Result<T> {
        if !self.quiet {
            self.line
                .replace(Some(ProgressLine::start(self.may_end_early)));
        }
        let result = job(Context {
            program: Some(console::program()),
            always_stores: true,
            ..Context::new(self.catalog, self.stop.clone(), self)
        });
        self.line.take();
        result
    }

    /// Runs work that reports nothing itself, under a line that names its stage.
    pub(super) fn wait_for<T>(&self, stage: Stage, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.run(|context| {
            context.observer.progress(Progress::begun(stage));
            work()
        })
    }

    pub(super) fn is_stopped(&self) -> bool {
        self.stop.is_stopped()
    }

    /// Whether the job got as far as playing games.
    pub(super) fn has_begun(&self) -> bool {
        self.has_begun.get()
    }

    /// The folder that has the run's games, even if the run then failed.
    pub(super) fn folder(&self) -> Option<&Path> {
        self.folder.get().map(PathBuf::as_path)
    }
}

impl Observer for Session<'_> {
    fn progress(&self, progress: Progress) {
        if matches!(progress.stage, Stage::Playing | Stage::Grading) {
            self.has_begun.set(true);
        }
        if let Some(line) = &*self.line.borrow() {
            line.update(progress);
        }
    }

    fn warn(&self, warning: &Message) {
        console::warn(warning.spelled(Spelling::Flag));
    }

    fn note(&self, file: &Path, note: &str) {
        console::Notes.note(file, note);
    }

    fn stored_in(&self, folder: &Path) {
        self.folder.get_or_init(|| folder.to_owned());
    }
}
