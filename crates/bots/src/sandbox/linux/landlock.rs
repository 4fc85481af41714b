//! Landlock's three system calls, as in the kernel's `linux/landlock.h`. It closes all files but
//! those allowed, and keeps a program from tracing or signalling any process outside its sandbox.
#![allow(unsafe_code)]

use std::fs::OpenOptions;
use std::io;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use libc::{
    SYS_landlock_add_rule, SYS_landlock_create_ruleset, SYS_landlock_restrict_self, syscall,
};

use super::checked;
use crate::process::is_shortage;

/// Before this version, of Linux 6.2, any file could be truncated.
const OLDEST_VERSION: i64 = 3;
const VERSION_WITH_SCOPES: i64 = 6;

const EXECUTE: u64 = 1 << 0;
const WRITE_FILE: u64 = 1 << 1;
const READ_FILE: u64 = 1 << 2;
const READ_DIR: u64 = 1 << 3;
const TRUNCATE: u64 = 1 << 14;
/// All the rights of the oldest version.
const EVERYTHING: u64 = (1 << 15) - 1;
/// The rights that apply to a file. The others apply only to folders.
const FILE_RIGHTS: u64 = EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE;
const SCOPE_SIGNAL: u64 = 1 << 1;

#[derive(Clone, Copy)]
pub(super) enum Access {
    /// The program may see the names in a folder and below it.
    List,
    /// It may also read and run files.
    Read,
    /// It may do anything.
    Write,
}

#[repr(C)]
struct RulesetAttr {
    handled_access_fs: u64,
    handled_access_net: u64,
    scoped: u64,
}

#[repr(C, packed)]
struct PathBeneathAttr {
    allowed_access: u64,
    parent_fd: i32,
}

pub(super) struct Ruleset {
    file: OwnedFd,
    scopes_signals: bool,
}

impl Ruleset {
    pub(super) fn new() -> io::Result<Ruleset> {
        const ASK_VERSION: u32 = 1;
        // SAFETY: with this flag the call reads no memory.
        let version =
            unsafe { syscall(SYS_landlock_create_ruleset, 0_usize, 0_usize, ASK_VERSION) };
        if version < OLDEST_VERSION {
            return Err(io::Error::other(
                "it needs Linux 6.2 or later, with Landlock turned on",
            ));
        }

        let scopes_signals = version >= VERSION_WITH_SCOPES;
        let attr = RulesetAttr {
            handled_access_fs: EVERYTHING,
            handled_access_net: 0,
            scoped: if scopes_signals { SCOPE_SIGNAL } else { 0 },
        };
        let size = size_of_val(&attr);
        // SAFETY: the call reads `size` bytes of `attr`, and returns a file that nothing else owns.
        let file = unsafe {
            let file = checked(syscall(
                SYS_landlock_create_ruleset,
                &raw const attr,
                size,
                0,
            ))?;
            OwnedFd::from_raw_fd(file as i32)
        };
        Ok(Ruleset {
            file,
            scopes_signals,
        })
    }

    /// Whether Landlock keeps signals within the sandbox.
    pub(super) fn scopes_signals(&self) -> bool {
        self.scopes_signals
    }

    /// Allows access to a file, or to a folder with all below it. A rule for a symbolic link does not
    /// cover its target, and a path that cannot be opened is skipped.
    pub(super) fn allow(&self, path: &Path, access: Access) -> io::Result<()> {
        const PATH_BENEATH: u32 = 1;
        let flags = libc::O_PATH | libc::O_NOFOLLOW;
        let file = match OpenOptions::new().read(true).custom_flags(flags).open(path) {
            Err(error) if is_shortage(&error) => return Err(error),
            Err(_) => return Ok(()),
            Ok(file) => file,
        };

        let mut rights = match access {
            Access::List => READ_DIR,
            Access::Read => EXECUTE | READ_FILE | READ_DIR,
            Access::Write => EVERYTHING,
        };
        if !file.metadata()?.is_dir() {
            rights &= FILE_RIGHTS;
        }

        let rule = PathBeneathAttr {
            allowed_access: rights,
            parent_fd: file.as_raw_fd(),
        };
        let ruleset = self.file.as_raw_fd();
        // SAFETY: the call reads `rule`, and both files are open.
        checked(unsafe {
            syscall(
                SYS_landlock_add_rule,
                ruleset,
                PATH_BENEATH,
                &raw const rule,
                0,
            )
        })?;
        Ok(())
    }

    /// Restricts the calling thread, and all that it starts.
    pub(super) fn enforce(&self) -> io::Result<()> {
        // SAFETY: the call takes an open file.
        checked(unsafe { syscall(SYS_landlock_restrict_self, self.file.as_raw_fd(), 0) })?;
        Ok(())
    }
}
