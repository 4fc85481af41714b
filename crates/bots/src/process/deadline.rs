//! A time limit on a program's own [clock](super::clock).

use std::time::{Duration, Instant};

/// The longest that we sleep while waiting for a program.
pub(super) const MAX_SLEEP: Duration = Duration::from_millis(50);

/// A wait may take this many times its limit on the wall's clock, within the bounds below.
const MAX_SLOWDOWN: u32 = 50;
const MIN_PATIENCE: Duration = Duration::from_secs(10);
const MAX_PATIENCE: Duration = Duration::from_mins(20);
/// Of a longer gap between two checks only this much is waiting. We were suspended for the rest.
const MAX_GAP: Duration = Duration::from_secs(1);

/// A time limit, which runs only within [`Process::wait`](super::Process::wait).
pub(crate) struct Deadline {
    limit: Duration,
    counted: Duration,
    /// Time that was counted, and then proved to be the host's delay.
    refunded: Duration,
    /// The time on the wall's clock.
    waited: Duration,
    last_check: Instant,
}

impl Deadline {
    pub(crate) fn after(limit: Duration) -> Deadline {
        Deadline {
            limit,
            counted: Duration::ZERO,
            refunded: Duration::ZERO,
            waited: Duration::ZERO,
            last_check: Instant::now(),
        }
    }

    pub(crate) fn remaining(&self) -> Duration {
        let allowed = self.limit.saturating_add(self.refunded);
        allowed.saturating_sub(self.counted)
    }

    /// How long we have waited, by the wall's clock.
    pub(crate) fn waited(&self) -> Duration {
        self.waited
    }

    /// The limit, written as a flag takes it.
    pub(crate) fn limit(&self) -> humantime::FormattedDuration {
        humantime::format_duration(self.limit)
    }

    /// How long to sleep while waiting for something that does not wake us. It is an exponential
    /// back-off: a quarter of the time so far.
    pub(crate) fn poll_interval(&self) -> Duration {
        const MIN_INTERVAL: Duration = Duration::from_micros(20);
        (self.waited / 4).max(MIN_INTERVAL)
    }

    /// The wall's time since the last call.
    pub(super) fn lap(&mut self) -> Duration {
        let now = Instant::now();
        let gap = now - self.last_check;
        self.last_check = now;
        gap
    }

    pub(super) fn add_wait(&mut self, gap: Duration) {
        self.waited += gap.min(MAX_GAP);
    }

    /// Follows the program's clock from one reading to the next, which may be lower.
    pub(super) fn follow(&mut self, before: Duration, after: Duration) {
        self.counted += after.saturating_sub(before);
        self.refunded += before.saturating_sub(after);
    }

    /// Whether the wall's clock has run so far ahead of the program's that the wait must end.
    pub(super) fn is_overdue(&self) -> bool {
        let patience = self.limit.saturating_mul(MAX_SLOWDOWN);
        self.waited.saturating_sub(self.limit) > patience.clamp(MIN_PATIENCE, MAX_PATIENCE)
    }

    pub(super) fn expire(&mut self) {
        self.counted += self.remaining();
    }
}
