use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use atomic_write_file::AtomicWriteFile;
use bship_core::printable;

use super::tables::{TABLES, tables};
use super::{
    DUELS_CSV, FORFEITS_LOG, GAMES_CSV, LAYOUTS_TXT, RECORDS_JSONL, REPORT_HTML, RUN_JSON,
};
use crate::error::{Error, Result, shown};
use crate::format::{FORMAT, Run};
use crate::text::{MIB, read_text, sha256};

const LOCK: &str = ".lock";
/// Marks a `layouts.txt` that was there before the run, which `--force` must leave.
const USERS_LAYOUTS: &str = ".keep-layouts";
const DEFAULT_PARENT: &str = "results";

/// What to do with a run that is already in the folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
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
    pub folder: Option<PathBuf>,
    /// What to do with a run that is there.
    pub mode: Mode,
    /// Makes `report.html`.
    pub page: fn(&Run) -> String,
}

impl Destination {
    /// The run that would be resumed, if there is one.
    pub fn earlier_run(&self) -> Result<Option<Run>> {
        let resumed = self.folder.as_deref().filter(|_| self.mode == Mode::Resume);
        resumed
            .filter(|folder| folder.join(RUN_JSON).exists())
            .map(read_run)
            .transpose()
    }

    /// Whether one of these files is missing. A finished run may be kept without its bulky ones.
    pub(crate) fn lacks_any(&self, names: impl IntoIterator<Item = &'static str>) -> bool {
        let is_absent = |name| (self.folder.iter()).any(|folder| !folder.join(name).exists());
        names.into_iter().any(is_absent)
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

/// What only a run writes, `run.json` first. A `layouts.txt` may be the user's own.
fn own_files() -> impl Iterator<Item = &'static str> {
    [
        RUN_JSON,
        REPORT_HTML,
        GAMES_CSV,
        RECORDS_JSONL,
        DUELS_CSV,
        FORFEITS_LOG,
    ]
    .into_iter()
    .chain(TABLES)
}

/// A run folder that this process alone may write.
pub(crate) struct RunFolder {
    path: PathBuf,
    page: fn(&Run) -> String,
    _lock: File,
}

impl RunFolder {
    /// Makes the folder if need be, and locks it. It changes no file in it.
    pub(crate) fn claim(destination: &mut Destination) -> Result<RunFolder> {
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
        let folder = RunFolder {
            path,
            page: destination.page,
            _lock: lock,
        };
        // Another process may have come and gone since the first look.
        destination.check_files(&folder.path)?;
        Ok(folder)
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Removes an old run's files, and no others. Its copy of the layouts goes too, unless it is to
    /// be kept.
    pub(crate) fn clear(&self, keep_layouts: bool) -> Result<()> {
        let is_own = self.has_own_layouts();
        self.remove(own_files().chain((is_own && !keep_layouts).then_some(LAYOUTS_TXT)))?;
        match keep_layouts && !is_own {
            true => write_file(&self.path.join(USERS_LAYOUTS), b""),
            false => self.remove([USERS_LAYOUTS].into_iter()),
        }
    }

    /// Whether the old run wrote `layouts.txt`, and nobody has changed it.
    fn has_own_layouts(&self) -> bool {
        let Ok(Run::Benchmark(run)) = read_run(&self.path) else {
            return false;
        };
        let is_users = self.path.join(USERS_LAYOUTS).exists();
        !is_users
            && run.settings.layouts.is_some_and(|recorded| {
                fs::read(self.path.join(LAYOUTS_TXT))
                    .is_ok_and(|bytes| sha256(&bytes) == recorded.sha256)
            })
    }

    /// Records the run as incomplete, and removes the tables that its games will outdate.
    pub(crate) fn begin(&self, run: &Run) -> Result<()> {
        self.save(run)?;
        self.remove(TABLES.into_iter().chain([REPORT_HTML]))
    }

    /// Writes the tables and the page, and last of all the `run.json` that vouches for them.
    pub(crate) fn finish(&self, run: &Run) -> Result<()> {
        for (name, content) in tables(run).map_err(Error::failed)? {
            write_file(&self.path.join(name), &content)?;
        }
        write_file(&self.path.join(REPORT_HTML), (self.page)(run).as_bytes())?;
        self.save(run)
    }

    /// Writes `run.json` alone.
    pub(crate) fn save(&self, run: &Run) -> Result<()> {
        let json = serde_json::to_string_pretty(run).map_err(Error::failed)? + "\n";
        write_file(&self.path.join(RUN_JSON), json.as_bytes())
    }

    fn remove(&self, names: impl Iterator<Item = &'static str>) -> Result<()> {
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

impl Drop for RunFolder {
    fn drop(&mut self) {
        // The lock itself dies with the process, so a file that is left does no harm.
        let _ = fs::remove_file(self.path.join(LOCK));
    }
}

/// Makes a folder named for the time in UTC, such as `results/2026-03-01-142501`.
fn new_folder() -> Result<PathBuf> {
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

/// Writes a page or picture that the user has named, unless that would replace a run's data.
pub fn export(path: &Path, content: &str) -> Result<()> {
    let mut data = own_files()
        .chain([LAYOUTS_TXT])
        .filter(|&name| name != REPORT_HTML);
    if data.any(|name| path.ends_with(name)) && path.with_file_name(RUN_JSON).exists() {
        return Err(Error::in_file(
            path,
            "this file belongs to a run; choose another name",
        ));
    }
    write_file(path, content.as_bytes())
}

/// Replaces a file in one step, so that it is never seen half written. A file that already has
/// this content is left alone.
pub fn write_file(path: &Path, content: &[u8]) -> Result<()> {
    let write = || match fs::metadata(path) {
        // A device or a pipe must be written to, not replaced.
        Ok(found) if !found.is_file() => fs::write(path, content),
        Ok(found) if found.len() == content.len() as u64 && fs::read(path)? == content => Ok(()),
        _ => {
            let mut file = AtomicWriteFile::open(path)?;
            file.write_all(content)?;
            file.commit()
        }
    };
    write().map_err(|cause| Error::writing(path, cause))
}

/// Reads a folder's `run.json` as it stands. After a kill its figures lag behind the games, which
/// [`open_run`](crate::open_run) makes up for.
pub fn read_run(folder: &Path) -> Result<Run> {
    #[derive(serde::Deserialize)]
    struct Header {
        format: u32,
    }

    let path = folder.join(RUN_JSON);
    if !path.exists() {
        let problem = if folder.exists() {
            "it has no run.json"
        } else {
            "there is no such folder"
        };
        return Err(Error::in_file(
            folder,
            format!("{problem}; give a run's folder"),
        ));
    }
    let text = read_text(&path, 64 * MIB)?;
    let damaged = |cause: serde_json::Error| {
        let cause = printable(&cause.to_string());
        Error::in_file(
            &path,
            format!("it is damaged ({cause}); restore it, or play the run again"),
        )
    };
    let Header { format } = serde_json::from_str(&text).map_err(damaged)?;
    if format != FORMAT {
        let problem = format!("it has format {format}, and this version reads {FORMAT}");
        return Err(Error::in_file(&path, problem + "; upgrade bship-bench"));
    }
    match serde_json::from_str(&text).map_err(damaged)? {
        Run::Benchmark(run) if run.settings.strategies.is_empty() => {
            Err(damaged(serde::de::Error::custom("it names no strategy")))
        }
        run => Ok(run),
    }
}
