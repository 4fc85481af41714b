//! The comparison of two strategies of one benchmark.

use crate::anytime::Boundary;
use crate::difference::Difference;
use crate::interval::Interval;
use crate::moments::Sample;
use crate::record::Record;
use crate::tally::pairs;
use crate::verdict::{Finding, judge};

/// How a run's differences are judged.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Method {
    /// The number of games was set beforehand: t intervals, and Holm's adjustment.
    Fixed,
    /// The run could stop at any look: intervals that hold throughout, and no p-values.
    Anytime {
        /// The difference in shots below which two strategies count as equal.
        margin: f64,
    },
}

impl Method {
    /// Judges the differences of all of a run's pairs.
    pub(crate) fn findings(self, pairs: &[Sample]) -> Vec<Finding> {
        match self {
            Method::Fixed => {
                let tests: Vec<Difference> = pairs.iter().copied().map(Difference::of).collect();
                judge(&tests)
            }
            Method::Anytime { margin } => {
                let boundary = Boundary::new(pairs.len(), margin);
                pairs.iter().map(|&pair| boundary.finding(pair)).collect()
            }
        }
    }
}

/// Turns the findings of the unordered pairs into those of the ordered ones, sorted by strategy and
/// then by opponent.
pub(crate) fn in_both_orders(strategies: usize, findings: Vec<Finding>) -> Vec<Finding> {
    let mut rows: Vec<_> = pairs(strategies)
        .zip(findings)
        .flat_map(|((a, b), finding)| [((a, b), finding), ((b, a), finding.reversed())])
        .collect();
    rows.sort_by_key(|&(pair, _)| pair);
    rows.into_iter().map(|(_, finding)| finding).collect()
}

/// One strategy against another, on the same layouts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HeadToHead {
    /// The strategy's index.
    pub strategy: usize,
    /// The opponent's index.
    pub opponent: usize,
    /// A win is fewer shots on the same layout.
    pub record: Record,
    /// The opponent's share of all the shots that both fired.
    pub score_percent: Option<f64>,
    /// The strategy's shots less the opponent's, and the verdict.
    pub finding: Finding,
    /// The chance to win a game on two different layouts, with the first move taken in turn.
    pub duel_percent: Option<f64>,
    /// That chance's interval.
    pub duel_interval: Option<Interval>,
}

impl HeadToHead {
    pub(crate) fn reversed(self) -> HeadToHead {
        let rest = |percent: f64| 100.0 - percent;
        HeadToHead {
            strategy: self.opponent,
            opponent: self.strategy,
            record: self.record.reversed(),
            score_percent: self.score_percent.map(rest),
            finding: self.finding.reversed(),
            duel_percent: self.duel_percent.map(rest),
            duel_interval: self.duel_interval.map(|interval| Interval {
                low: rest(interval.high),
                high: rest(interval.low),
            }),
        }
    }
}
