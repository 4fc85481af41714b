//! The live process groups of one run, and what went wrong with them on our own side.

use std::process::Command;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};
use std::{fmt, io};

use super::group::Group;
use super::watchdog::Watchdog;
use super::{Ends, lock, system};
use crate::sandbox::Scratch;

pub(super) type SharedGroup = Arc<Mutex<Group>>;

/// The bots' and referees' processes of one run. Clones are handles to the same registry.
#[derive(Clone, Default)]
pub struct Processes(Arc<Registry>);

#[derive(Default)]
struct Registry {
    state: Mutex<State>,
    failure: OnceLock<String>,
    doubt: Mutex<Option<Instant>>,
    capacity: OnceLock<usize>,
    watchdog: Watchdog,
}

#[derive(Default)]
struct State {
    /// A scratch folder is here so that it is removed with its group, whoever ends that.
    groups: Vec<(SharedGroup, Option<Scratch>)>,
    is_ended: bool,
}

impl Processes {
    /// Ends each of this run's programs with its whole process group, and refuses to start more.
    ///
    /// Any thread may call it. Those that wait for a program return at once with a crash that is
    /// not the program's fault, so the caller stops keeping results first.
    pub fn end_all(&self) {
        let mut state = lock(&self.0.state);
        state.is_ended = true;
        for (group, _scratch) in state.groups.drain(..) {
            lock(&group).end();
        }
    }

    /// The first failure on our own side, with its cause and remedy. A result that was finished
    /// after it may blame a program falsely, and must not be kept.
    pub fn failure(&self) -> Option<String> {
        self.0.failure.get().cloned()
    }

    /// Until when a result that has just been finished is to be held back, if at all.
    ///
    /// A scheduler signals a job's processes one by one, so a program may die of a signal that is
    /// still on its way to us. Its fault counts only if the run has not been stopped by then.
    pub fn in_doubt_until(&self) -> Option<Instant> {
        lock(&self.0.doubt).filter(|&until| until > Instant::now())
    }

    /// How many workers can each have two programs within the system's limits.
    pub fn most_workers(&self) -> usize {
        (self.capacity() / 2).max(1)
    }

    /// How many programs may run at once, judged when it is first asked.
    pub fn capacity(&self) -> usize {
        *self.0.capacity.get_or_init(system::capacity)
    }

    pub(crate) fn fail(&self, problem: String) {
        self.0.failure.get_or_init(|| problem);
    }

    pub(crate) fn fail_for_want(&self, problem: impl fmt::Display) {
        self.fail(format!(
            "{problem}; lower --threads, or raise the limits on open files (ulimit -n), processes \
             (ulimit -u) or memory"
        ));
    }

    pub(super) fn doubt_for(&self, time: Duration) {
        let mut doubt = lock(&self.0.doubt);
        *doubt = doubt.max(Some(Instant::now() + time));
    }

    pub(super) fn watchdog(&self) -> &Watchdog {
        &self.0.watchdog
    }

    pub(super) fn spawn(
        &self,
        command: Command,
        scratch: Option<Scratch>,
    ) -> io::Result<(Registered, Option<Ends>)> {
        self.capacity();
        // Held while spawning, so that no group can start unseen by `end_all`.
        let mut state = lock(&self.0.state);
        if state.is_ended {
            let kind = io::ErrorKind::Interrupted;
            return Err(io::Error::new(kind, "the run is stopping"));
        }
        let (group, ends) = Group::spawn(command)?;
        let group = Arc::new(Mutex::new(group));
        state.groups.push((Arc::clone(&group), scratch));
        let processes = self.clone();
        Ok((Registered { group, processes }, ends))
    }
}

impl fmt::Debug for Processes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Processes").finish_non_exhaustive()
    }
}

/// A group that is in the registry until it is dropped, which ends it.
pub(super) struct Registered {
    pub(super) group: SharedGroup,
    pub(super) processes: Processes,
}

impl Registered {
    pub(super) fn with<T>(&self, action: impl FnOnce(&mut Group) -> T) -> T {
        action(&mut lock(&self.group))
    }
}

impl Drop for Registered {
    fn drop(&mut self) {
        self.with(Group::end);
        let mut state = lock(&self.processes.0.state);
        (state.groups).retain(|(group, _)| !Arc::ptr_eq(group, &self.group));
    }
}
