//! The difference between two means: paired, or by Welch's test.

use libm::{exp, lgamma};

use crate::histogram::Histogram;
use crate::interval::Interval;
use crate::moments::{Moments, Sample};
use crate::student::{critical_t, two_sided_p};

/// One mean less another, tested alone. A figure that too few games leave undefined is `None`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Difference {
    /// The games on each side; the lesser number if they differ.
    pub games: u64,
    /// The first mean less the second.
    pub mean: Option<f64>,
    /// Its standard error.
    pub error: Option<f64>,
    /// Its t interval.
    pub interval: Option<Interval>,
    /// The two-sided p-value, not adjusted for other tests.
    pub p: Option<f64>,
    /// Whether its games went round the same layouts, so that more games would tell little.
    pub repeats_layouts: bool,
}

impl Difference {
    /// The one-sample t-test against 0; the sign test if the values do not vary.
    pub(crate) fn of(differences: Sample) -> Difference {
        let test = Difference::test(
            differences.games(),
            differences.mean,
            differences.squared_error().map(f64::sqrt),
            differences.units() as f64 - 1.0,
            differences.p_without_spread(),
        );
        Difference {
            repeats_layouts: differences.repeated_layouts.is_some(),
            ..test
        }
    }

    /// `p_without_spread` stands in for the t-test where that would divide by zero.
    fn test(
        games: u64,
        mean: Option<f64>,
        error: Option<f64>,
        degrees: f64,
        p_without_spread: Option<f64>,
    ) -> Difference {
        let estimate = mean.zip(error);
        let interval =
            estimate.map(|(mean, error)| Interval::around(mean, critical_t(degrees) * error));
        let p = match estimate {
            Some((mean, error)) if error > 0.0 => Some(two_sided_p(mean / error, degrees)),
            _ if mean == Some(0.0) => p_without_spread.and(Some(1.0)),
            _ => p_without_spread.map(|p| p.min(1.0)),
        };
        Difference {
            games,
            mean,
            error,
            interval,
            p,
            repeats_layouts: false,
        }
    }
}

/// Games that two strategies played on the same layouts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Paired(Moments);

impl Paired {
    /// Counts one layout's two games.
    #[inline]
    pub fn add(&mut self, first: u16, second: u16) {
        self.0.add(i64::from(first) - i64::from(second), 1);
    }

    /// The paired t-test of the first less the second; the sign test if no two differences differ.
    pub fn difference(&self) -> Difference {
        Difference::of(self.0.sample())
    }
}

/// Welch's test of the first mean less the second, for games on different layouts. If neither side
/// varies, the p-value is the chance that a random split of all the games parts them so cleanly.
pub fn welch(first: &Histogram, second: &Histogram) -> Difference {
    unpaired(first.moments().sample(), second.moments().sample())
}

pub(crate) fn unpaired(first: Sample, second: Sample) -> Difference {
    let m = first.units() as f64;
    let n = second.units() as f64;
    let mean = first.mean.zip(second.mean).map(|(a, b)| a - b);
    let squared_errors = first.squared_error().zip(second.squared_error());
    // The Welch–Satterthwaite degrees of freedom.
    let degrees = squared_errors.map_or(0.0, |(a, b)| {
        (a + b) * (a + b) / (a * a / (m - 1.0) + b * b / (n - 1.0))
    });
    let error = squared_errors.map(|(a, b)| (a + b).sqrt());

    let clean_split = 2.0 * exp(lgamma(m + 1.0) + lgamma(n + 1.0) - lgamma(m + n + 1.0));
    let games = first.games().min(second.games());
    Difference {
        repeats_layouts: first.repeated_layouts.or(second.repeated_layouts).is_some(),
        ..Difference::test(games, mean, error, degrees, error.map(|_| clean_split))
    }
}
