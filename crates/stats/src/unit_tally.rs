//! The intervals and verdicts of a benchmark whose games are not all independent.

use crate::anytime::{Boundary, Looks};
use crate::head_to_head::{HeadToHead, Method, in_both_orders};
use crate::interval::Interval;
use crate::moments::{Moments, Sample};
use crate::student::{Z_95, critical_t};
use crate::tally::{Tally, pairs};
use crate::units::{UnitSums, Units};
use crate::verdict::Finding;

/// A benchmark's shots, added up by [unit](Units). It complements a [`Tally`] of the same games, which
/// has every figure that is not an interval or a verdict.
#[derive(Clone, Debug)]
pub struct UnitTally {
    units: Units,
    shots: Vec<UnitSums>,
    /// For each unordered pair.
    differences: Vec<UnitSums>,
    /// By the game's place in its match, and then by strategy.
    by_place: Vec<Moments>,
}

impl UnitTally {
    /// An empty tally for this many strategies.
    pub fn new(strategies: usize, units: Units) -> UnitTally {
        UnitTally {
            units,
            shots: vec![UnitSums::new(units); strategies],
            differences: vec![UnitSums::new(units); pairs(strategies).count()],
            by_place: vec![Moments::default(); strategies * units.match_length as usize],
        }
    }

    /// Counts the next game: the shots that each strategy took.
    pub fn add(&mut self, shots: &[u16]) {
        for (strategy, (sums, &own)) in self.shots.iter_mut().zip(shots).enumerate() {
            let place = sums.matches.open_games as usize;
            self.by_place[place * shots.len() + strategy].add(own.into(), 1);
            sums.add(own.into());
        }
        for ((one, other), sums) in pairs(shots.len()).zip(&mut self.differences) {
            sums.add(i64::from(shots[one]) - i64::from(shots[other]));
        }
    }

    /// The interval of a strategy's mean.
    pub fn interval(&self, strategy: usize) -> Option<Interval> {
        self.shots[strategy].mean().interval
    }

    /// As [`Tally::is_decided`]. It is never so within a match.
    pub fn is_decided(&self, margin: f64) -> bool {
        self.decides_all(margin, UnitSums::sample)
    }

    /// The same, but taking every game to have a layout of its own, as version 0.1.1 and earlier
    /// did. Their stored runs ended by this rule.
    pub fn is_decided_ignoring_layouts(&self, margin: f64) -> bool {
        self.decides_all(margin, |sums| sums.matches.sample())
    }

    /// Every ordered pair's finding, in the order of [`Tally::head_to_head`].
    pub fn findings(&self, method: Method) -> Vec<Finding> {
        let samples: Vec<Sample> = self.differences.iter().map(UnitSums::sample).collect();
        in_both_orders(self.shots.len(), method.findings(&samples))
    }

    /// The rows of a `tally` of the same games, with intervals and verdicts that count units.
    pub fn head_to_head(&self, tally: &Tally, method: Method) -> Vec<HeadToHead> {
        let duel_reaches: Vec<_> = self.differences.iter().map(duel_reach).collect();
        let samples: Vec<Sample> = self.differences.iter().map(UnitSums::sample).collect();
        tally.rows(&method.findings(&samples), &duel_reaches)
    }

    /// A strategy's mean in each game of a match that has been reached, with its t interval.
    pub fn curve(&self, strategy: usize) -> impl Iterator<Item = (f64, Option<Interval>)> {
        // One place in the matches may meet only a few layouts, again and again. Its games on one
        // layout are then taken to tell no more than one.
        let layouts_met = match self.units.layouts {
            Some(layouts) => layouts / greatest_common_divisor(layouts, self.units.match_length),
            None => u64::MAX,
        };
        let units = self.shots[strategy].matches.whole.count.min(layouts_met);
        let reach = (units > 1).then(|| critical_t((units - 1) as f64));

        let places = self.by_place[strategy..].iter().step_by(self.shots.len());
        places.map_while(move |games| {
            let mean = games.mean()?;
            let count = games.count.min(layouts_met) as f64;
            let error = games.variance().map(|variance| (variance / count).sqrt());
            let interval = reach
                .zip(error)
                .map(|(t, error)| Interval::around(mean, t * error));
            Some((mean, interval))
        })
    }

    fn decides_all(&self, margin: f64, sample: fn(&UnitSums) -> Sample) -> bool {
        let is_look = self.shots.iter().all(|UnitSums { matches, .. }| {
            matches.open_games == 0 && Looks(matches.length).is_at(matches.whole.count)
        });
        if !is_look {
            return false;
        }
        let boundary = Boundary::new(self.differences.len(), margin);
        self.differences
            .iter()
            .all(|pair| boundary.decides(sample(pair)))
    }
}

/// How far the interval of a pair's duel chance reaches, in standard errors of independent games.
///
/// A layout moves that chance nearly in proportion to the pair's difference on it, so the chance's
/// error grows by the same factor as the difference's.
fn duel_reach(differences: &UnitSums) -> Option<f64> {
    let Some(layouts) = differences.repeated_layouts() else {
        return Some(Z_95);
    };
    let by_layout = layouts.squared_error()?;
    let by_game = layouts.games.sample().squared_error()?;
    let design_effect = if by_game > 0.0 {
        by_layout / by_game
    } else {
        layouts.games.count as f64 / layouts.layouts as f64
    };
    Some(critical_t((layouts.units() - 1) as f64) * design_effect.sqrt())
}

fn greatest_common_divisor(a: u64, b: u64) -> u64 {
    if b == 0 {
        a
    } else {
        greatest_common_divisor(b, a % b)
    }
}
