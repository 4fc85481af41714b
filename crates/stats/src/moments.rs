/// The exact sums from which a mean and a variance follow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Moments {
    pub(crate) count: u64,
    pub(crate) sum: i128,
    pub(crate) squares: i128,
}

impl Moments {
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

    /// Divides by n − 1, and is exactly 0 if all values are the same.
    pub(crate) fn variance(self) -> Option<f64> {
        let freedom = self.count.checked_sub(1).filter(|&freedom| freedom > 0)?;
        // Moving the origin to the mean's whole part leaves the floats nothing large to cancel.
        let count = i128::from(self.count);
        let (whole, rest) = (self.sum / count, self.sum % count);
        let squares = self.squares - whole * (self.sum + rest);
        let rest = rest as f64;
        Some((squares as f64 - rest * rest / count as f64).max(0.0) / freedom as f64)
    }

    pub(crate) fn sample(self) -> Sample {
        Sample {
            count: self.count,
            mean: self.mean(),
            variance: self.variance(),
        }
    }
}

/// What a test needs to know of some values.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sample {
    pub(crate) count: u64,
    pub(crate) mean: Option<f64>,
    pub(crate) variance: Option<f64>,
}

impl Sample {
    pub(crate) fn sd(self) -> Option<f64> {
        self.variance.map(f64::sqrt)
    }

    /// The variance of the mean.
    pub(crate) fn squared_error(self) -> Option<f64> {
        Some(self.variance? / self.count as f64)
    }
}
