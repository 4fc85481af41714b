//! Means and differences with the luck taken out: control variates, cross-fitted.
//!
//! A game's adjusted shots are its shots less a weighted sum of its luck columns. The games fall
//! into folds by their number, and each fold's weights are fitted to the other folds alone. So the
//! weights know nothing of the luck that they multiply, whose mean is zero, and no bias comes in.
//! In matches, the sums of a whole match take the place of a game.

use std::array::from_fn;

use crate::anytime::{Boundary, Looks};
use crate::difference::{Difference, unpaired};
use crate::head_to_head::{Method, in_both_orders};
use crate::moments::Sample;
use crate::tally::pairs;
use crate::verdict::Finding;

/// How many estimates of its luck a game has.
pub const LUCK_COLUMNS: usize = 3;
/// Luck is counted in thousandths of a shot.
pub const LUCK_PER_SHOT: f64 = 1000.0;
/// Estimates of the shots that chance added to a game. Each must have mean zero.
pub type Luck = [i32; LUCK_COLUMNS];

const FOLDS: usize = 10;
/// A strategy's variables: its shots, and then its luck columns.
const WIDTH: usize = 1 + LUCK_COLUMNS;
/// The factors that make adjusted shots of a strategy's variables.
type Weights = [f64; WIDTH];
const PLAIN: Weights = [1.0, 0.0, 0.0, 0.0];

/// One column is taken out whole only if that leaves at most this share of the variance.
const CLEAR_GAIN: f64 = 0.4;
/// Least squares is followed only as far as its F statistic exceeds this, and in a run of so few
/// games twice this: a few forfeits among them would pass for a pattern.
const MIN_F: f64 = 4.0;
const FEW_GAMES: f64 = 40.0;

/// The sums that adjusted figures need, in memory that does not grow with the games. They are whole
/// numbers, so the games may come in any order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AdjustedTally {
    strategies: usize,
    games_in_match: u64,
    /// The variables' sums in the match that is not yet whole.
    open: Vec<i32>,
    folds: Vec<Sums>,
    total: Sums,
}

impl AdjustedTally {
    /// No games yet, for this many strategies.
    pub fn new(strategies: usize) -> AdjustedTally {
        AdjustedTally::in_matches(strategies, 1)
    }

    /// The same for matches of so many games, each of which must come in order.
    pub fn in_matches(strategies: usize, games_in_match: u64) -> AdjustedTally {
        let variables = strategies * WIDTH;
        let total = Sums {
            count: 0,
            values: vec![0; variables],
            products: vec![0; variables * (variables + 1) / 2],
        };
        AdjustedTally {
            strategies,
            games_in_match,
            open: Vec::new(),
            folds: vec![total.clone(); FOLDS],
            total,
        }
    }

    /// Counts the game with this number: each strategy's shots and luck on its layout.
    ///
    /// # Panics
    /// If there is not one of each for each strategy.
    pub fn add(&mut self, game: u64, shots: &[u16], luck: &[Luck]) {
        assert_eq!([shots.len(), luck.len()], [self.strategies; 2]);
        let of_one = |(&shots, &luck): (&u16, &Luck)| [i32::from(shots)].into_iter().chain(luck);
        self.open.resize(self.strategies * WIDTH, 0);
        for (sum, value) in (self.open.iter_mut()).zip(shots.iter().zip(luck).flat_map(of_one)) {
            *sum = sum.saturating_add(value);
        }
        if game.is_multiple_of(self.games_in_match) {
            self.folds[(game / self.games_in_match % FOLDS as u64) as usize].add(&self.open);
            self.total.add(&self.open);
            self.open.clear();
        }
    }

    /// The number of layouts counted.
    pub fn games(&self) -> u64 {
        self.total.count * self.games_in_match
    }

    /// A strategy's adjusted mean, with its error and t interval.
    pub fn mean(&self, strategy: usize) -> Difference {
        Difference::of(self.sample(strategy))
    }

    /// A strategy's adjusted mean less that of one in a run on other layouts, by Welch's test.
    pub fn unpaired(&self, strategy: usize, other: &AdjustedTally, others: usize) -> Difference {
        unpaired(self.sample(strategy), other.sample(others))
    }

    /// One strategy's adjusted shots less another's, tested alone.
    pub fn difference(&self, first: usize, second: usize) -> Difference {
        let (one, other) = (self.weights(first), self.weights(second));
        Difference::of(self.paired((first, &one), (second, &other)))
    }

    /// As [`Tally::is_decided`](crate::Tally::is_decided).
    pub fn is_decided(&self, margin: f64) -> bool {
        self.open.is_empty() && Looks(self.games_in_match).is_at(self.total.count) && {
            let differences = self.differences();
            let boundary = Boundary::new(differences.len(), margin);
            differences.into_iter().all(|pair| boundary.decides(pair))
        }
    }

    /// Every ordered pair's finding, in the order of [`Tally::head_to_head`](crate::Tally::head_to_head).
    pub fn findings(&self, method: Method) -> Vec<Finding> {
        in_both_orders(self.strategies, method.findings(&self.differences()))
    }

    fn sample(&self, strategy: usize) -> Sample {
        let weights = self.weights(strategy);
        self.pooled(|fold| vec![(strategy, weights[fold])])
    }

    fn differences(&self) -> Vec<Sample> {
        let weights: Vec<_> = (0..self.strategies).map(|one| self.weights(one)).collect();
        let paired = |(a, b): (usize, usize)| self.paired((a, &weights[a]), (b, &weights[b]));
        pairs(self.strategies).map(paired).collect()
    }

    /// Two strategies that play nearly alike may differ less in their plain shots than in their
    /// estimates of luck. Their difference then stays plain.
    fn paired(&self, first: (usize, &[Weights]), second: (usize, &[Weights])) -> Sample {
        let terms =
            |one: Weights, other: Weights| vec![(first.0, one), (second.0, other.map(|w| -w))];
        self.pooled(|fold| {
            let (plain, adjusted) = (terms(PLAIN, PLAIN), terms(first.1[fold], second.1[fold]));
            let scatter = |terms: &[(usize, Weights)]| {
                let covariance = |i, j| self.covariance_without(fold, i, j);
                quadratic(terms, covariance).max(0.0)
            };
            if scatter(&adjusted) < scatter(&plain) {
                adjusted
            } else {
                plain
            }
        })
    }

    /// All the games, each as the weighted sum of variables that its fold asks for.
    fn pooled(&self, terms: impl Fn(usize) -> Vec<(usize, Weights)>) -> Sample {
        let (mut sum, mut squares) = (0.0, 0.0);
        for (fold, sums) in self.folds.iter().enumerate() {
            let terms = terms(fold);
            sum += factors(&terms)
                .map(|(i, factor)| factor * sums.values[i] as f64)
                .sum::<f64>();
            squares += quadratic(&terms, |i, j| sums.product(i, j) as f64);
        }
        let (count, games) = (self.total.count, self.total.count as f64);
        let sums = Sample {
            count,
            mean: (count > 0).then(|| sum / games),
            variance: (count > 1).then(|| (squares - sum * sum / games).max(0.0) / (games - 1.0)),
            games_each: 1,
        };
        sums.of_sums(self.games_in_match)
    }

    /// For each fold, the strategy's weights.
    fn weights(&self, strategy: usize) -> [Weights; FOLDS] {
        let first = strategy * WIDTH;
        from_fn(|fold| {
            let covariance = |i, j| self.covariance_without(fold, first + i, first + j);
            let games = self.total.count - self.folds[fold].count;
            fit(&from_fn(|i| from_fn(|j| covariance(i, j))), games as f64)
        })
    }

    /// The sum of products about the means, over the games outside a fold.
    fn covariance_without(&self, fold: usize, i: usize, j: usize) -> f64 {
        let (all, left_out) = (&self.total, &self.folds[fold]);
        let value = |i: usize| (all.values[i] - left_out.values[i]) as f64;
        let products = (all.product(i, j) - left_out.product(i, j)) as f64;
        products - value(i) * value(j) / (all.count - left_out.count).max(1) as f64
    }
}

/// Least squares, shrunk as by James and Stein towards the best of a few weights that need no
/// fitting. With few games, or luck that explains nothing, those stand.
fn fit(covariance: &[[f64; WIDTH]; WIDTH], games: f64) -> Weights {
    let scatter = |weights: Weights| quadratic(&[(0, weights)], |i, j| covariance[i][j]).max(0.0);
    let (mut safe, mut to_beat) = (PLAIN, CLEAR_GAIN * scatter(PLAIN));
    for column in 1..WIDTH {
        let mut whole = PLAIN;
        whole[column] = -1.0 / LUCK_PER_SHOT;
        if scatter(whole) < to_beat {
            (safe, to_beat) = (whole, scatter(whole));
        }
    }
    let best = least_squares(covariance);
    let noise = scatter(best) / (games - WIDTH as f64);
    let least_gain = MIN_F * (1.0 + FEW_GAMES / games) * noise;
    let gain = (scatter(safe) - scatter(best)) / LUCK_COLUMNS as f64;
    // With hardly more games than weights, the noise is too uncertain to go by.
    if games < 3.0 * WIDTH as f64 || gain <= least_gain {
        return safe;
    }
    let trust = 1.0 - least_gain / gain;
    from_fn(|i| safe[i] + trust * (best[i] - safe[i]))
}

/// Gram–Schmidt: takes each column out of the shots and of the later columns. One that the earlier
/// columns already explain is passed over.
fn least_squares(covariance: &[[f64; WIDTH]; WIDTH]) -> Weights {
    let product = |one: &Weights, other: &Weights| -> f64 {
        let row = |i: usize| (0..WIDTH).map(move |j| one[i] * covariance[i][j] * other[j]);
        (0..WIDTH).flat_map(row).sum()
    };
    let mut rest: [Weights; WIDTH] = from_fn(|i| from_fn(|j| f64::from(i == j)));
    for column in 1..WIDTH {
        let pivot = rest[column];
        let size = product(&pivot, &pivot);
        if size > 1e-9 * covariance[column][column] {
            for other in (column + 1..WIDTH).chain([0]) {
                let share = product(&rest[other], &pivot) / size;
                rest[other] = from_fn(|i| rest[other][i] - share * pivot[i]);
            }
        }
    }
    rest[0]
}

/// The variables of some strategies, each with its weight.
fn factors(terms: &[(usize, Weights)]) -> impl Iterator<Item = (usize, f64)> {
    terms
        .iter()
        .flat_map(|&(strategy, weights)| (strategy * WIDTH..).zip(weights))
}

fn quadratic(terms: &[(usize, Weights)], entry: impl Fn(usize, usize) -> f64) -> f64 {
    let row = |(i, one): (usize, f64)| {
        one * factors(terms)
            .map(|(j, other)| other * entry(i, j))
            .sum::<f64>()
    };
    factors(terms).map(row).sum()
}

/// The sums of some games' variables, and of the products of each two.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Sums {
    count: u64,
    values: Vec<i128>,
    /// The lower triangle, row by row.
    products: Vec<i128>,
}

impl Sums {
    fn add(&mut self, values: &[i32]) {
        self.count += 1;
        let mut products = self.products.iter_mut();
        for (row, &value) in values.iter().enumerate() {
            self.values[row] += i128::from(value);
            for (&other, sum) in values[..=row].iter().zip(&mut products) {
                *sum += i128::from(i64::from(value) * i64::from(other));
            }
        }
    }

    fn product(&self, i: usize, j: usize) -> i128 {
        let row = i.max(j);
        self.products[row * (row + 1) / 2 + i.min(j)]
    }
}
