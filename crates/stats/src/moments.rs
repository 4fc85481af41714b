//! Means and variances from exact integer sums.

/// The exact sums from which a mean and a variance follow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Moments {
    pub(crate) count: u64,
    pub(crate) sum: i128,
    pub(crate) squares: i128,
}

impl Moments {
    /// Counts a value `weight` times.
    #[inline]
    pub(crate) fn add(&mut self, value: i64, weight: u64) {
        let weighted = i128::from(value) * i128::from(weight);
        self.count = self.count.saturating_add(weight);
        self.sum += weighted;
        self.squares += weighted * i128::from(value);
    }

    pub(crate) fn mean(self) -> Option<f64> {
        (self.count > 0).then(|| self.sum as f64 / self.count as f64)
    }

    /// The sample variance, which divides by n − 1 and is exactly 0 if all values are the same.
    pub(crate) fn variance(self) -> Option<f64> {
        if self.count < 2 {
            return None;
        }
        // Moving the origin to the mean's whole part leaves the floats nothing large to cancel.
        let count = i128::from(self.count);
        let whole = self.sum / count;
        let rest = self.sum % count;
        let squares = self.squares - whole * (self.sum + rest);
        let rest = rest as f64;
        Some((squares as f64 - rest * rest / count as f64).max(0.0) / (self.count - 1) as f64)
    }

    pub(crate) fn sample(self) -> Sample {
        Sample {
            count: self.count,
            mean: self.mean(),
            variance: self.variance(),
            games_each: 1,
            repeated_layouts: None,
        }
    }
}

/// The summary of some values that a test needs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sample {
    pub(crate) count: u64,
    pub(crate) mean: Option<f64>,
    pub(crate) variance: Option<f64>,
    /// The games that each value is the mean of: a match's, or 1.
    pub(crate) games_each: u64,
    /// Present if the values go round the same layouts. `variance` then allows for that: it is the
    /// variance of as many independent values whose mean is as uncertain.
    pub(crate) repeated_layouts: Option<RepeatedLayouts>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct RepeatedLayouts {
    pub(crate) count: u64,
    /// The plain variance of the sample's values.
    pub(crate) plain_variance: f64,
}

impl Sample {
    /// Turns a sample of sums, each of `games_each` games, into the sample of their means.
    pub(crate) fn per_game(self, games_each: u64) -> Sample {
        let games = games_each as f64;
        Sample {
            mean: self.mean.map(|mean| mean / games),
            variance: self.variance.map(|variance| variance / (games * games)),
            games_each,
            ..self
        }
    }

    /// The number of independent units, which sets the degrees of freedom.
    pub(crate) fn units(self) -> u64 {
        self.repeated_layouts
            .map_or(self.count, |layouts| layouts.count.min(self.count))
    }

    /// The sign test's p-value, if the values are not 0 and do not vary.
    pub(crate) fn p_without_spread(self) -> Option<f64> {
        (self.count > 0).then(|| libm::exp2(1.0 - self.units() as f64))
    }

    pub(crate) fn games(self) -> u64 {
        self.count.saturating_mul(self.games_each)
    }

    pub(crate) fn sd(self) -> Option<f64> {
        self.variance.map(f64::sqrt)
    }

    /// The variance of the mean.
    pub(crate) fn squared_error(self) -> Option<f64> {
        Some(self.variance? / self.count as f64)
    }
}
