//! Intervals that hold at every number of games at once, so that a run may stop when it likes.

use libm::{log, log1p};

use crate::ALPHA;
use crate::interval::Interval;
use crate::moments::Sample;
use crate::verdict::{Finding, Verdict};

/// The interval leans on the sample's standard deviation, which fewer games know too poorly.
pub const FIRST_LOOK: u64 = 200;
const LOOK_EVERY: u64 = 100;
/// The number of games at which the interval is closest to an ordinary one.
const TIGHTEST_AT: f64 = 2000.0;

/// Whether a run may stop after exactly this many games.
pub fn is_look(games: u64) -> bool {
    games >= FIRST_LOOK && games.is_multiple_of(LOOK_EVERY)
}

/// Robbins's normal-mixture boundary, with the error rate split over a run's pairs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Boundary {
    twice_log_odds: f64,
    prior_games: f64,
    margin: f64,
}

impl Boundary {
    pub(crate) fn new(pairs: usize, margin: f64) -> Boundary {
        let twice_log_odds = 2.0 * log(pairs.max(1) as f64 / ALPHA);
        Boundary {
            twice_log_odds,
            prior_games: TIGHTEST_AT / (twice_log_odds + log1p(twice_log_odds)),
            margin,
        }
    }

    pub(crate) fn decides(self, differences: Sample) -> bool {
        self.decision(differences).is_some()
    }

    pub(crate) fn finding(self, differences: Sample) -> Finding {
        let undecided = || Verdict::cannot_tell(differences.count, self.games_to_tell(differences));
        Finding {
            difference: differences.mean,
            interval: self.interval(differences),
            p_holm: None,
            verdict: self.decision(differences).unwrap_or_else(undecided),
        }
    }

    /// The half-width, in standard deviations.
    fn reach(self, games: f64) -> f64 {
        let growth = log1p(games / self.prior_games) + self.twice_log_odds;
        ((games + self.prior_games) * growth).sqrt() / games
    }

    fn interval(self, differences: Sample) -> Option<Interval> {
        let half_width = differences.sd()? * self.reach(differences.count as f64);
        Some(Interval::around(differences.mean?, half_width))
    }

    fn decision(self, differences: Sample) -> Option<Verdict> {
        let interval = self.interval(differences)?;
        if differences.count < FIRST_LOOK {
            None
        } else if !interval.contains(0.0) {
            Some(Verdict::of_real(interval.low))
        } else {
            (interval.high.max(-interval.low) <= self.margin).then_some(Verdict::Equal)
        }
    }

    /// Where the run would stop if the mean and the spread stayed as they are.
    fn games_to_tell(self, differences: Sample) -> Option<f64> {
        let (gap, sd) = (differences.mean?.abs(), differences.sd()?);
        let room = gap.max(self.margin - gap);
        let first = differences.count.max(FIRST_LOOK) as f64;
        std::iter::successors(Some(first), |games| Some(games * 1.02))
            .take_while(|&games| games < u64::MAX as f64)
            .find(|&games| sd * self.reach(games) <= room)
    }
}
