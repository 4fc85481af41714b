//! The distribution of one strategy's shots.

use crate::difference::Difference;
use crate::interval::Interval;
use crate::moments::Moments;

/// How many games took each number of shots.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Histogram {
    counts: Vec<u64>,
    games: u64,
}

/// The summary of one strategy's games. A figure that too few games leave undefined is `None`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Summary {
    /// The number of games.
    pub games: u64,
    /// The mean number of shots.
    pub mean: Option<f64>,
    /// The mean's t interval.
    pub interval: Option<Interval>,
    /// The standard deviation, dividing by n − 1.
    pub sd: Option<f64>,
    /// The shortest game.
    pub min: Option<u16>,
    /// The fewest shots that are enough for half of the games.
    pub median: Option<u16>,
    /// The fewest shots that are enough for 90% of the games.
    pub p90: Option<u16>,
    /// The fewest shots that are enough for 99% of the games.
    pub p99: Option<u16>,
    /// The longest game.
    pub max: Option<u16>,
}

impl Histogram {
    /// Counts `games` more games of this many shots. The total stops at `u64::MAX`.
    #[inline]
    pub fn add(&mut self, shots: u16, games: u64) {
        let games = games.min(u64::MAX - self.games);
        let index = usize::from(shots);
        if games > 0 {
            if index >= self.counts.len() {
                self.counts.resize(index + 1, 0);
            }
            self.counts[index] += games;
            self.games += games;
        }
    }

    /// The number of games.
    pub fn games(&self) -> u64 {
        self.games
    }

    /// The number of games that took exactly this many shots.
    pub fn count(&self, shots: u16) -> u64 {
        self.counts.get(usize::from(shots)).copied().unwrap_or(0)
    }

    /// Each number of shots that occurred, from the fewest, with its number of games.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (u16, u64)> + Clone {
        let bins = self.counts.iter().enumerate();
        bins.filter(|&(_, &games)| games > 0)
            .map(|(shots, &games)| (shots as u16, games))
    }

    /// The fewest shots whose cumulative share reaches `percent`.
    pub fn quantile(&self, percent: u8) -> Option<u16> {
        let needed = u128::from(self.games) * u128::from(percent);
        let mut seen = 0;
        for (shots, games) in self.iter() {
            seen += u128::from(games);
            if 100 * seen >= needed {
                return Some(shots);
            }
        }
        None
    }

    /// The mean, its interval and the quantiles.
    pub fn summary(&self) -> Summary {
        let sample = self.moments().sample();
        Summary {
            games: self.games,
            mean: sample.mean,
            interval: Difference::of(sample).interval,
            sd: sample.sd(),
            min: self.quantile(0),
            median: self.quantile(50),
            p90: self.quantile(90),
            p99: self.quantile(99),
            max: self.quantile(100),
        }
    }

    pub(crate) fn moments(&self) -> Moments {
        let mut moments = Moments::default();
        for (shots, games) in self.iter() {
            moments.add(shots.into(), games);
        }
        moments
    }

    /// The games of each number of shots, from 0 to the longest game.
    pub(crate) fn counts(&self) -> &[u64] {
        &self.counts
    }
}

impl FromIterator<(u16, u64)> for Histogram {
    fn from_iter<Bins: IntoIterator<Item = (u16, u64)>>(bins: Bins) -> Histogram {
        let mut histogram = Histogram::default();
        for (shots, games) in bins {
            histogram.add(shots, games);
        }
        histogram
    }
}
