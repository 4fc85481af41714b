//! The system's limits, and how to tell their effects from a program's own faults.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::RwLock;
use std::{fs, io, thread};

use libc::{SIGHUP, SIGINT, SIGKILL, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

/// How many programs can run at once.
pub(super) fn capacity() -> usize {
    const PIPES: u64 = 3;
    /// For the run's own files, and for a program as it starts.
    const SPARE_FILES: u64 = 32;
    /// A program, its guard, and as much again for threads and the user's other work.
    const PROCESSES: u64 = 4;
    raise_file_limit();
    let limit = |resource| getrlimit(resource).current.unwrap_or(u64::MAX);
    let open = fs::read_dir("/dev/fd").map_or(0, Iterator::count) as u64;
    let by_files = limit(Resource::Nofile).saturating_sub(open + SPARE_FILES) / PIPES;
    usize::try_from(by_files.min(limit(Resource::Nproc) / PROCESSES)).unwrap_or(usize::MAX)
}

/// The soft limit is usually 256 or 1,024, far below the hard one. macOS may refuse the larger figure.
fn raise_file_limit() {
    let limit = getrlimit(Resource::Nofile);
    for wanted in [10_240, 65_536] {
        let wanted = limit.maximum.map_or(wanted, |most| most.min(wanted));
        if limit.current.is_some_and(|current| current < wanted) {
            let current = Some(wanted);
            let _ = setrlimit(Resource::Nofile, Rlimit { current, ..limit });
        }
    }
}

pub(crate) fn is_shortage(error: &io::Error) -> bool {
    use libc::{EAGAIN, EMFILE, ENFILE, ENOMEM};
    matches!(
        error.raw_os_error(),
        Some(EAGAIN | EMFILE | ENFILE | ENOMEM)
    )
}

/// Whether a start failed for a reason that is not in the command: a shortage, a failing disk, or
/// a sandbox that could not be entered.
pub(super) fn is_our_failure(error: &io::Error) -> bool {
    use libc::{EIO, ENOTRECOVERABLE, ESTALE};
    is_shortage(error) || matches!(error.raw_os_error(), Some(EIO | ESTALE | ENOTRECOVERABLE))
}

/// Whether it ended by a signal that shells and schedulers send to whole jobs. A shell or Java
/// passes such a signal on as a status of 128 and its number.
pub(super) fn was_signalled(status: ExitStatus) -> bool {
    let signal = status.signal().or(status.code().map(|code| code - 128));
    matches!(
        signal,
        Some(SIGHUP | SIGINT | SIGQUIT | SIGKILL | SIGTERM | SIGUSR1 | SIGUSR2 | SIGXCPU | SIGXFSZ)
    )
}

/// How many processes Linux has killed for want of memory.
pub(super) fn out_of_memory_kills() -> Option<u64> {
    let counters = fs::read_to_string("/proc/vmstat").ok()?;
    let count = counters.lines().find_map(|l| l.strip_prefix("oom_kill "));
    count?.parse().ok()
}

/// The limit of the system's that a program has probably died of, with the remedy.
pub(super) fn limit_behind(status: ExitStatus, earlier_kills: Option<u64>) -> Option<&'static str> {
    match status.signal() {
        Some(SIGKILL) if out_of_memory_kills() > earlier_kills.or(Some(u64::MAX)) => {
            Some("the system ran out of memory; lower --threads, or give --memory-limit")
        }
        Some(SIGKILL | SIGXCPU) if getrlimit(Resource::Cpu).current.is_some() => {
            Some("its CPU time over all its games is limited; raise the limit (ulimit -t)")
        }
        _ if !has_room_for_threads() => Some(
            "the system has few processes or threads left; lower --threads, or raise the limit \
             (ulimit -u)",
        ),
        _ => None,
    }
}

/// Tries to start as many as an interpreter does, since no one figure tells what limits there are.
fn has_room_for_threads() -> bool {
    const THREADS: usize = 24;
    let gate = RwLock::new(());
    thread::scope(|scope| {
        let _closed = gate.write();
        (0..THREADS).all(|_| {
            let small = thread::Builder::new().stack_size(64 * 1024);
            small.spawn_scoped(scope, || drop(gate.read())).is_ok()
        })
    })
}
