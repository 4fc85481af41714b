//! The running totals of a benchmark.

use std::cmp::Ordering;

use crate::anytime::{Boundary, is_look};
use crate::duel::duel_chance;
use crate::head_to_head::{HeadToHead, Method};
use crate::histogram::Histogram;
use crate::interval::Interval;
use crate::joint::Joint;
use crate::moments::{Moments, Sample};
use crate::record::{Record, score_percent};
use crate::student::Z_95;
use crate::verdict::Finding;

/// Games enter the joint histograms this many at a time, which fills each while it is in cache.
const BATCH: u64 = 8192;

/// All that a run's tables need to know of its games, in memory that the board's size bounds.
#[derive(Clone, Debug)]
pub struct Tally {
    games: u64,
    histograms: Vec<Histogram>,
    /// Each strategy's shots in all.
    totals: Vec<u64>,
    /// For each unordered pair, in the order of [`pairs`].
    squared_differences: Vec<u64>,
    /// For each unordered pair, the joint histogram of its shots.
    joints: Vec<Joint>,
    /// For each strategy, the shots of the games that are not yet in `joints`.
    waiting: Vec<Vec<u16>>,
}

/// Each unordered pair of strategies, the lower index first.
pub(crate) fn pairs(strategies: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..strategies).flat_map(move |first| (first + 1..strategies).map(move |other| (first, other)))
}

impl Tally {
    /// An empty tally for this many strategies.
    pub fn new(strategies: usize) -> Tally {
        let pairs = pairs(strategies).count();
        Tally {
            games: 0,
            histograms: vec![Histogram::default(); strategies],
            totals: vec![0; strategies],
            squared_differences: vec![0; pairs],
            joints: vec![Joint::default(); pairs],
            waiting: vec![Vec::new(); strategies],
        }
    }

    /// Counts one layout: the shots that each strategy took on it.
    ///
    /// # Panics
    /// If there is not one number for each strategy.
    pub fn add(&mut self, shots: &[u16]) {
        assert_eq!(shots.len(), self.histograms.len());
        self.games += 1;
        let mut squares = self.squared_differences.as_mut_slice();
        for (strategy, &own) in shots.iter().enumerate() {
            self.histograms[strategy].add(own, 1);
            self.totals[strategy] += u64::from(own);
            self.waiting[strategy].push(own);
            let later = &shots[strategy + 1..];
            let own_squares;
            (own_squares, squares) = squares.split_at_mut(later.len());
            for (sum, &other) in own_squares.iter_mut().zip(later) {
                *sum += u64::from(u32::from(own.abs_diff(other)).pow(2));
            }
        }
        if self.games.is_multiple_of(BATCH) && self.joints_save_memory() {
            self.absorb_waiting();
        }
    }

    /// The number of layouts counted.
    pub fn games(&self) -> u64 {
        self.games
    }

    /// Each strategy's games.
    pub fn histograms(&self) -> &[Histogram] {
        &self.histograms
    }

    /// Whether a run stops here: this is a look, and each pair's anytime interval excludes 0 or
    /// lies within the margin. Between looks it costs next to nothing, so ask after every game.
    #[inline]
    pub fn is_decided(&self, margin: f64) -> bool {
        if !is_look(self.games) {
            return false;
        }
        let boundary = Boundary::new(self.joints.len(), margin);
        self.differences().all(|pair| boundary.decides(pair))
    }

    /// Every ordered pair, by strategy and then by opponent.
    pub fn head_to_head(&self, method: Method) -> Vec<HeadToHead> {
        let differences: Vec<Sample> = self.differences().collect();
        let duel_reaches = vec![Some(Z_95); differences.len()];
        self.rows(&method.findings(&differences), &duel_reaches)
    }

    /// Every ordered pair, given each unordered pair's finding and the standard errors that the
    /// interval of its duel chance reaches.
    pub(crate) fn rows(
        &self,
        findings: &[Finding],
        duel_reaches: &[Option<f64>],
    ) -> Vec<HeadToHead> {
        let mut rows = Vec::new();
        for (index, pair) in pairs(self.histograms.len()).enumerate() {
            let row = self.row(
                pair,
                &self.joints[index],
                findings[index],
                duel_reaches[index],
            );
            rows.extend([row, row.reversed()]);
        }
        rows.sort_by_key(|row| (row.strategy, row.opponent));
        rows
    }

    /// Whether the games' plain rows have outgrown the joint histograms. With many strategies on a
    /// large board, that takes millions of games.
    fn joints_save_memory(&self) -> bool {
        let longest = self.histograms.iter().map(|games| games.counts().len());
        let joint_bytes = self.joints.len() as u64 * (longest.max().unwrap_or(0) as u64).pow(2);
        self.games * (size_of::<u16>() * self.waiting.len()) as u64 >= joint_bytes
    }

    fn absorb_waiting(&mut self) {
        for ((first, second), joint) in pairs(self.waiting.len()).zip(&mut self.joints) {
            for (&own, &other) in self.waiting[first].iter().zip(&self.waiting[second]) {
                joint.add(own, other);
            }
        }
        self.waiting.fill(Vec::new());
    }

    fn differences(&self) -> impl Iterator<Item = Sample> {
        pairs(self.totals.len())
            .zip(&self.squared_differences)
            .map(|((first, second), &squares)| Moments {
                count: self.games,
                sum: i128::from(self.totals[first]) - i128::from(self.totals[second]),
                squares: squares.into(),
            })
            .map(Moments::sample)
    }

    fn row(
        &self,
        pair: (usize, usize),
        joint: &Joint,
        finding: Finding,
        duel_reach: Option<f64>,
    ) -> HeadToHead {
        let (strategy, opponent) = pair;
        let layouts = || {
            let waiting = self.waiting[strategy].iter().zip(&self.waiting[opponent]);
            let waiting = waiting.map(|(&own, &other)| (own, other, 1));
            joint.cells().chain(waiting)
        };

        let mut record = Record::default();
        for (own, other, games) in layouts() {
            match own.cmp(&other) {
                Ordering::Less => record.wins += games,
                Ordering::Greater => record.losses += games,
                Ordering::Equal => record.draws += games,
            }
        }

        let own = &self.histograms[strategy];
        let other = &self.histograms[opponent];
        let duel = duel_chance(own, other, layouts(), record);
        let duel_interval = duel.zip(duel_reach).map(|((percent, error), reach)| {
            Interval::around(percent, reach * error).clamped_to_percent()
        });

        let share = score_percent(self.totals[opponent] as f64, self.totals[strategy] as f64);
        HeadToHead {
            strategy,
            opponent,
            record,
            score_percent: (self.games > 0).then_some(share),
            finding,
            duel_percent: duel.map(|(percent, _)| percent),
            duel_interval,
        }
    }
}
