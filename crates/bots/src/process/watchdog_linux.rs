//! Measures the groups that have limits, and kills one that passes them.
//!
//! The kernel's own limits will not do: `RLIMIT_AS` counts what Java and Node reserve and never
//! use, `RLIMIT_NPROC` counts all of a user's processes and none of root's, and a cgroup needs rights.

use std::collections::HashMap;
use std::os::unix::fs::MetadataExt;
use std::sync::{Arc, Mutex, OnceLock, Weak};
use std::time::Duration;
use std::{fs, io, thread};

use super::registry::{Processes, Registered, SharedGroup};
use super::{lock, system};
use crate::limits::{BREACH, Limits, Quota, Size};

/// How often processes are counted. Memory and disks fill more slowly, and cost more to measure.
const TICK: Duration = Duration::from_millis(25);
const TICKS_IN_A_ROUND: u32 = 4;
/// A group that has used less CPU time than this cannot have grown much, and is measured only once
/// in so many ticks. In a class, that is most of them.
const BUSY: Duration = Duration::from_millis(5);
const TICKS_WHEN_IDLE: u32 = 40;

#[derive(Default)]
pub(super) struct Watchdog {
    /// Its thread runs for as long as this is not empty.
    watched: Mutex<Vec<Weak<Watched>>>,
    /// The system's newest process when the groups' members were last listed.
    newest: Mutex<Option<String>>,
}

/// A group is watched until this is dropped.
pub(super) struct Watch(Arc<Watched>);

struct Watched {
    group: SharedGroup,
    leader: u32,
    guard: Option<u32>,
    limits: Limits,
    members: Mutex<Vec<u32>>,
    /// Its members' CPU time when it was last found busy.
    cpu_time: Mutex<Duration>,
    breach: OnceLock<String>,
}

impl Watch {
    /// The limit that it passed, in words to follow its name.
    pub(super) fn breach(&self) -> Option<String> {
        self.0.breach.get().cloned()
    }
}

impl Watchdog {
    pub(super) fn watch(&self, registered: &Registered, limits: Limits) -> io::Result<Watch> {
        let (leader, guard) = registered.with(|group| group.ids());
        let watch = Watch(Arc::new(Watched {
            group: Arc::clone(&registered.group),
            leader,
            guard,
            limits,
            members: Mutex::new(vec![leader]),
            cpu_time: Mutex::default(),
            breach: OnceLock::new(),
        }));
        let mut watched = lock(&self.watched);
        if watched.is_empty() {
            let processes = registered.processes.clone();
            thread::Builder::new().spawn(move || patrol(&processes))?;
        }
        watched.push(Arc::downgrade(&watch.0));
        Ok(watch)
    }

    /// Measures one group now.
    pub(super) fn inspect(&self, watch: &Watch) -> io::Result<()> {
        let watched = Vec::from_iter(lock(&self.watched).iter().filter_map(Weak::upgrade));
        self.list_members(&watched, false)?;
        watch.0.measure()
    }

    /// Unless forced, it is skipped if the system has started no process since the last time.
    fn list_members(&self, watched: &[Arc<Watched>], is_forced: bool) -> io::Result<()> {
        let loads = fs::read_to_string("/proc/loadavg")?;
        let newest = loads.rsplit(' ').next().map(str::to_owned);
        if std::mem::replace(&mut *lock(&self.newest), newest.clone()) == newest && !is_forced {
            return Ok(());
        }
        let mut groups: HashMap<_, _> = (watched.iter())
            .map(|watched| (watched.leader, (watched, Vec::new())))
            .collect();
        for entry in fs::read_dir("/proc")? {
            let id = (entry?.file_name().to_str()).and_then(|name| name.parse().ok());
            if let Some(id) = id
                && let Some((watched, members)) = groups.get_mut(&group_of(id))
                && Some(id) != watched.guard
            {
                members.push(id);
                // A fork bomb is not left to grow until the list is whole.
                if watched.limits.quota.is_some() && members.len() > Quota::PROCESSES {
                    watched.kill(format_args!("{} processes", Quota::PROCESSES));
                }
            }
        }
        for (watched, members) in groups.into_values() {
            *lock(&watched.members) = members;
        }
        Ok(())
    }
}

/// rustix's call cannot return the 0 of a kernel thread.
#[allow(unsafe_code)]
fn group_of(process: u32) -> u32 {
    // SAFETY: the call takes and returns a number.
    unsafe { libc::getpgid(process.cast_signed()) }.cast_unsigned()
}

/// Nothing if the process has gone.
#[allow(unsafe_code)]
fn cpu_time(process: u32) -> Option<Duration> {
    // SAFETY: zeroes are a valid `timespec`, and each call only fills in what it is given.
    unsafe {
        let (mut clock, mut time) = (0, std::mem::zeroed::<libc::timespec>());
        let is_read = libc::clock_getcpuclockid(process.cast_signed(), &raw mut clock) == 0
            && libc::clock_gettime(clock, &raw mut time) == 0;
        is_read.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
    }
}

fn patrol(processes: &Processes) {
    // Only root may. A fork bomb of root's has no `RLIMIT_NPROC`, and must not starve this thread.
    let _ = rustix::process::setpriority_process(Some(rustix::thread::gettid()), -20);
    let watchdog = processes.watchdog();
    for tick in (1..=TICKS_WHEN_IDLE).cycle() {
        thread::sleep(TICK);
        let mut list = lock(&watchdog.watched);
        list.retain(|watched| watched.strong_count() > 0);
        if list.is_empty() {
            return;
        }
        let watched = Vec::from_iter(list.iter().filter_map(Weak::upgrade));
        drop(list);
        let ends_round = tick.is_multiple_of(TICKS_IN_A_ROUND);
        let mut due = watched
            .iter()
            .filter(|watched| ends_round && (watched.was_busy() || tick == TICKS_WHEN_IDLE));
        let listed = watchdog.list_members(&watched, ends_round);
        if let Err(error) = listed.and_then(|()| due.try_for_each(|watched| watched.measure())) {
            processes.fail_for_want(format_args!("cannot measure the bots: {error}"));
        }
    }
}

impl Watched {
    fn kill(&self, limit: impl std::fmt::Display) {
        (self.breach).get_or_init(|| format!("{BREACH} {limit}"));
        lock(&self.group).kill();
    }

    fn was_busy(&self) -> bool {
        let now: Duration = lock(&self.members)
            .iter()
            .filter_map(|&id| cpu_time(id))
            .sum();
        let mut before = lock(&self.cpu_time);
        let was_busy = now.abs_diff(*before) >= BUSY;
        if was_busy {
            *before = now;
        }
        was_busy
    }

    fn measure(&self) -> io::Result<()> {
        let members = lock(&self.members).clone();
        let (mut peak, mut memory, mut threads) = (0, 0, 0);
        for &id in &members {
            let status = unless_gone(read_status(id))?.unwrap_or_default();
            // Files such as libraries are shared, so they count only toward one process's peak.
            let own = ["RssAnon:", "RssShmem:", "VmSwap:", "VmPTE:"].map(|key| field(&status, key));
            memory += own.iter().sum::<u64>();
            peak = peak.max(field(&status, "VmHWM:"));
            threads += field(&status, "Threads:");
        }
        if Size(1024 * memory.max(peak)) > self.limits.memory {
            self.kill(format_args!("{} of memory", self.limits.memory));
        }
        let Some(quota) = &self.limits.quota else {
            return Ok(());
        };
        if threads > Quota::THREADS {
            self.kill(format_args!("{} threads", Quota::THREADS));
        }
        // A folder that it has closed to us could hold anything.
        if !unless_gone(fits(quota, &members))?.unwrap_or(false) {
            self.kill(format_args!(
                "{} on disk in {} files",
                quota.disk, quota.files
            ));
        }
        Ok(())
    }
}

/// Only a shortage is our failure. Any other error comes of what the program did meanwhile.
fn unless_gone<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if system::is_shortage(&error) => Err(error),
        result => Ok(result.ok()),
    }
}

fn read_status(id: u32) -> io::Result<String> {
    // The status holds the program's name, which may be any bytes.
    let read = |path: std::path::PathBuf| {
        fs::read(path).map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
    };
    let status = read(format!("/proc/{id}/status").into())?;
    if field(&status, "VmHWM:") > 0 {
        return Ok(status);
    }
    // Once the first thread has exited, only the others tell of the memory.
    let last = fs::read_dir(format!("/proc/{id}/task"))?.last();
    last.map_or(Ok(status), |thread| read(thread?.path().join("status")))
}

fn field(status: &str, key: &str) -> u64 {
    let rest = status.lines().find_map(|line| line.strip_prefix(key));
    (rest.and_then(|rest| rest.split_whitespace().next()?.parse().ok())).unwrap_or(0)
}

/// Whether its folders, and the files that it has deleted and holds open, are within the quota.
fn fits(quota: &Quota, members: &[u32]) -> io::Result<bool> {
    let mut sizes = HashMap::new();
    let mut folders = quota.folders.clone();
    while let Some(folder) = folders.pop().filter(|_| sizes.len() <= quota.files) {
        let entries = match fs::read_dir(folder) {
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => return Err(error),
            Err(error) if error.kind() == io::ErrorKind::InvalidFilename => return Err(error),
            entries => unless_gone(entries)?,
        };
        for entry in entries
            .into_iter()
            .flatten()
            .flatten()
            .take(quota.files + 1)
        {
            match entry.metadata() {
                Ok(file) => {
                    sizes.insert(file.ino(), file.blocks());
                    folders.extend(file.is_dir().then(|| entry.path()));
                }
                Err(error) if error.kind() == io::ErrorKind::PermissionDenied => return Err(error),
                Err(_) => {}
            }
        }
    }
    for id in members {
        let open = unless_gone(fs::read_dir(format!("/proc/{id}/fd")))?;
        let files = (open.into_iter().flatten().flatten()).flat_map(|fd| fs::metadata(fd.path()));
        let deleted = files.filter(|file| file.is_file() && file.nlink() == 0);
        sizes.extend(deleted.map(|file| (file.ino(), file.blocks())));
    }
    Ok(sizes.len() <= quota.files && Size(512 * sizes.values().sum::<u64>()) <= quota.disk)
}
