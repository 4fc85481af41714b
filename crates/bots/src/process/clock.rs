//! A program's own time: what it spends computing or asleep while we wait for it, but not what it
//! spends waiting for a processor or a disk. On an idle host that is the wall's time.
//!
//! Asking the system costs more than most answers take. So time is first counted in full, and after
//! every [`MAX_SLEEP`] of it, and before any timeout, the count is *settled* against what the program
//! did meanwhile. Where the system does not tell, the wall's time stands.

use std::time::Duration;

use super::deadline::MAX_SLEEP;

/// What a program's processes have done since they were last sampled.
#[derive(Clone, Copy, Default)]
pub(super) struct Activity {
    pub(super) cpu: Duration,
    /// How long its threads, and the one of ours that waits for it, have waited for a processor.
    /// The system adds such a wait only once it is over, and forgets those of threads that end.
    pub(super) queued: Duration,
    /// How many of its threads are on a processor or waiting for one.
    pub(super) runnable: usize,
    pub(super) waits_for_disk: bool,
}

#[derive(Default)]
pub(super) struct Clock {
    settled: Duration,
    /// The time since then for which we were awake to watch.
    watched: Duration,
    /// The time since then for which we were suspended or starved, and the program probably with us.
    unwatched: Duration,
}

impl Clock {
    /// The program's time so far. Settling may lower it.
    pub(super) fn reading(&self) -> Duration {
        self.settled + self.watched
    }

    /// Adds the wall's time between two looks at the program.
    pub(super) fn advance(&mut self, gap: Duration) {
        if gap <= 2 * MAX_SLEEP {
            self.watched += gap;
        } else {
            self.unwatched += gap;
        }
    }

    pub(super) fn is_due(&self) -> bool {
        self.watched + self.unwatched >= MAX_SLEEP
    }

    /// Takes the host's delays off the count. A program that `has_spoken` is no longer in the state
    /// in which it kept us waiting, so only the recorded waits speak for it.
    pub(super) fn settle(&mut self, activity: Option<Activity>, has_spoken: bool) {
        let watched = std::mem::take(&mut self.watched);
        let unwatched = std::mem::take(&mut self.unwatched);
        let Some(activity) = activity else {
            self.settled += watched;
            return;
        };

        // Threads that compute side by side use a second once.
        let computed = activity.cpu.min(watched + unwatched);
        let is_held_up = !has_spoken && (activity.runnable > 0 || activity.waits_for_disk);
        if is_held_up {
            self.settled += computed;
        } else {
            self.settled += computed.max(watched.saturating_sub(activity.queued));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn computing_and_sleeping_count_and_the_hosts_delays_do_not() {
        let activity = |cpu, queued, runnable| Activity {
            cpu: Duration::from_millis(cpu),
            queued: Duration::from_millis(queued),
            runnable,
            waits_for_disk: false,
        };
        let reading_a_disk = Activity {
            waits_for_disk: true,
            ..activity(2, 0, 0)
        };
        for (case, gap, activity, has_spoken, expected) in [
            ("asleep", 50, Some(activity(0, 0, 0)), false, 50),
            ("computing", 50, Some(activity(50, 0, 1)), false, 50),
            ("on four cores", 50, Some(activity(200, 0, 4)), false, 50),
            ("own threads", 50, Some(activity(50, 900, 64)), true, 50),
            ("still queued", 50, Some(activity(1, 0, 1)), false, 1),
            ("was queued", 50, Some(activity(1, 45, 0)), true, 5),
            ("slept, spoke", 50, Some(activity(1, 0, 1)), true, 50),
            ("disk", 50, Some(reading_a_disk), false, 2),
            ("we stalled", 900, Some(activity(300, 0, 0)), true, 300),
            ("unknown", 50, None, false, 50),
            ("suspended", 900, None, false, 0),
        ] {
            let mut clock = Clock::default();
            clock.advance(Duration::from_millis(gap));
            assert!(clock.is_due());
            clock.settle(activity, has_spoken);
            assert_eq!(clock.reading().as_millis(), expected, "{case}");
        }
    }
}
