mod folders;
mod landlock;
mod paths;
mod seccomp;

use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::{env, fs, io};

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities, set_no_new_privs};

use super::Sandbox;
use crate::limits::{Quota, Size};
use crate::program::Program;
pub(crate) use folders::{Scratch, restore_modes};
use landlock::{Access, Ruleset};

/// The bytes and files that a bot may keep, and those of a build.
const BOT_DISK: (Size, usize) = (Size::megabytes(64), 1_000);
const BUILD_DISK: (Size, usize) = (Size::megabytes(1024), 20_000);
const OPEN_FILES: u64 = 256;
/// How many processes and threads the system may gain before the watchdog has ended a fork bomb.
const TASK_HEADROOM: u64 = 4096;

/// The variables that tell which interpreter to run, and how it reads text.
const KEPT_VARIABLES: [&str; 7] = [
    "PATH",
    "LANG",
    "LC_ALL",
    "LC_CTYPE",
    "JAVA_HOME",
    "PYENV_VERSION",
    "RUSTUP_TOOLCHAIN",
];

/// Makes the command start in a sandbox. Returns its limits, and its scratch folder.
#[allow(unsafe_code)]
pub(crate) fn confine(
    command: &mut Command,
    program: &Program,
    sandbox: &Sandbox,
) -> io::Result<(Quota, Scratch)> {
    let ruleset = Ruleset::new()?;
    let scratch = Scratch::new()?;
    let (disk, files) = if program.writable.is_some() {
        BUILD_DISK
    } else {
        BOT_DISK
    };
    let folders = Vec::from_iter(
        program
            .writable
            .iter()
            .cloned()
            .chain([scratch.path().to_owned()]),
    );
    for (path, access) in paths::readable(program, sandbox) {
        ruleset.allow(&path, access)?;
    }
    for path in folders
        .iter()
        .map(AsRef::as_ref)
        .chain([Path::new("/dev/null")])
    {
        ruleset.allow(&super::real(path), Access::Write)?;
    }
    command.env_clear();
    command.envs(
        KEPT_VARIABLES
            .iter()
            .filter_map(|key| Some((key, env::var_os(key)?))),
    );
    command.envs(paths::rustup_home().map(|home| ("RUSTUP_HOME", home)));
    command
        .env("HOME", scratch.path())
        .env("TMPDIR", scratch.path());
    // Java takes no notice of `TMPDIR`.
    let (heap, folder) = (
        program.java_heap().unwrap_or_default(),
        scratch.path().display(),
    );
    let options = format!("{heap} -XX:-UsePerfData -Djava.io.tmpdir='{folder}'");
    command.env("JAVA_TOOL_OPTIONS", options);
    let limits = [
        (Resource::Core, 0),
        (Resource::Fsize, disk.0),
        (Resource::Nofile, OPEN_FILES),
        (Resource::Nproc, tasks_in_system()? + TASK_HEADROOM),
    ];
    let filter = seccomp::filter(ruleset.scopes_signals());
    // The error of a failed start is only a number, and this one cannot be the program's doing.
    let ours = |_| io::Error::from_raw_os_error(libc::ENOTRECOVERABLE);
    // SAFETY: between fork and exec it makes system calls only, and neither allocates nor locks.
    unsafe { command.pre_exec(move || enter(&limits, &ruleset, &filter).map_err(ours)) };
    Ok((
        Quota {
            folders,
            disk,
            files,
        },
        scratch,
    ))
}

/// `RLIMIT_NPROC` counts all of a user's tasks, which are at most these.
fn tasks_in_system() -> io::Result<u64> {
    let loads = fs::read_to_string("/proc/loadavg")?;
    let count = loads
        .split([' ', '/'])
        .nth(4)
        .and_then(|count| count.parse().ok());
    count.ok_or_else(|| io::Error::other("/proc/loadavg does not count the processes"))
}

#[allow(unsafe_code)]
fn enter(
    limits: &[(Resource, u64)],
    ruleset: &Ruleset,
    filter: &[libc::sock_filter],
) -> io::Result<()> {
    for &(resource, most) in limits {
        let most = Some(
            getrlimit(resource)
                .current
                .map_or(most, |ours| ours.min(most)),
        );
        setrlimit(
            resource,
            Rlimit {
                current: most,
                maximum: most,
            },
        )?;
    }
    // Files that our own parent left open to us are not passed on.
    let (first, last, flags) = (3_u32, u32::MAX, libc::CLOSE_RANGE_CLOEXEC);
    // SAFETY: the call takes numbers, and closes nothing before the exec.
    checked(unsafe { libc::syscall(libc::SYS_close_range, first, last, flags) })?;
    // Root loses its powers here, and with no new privileges the exec does not give them back.
    let none = CapabilitySet::empty();
    set_capabilities(
        None,
        CapabilitySets {
            effective: none,
            permitted: none,
            inheritable: none,
        },
    )?;
    set_no_new_privs(true)?;
    ruleset.enforce()?;
    seccomp::enforce(filter)
}

/// The result of a raw system call.
fn checked(result: libc::c_long) -> io::Result<libc::c_long> {
    if result < 0 {
        Err(io::Error::last_os_error())
    } else {
        Ok(result)
    }
}
