//! One process's own folder. For a contest's entry it holds the working folder, which is a fresh copy
//! of the entry: the process can write there, and no other process ever sees what it wrote.

use std::collections::VecDeque;
use std::fs::{self, DirEntry, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use bship_core::shown;
use tempfile::TempDir;

use crate::program::Program;
use crate::sandbox::restore_modes;
use crate::size::Size;

/// A process must start quickly, so only this much is copied, and the rest is linked to.
const MAX_COPIED_FILES: usize = 500;
const MAX_COPIED_SIZE: Size = Size::megabytes(16);
/// Making a link needs special rights on Windows, so everything is copied there.
const CAN_LINK: bool = cfg!(unix);
/// Windows removes no file that a dying process or a virus scanner still has open.
const MAX_REMOVAL_ATTEMPTS: usize = if cfg!(windows) { 50 } else { 3 };

/// The environment variable that names the temporary folder.
pub const TEMP_VARIABLE: &str = if cfg!(windows) { "TMP" } else { "TMPDIR" };

/// The folder is removed when this is dropped.
pub(crate) struct Scratch {
    folder: TempDir,
    working_folder: Option<PathBuf>,
}

impl Scratch {
    /// Makes the folder for a process of this program, if it needs one.
    pub(crate) fn of(program: &Program) -> io::Result<Option<Scratch>> {
        if program.sandbox.is_none() && program.copied_folder().is_none() {
            return Ok(None);
        }
        let scratch = Scratch::new(program).map_err(|error| {
            if crate::process::is_shortage(&error) {
                return error;
            }
            let temporary = shown(&std::env::temp_dir());
            io::Error::other(format!(
                "cannot make its folder in {temporary}: {error}; make room there, or set {TEMP_VARIABLE}"
            ))
        })?;
        Ok(Some(scratch))
    }

    fn new(program: &Program) -> io::Result<Scratch> {
        let mut builder = tempfile::Builder::new();
        builder.prefix("bship-bot-");
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let mut scratch = Scratch {
            folder: builder.tempdir()?,
            working_folder: None,
        };

        if let Some(entry) = program.copied_folder() {
            let copy = scratch.path().join("entry");
            copy_folder(&std::path::absolute(entry)?, &copy)?;
            let within = program.working_folder().strip_prefix(entry);
            let mut working_folder = copy;
            working_folder.extend(within.unwrap_or(Path::new("")));
            scratch.working_folder = Some(working_folder);
        }
        Ok(scratch)
    }

    pub(crate) fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Where the process runs, if not in its program's folder.
    pub(crate) fn working_folder(&self) -> Option<&Path> {
        self.working_folder.as_deref()
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // The program may have made folders that are closed to us, and its last processes may still
        // be dying.
        for _ in 0..MAX_REMOVAL_ATTEMPTS {
            if fs::remove_dir_all(self.path()).is_ok() {
                return;
            }
            std::thread::sleep(Duration::from_millis(10));
            restore_modes(self.path());
        }
    }
}

/// What may still be copied, and the paths that wait for it, the shallowest first.
struct Copier {
    files_left: usize,
    bytes_left: u64,
    queue: VecDeque<(PathBuf, PathBuf)>,
}

fn copy_folder(original: &Path, copy: &Path) -> io::Result<()> {
    let mut copier = Copier {
        files_left: MAX_COPIED_FILES,
        bytes_left: MAX_COPIED_SIZE.0,
        queue: VecDeque::new(),
    };
    let mut result = copier.copy_folder(original, copy);
    loop {
        // A build can leave a file that we cannot read or name, which must not stop a contest.
        if let Err(error) = result
            && !matches!(
                error.kind(),
                ErrorKind::PermissionDenied | ErrorKind::InvalidFilename
            )
        {
            return Err(error);
        }
        let Some((original, copy)) = copier.queue.pop_front() else {
            return Ok(());
        };
        result = copier.copy(&original, &copy);
    }
}

impl Copier {
    fn copy(&mut self, original: &Path, copy: &Path) -> io::Result<()> {
        let metadata = fs::symlink_metadata(original)?;
        if metadata.is_dir() {
            return self.copy_folder(original, copy);
        }
        if metadata.is_symlink() {
            return link(&fs::read_link(original)?, copy);
        }

        let fits = metadata.is_file() && metadata.len() <= self.bytes_left;
        if CAN_LINK && (!fits || is_compiled(original)) {
            return link(original, copy);
        }
        let copied = fs::copy(original, copy)?;
        self.bytes_left = self.bytes_left.saturating_sub(copied);
        Ok(())
    }

    fn copy_folder(&mut self, original: &Path, copy: &Path) -> io::Result<()> {
        let mut entries = fs::read_dir(original)?.collect::<io::Result<Vec<DirEntry>>>()?;
        if CAN_LINK && entries.len() > self.files_left {
            return link(original, copy);
        }
        self.files_left = self.files_left.saturating_sub(entries.len());

        fs::create_dir(copy)?;
        // Every process must get the same files, whatever order the system lists them in.
        entries.sort_by_cached_key(DirEntry::file_name);
        for entry in entries {
            let paths = (entry.path(), copy.join(entry.file_name()));
            self.queue.push_back(paths);
        }
        Ok(())
    }
}

/// A compiled program is large and is never written to, and its processes share its memory.
fn is_compiled(path: &Path) -> bool {
    let mut magic = [0; 4];
    let read = File::open(path).and_then(|mut file| file.read_exact(&mut magic));
    read.is_ok() && magic == *b"\x7fELF"
}

#[cfg(unix)]
fn link(target: &Path, path: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, path)
}

/// An entry has no links of its own on this system.
#[cfg(not(unix))]
fn link(_: &Path, _: &Path) -> io::Result<()> {
    Ok(())
}
