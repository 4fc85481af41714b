//! Waiting for a program, with only its own time on the clock.

use std::num::NonZero;
use std::thread;
use std::time::Duration;

use bship_core::{Setting, message};

use super::deadline::MAX_SLEEP;
use super::{Deadline, Process, sampler};

/// How long we wait for a program that was suspended while we were not.
const MAX_SUSPENSION: Duration = Duration::from_secs(60);
/// A program may always have this many threads at work, or two for each core.
const MIN_FAIR_THREADS: usize = 8;

impl Process {
    /// Gives the program its turn, pumps once, and counts the time that was its own.
    pub(crate) fn wait(&mut self, deadline: &mut Deadline, timeout: Duration) {
        if let Some(watch) = &self.watch {
            watch.begin_turn();
        }
        self.sampler.note_waiter();
        let has_spoken = self.pump(timeout);
        let gap = deadline.lap();
        if !has_spoken && self.group.lock().is_suspended() {
            self.bear_suspension(gap);
            return;
        }
        self.suspended_for = Duration::ZERO;

        let had_time = !deadline.remaining().is_zero();
        let before = self.clock.reading();
        self.clock.advance(gap);
        deadline.add_wait(gap);
        if !had_time {
            return;
        }

        let seems_late = self.clock.reading() - before >= deadline.remaining();
        if seems_late || self.clock.is_due() {
            self.settle_clock(has_spoken);
        }
        deadline.follow(before, self.clock.reading());
        if deadline.is_overdue() {
            self.end_overdue_wait(deadline);
        }
    }

    /// Says that we want nothing more of it until the next [`wait`](Process::wait).
    pub(crate) fn end_turn(&self) {
        if let Some(watch) = &self.watch {
            watch.end_turn();
        }
    }

    /// Its own time in all of our waits so far.
    pub(crate) fn time_used(&self) -> Duration {
        self.clock.reading()
    }

    fn settle_clock(&mut self, has_spoken: bool) {
        let activity = self.sampler.sample();
        self.clock.settle(activity, has_spoken);

        // The system shares the processors by thread, so many threads would crowd out other bots.
        let threads = activity.map_or(0, |activity| activity.runnable);
        if self.is_untrusted && threads > MIN_FAIR_THREADS {
            let cores = thread::available_parallelism().map_or(1, NonZero::get);
            if threads > 2 * cores {
                self.group.lock().weigh_as_one(threads);
            }
        }
    }

    fn bear_suspension(&mut self, gap: Duration) {
        self.suspended_for += gap.min(MAX_SLEEP);
        if self.suspended_for > MAX_SUSPENSION {
            self.group.processes.fail(format!(
                "`{}` was suspended while the run went on; suspend the whole job, or none of it",
                self.name
            ));
            self.give_up();
        }
    }

    /// A program's clock has all but stood still. Either the host is overloaded, or the program has
    /// found a way to look held up, which must not let it stall or stop the run.
    fn end_overdue_wait(&mut self, deadline: &mut Deadline) {
        self.group.lock().pause();
        let is_overloaded = sampler::is_host_overloaded();
        self.group.lock().resume();
        if is_overloaded {
            let name = &self.name;
            self.group.processes.fail(message!(
                "the machine is too busy to run `{name}`; wait for its other work, or lower ",
                Setting::Threads
            ));
        }
        deadline.expire();
    }
}
