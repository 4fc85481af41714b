//! Measures the groups that have limits, kills one that passes them, and pauses one that computes
//! out of turn.
//!
//! One thread for each run lists the groups' processes on every tick, and measures their memory and
//! disk on every fourth.
//!
//! The kernel's own limits will not do: `RLIMIT_AS` counts what Java and Node reserve and never
//! use, `RLIMIT_NPROC` counts all of a user's processes and none of root's, and a cgroup needs rights.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, Weak};
use std::time::Duration;
use std::{fs, io, thread};

use super::lock;
use super::registry::{Processes, RegisteredGroup, SharedGroup};
use super::turns::Turns;
use super::usage_linux::{Usage, all_pids, cpu_time, group_of, is_within_disk_quota};
use crate::limits::{GroupLimits, Quota};

/// How often processes are counted.
const TICK: Duration = Duration::from_millis(25);
/// Memory and disks fill more slowly, and cost more to measure.
const TICKS_PER_MEASUREMENT: u32 = 4;
/// A group that has used less CPU time than this is idle, and cannot have grown much.
const MIN_BUSY_TIME: Duration = Duration::from_millis(5);
/// An idle group is measured less often. In a contest, most groups are idle.
const TICKS_PER_IDLE_MEASUREMENT: u32 = 40;

#[derive(Default)]
pub(super) struct Watchdog {
    /// The thread runs for as long as this is not empty.
    groups: Mutex<Vec<Weak<WatchedGroup>>>,
    /// The system's newest process when the groups' members were last listed.
    newest_pid: Mutex<Option<String>>,
}

/// A group is watched until this is dropped.
pub(super) struct Watch(Arc<WatchedGroup>);

struct WatchedGroup {
    group: SharedGroup,
    leader: u32,
    /// Our own process in the group, which is not counted.
    guard: Option<u32>,
    limits: GroupLimits,
    members: Mutex<Vec<u32>>,
    /// Its members' CPU time when it was last found busy.
    cpu_time: Mutex<Duration>,
    /// It is locked before `group`, and held until that has been paused or resumed.
    turns: Mutex<Turns>,
    breach: OnceLock<String>,
}

impl Watch {
    pub(super) fn begin_turn(&self) {
        let mut turns = lock(&self.0.turns);
        if turns.begin() {
            lock(&self.0.group).resume();
        }
    }

    pub(super) fn end_turn(&self) {
        let mut turns = lock(&self.0.turns);
        if turns.end() {
            lock(&self.0.group).pause();
        }
    }

    pub(super) fn has_children(&self) -> bool {
        lock(&self.0.members).len() > 1
    }

    /// The limit that the group passed, in words that follow its name.
    pub(super) fn breach(&self) -> Option<String> {
        self.0.breach.get().cloned()
    }
}

impl Watchdog {
    pub(super) fn watch(
        &self,
        registered: &RegisteredGroup,
        limits: GroupLimits,
    ) -> io::Result<Watch> {
        let (leader, guard) = registered.lock().pids();
        let watched = Arc::new(WatchedGroup {
            group: Arc::clone(&registered.group),
            leader,
            guard,
            limits,
            members: Mutex::new(vec![leader]),
            cpu_time: Mutex::new(cpu_time(leader).unwrap_or_default()),
            turns: Mutex::new(Turns::new()),
            breach: OnceLock::new(),
        });

        let mut groups = lock(&self.groups);
        if groups.is_empty() {
            let processes = registered.processes.clone();
            thread::Builder::new().spawn(move || run_watchdog(&processes))?;
        }
        groups.push(Arc::downgrade(&watched));
        Ok(Watch(watched))
    }

    /// Measures one group without waiting for the thread.
    pub(super) fn measure_now(&self, watch: &Watch) -> io::Result<()> {
        if self.has_new_processes()? {
            let groups = upgrade_all(&lock(&self.groups));
            list_members(&groups)?;
        }
        watch.0.enforce_limits()
    }

    /// Whether the system has started a process since the last call.
    fn has_new_processes(&self) -> io::Result<bool> {
        let loadavg = fs::read_to_string("/proc/loadavg")?;
        let newest = loadavg.rsplit(' ').next().map(str::to_owned);
        let mut known = lock(&self.newest_pid);
        let has_changed = *known != newest;
        *known = newest;
        Ok(has_changed)
    }

    fn on_tick(&self, tick: u32, groups: &[Arc<WatchedGroup>]) -> io::Result<()> {
        let is_measuring = tick.is_multiple_of(TICKS_PER_MEASUREMENT);
        if self.has_new_processes()? || is_measuring {
            list_members(groups)?;
        }

        if is_measuring {
            for group in groups {
                if group.check_cpu_time() || tick == TICKS_PER_IDLE_MEASUREMENT {
                    group.enforce_limits()?;
                }
            }
        }
        Ok(())
    }
}

fn upgrade_all(groups: &[Weak<WatchedGroup>]) -> Vec<Arc<WatchedGroup>> {
    groups.iter().filter_map(Weak::upgrade).collect()
}

/// The watchdog's thread. It ends when no group is left to watch.
fn run_watchdog(processes: &Processes) {
    // Only root may raise a priority. A fork bomb of root's has no `RLIMIT_NPROC`, and must not starve
    // this thread.
    let _ = rustix::process::setpriority_process(Some(rustix::thread::gettid()), -20);

    let watchdog = processes.watchdog();
    for tick in (1..=TICKS_PER_IDLE_MEASUREMENT).cycle() {
        thread::sleep(TICK);
        let groups = {
            let mut groups = lock(&watchdog.groups);
            groups.retain(|group| group.strong_count() > 0);
            if groups.is_empty() {
                return;
            }
            upgrade_all(&groups)
        };

        if let Err(error) = watchdog.on_tick(tick, &groups) {
            processes.fail_for_shortage(format!("cannot measure the bots: {error}"));
        }
    }
}

/// Finds each group's processes in one pass over `/proc`, and kills a group that has too many.
fn list_members(groups: &[Arc<WatchedGroup>]) -> io::Result<()> {
    let mut by_leader: HashMap<_, _> = groups
        .iter()
        .map(|group| (group.leader, (group, Vec::new())))
        .collect();

    for pid in all_pids()? {
        if let Some((group, members)) = by_leader.get_mut(&group_of(pid))
            && Some(pid) != group.guard
        {
            members.push(pid);
            if group.limits.quota.is_some() && members.len() > Quota::MAX_PROCESSES {
                group.kill_for(&format!("{} processes", Quota::MAX_PROCESSES));
            }
        }
    }

    for (group, members) in by_leader.into_values() {
        *lock(&group.members) = members;
    }
    Ok(())
}

impl WatchedGroup {
    /// Kills the group. The first limit that it passed is the one that is reported.
    fn kill_for(&self, limit: &str) {
        self.breach
            .get_or_init(|| format!("passed its limit of {limit}"));
        lock(&self.group).kill();
    }

    /// Pauses it if it has computed out of turn. Returns whether it has used enough CPU time to have
    /// grown since this last returned true.
    fn check_cpu_time(&self) -> bool {
        let now: Duration = lock(&self.members)
            .iter()
            .filter_map(|&pid| cpu_time(pid))
            .sum();
        let mut before = lock(&self.cpu_time);
        if now.abs_diff(*before) < MIN_BUSY_TIME {
            return false;
        }
        let used = now.saturating_sub(*before);
        *before = now;

        let mut turns = lock(&self.turns);
        if self.limits.keeps_to_turns && turns.check(used) {
            lock(&self.group).pause();
        }
        true
    }

    fn enforce_limits(&self) -> io::Result<()> {
        let Some(memory) = self.limits.memory else {
            return Ok(());
        };
        let members = lock(&self.members).clone();
        let usage = Usage::of(&members)?;
        if usage.memory > memory {
            self.kill_for(&format!("{memory} of memory"));
        }

        let Some(quota) = &self.limits.quota else {
            return Ok(());
        };
        if usage.threads > Quota::MAX_THREADS {
            self.kill_for(&format!("{} threads", Quota::MAX_THREADS));
        }
        if !is_within_disk_quota(quota, &members)? {
            self.kill_for(&format!("{} on disk in {} files", quota.disk, quota.files));
        }
        Ok(())
    }
}
