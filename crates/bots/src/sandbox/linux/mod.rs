//! The sandbox on Linux.
//!
//! [`confine`] prepares everything in our own process: a Landlock ruleset of the files that stay open
//! and a seccomp filter. The child then only has to [`enter`] them, between fork and
//! exec, where it may neither allocate nor take a lock.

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

use super::{Allowances, Confined, Sandbox, real_path};
use crate::limits::Quota;
use crate::program::Program;
pub(crate) use folders::restore_modes;
use landlock::{Abi, Access, Ruleset};
use seccomp::Filter;

const MAX_OPEN_FILES: u64 = 256;
/// How many processes and threads the system may gain before the watchdog has ended a fork bomb.
const TASK_HEADROOM: u64 = 4096;

/// The environment variables that are passed on. They tell which interpreter to run, and how it reads text.
const KEPT_VARIABLES: [&str; 8] = [
    "PATH",
    "LANG",
    "LC_ALL",
    "LC_CTYPE",
    "JAVA_HOME",
    "DOTNET_ROOT",
    "PYENV_VERSION",
    "RUSTUP_TOOLCHAIN",
];

/// Makes the command start in a sandbox.
#[allow(unsafe_code)]
pub(crate) fn confine(
    command: &mut Command,
    program: &Program,
    sandbox: &Sandbox,
    scratch: &Path,
) -> io::Result<Confined> {
    let abi = Abi::of_kernel(sandbox.max_landlock_abi)?;
    let ruleset = Ruleset::new(abi)?;
    let quota = Quota::of(program, scratch.to_owned());

    for (path, access) in paths::readable(program, sandbox) {
        ruleset.allow(&path, access)?;
    }
    for folder in &quota.folders {
        ruleset.allow(&real_path(folder), Access::Write)?;
    }
    ruleset.allow(&real_path(Path::new("/dev/null")), Access::Write)?;

    set_environment(command, program, scratch);

    let limits = [
        (Resource::Core, 0),
        (Resource::Fsize, quota.disk.0),
        (Resource::Nofile, MAX_OPEN_FILES),
        (Resource::Nproc, tasks_in_system()? + TASK_HEADROOM),
    ];
    let mut filter = Filter::new(abi);
    let enter_sandbox = move || {
        // Only an error number comes back from the child, and no program can cause this one.
        enter(&limits, &ruleset, &mut filter)
            .map_err(|_| io::Error::from_raw_os_error(libc::ENOTRECOVERABLE))
    };
    // SAFETY: between fork and exec it makes system calls only, and neither allocates nor locks.
    unsafe { command.pre_exec(enter_sandbox) };
    Ok(Confined {
        quota,
        allowances: Allowances {
            signals_to_children: abi.scopes_signals(),
            moves_between_folders: abi.checks_moves(),
        },
    })
}

/// Replaces the environment, which may hold secrets, with the little that interpreters need.
fn set_environment(command: &mut Command, program: &Program, scratch: &Path) {
    command.env_clear();
    for key in KEPT_VARIABLES {
        if let Some(value) = env::var_os(key) {
            command.env(key, value);
        }
    }
    if let Some(home) = paths::rustup_home() {
        command.env("RUSTUP_HOME", home);
    }
    command.env("HOME", scratch).env("TMPDIR", scratch);

    // Java takes no notice of `TMPDIR`.
    let heap = program.java_heap_option().unwrap_or_default();
    let scratch = scratch.display();
    let options = format!("{heap} -XX:-UsePerfData -Djava.io.tmpdir='{scratch}'");
    command.env("JAVA_TOOL_OPTIONS", options);
}

/// The number of processes and threads in the system. `RLIMIT_NPROC` counts all of a user's, which
/// are at most these.
fn tasks_in_system() -> io::Result<u64> {
    // The file reads like "0.20 0.18 0.12 1/80 11206", where there are 80.
    let loadavg = fs::read_to_string("/proc/loadavg")?;
    loadavg
        .split([' ', '/'])
        .nth(4)
        .and_then(|count| count.parse().ok())
        .ok_or_else(|| io::Error::other("/proc/loadavg does not count the processes"))
}

/// Confines the calling process, which is the child between fork and exec.
#[allow(unsafe_code)]
fn enter(limits: &[(Resource, u64)], ruleset: &Ruleset, filter: &mut Filter) -> io::Result<()> {
    for &(resource, wanted) in limits {
        let inherited = getrlimit(resource).current.unwrap_or(u64::MAX);
        let limit = Some(wanted.min(inherited));
        let soft_and_hard = Rlimit {
            current: limit,
            maximum: limit,
        };
        setrlimit(resource, soft_and_hard)?;
    }

    // Files that our own parent left open to us are not passed on.
    const FIRST_AFTER_STDERR: u32 = 3;
    // SAFETY: the call takes numbers, and closes nothing before the exec.
    checked(unsafe {
        libc::syscall(
            libc::SYS_close_range,
            FIRST_AFTER_STDERR,
            u32::MAX,
            libc::CLOSE_RANGE_CLOEXEC,
        )
    })?;

    // Root loses its capabilities here, and with no new privileges the exec does not give them back.
    let no_capabilities = CapabilitySets {
        effective: CapabilitySet::empty(),
        permitted: CapabilitySet::empty(),
        inheritable: CapabilitySet::empty(),
    };
    set_capabilities(None, no_capabilities)?;
    set_no_new_privs(true)?;

    ruleset.allow_own_memory_map()?;
    ruleset.enforce()?;
    filter.enforce()
}

/// Turns the result of a raw system call into a `Result`.
fn checked(result: libc::c_long) -> io::Result<libc::c_long> {
    if result < 0 {
        Err(io::Error::last_os_error())
    } else {
        Ok(result)
    }
}
