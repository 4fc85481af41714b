//! What a group's threads have done and waited for, from `/proc`. The fields are those of
//! proc_pid_stat(5) and of the kernel's `Documentation/scheduler/sched-stats.rst`.

use std::fs;
use std::path::Path;
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use super::clock::Activity;
use super::registry::RegisteredGroup;
use super::usage_linux::{Usage, all_pids, cpu_time, group_of, own_thread_cpu_time, read_lossy};
use crate::size::Size;

/// The unit of the times in a `stat` file.
const CLOCK_TICK: Duration = Duration::from_millis(10);
/// The places of `state`, `cutime` and `cstime` among the fields that follow the program's name.
const STATE_FIELD: usize = 0;
const CHILDREN_TIME_FIELDS: [usize; 2] = [13, 14];

pub(super) struct Sampler {
    leader: u32,
    /// Our own process in the group, which is not counted.
    guard: Option<u32>,
    /// The group's processes at the last sample.
    members: Vec<u32>,
    /// The totals at the last sample.
    totals: Activity,
    /// The thread of ours that waits for the program, and how long it had been queued by then.
    waiter: (ThreadId, Duration),
}

impl Sampler {
    pub(super) fn new(group: &RegisteredGroup) -> Sampler {
        let (leader, guard) = group.lock().pids();
        Sampler {
            leader,
            guard,
            members: vec![leader],
            totals: Activity::default(),
            waiter: current_waiter(),
        }
    }

    /// Called before each wait, since a program may pass from one worker to another.
    pub(super) fn note_waiter(&mut self) {
        if self.waiter.0 != thread::current().id() {
            self.waiter = current_waiter();
        }
    }

    /// What has happened since the last call, unless `/proc` cannot be read.
    pub(super) fn sample(&mut self) -> Option<Activity> {
        let mut members = all_pids().ok()?;
        members.retain(|&pid| group_of(pid) == self.leader && Some(pid) != self.guard);
        if members.is_empty() {
            return None;
        }

        let mut totals = Activity::default();
        for &pid in &members {
            add_process(pid, &mut totals);
        }
        let waiter = current_waiter();
        let own_delay = waiter.1.saturating_sub(self.waiter.1);
        let activity = Activity {
            cpu: totals.cpu.saturating_sub(self.totals.cpu),
            queued: totals.queued.saturating_sub(self.totals.queued) + own_delay,
            ..totals
        };

        self.members = members;
        self.totals = totals;
        self.waiter = waiter;
        Some(activity)
    }

    /// The memory that the processes of the last sample now have to themselves.
    pub(super) fn memory(&self) -> Size {
        Usage::of(&self.members).map_or(Size(0), |usage| usage.private)
    }
}

fn add_process(pid: u32, totals: &mut Activity) {
    let folder = format!("/proc/{pid}");
    let folder = Path::new(&folder);
    totals.cpu += cpu_time(pid).unwrap_or_default();

    // The children that it has reaped are no longer in the group.
    let stat = read_lossy(folder.join("stat")).unwrap_or_default();
    for index in CHILDREN_TIME_FIELDS {
        let ticks = stat_field(&stat, index).and_then(|field| field.parse().ok());
        totals.cpu += CLOCK_TICK * ticks.unwrap_or(0);
    }

    let threads = fs::read_dir(folder.join("task")).into_iter().flatten();
    for thread in threads.flatten() {
        let stat = read_lossy(thread.path().join("stat")).unwrap_or_default();
        match stat_field(&stat, STATE_FIELD) {
            Some("R") => totals.runnable += 1,
            Some("D") => totals.waits_for_disk = true,
            _ => {}
        }
        totals.queued += time_queued(&thread.path());
    }
}

/// The program's name is in brackets, and may itself hold spaces and brackets.
fn stat_field(stat: &str, index: usize) -> Option<&str> {
    let (_, fields) = stat.rsplit_once(')')?;
    fields.split_whitespace().nth(index)
}

/// How long a thread has waited for a processor in all. Some kernels do not keep that.
fn time_queued(thread: &Path) -> Duration {
    let schedstat = fs::read_to_string(thread.join("schedstat")).unwrap_or_default();
    let nanoseconds = schedstat
        .split(' ')
        .nth(1)
        .and_then(|text| text.parse().ok());
    Duration::from_nanos(nanoseconds.unwrap_or(0))
}

fn current_waiter() -> (ThreadId, Duration) {
    let queued = time_queued(Path::new("/proc/thread-self"));
    (thread::current().id(), queued)
}

/// Whether a thread that wants a processor gets less than a tenth of one. It computes to find out.
pub(super) fn is_host_overloaded() -> bool {
    const TRIAL: Duration = Duration::from_millis(300);
    let began = Instant::now();
    let cpu_before = own_thread_cpu_time();
    while began.elapsed() < TRIAL {
        std::hint::spin_loop();
    }
    own_thread_cpu_time().saturating_sub(cpu_before) < began.elapsed() / 10
}
