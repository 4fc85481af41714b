//! Where a run goes: which folder, whether it may be used, and the lock on it.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use bship_core::{Error, Result, shown};
use bship_run::Run;

use crate::files::{LAYOUTS_TXT, RUN_JSON, own_files, read_run, write_file};
use crate::layouts::is_unchanged_copy;

const LOCK: &str = ".lock";
/// Marks a `layouts.txt` that was there before the run, which `--force` must leave.
const USERS_LAYOUTS: &str = ".keep-layouts";
/// Where a run goes that was given no folder.
pub const DEFAULT_PARENT: &str = "results";

/// What to do with a run that is already in the folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    /// Refuse.
    New,
    /// Remove its files.
    Force,
    /// Go on with it.
    Resume,
}

/// Where a run goes.
#[derive(Clone, Debug)]
pub struct Destination {
    /// Without one, a new folder under `results` is made, and its path is put here.
    pub(crate) folder: Option<PathBuf>,
    /// What to do with a run that is there.
    pub(crate) mode: Mode,
    /// Makes `report.html`.
    pub(crate) page: fn(&Run) -> String,
    /// How the command is called, for the lines that a warning suggests.
    pub program: String,
}

impl Destination {
    /// Checks the flags that say where a run goes.
    pub fn new(
        folder: Option<PathBuf>,
        force: bool,
        resume: bool,
        page: fn(&Run) -> String,
    ) -> Result<Destination> {
        let mode = match (force, resume) {
            (true, true) => return Err(Error::input("give --force or --resume, not both")),
            (_, true) if folder.is_none() => {
                return Err(Error::input("--resume needs the run's folder; add --out"));
            }
            (_, true) => Mode::Resume,
            (true, _) => Mode::Force,
            _ => Mode::New,
        };
        let program = "bship-bench".to_owned();
        Ok(Destination {
            folder,
            mode,
            page,
            program,
        })
    }

    /// Whether a run that is there is to be replaced.
    pub fn is_forced(&self) -> bool {
        self.mode == Mode::Force
    }

    /// The run that would be resumed, if there is one.
    pub fn earlier_run(&self) -> Result<Option<Run>> {
        let resumed = self.folder.as_deref().filter(|_| self.mode == Mode::Resume);
        resumed
            .filter(|folder| folder.join(RUN_JSON).exists())
            .map(read_run)
            .transpose()
    }

    /// Refuses a folder that is in use, or in which something would be lost. It writes nothing.
    pub(crate) fn check(&self) -> Result<()> {
        let Some(folder) = &self.folder else {
            return Ok(());
        };
        if let Ok(lock) = File::open(folder.join(LOCK)) {
            refuse_if_busy(folder, lock.try_lock_shared())?;
        }
        self.check_files(folder)
    }

    fn check_files(&self, folder: &Path) -> Result<()> {
        if folder.is_file() {
            return Err(Error::in_file(
                folder,
                "this is a file; give --out a folder",
            ));
        }
        let found: Vec<_> = own_files()
            .filter(|name| folder.join(name).exists())
            .collect();
        let problem = match (self.mode, found.first().copied()) {
            (Mode::Force, _) | (_, None) | (Mode::Resume, Some(RUN_JSON)) => return Ok(()),
            (_, Some(RUN_JSON)) => "already holds a run".to_owned(),
            (_, Some(_)) => format!("holds a {} but no {RUN_JSON}", found.join(" and a ")),
        };
        let remedy = "choose another --out, or add --force to replace it";
        Err(Error::input(format!(
            "{} {problem}; {remedy}",
            shown(folder)
        )))
    }
}

fn refuse_if_busy(folder: &Path, tried: std::result::Result<(), TryLockError>) -> Result<()> {
    // Some cluster file systems have no locks at all, which is no reason to refuse a run.
    if let Err(TryLockError::WouldBlock) = tried {
        let problem = "is in use by another process; wait for it, or choose another --out";
        return Err(Error::input(format!("{} {problem}", shown(folder))));
    }
    Ok(())
}

/// A run folder that this process alone may write.
pub(crate) struct Claim {
    pub(crate) path: PathBuf,
    _lock: File,
}

impl Claim {
    /// Makes the folder if need be, and locks it. It changes no file of a run.
    pub(crate) fn new(destination: &mut Destination) -> Result<Claim> {
        destination.check()?;
        let path = match &destination.folder {
            Some(path) => fs::create_dir_all(path)
                .map(|()| path.clone())
                .map_err(|cause| Error::writing(path, cause))?,
            None => new_folder()?,
        };
        destination.folder = Some(path.clone());
        let lock_path = path.join(LOCK);
        let lock = File::create(&lock_path).map_err(|cause| Error::writing(&path, cause))?;
        refuse_if_busy(&path, lock.try_lock())?;
        let folder = Claim { path, _lock: lock };
        // Another process may have come and gone since the first look.
        destination.check_files(&folder.path)?;
        folder.remove_leftovers();
        Ok(folder)
    }

    /// A kill leaves behind the `.NAME.XXXXXX` in which a file's new content was being written.
    fn remove_leftovers(&self) {
        for entry in fs::read_dir(&self.path).into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            let parts = name
                .strip_prefix('.')
                .and_then(|name| name.rsplit_once('.'));
            if let Some((file, random)) = parts
                && random.len() == 6
                && !is_word_or_date(random)
                && own_files().chain([LAYOUTS_TXT]).any(|own| own == file)
            {
                let _ = fs::remove_file(entry.path());
            }
        }
    }

    /// Removes an old run's files, and no others. Its copy of the layouts goes too, unless it is to
    /// be kept.
    pub(crate) fn clear(&self, keep_layouts: bool) -> Result<()> {
        let is_own = !self.path.join(USERS_LAYOUTS).exists() && is_unchanged_copy(&self.path);
        self.remove(own_files().chain((is_own && !keep_layouts).then_some(LAYOUTS_TXT)))?;
        match keep_layouts && !is_own {
            true => write_file(&self.path.join(USERS_LAYOUTS), b""),
            false => self.remove([USERS_LAYOUTS].into_iter()),
        }
    }

    pub(crate) fn remove(&self, names: impl Iterator<Item = &'static str>) -> Result<()> {
        for path in names.map(|name| self.path.join(name)) {
            match fs::remove_file(&path) {
                Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
                    return Err(Error::writing(&path, cause));
                }
                _ => {}
            }
        }
        Ok(())
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        // The lock itself dies with the process, so a file that is left does no harm.
        let _ = fs::remove_file(self.path.join(LOCK));
    }
}

/// Whether a person may have chosen this ending, as in `.run.json.backup`.
fn is_word_or_date(ending: &str) -> bool {
    let rest = || ending.bytes().skip(1);
    rest().all(|byte| byte.is_ascii_lowercase()) || rest().all(|byte| byte.is_ascii_digit())
}

/// Makes a folder named for the time in UTC, such as `results/2026-03-01-142501`.
pub(crate) fn new_folder() -> Result<PathBuf> {
    let parent = Path::new(DEFAULT_PARENT);
    fs::create_dir_all(parent).map_err(|cause| Error::writing(parent, cause))?;
    let now = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
    let name = now.replace([':', 'Z'], "").replace('T', "-");
    let (mut path, mut copy) = (parent.join(&name), 1u64);
    loop {
        match fs::create_dir(&path) {
            Ok(()) => return Ok(path),
            Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => copy += 1,
            Err(cause) => return Err(Error::writing(&path, cause)),
        }
        path = parent.join(format!("{name}-{copy}"));
    }
}
