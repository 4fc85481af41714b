//! Intervals that hold at every number of games at once, so that a run may stop when it likes.

use libm::{log, log1p};

use crate::ALPHA;
use crate::interval::Interval;
use crate::moments::Sample;
use crate::student::t_of_normal_deviate;
use crate::verdict::{Finding, Verdict};

/// The fewest games after which a run may stop. The interval uses the sample's standard deviation,
/// which fewer games estimate too poorly.
pub const FIRST_LOOK: u64 = 200;
const GAMES_BETWEEN_LOOKS: u64 = 100;
const MATCHES_BETWEEN_LOOKS: u64 = 10;
/// The number of games at which the interval is closest to an ordinary one.
const TIGHTEST_AT: u64 = 2000;

/// Whether a run may stop after exactly this many games.
pub fn is_look(games: u64) -> bool {
    Looks(1).is_at(games)
}

/// When a run in matches of this many games may stop, counted in matches. A plain game is a match
/// of one.
#[derive(Clone, Copy)]
pub(crate) struct Looks(pub(crate) u64);

impl Looks {
    /// Fewer matches say too little of how matches differ, however long they are.
    pub(crate) const MIN_MATCHES: u64 = 20;

    pub(crate) fn is_at(self, matches: u64) -> bool {
        let step = if self.0 == 1 {
            GAMES_BETWEEN_LOOKS
        } else {
            MATCHES_BETWEEN_LOOKS
        };
        matches >= self.first() && matches.is_multiple_of(step)
    }

    fn first(self) -> u64 {
        FIRST_LOOK.div_ceil(self.0).max(Looks::MIN_MATCHES)
    }

    fn tightest_at(self) -> f64 {
        (TIGHTEST_AT / self.0).max(5 * Looks::MIN_MATCHES) as f64
    }
}

/// Robbins's normal-mixture boundary, with the error rate split over a run's pairs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Boundary {
    /// The error rate of one pair.
    alpha: f64,
    twice_log_odds: f64,
    margin: f64,
}

impl Boundary {
    pub(crate) fn new(pairs: usize, margin: f64) -> Boundary {
        Boundary {
            alpha: ALPHA / pairs.max(1) as f64,
            twice_log_odds: 2.0 * log(pairs.max(1) as f64 / ALPHA),
            margin,
        }
    }

    pub(crate) fn decides(self, differences: Sample) -> bool {
        self.decision(differences).is_some()
    }

    pub(crate) fn finding(self, differences: Sample) -> Finding {
        let verdict = self.decision(differences).unwrap_or_else(|| {
            Verdict::cannot_tell(differences.games(), self.games_to_tell(differences))
        });
        Finding {
            difference: differences.mean,
            interval: self.interval(differences),
            p_holm: None,
            verdict,
        }
    }

    /// The half-width, in standard deviations.
    fn reach(self, count: f64, looks: Looks) -> f64 {
        let prior = looks.tightest_at() / (self.twice_log_odds + log1p(self.twice_log_odds));
        let growth = log1p(count / prior) + self.twice_log_odds;
        ((count + prior) * growth).sqrt() / count
    }

    fn interval(self, differences: Sample) -> Option<Interval> {
        let mut sd = differences.sd()?;
        let count = differences.count as f64;
        let mut reach = self.reach(count, Looks(differences.games_each));
        if let Some(layouts) = differences.repeated_layouts {
            // Among many looks, a few layouts will at some time agree more closely than they should.
            sd = sd.max(layouts.plain_variance.sqrt());
            // However many games there are, the error is known only as well as the layouts tell it.
            let degrees = (differences.units() - 1) as f64;
            reach = t_of_normal_deviate(reach * count.sqrt(), degrees) / count.sqrt();
        }
        let half_width = sd * reach;
        Some(Interval::around(differences.mean?, half_width))
    }

    fn decision(self, differences: Sample) -> Option<Verdict> {
        let interval = self.interval(differences)?;
        let is_too_early = differences.count < Looks(differences.games_each).first();
        // A few layouts can agree exactly by chance.
        let agrees_by_chance = differences.repeated_layouts.is_some()
            && interval.half_width() == 0.0
            && differences.p_without_spread()? >= self.alpha;

        if is_too_early || agrees_by_chance {
            None
        } else if !interval.contains(0.0) {
            Some(Verdict::from_sign(interval.low))
        } else if interval.high.max(-interval.low) <= self.margin {
            Some(Verdict::Equal)
        } else {
            None
        }
    }

    /// Where the run would stop if the mean and the spread stayed as they are.
    fn games_to_tell(self, differences: Sample) -> Option<f64> {
        if differences.repeated_layouts.is_some() {
            return None;
        }
        let gap = differences.mean?.abs();
        let sd = differences.sd()?;
        // The interval must either clear 0 or fit within the margin, whichever comes first.
        let room = gap.max(self.margin - gap);
        let looks = Looks(differences.games_each);
        let first = differences.count.max(looks.first()) as f64;
        std::iter::successors(Some(first), |count| Some(count * 1.02))
            .take_while(|&count| count < u64::MAX as f64)
            .find(|&count| sd * self.reach(count, looks) <= room)
            .map(|count| count * differences.games_each as f64)
    }
}
