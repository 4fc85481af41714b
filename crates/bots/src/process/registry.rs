//! The live process groups of one run, and the first thing that went wrong with them on the host.

use std::process::Command;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};
use std::time::{Duration, Instant};
use std::{fmt, io};

use bship_core::{Message, Setting, message};

use super::group::Group;
use super::watchdog::Watchdog;
use super::{PipeEnds, lock, system};
use crate::scratch::Scratch;
use crate::size::Size;

pub(super) type SharedGroup = Arc<Mutex<Group>>;

/// The bots' and referees' processes of one run. Clones are handles to the same registry.
#[derive(Clone, Default)]
pub struct Processes(Arc<Registry>);

#[derive(Default)]
struct Registry {
    live: Mutex<LiveGroups>,
    failure: OnceLock<Message>,
    hold_results_until: Mutex<Option<Instant>>,
    capacity: OnceLock<usize>,
    watchdog: Watchdog,
}

#[derive(Default)]
struct LiveGroups {
    /// A scratch folder is kept here so that it is removed with its group, whoever ends that.
    groups: Vec<(SharedGroup, Option<Scratch>)>,
    /// Whether [`Processes::end_all`] has been called.
    is_ended: bool,
}

impl Processes {
    /// Ends each of this run's programs with its whole process group, and refuses to start more.
    ///
    /// Any thread may call it. Those that wait for a program return at once with a crash that is
    /// not the program's fault, so the caller stops keeping results first.
    pub fn end_all(&self) {
        let mut live = lock(&self.0.live);
        live.is_ended = true;
        for (group, _scratch) in live.groups.drain(..) {
            lock(&group).end();
        }
    }

    /// The first failure of the host, with its cause and remedy. A result that was finished after it
    /// may blame a program falsely, and must not be kept.
    pub fn failure(&self) -> Option<Message> {
        self.0.failure.get().cloned()
    }

    /// Until when a result that has just been finished is to be held back, if at all.
    ///
    /// A scheduler signals a job's processes one by one, so a program may die of a signal that is
    /// still on its way to us. Its fault counts only if the run has not been stopped by then.
    pub fn hold_results_until(&self) -> Option<Instant> {
        lock(&self.0.hold_results_until).filter(|&until| until > Instant::now())
    }

    /// How many workers can each have two programs within the system's limits.
    pub fn max_workers(&self) -> usize {
        (self.capacity() / 2).max(1)
    }

    /// How many programs may run at once. It is worked out on the first call.
    pub fn capacity(&self) -> usize {
        *self.0.capacity.get_or_init(system::capacity)
    }

    /// How much memory the programs that are between games may hold together: half of what is free.
    /// If each has a `limit`, it is at most that for each worker, or 1 GB if that is more.
    pub fn idle_memory(workers: usize, limit: Option<Size>) -> Size {
        let free = system::available_memory().map_or(u64::MAX, |free| free.0);
        let by_limit = limit.map_or(u64::MAX, |limit| limit.0.saturating_mul(workers as u64));
        Size(by_limit.max(Size::megabytes(1024).0).min(free / 2))
    }

    /// Records the run's failure, unless it already has one.
    pub(crate) fn fail(&self, problem: impl Into<Message>) {
        self.0.failure.get_or_init(|| problem.into());
    }

    /// Records a failure for want of files, processes or memory, with the remedy.
    pub(crate) fn fail_for_shortage(&self, problem: String) {
        let remedy = if cfg!(windows) {
            "close other programs"
        } else {
            "raise the limits on open files (ulimit -n), processes (ulimit -u) or memory"
        };
        self.fail(message!(
            "{problem}; lower ",
            Setting::Threads,
            ", or {remedy}"
        ));
    }

    pub(super) fn hold_results_for(&self, duration: Duration) {
        let mut until = lock(&self.0.hold_results_until);
        *until = until.max(Some(Instant::now() + duration));
    }

    pub(super) fn watchdog(&self) -> &Watchdog {
        &self.0.watchdog
    }

    pub(super) fn spawn(
        &self,
        command: Command,
        scratch: Option<Scratch>,
    ) -> io::Result<(RegisteredGroup, Option<PipeEnds>)> {
        // This raises the limit on open files, and counts them before any program has added to them.
        self.capacity();

        // The lock is held while spawning, so that no group can start unseen by `end_all`.
        let mut live = lock(&self.0.live);
        if live.is_ended {
            let kind = io::ErrorKind::Interrupted;
            return Err(io::Error::new(kind, "the run is stopping"));
        }
        let (group, ends) = Group::spawn(command)?;
        let group = Arc::new(Mutex::new(group));
        live.groups.push((Arc::clone(&group), scratch));

        let processes = self.clone();
        Ok((RegisteredGroup { group, processes }, ends))
    }
}

impl fmt::Debug for Processes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Processes").finish_non_exhaustive()
    }
}

/// A group that is in the registry until this is dropped, which ends it.
pub(super) struct RegisteredGroup {
    pub(super) group: SharedGroup,
    pub(super) processes: Processes,
}

impl RegisteredGroup {
    pub(super) fn lock(&self) -> MutexGuard<'_, Group> {
        lock(&self.group)
    }
}

impl Drop for RegisteredGroup {
    fn drop(&mut self) {
        self.lock().end();
        let mut live = lock(&self.processes.0.live);
        let is_this = |(group, _): &mut (SharedGroup, _)| Arc::ptr_eq(group, &self.group);
        let ended = live.groups.extract_if(.., is_this).next();
        // Other workers need not wait while its scratch folder is removed.
        drop(live);
        drop(ended);
    }
}
