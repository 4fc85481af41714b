//! Reading what processes use, from `/proc` and from their folders.
//!
//! A program goes on while it is measured, so its processes and files may vanish at any moment. That
//! is never an error. Only a shortage on the host is.

use std::collections::HashMap;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::Duration;
use std::{fs, io};

use super::system::is_shortage;
use crate::limits::Quota;
use crate::size::Size;

/// What the processes of a group use together.
pub(super) struct Usage {
    pub(super) memory: Size,
    /// The part of it that ending them would free.
    pub(super) private: Size,
    pub(super) threads: u64,
}

impl Usage {
    /// The memory is the sum of what each process has to itself, or one's peak if that is more.
    /// Files such as libraries are shared, so they count only toward the peak.
    pub(super) fn of(pids: &[u32]) -> io::Result<Usage> {
        let mut private_kilobytes = 0;
        let mut peak_kilobytes = 0;
        let mut threads = 0;
        for &pid in pids {
            let status = unless_gone(read_status(pid))?.unwrap_or_default();
            for key in ["RssAnon:", "RssShmem:", "VmSwap:", "VmPTE:"] {
                private_kilobytes += status_field(&status, key);
            }
            peak_kilobytes = peak_kilobytes.max(status_field(&status, "VmHWM:"));
            threads += status_field(&status, "Threads:");
        }

        Ok(Usage {
            memory: Size(1024 * private_kilobytes.max(peak_kilobytes)),
            private: Size(1024 * private_kilobytes),
            threads,
        })
    }
}

/// The ids of all the system's processes.
pub(super) fn all_pids() -> io::Result<Vec<u32>> {
    let mut pids = Vec::new();
    for entry in fs::read_dir("/proc")? {
        let name = entry?.file_name();
        pids.extend(name.to_str().and_then(|name| name.parse::<u32>().ok()));
    }
    Ok(pids)
}

/// The id of a process's group. rustix's call cannot return the 0 of a kernel thread.
#[allow(unsafe_code)]
pub(super) fn group_of(pid: u32) -> u32 {
    // SAFETY: the call takes and returns a number.
    unsafe { libc::getpgid(pid.cast_signed()) }.cast_unsigned()
}

/// The CPU time that a process has used, unless it has gone.
#[allow(unsafe_code)]
pub(super) fn cpu_time(pid: u32) -> Option<Duration> {
    let mut clock = 0;
    // SAFETY: the call only fills in `clock`.
    if unsafe { libc::clock_getcpuclockid(pid.cast_signed(), &raw mut clock) } != 0 {
        return None;
    }
    read_clock(clock)
}

pub(super) fn own_thread_cpu_time() -> Duration {
    read_clock(libc::CLOCK_THREAD_CPUTIME_ID).unwrap_or_default()
}

#[allow(unsafe_code)]
fn read_clock(clock: libc::clockid_t) -> Option<Duration> {
    // SAFETY: zeroes are a valid `timespec`, which the call only fills in.
    unsafe {
        let mut time = std::mem::zeroed::<libc::timespec>();
        if libc::clock_gettime(clock, &raw mut time) != 0 {
            return None;
        }
        Some(Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
    }
}

/// Turns any error but a shortage into `None`, since it comes of what the program did meanwhile.
fn unless_gone<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if is_shortage(&error) => Err(error),
        result => Ok(result.ok()),
    }
}

/// Reads a file that holds a program's name, which may be any bytes.
pub(super) fn read_lossy(path: impl AsRef<Path>) -> io::Result<String> {
    Ok(String::from_utf8_lossy(&fs::read(path)?).into_owned())
}

fn read_status(pid: u32) -> io::Result<String> {
    let status = read_lossy(format!("/proc/{pid}/status"))?;
    if status_field(&status, "VmHWM:") > 0 {
        return Ok(status);
    }

    // Once the first thread has exited, only the others report the memory.
    match fs::read_dir(format!("/proc/{pid}/task"))?.last() {
        Some(thread) => read_lossy(thread?.path().join("status")),
        None => Ok(status),
    }
}

/// The number after `key` in a status file, or 0.
fn status_field(status: &str, key: &str) -> u64 {
    status
        .lines()
        .find_map(|line| line.strip_prefix(key))
        .and_then(|rest| rest.split_whitespace().next()?.parse().ok())
        .unwrap_or(0)
}

/// Each file's blocks of 512 bytes by its inode, so that a file with several names counts once.
type BlocksByInode = HashMap<u64, u64>;

/// Whether a program's folders, and the files that it has deleted and holds open, fit its quota.
pub(super) fn is_within_disk_quota(quota: &Quota, pids: &[u32]) -> io::Result<bool> {
    // A folder that the program has closed to us could hold anything.
    let Some(mut blocks) = unless_gone(blocks_in_folders(quota))? else {
        return Ok(false);
    };
    for &pid in pids {
        add_deleted_files(pid, &mut blocks)?;
    }

    let size = Size(512 * blocks.values().sum::<u64>());
    Ok(blocks.len() <= quota.files && size <= quota.disk)
}

/// Walks the quota's folders, and stops early once they hold too many files. It fails if a folder is
/// closed to us or lies too deep to name.
fn blocks_in_folders(quota: &Quota) -> io::Result<BlocksByInode> {
    use io::ErrorKind::{InvalidFilename, PermissionDenied};

    let mut blocks = BlocksByInode::new();
    let mut folders = quota.folders.clone();
    while blocks.len() <= quota.files
        && let Some(folder) = folders.pop()
    {
        let entries = match fs::read_dir(folder) {
            Ok(entries) => entries,
            Err(error) if matches!(error.kind(), PermissionDenied | InvalidFilename) => {
                return Err(error);
            }
            Err(error) if is_shortage(&error) => return Err(error),
            Err(_) => continue,
        };
        for entry in entries.flatten().take(quota.files + 1) {
            let metadata = match entry.metadata() {
                Ok(metadata) => metadata,
                Err(error) if error.kind() == PermissionDenied => return Err(error),
                Err(_) => continue,
            };
            blocks.insert(metadata.ino(), metadata.blocks());
            if metadata.is_dir() {
                folders.push(entry.path());
            }
        }
    }
    Ok(blocks)
}

fn add_deleted_files(pid: u32, blocks: &mut BlocksByInode) -> io::Result<()> {
    let Some(descriptors) = unless_gone(fs::read_dir(format!("/proc/{pid}/fd")))? else {
        return Ok(());
    };
    for descriptor in descriptors.flatten() {
        if let Ok(metadata) = fs::metadata(descriptor.path())
            && metadata.is_file()
            && metadata.nlink() == 0
        {
            blocks.insert(metadata.ino(), metadata.blocks());
        }
    }
    Ok(())
}
