//! The system's limits, and how to tell their effects from a program's own faults.

use std::io::Write;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::ExitStatus;
use std::sync::RwLock;
use std::{fs, io, thread};

use bship_core::{Message, Setting, message};
use libc::{SIGHUP, SIGINT, SIGKILL, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::size::Size;

/// How many programs can run at once.
pub(super) fn capacity() -> usize {
    /// The pipes of its three standard streams.
    const FILES_PER_PROGRAM: u64 = 3;
    /// These are kept for the run's own files, and for a program as it starts.
    const SPARE_FILES: u64 = 32;
    /// The program, its guard, and as much again for threads and the user's other work.
    const PROCESSES_PER_PROGRAM: u64 = 4;
    raise_file_limit();

    let open_files = fs::read_dir("/dev/fd").map_or(0, Iterator::count) as u64;
    let free_files = soft_limit(Resource::Nofile).saturating_sub(open_files + SPARE_FILES);
    let by_files = free_files / FILES_PER_PROGRAM;
    let by_processes = soft_limit(Resource::Nproc) / PROCESSES_PER_PROGRAM;
    usize::try_from(by_files.min(by_processes)).unwrap_or(usize::MAX)
}

/// The memory that is free for us, within the limits of our container or job. Only Linux tells.
pub(super) fn available_memory() -> Option<Size> {
    let meminfo = fs::read_to_string("/proc/meminfo").ok()?;
    let (_, rest) = meminfo.split_once("MemAvailable:")?;
    let kilobytes: u64 = rest.split_whitespace().next()?.parse().ok()?;
    let mut bytes = kilobytes * 1024;

    // A line is "0::/path" for cgroups of version 2, and "4:memory:/path" for version 1.
    let cgroups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    for line in cgroups.lines() {
        let (root, file, path) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [_, "", path] => ("/sys/fs/cgroup", "memory.max", path),
            [_, "memory", path] => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes", path),
            _ => continue,
        };
        for group in Path::new(path).ancestors() {
            let limit = fs::read_to_string(format!("{root}{}/{file}", group.display()));
            let limit = limit.ok().and_then(|text| text.trim().parse().ok());
            bytes = bytes.min(limit.unwrap_or(u64::MAX));
        }
    }
    Some(Size(bytes))
}

/// Whether a folder's disk has less than this free. A file is written too, since the free space does
/// not show a user's quota or a want of inodes.
pub(super) fn lacks_room(folder: &Path, needed: Size) -> bool {
    if let Ok(disk) = rustix::fs::statvfs(folder)
        && disk.f_bavail.saturating_mul(disk.f_frsize) < needed.0
    {
        return true;
    }
    let trial = vec![0; needed.min(Size::megabytes(64)).0 as usize];
    let written = tempfile::tempfile_in(folder).and_then(|mut file| file.write_all(&trial));
    written.is_err_and(|error| {
        use io::ErrorKind::{QuotaExceeded, StorageFull};
        matches!(error.kind(), QuotaExceeded | StorageFull)
    })
}

fn soft_limit(resource: Resource) -> u64 {
    getrlimit(resource).current.unwrap_or(u64::MAX)
}

/// Raises the soft limit on open files, which is usually 256 or 1,024 and far below the hard one. It
/// goes in two steps, since macOS may refuse the larger figure.
fn raise_file_limit() {
    let limit = getrlimit(Resource::Nofile);
    for wanted in [10_240, 65_536] {
        let wanted = limit.maximum.map_or(wanted, |maximum| maximum.min(wanted));
        if limit.current.is_some_and(|current| current < wanted) {
            let current = Some(wanted);
            let _ = setrlimit(Resource::Nofile, Rlimit { current, ..limit });
        }
    }
}

/// Whether an error comes of a shortage of processes, files or memory.
pub(crate) fn is_shortage(error: &io::Error) -> bool {
    use libc::{EAGAIN, EMFILE, ENFILE, ENOMEM};
    matches!(
        error.raw_os_error(),
        Some(EAGAIN | EMFILE | ENFILE | ENOMEM)
    )
}

/// Whether a start failed for a reason that is not in the command: a shortage, a failing disk, or
/// a sandbox that could not be entered.
pub(super) fn is_host_failure(error: &io::Error) -> bool {
    use libc::{EIO, ENOTRECOVERABLE, ESTALE, ETXTBSY};
    let code = error.raw_os_error();
    is_shortage(error) || matches!(code, Some(EIO | ESTALE | ETXTBSY | ENOTRECOVERABLE))
}

/// Whether a program ended by a signal that shells and schedulers send to whole jobs. A shell or Java
/// passes such a signal on as a status of 128 and its number.
pub(super) fn was_signalled(status: ExitStatus) -> bool {
    let signal = status.signal().or(status.code().map(|code| code - 128));
    matches!(
        signal,
        Some(SIGHUP | SIGINT | SIGQUIT | SIGKILL | SIGTERM | SIGUSR1 | SIGUSR2 | SIGXCPU | SIGXFSZ)
    )
}

/// How many processes Linux has killed for want of memory.
pub(super) fn oom_kills() -> Option<u64> {
    let counters = fs::read_to_string("/proc/vmstat").ok()?;
    let count = counters
        .lines()
        .find_map(|line| line.strip_prefix("oom_kill "))?;
    count.parse().ok()
}

/// The limit of the host that a program has probably died of, with the remedy.
pub(super) fn host_limit_behind(
    status: ExitStatus,
    lost_a_child: bool,
    oom_kills_at_start: Option<u64>,
) -> Option<Message> {
    let signal = status.signal();
    if (signal == Some(SIGKILL) || lost_a_child)
        && let (Some(before), Some(now)) = (oom_kills_at_start, oom_kills())
        && now > before
    {
        return Some(message!(
            "the system ran out of memory; lower ",
            Setting::Threads,
            ", or give ",
            Setting::MemoryLimit
        ));
    }
    if matches!(signal, Some(SIGKILL | SIGXCPU)) && getrlimit(Resource::Cpu).current.is_some() {
        return Some(message!(
            "its CPU time over all its games is limited; raise the limit (ulimit -t)"
        ));
    }
    if !has_room_for_threads() {
        return Some(message!(
            "the system has few processes or threads left; lower ",
            Setting::Threads,
            ", or raise the limit (ulimit -u)"
        ));
    }
    None
}

/// Tries to start as many threads as an interpreter does, since no one figure tells all the limits.
fn has_room_for_threads() -> bool {
    const THREADS: usize = 24;
    // Each thread waits at the gate, so that all are alive at once.
    let gate = RwLock::new(());
    thread::scope(|scope| {
        let _closed = gate.write();
        for _ in 0..THREADS {
            let builder = thread::Builder::new().stack_size(64 * 1024);
            if builder.spawn_scoped(scope, || drop(gate.read())).is_err() {
                return false;
            }
        }
        true
    })
}
