//! The lock that keeps two processes from writing one folder, and the tidying that needs it.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use bship_core::{Error, Result, Setting, message, shown};

use crate::destination::{Destination, new_folder};
use crate::files::{LAYOUTS_TXT, own_files, write_file};
use crate::layouts::is_unchanged_copy;

const LOCK_FILE: &str = ".lock";
/// An empty file that marks `layouts.txt` as the user's own, which a forced run must not remove.
const KEEP_LAYOUTS_MARKER: &str = ".keep-layouts";

/// Refuses a folder that another process is writing. It writes nothing.
pub(crate) fn refuse_if_locked(folder: &Path) -> Result<()> {
    match File::open(folder.join(LOCK_FILE)) {
        Ok(lock) => refuse_if_busy(folder, lock.try_lock_shared()),
        Err(_) => Ok(()),
    }
}

fn refuse_if_busy(folder: &Path, attempt: Result<(), TryLockError>) -> Result<()> {
    // Some cluster file systems have no locks at all, so any other error is no reason to refuse.
    if let Err(TryLockError::WouldBlock) = attempt {
        return Err(Error::input(message!(
            shown(folder),
            " is in use by another process; wait for it, or choose another ",
            Setting::Out
        )));
    }
    Ok(())
}

/// A run folder that this process alone may write, until the value is dropped.
pub(crate) struct LockedFolder {
    pub(crate) path: PathBuf,
    _lock: File,
}

impl LockedFolder {
    /// Makes the folder if need be, and locks it. It changes no file of a run.
    pub(crate) fn new(destination: &mut Destination) -> Result<LockedFolder> {
        destination.check()?;
        let path = match &destination.folder {
            Some(path) => {
                fs::create_dir_all(path).map_err(|cause| Error::writing(path, cause))?;
                path.clone()
            }
            None => new_folder()?,
        };
        destination.folder = Some(path.clone());

        let lock =
            File::create(path.join(LOCK_FILE)).map_err(|cause| Error::writing(&path, cause))?;
        refuse_if_busy(&path, lock.try_lock())?;
        let folder = LockedFolder { path, _lock: lock };

        // Another process may have come and gone since the first check.
        destination.check_files(&folder.path)?;
        folder.remove_temporary_files();
        Ok(folder)
    }

    /// Removes the temporary files of a process that was killed while it replaced a file.
    fn remove_temporary_files(&self) {
        let Ok(entries) = fs::read_dir(&self.path) else {
            return;
        };
        for entry in entries.flatten() {
            if is_temporary_name(&entry.file_name().to_string_lossy()) {
                let _ = fs::remove_file(entry.path());
            }
        }
    }

    /// Removes an old run's files, and no others. Its copy of the layouts goes too, unless the new
    /// run plays the same ones (`keep_layouts`).
    pub(crate) fn clear(&self, keep_layouts: bool) -> Result<()> {
        let marker = self.path.join(KEEP_LAYOUTS_MARKER);
        let layouts_are_ours = !marker.exists() && is_unchanged_copy(&self.path);

        self.remove(own_files())?;
        if layouts_are_ours && !keep_layouts {
            self.remove([LAYOUTS_TXT])?;
        }

        if keep_layouts && !layouts_are_ours {
            write_file(&marker, b"")
        } else {
            self.remove([KEEP_LAYOUTS_MARKER])
        }
    }

    /// Removes those of the named files that exist.
    pub(crate) fn remove(&self, names: impl IntoIterator<Item = &'static str>) -> Result<()> {
        for name in names {
            let path = self.path.join(name);
            if let Err(cause) = fs::remove_file(&path)
                && cause.kind() != io::ErrorKind::NotFound
            {
                return Err(Error::writing(&path, cause));
            }
        }
        Ok(())
    }
}

impl Drop for LockedFolder {
    fn drop(&mut self) {
        // The lock itself dies with the process, so a lock file that is left does no harm.
        let _ = fs::remove_file(self.path.join(LOCK_FILE));
    }
}

/// Whether a name has the form `.NAME.XXXXXX` in which `AtomicWriteFile` writes one of our files.
fn is_temporary_name(name: &str) -> bool {
    let Some((file, suffix)) = name
        .strip_prefix('.')
        .and_then(|name| name.rsplit_once('.'))
    else {
        return false;
    };
    let is_ours = file == LAYOUTS_TXT || own_files().any(|own| own == file);
    is_ours && suffix.len() == 6 && !is_word_or_date(suffix.as_bytes())
}

/// Whether a person may have chosen this suffix, as in `.run.json.backup`. The first character is
/// ignored, since it may be a capital.
fn is_word_or_date(suffix: &[u8]) -> bool {
    let rest = &suffix[1..];
    rest.iter().all(u8::is_ascii_lowercase) || rest.iter().all(u8::is_ascii_digit)
}
