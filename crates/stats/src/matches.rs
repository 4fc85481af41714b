//! Games in matches. A learner's games within a match depend on each other, and only whole matches
//! are independent, so every interval here takes a match as one observation.

use crate::anytime::{Boundary, Looks};
use crate::difference::{Difference, unpaired};
use crate::head_to_head::{Method, in_both_orders};
use crate::histogram::Histogram;
use crate::interval::Interval;
use crate::moments::{Moments, Sample};
use crate::record::Record;
use crate::student::{Z_95, critical_t};
use crate::tally::pairs;
use crate::verdict::Finding;

/// The shots of consecutive matches, or the differences of two strategies' shots. A match counts
/// once it is whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MatchSums {
    length: u64,
    /// The games of the match that is not yet whole.
    open_games: u64,
    open_sum: i64,
    /// The sums of the whole matches.
    whole: Moments,
}

impl MatchSums {
    /// No games yet, in matches of this many.
    pub fn new(length: u64) -> MatchSums {
        MatchSums {
            length,
            open_games: 0,
            open_sum: 0,
            whole: Moments::default(),
        }
    }

    /// Counts the next game.
    #[inline]
    pub fn add(&mut self, value: i64) {
        self.open_games += 1;
        self.open_sum += value;
        if self.open_games == self.length {
            self.whole.add(self.open_sum, 1);
            self.open_games = 0;
            self.open_sum = 0;
        }
    }

    /// The mean of a game, with its t interval and its test against 0.
    pub fn mean(&self) -> Difference {
        Difference::of(self.sample())
    }

    /// This mean less that of other games, by Welch's test.
    pub fn unpaired(&self, other: &MatchSums) -> Difference {
        unpaired(self.sample(), other.sample())
    }

    fn sample(&self) -> Sample {
        self.whole.sample().per_game(self.length)
    }
}

/// Plain games, each a match of one.
impl From<&Histogram> for MatchSums {
    fn from(games: &Histogram) -> MatchSums {
        MatchSums {
            whole: games.moments(),
            ..MatchSums::new(1)
        }
    }
}

/// What a benchmark's intervals and learning curves need to know of its matches.
#[derive(Clone, Debug)]
pub struct MatchTally {
    shots: Vec<MatchSums>,
    /// For each unordered pair.
    differences: Vec<MatchSums>,
    /// By the game's place in its match, and then by strategy.
    by_place: Vec<Moments>,
}

impl MatchTally {
    /// No games yet, for this many strategies in matches of this many games.
    pub fn new(strategies: usize, length: u64) -> MatchTally {
        MatchTally {
            shots: vec![MatchSums::new(length); strategies],
            differences: vec![MatchSums::new(length); pairs(strategies).count()],
            by_place: vec![Moments::default(); strategies * length as usize],
        }
    }

    /// Counts the next game: the shots that each strategy took.
    pub fn add(&mut self, shots: &[u16]) {
        for (strategy, (sums, &own)) in self.shots.iter_mut().zip(shots).enumerate() {
            self.by_place[sums.open_games as usize * shots.len() + strategy].add(own.into(), 1);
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

    /// As [`Tally::is_decided`](crate::Tally::is_decided). It is never so within a match.
    pub fn is_decided(&self, margin: f64) -> bool {
        let is_look = self
            .shots
            .iter()
            .all(|sums| sums.open_games == 0 && Looks(sums.length).is_at(sums.whole.count));
        if !is_look {
            return false;
        }
        let boundary = Boundary::new(self.differences.len(), margin);
        self.differences
            .iter()
            .all(|pair| boundary.decides(pair.sample()))
    }

    /// Every ordered pair's finding, in the order of [`Tally::head_to_head`](crate::Tally::head_to_head).
    pub fn findings(&self, method: Method) -> Vec<Finding> {
        let samples: Vec<Sample> = self.differences.iter().map(MatchSums::sample).collect();
        in_both_orders(self.shots.len(), method.findings(&samples))
    }

    /// A strategy's mean in each game of a match that has been reached, with its t interval.
    pub fn curve(&self, strategy: usize) -> impl Iterator<Item = (f64, Option<Interval>)> {
        let degrees = self.shots[strategy].whole.count.saturating_sub(1);
        let reach = (degrees > 0).then(|| critical_t(degrees as f64));
        let places = self.by_place[strategy..].iter().step_by(self.shots.len());
        places.map_while(move |games| {
            let mean = games.mean()?;
            let error = games.sample().squared_error().map(f64::sqrt);
            let interval = reach
                .zip(error)
                .map(|(t, error)| Interval::around(mean, t * error));
            Some((mean, interval))
        })
    }
}

/// One side's wins in a pairing's matches.
///
/// Its intervals are those of independent games, once the games are divided by their design effect
/// (Kish): how many of them tell as much as one independent game would.
#[derive(Clone, Debug)]
pub struct MatchRecord {
    wins: MatchSums,
    by_place: Vec<Record>,
}

impl MatchRecord {
    /// No games yet, in matches of this many.
    pub fn new(length: u64) -> MatchRecord {
        MatchRecord {
            wins: MatchSums::new(length),
            by_place: Vec::new(),
        }
    }

    /// Counts the next game.
    pub fn add(&mut self, has_won: bool) {
        let place = self.wins.open_games as usize;
        if place == self.by_place.len() {
            self.by_place.push(Record::default());
        }
        self.by_place[place].wins += u64::from(has_won);
        self.by_place[place].losses += u64::from(!has_won);
        self.wins.add(has_won.into());
    }

    /// Its record in each game of a match that has been reached.
    pub fn by_place(&self) -> &[Record] {
        &self.by_place
    }

    /// Whether the last match is whole.
    pub fn is_between_matches(&self) -> bool {
        self.wins.open_games == 0
    }

    /// The design effect for a set number of matches, raised for few of them as Korn and Graubard
    /// do.
    pub fn design_effect(&self) -> f64 {
        let degrees = self.wins.whole.count.saturating_sub(1).max(1);
        let caution = critical_t(degrees as f64) / Z_95;
        self.bounded(self.variance_ratio().map(|ratio| ratio * caution * caution))
    }

    /// The design effect for a pairing that may stop when it likes.
    pub fn anytime_design_effect(&self) -> f64 {
        let is_known = self.wins.whole.count >= Looks::MIN_MATCHES;
        self.bounded(self.variance_ratio().filter(|_| is_known))
    }

    /// The variance of a match's wins, over that of as many independent games.
    fn variance_ratio(&self) -> Option<f64> {
        let length = self.wins.length as f64;
        let mean = self.wins.whole.mean()?;
        let variance = self
            .wins
            .whole
            .variance()
            .filter(|&variance| variance > 0.0)?;
        Some(variance * length / (mean * (length - mean)))
    }

    /// With no spread to go by, a whole match is taken to tell no more than one game.
    fn bounded(&self, ratio: Option<f64>) -> f64 {
        let length = self.wins.length as f64;
        ratio.map_or(length, |ratio| ratio.clamp(1.0, length))
    }
}
