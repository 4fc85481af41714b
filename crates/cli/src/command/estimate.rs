//! The time that a job has left, for its progress line.
//!
//! Games finish in bursts: those of a slow bot take minutes each, and those that a folder already
//! has take no time. So the pace is the mean over the later half or more of the time so far, which
//! is long enough to span the bursts and forgets a quick start.

use std::time::{Duration, Instant};

/// No pace is told from less time than this.
const MIN_SPAN: Duration = Duration::from_secs(1);

#[derive(Clone, Copy)]
struct Mark {
    time: Instant,
    done: u64,
}

pub(super) struct Estimate {
    start: Mark,
    /// Moments at which a game finished, each at least twice as far from the start as the one before.
    marks: Vec<Mark>,
    /// When the latest game finished.
    latest: Mark,
}

impl Estimate {
    /// The games that are `done` already do not count towards the pace.
    pub(super) fn new(time: Instant, done: u64) -> Estimate {
        let start = Mark { time, done };
        Estimate {
            start,
            marks: vec![start],
            latest: start,
        }
    }

    /// Notes the progress, and returns the time left, unless no game has finished yet.
    pub(super) fn time_left(&mut self, time: Instant, done: u64, total: u64) -> Option<Duration> {
        // The count goes back when a stage starts over, as on the next file.
        if done < self.latest.done {
            *self = Estimate::new(time, done);
        }

        let start = self.start.time;
        let elapsed = time - start;
        if done > self.latest.done {
            self.latest = Mark { time, done };
            if elapsed >= 2 * (self.marks.last()?.time - start) {
                self.marks.push(self.latest);
            }
        }
        if elapsed < MIN_SPAN {
            return None;
        }

        let is_early = |mark: &&Mark| mark.time - start <= elapsed / 2 && mark.done < done;
        let since = self.marks.iter().rfind(is_early)?;
        let games = (done - since.done) as f64;
        let pace_so_far = (self.latest.time - since.time).as_secs_f64() / games;
        // The game that is being played counts once it has taken longer than the others.
        let pace_with_next = (time - since.time).as_secs_f64() / (games + 1.0);
        let seconds_a_game = pace_so_far.max(pace_with_next);
        Duration::try_from_secs_f64(seconds_a_game * total.saturating_sub(done) as f64).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The seconds left after each second, given the games that are done by then.
    fn estimates(seconds: u64, total: u64, done: impl Fn(u64) -> u64) -> Vec<Option<u64>> {
        let start = Instant::now();
        let mut estimate = Estimate::new(start, done(0));
        let at = |second| start + Duration::from_secs(second);
        (0..=seconds)
            .map(|second| estimate.time_left(at(second), done(second), total))
            .map(|left| left.map(|left| left.as_secs_f64().round() as u64))
            .collect()
    }

    #[test]
    fn a_slow_bot_has_no_estimate_before_its_first_game_and_a_true_one_after() {
        let left = estimates(3000, 100, |second| second / 75);
        assert!(left[..75].iter().all(Option::is_none));
        assert_eq!(left[75], Some(99 * 75));
        for (second, estimate) in left.iter().enumerate().skip(600) {
            let ratio = estimate.unwrap() as f64 / (7500 - second) as f64;
            assert!((0.8..1.25).contains(&ratio), "{second}: {ratio}");
        }
    }

    #[test]
    fn games_that_were_kept_do_not_count_towards_the_pace() {
        assert_eq!(estimates(10, 1000, |second| 500 + second)[10], Some(490));
        let read_at_once = |second: u64| 500 * second.min(1) + second;
        assert_eq!(estimates(10, 1000, read_at_once)[10], Some(490));
    }

    #[test]
    fn a_new_stage_has_its_own_pace() {
        let done = |second: u64| {
            if second < 10 {
                100 * second
            } else {
                second - 10
            }
        };
        assert_eq!(estimates(20, 1000, done)[20], Some(990));
    }
}
