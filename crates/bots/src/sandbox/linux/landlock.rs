//! Landlock's three system calls, as in the kernel's `linux/landlock.h`. It closes all files but
//! those allowed, and keeps a program from tracing or signalling any process outside its sandbox.
//!
//! Each version of its [`Abi`] can do more. What an older one leaves open, the seccomp filter closes:
//!
//! | ABI | Linux | adds | without it |
//! | --- | --- | --- | --- |
//! | 1 | 5.13 | reading, writing, making and removing files | there is no sandbox |
//! | 2 | 5.19 | moving and linking files between folders | Landlock refuses that everywhere |
//! | 3 | 6.2 | truncating files | the filter allows that only for a file that is opened to write |
//! | 6 | 6.12 | signals | the filter allows only those to the program's first process |
//!
//! ABI 4 and 5 cover the network and devices, which the filter closes on every kernel.
#![allow(unsafe_code)]

use std::fs::OpenOptions;
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use libc::{
    SYS_landlock_add_rule, SYS_landlock_create_ruleset, SYS_landlock_restrict_self, syscall,
};
use rustix::fs::{Mode, OFlags, open};

use super::checked;
use crate::process::is_shortage;

const EXECUTE: u64 = 1 << 0;
const WRITE_FILE: u64 = 1 << 1;
const READ_FILE: u64 = 1 << 2;
const READ_DIR: u64 = 1 << 3;
const REFER: u64 = 1 << 13;
const TRUNCATE: u64 = 1 << 14;
/// All the rights of ABI 1.
const FIRST_RIGHTS: u64 = (1 << 13) - 1;
/// The rights that apply to a file. The others apply only to folders.
const FILE_RIGHTS: u64 = EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE;
const SCOPE_SIGNAL: u64 = 1 << 1;

/// A version of Landlock's interface.
#[derive(Clone, Copy)]
pub(super) struct Abi(u32);

impl Abi {
    /// The kernel's version, or `max` if that is lower. An error says why there is none.
    pub(super) fn of_kernel(max: Option<u32>) -> io::Result<Abi> {
        const ASK_VERSION: u32 = 1;
        // SAFETY: with this flag the call reads no memory.
        let answer =
            checked(unsafe { syscall(SYS_landlock_create_ruleset, 0_usize, 0_usize, ASK_VERSION) });

        let problem = match answer.map(|version| max.unwrap_or(u32::MAX).min(version as u32)) {
            Ok(version @ 1..) => return Ok(Abi(version)),
            Err(error) if error.raw_os_error() == Some(libc::EOPNOTSUPP) => {
                "Landlock is turned off, and needs 'landlock' in the kernel's lsm= boot option"
            }
            _ => "it needs Linux 5.13 or later with Landlock, which a container must not block",
        };
        Err(io::Error::other(problem))
    }

    /// Whether Landlock can allow moving a file to another folder.
    pub(super) fn checks_moves(self) -> bool {
        self.0 >= 2
    }

    pub(super) fn checks_truncation(self) -> bool {
        self.0 >= 3
    }

    /// Whether Landlock keeps signals within the sandbox.
    pub(super) fn scopes_signals(self) -> bool {
        self.0 >= 6
    }

    /// The rights to files that this version checks, and that we use.
    fn rights(self) -> u64 {
        match self.0 {
            1 => FIRST_RIGHTS,
            2 => FIRST_RIGHTS | REFER,
            _ => FIRST_RIGHTS | REFER | TRUNCATE,
        }
    }
}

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
    abi: Abi,
}

impl Ruleset {
    /// Makes a ruleset that allows nothing yet.
    pub(super) fn new(abi: Abi) -> io::Result<Ruleset> {
        // An older kernel accepts the fields that it does not know, as long as they are zero.
        let attr = RulesetAttr {
            handled_access_fs: abi.rights(),
            handled_access_net: 0,
            scoped: if abi.scopes_signals() {
                SCOPE_SIGNAL
            } else {
                0
            },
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
        Ok(Ruleset { file, abi })
    }

    /// Allows access to a file, or to a folder with all below it. A rule for a symbolic link does not
    /// cover its target, and a path that cannot be opened is skipped.
    pub(super) fn allow(&self, path: &Path, access: Access) -> io::Result<()> {
        let flags = libc::O_PATH | libc::O_NOFOLLOW;
        let file = match OpenOptions::new().read(true).custom_flags(flags).open(path) {
            Err(error) if is_shortage(&error) => return Err(error),
            Err(_) => return Ok(()),
            Ok(file) => file,
        };

        let mut rights = match access {
            Access::List => READ_DIR,
            Access::Read => EXECUTE | READ_FILE | READ_DIR,
            Access::Write => self.abi.rights(),
        };
        if !file.metadata()?.is_dir() {
            rights &= FILE_RIGHTS;
        }

        self.add_rule(file.as_fd(), rights)
    }

    /// Lets the calling process read its own memory map, in which .NET looks for its stack. The rest of
    /// `/proc` stays closed, since it shows other processes' commands, and so perhaps the run's seed.
    /// This neither allocates nor locks.
    pub(super) fn allow_own_memory_map(&self) -> io::Result<()> {
        let Ok(file) = open(c"/proc/self/maps", OFlags::PATH, Mode::empty()) else {
            return Ok(());
        };
        self.add_rule(file.as_fd(), READ_FILE)?;
        // The rule is for this inode, which `/proc` may replace unless the file stays open.
        std::mem::forget(file);
        Ok(())
    }

    fn add_rule(&self, file: BorrowedFd<'_>, rights: u64) -> io::Result<()> {
        const PATH_BENEATH: u32 = 1;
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
