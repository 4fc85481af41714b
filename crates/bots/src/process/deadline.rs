use std::time::{Duration, Instant};

/// The longest that we sleep while waiting for a program.
pub(super) const LONGEST_WAIT: Duration = Duration::from_millis(50);

/// A time limit that runs only while we do. Whoever waits looks at it after every sleep, so a much
/// longer gap means that we were suspended or starved, and the program probably with us.
pub(crate) struct Deadline {
    limit: Duration,
    spent: Duration,
    looked: Instant,
}

impl Deadline {
    pub(crate) fn after(limit: Duration) -> Deadline {
        Deadline {
            limit,
            spent: Duration::ZERO,
            looked: Instant::now(),
        }
    }

    pub(crate) fn left(&mut self) -> Duration {
        let gap = self.skip();
        if gap <= 2 * LONGEST_WAIT {
            self.spent += gap;
        }
        self.limit.saturating_sub(self.spent)
    }

    /// Leaves the time since the last look uncounted, and returns it.
    pub(super) fn skip(&mut self) -> Duration {
        let before = std::mem::replace(&mut self.looked, Instant::now());
        self.looked - before
    }

    /// The time that was counted up to the last look.
    pub(crate) fn spent(&self) -> Duration {
        self.spent
    }

    /// The limit as a flag takes it.
    pub(crate) fn limit(&self) -> humantime::FormattedDuration {
        humantime::format_duration(self.limit)
    }

    /// How long to sleep while waiting for something that wakes nobody: the longer it has taken,
    /// the longer the nap.
    pub(crate) fn nap(&self) -> Duration {
        const SHORTEST: Duration = Duration::from_micros(20);
        (self.spent / 4).max(SHORTEST)
    }
}
