//! Where a run goes: which folder, and whether it may be used.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use bship_core::{Error, Message, Result, Setting, message, shown};
use bship_run::{DEFAULT_PARENT, Run};

use crate::exchanges::ExchangeCounts;
use crate::files::{RUN_JSON, own_files, read_run};
use crate::lock::refuse_if_locked;

/// What to do with a run that is already in the folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    /// Refuse to start.
    New,
    /// Remove its files.
    Force,
    /// Go on with it.
    Resume,
}

/// Renders `report.html`. It is passed in because the report crate depends on this one.
pub type RenderPage = fn(&Run, &ExchangeCounts) -> String;

/// Where a run goes.
#[derive(Clone, Debug)]
pub struct Destination {
    /// If this is `None`, a new folder under `results` is made, and its path is put here.
    pub(crate) folder: Option<PathBuf>,
    /// What to do with a run that is already there.
    pub(crate) mode: Mode,
    pub(crate) page: RenderPage,
    /// The name of the command, for the command lines that a warning suggests.
    pub program: String,
}

impl Destination {
    /// Checks the settings that say where a run goes.
    pub fn new(
        folder: Option<PathBuf>,
        force: bool,
        resume: bool,
        page: RenderPage,
    ) -> Result<Destination> {
        if force && resume {
            let problem = message!(
                "give ",
                Setting::Force,
                " or ",
                Setting::Resume,
                ", not both"
            );
            return Err(Error::input(problem));
        }
        if resume && folder.is_none() {
            let problem = message!(
                Setting::Resume,
                " needs the run's folder; add ",
                Setting::Out
            );
            return Err(Error::input(problem));
        }

        let mode = if resume {
            Mode::Resume
        } else if force {
            Mode::Force
        } else {
            Mode::New
        };
        Ok(Destination {
            folder,
            mode,
            page,
            program: "bship-bench".to_owned(),
        })
    }

    /// Whether a run that is already there is to be replaced.
    pub fn is_forced(&self) -> bool {
        self.mode == Mode::Force
    }

    /// The run that would be resumed, if there is one.
    pub fn earlier_run(&self) -> Result<Option<Run>> {
        match &self.folder {
            Some(folder) if self.mode == Mode::Resume && folder.join(RUN_JSON).exists() => {
                read_run(folder).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// Refuses a folder that is in use, or in which something would be lost. It writes nothing.
    pub(crate) fn check(&self) -> Result<()> {
        let Some(folder) = &self.folder else {
            return Ok(());
        };
        refuse_if_locked(folder)?;
        self.check_files(folder)
    }

    /// Refuses a folder with files that the run would overwrite without having been asked to.
    pub(crate) fn check_files(&self, folder: &Path) -> Result<()> {
        if folder.is_file() {
            let problem = message!("this is a file; give ", Setting::Out, " a folder");
            return Err(Error::in_file(folder, problem));
        }

        let found: Vec<&str> = own_files()
            .filter(|name| folder.join(name).exists())
            .collect();
        let has_run = found.contains(&RUN_JSON);
        if found.is_empty() || self.is_forced() || (self.mode == Mode::Resume && has_run) {
            return Ok(());
        }

        let problem = if has_run {
            "already holds a run".to_owned()
        } else {
            format!("holds a {} but no {RUN_JSON}", found.join(" and a "))
        };
        let refusal = message!(shown(folder), " {problem}; ", overwrite_remedy());
        Err(Error::input(refusal))
    }
}

/// The remedy for an output that exists already.
pub(crate) fn overwrite_remedy() -> Message {
    message!(
        "choose another ",
        Setting::Out,
        ", or add ",
        Setting::Force,
        " to replace it"
    )
}

/// Makes a folder named for the time in UTC, such as `results/2026-03-01-142501`. If that name is
/// taken, `-2`, `-3` and so on are appended.
pub(crate) fn new_folder() -> Result<PathBuf> {
    let parent = Path::new(DEFAULT_PARENT);
    fs::create_dir_all(parent).map_err(|cause| Error::writing(parent, cause))?;

    let now = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
    let name = now.replace([':', 'Z'], "").replace('T', "-");
    let mut path = parent.join(&name);
    let mut attempt = 1_u64;
    loop {
        match fs::create_dir(&path) {
            Ok(()) => return Ok(path),
            Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => attempt += 1,
            Err(cause) => return Err(Error::writing(&path, cause)),
        }
        path = parent.join(format!("{name}-{attempt}"));
    }
}
