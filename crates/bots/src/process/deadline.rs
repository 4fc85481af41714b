//! A time limit that does not count the time for which we were suspended.

use std::time::{Duration, Instant};

/// The longest that we sleep while waiting for a program.
pub(super) const MAX_SLEEP: Duration = Duration::from_millis(50);

/// A time limit that runs only while we do. Whoever waits checks it after every sleep, so a much
/// longer gap means that we were suspended or starved, and the program probably with us.
pub(crate) struct Deadline {
    limit: Duration,
    /// The time that was counted up to `last_check`.
    counted: Duration,
    last_check: Instant,
}

impl Deadline {
    pub(crate) fn after(limit: Duration) -> Deadline {
        Deadline {
            limit,
            counted: Duration::ZERO,
            last_check: Instant::now(),
        }
    }

    /// Checks the clock, and returns the time that counts so far.
    pub(crate) fn elapsed(&mut self) -> Duration {
        let gap = self.skip();
        if gap <= 2 * MAX_SLEEP {
            self.counted += gap;
        }
        self.counted
    }

    /// Checks the clock, and returns the time that is left.
    pub(crate) fn remaining(&mut self) -> Duration {
        let elapsed = self.elapsed();
        self.limit.saturating_sub(elapsed)
    }

    /// Leaves the time since the last check uncounted, and returns it.
    pub(super) fn skip(&mut self) -> Duration {
        let now = Instant::now();
        let gap = now - self.last_check;
        self.last_check = now;
        gap
    }

    /// The limit, written as a flag takes it.
    pub(crate) fn limit(&self) -> humantime::FormattedDuration {
        humantime::format_duration(self.limit)
    }

    /// How long to sleep while waiting for something that does not wake us. It is an exponential
    /// back-off: a quarter of the time so far.
    pub(crate) fn poll_interval(&self) -> Duration {
        const MIN_INTERVAL: Duration = Duration::from_micros(20);
        (self.counted / 4).max(MIN_INTERVAL)
    }
}
