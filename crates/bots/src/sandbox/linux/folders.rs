//! The folders that a sandboxed program writes to.

use std::fs::{self, File, Permissions};
use std::io::{self, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::time::Duration;

use tempfile::TempDir;

/// One process's own folder, which is removed when this is dropped.
pub(crate) struct Scratch(TempDir);

impl Scratch {
    pub(super) fn new() -> io::Result<Scratch> {
        let private = Permissions::from_mode(0o700);
        (tempfile::Builder::new()
            .prefix("bship-bot-")
            .permissions(private)
            .tempdir())
        .map(Scratch)
    }

    pub(super) fn path(&self) -> &Path {
        self.0.path()
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // It may have made folders that are closed to us, and its last processes may still be dying.
        for _ in 0..3 {
            if fs::remove_dir_all(self.path()).is_ok() {
                return;
            }
            std::thread::sleep(Duration::from_millis(10));
            restore_modes(self.path());
        }
    }
}

/// Does for a program what it may not, since `chmod` would reach beyond the sandbox: opens the
/// folders that it made to their owner, and lets its programs and scripts be run.
pub(crate) fn restore_modes(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        // An entry's own metadata is never that of a link's target.
        let (path, Ok(found)) = (entry.path(), entry.metadata()) else {
            continue;
        };
        let mut start = [0; 4];
        if found.is_file() {
            let _ = File::open(&path).and_then(|mut file| file.read_exact(&mut start));
        }
        if found.is_dir() || start == *b"\x7fELF" || start.starts_with(b"#!") {
            let mode = found.permissions().mode() & 0o777 | 0o700;
            let _ = fs::set_permissions(&path, Permissions::from_mode(mode));
        }
        if found.is_dir() {
            restore_modes(&path);
        }
    }
}
