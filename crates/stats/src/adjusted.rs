//! Means and differences with the luck taken out: control variates, cross-fitted.
//!
//! A game's adjusted shots are its shots less a weighted sum of its luck columns. The games fall
//! into folds by their number, and each fold's weights are fitted to the other folds alone. So the
//! weights know nothing of the luck that they multiply, whose mean is zero, and no bias comes in.
//! In matches, the sums of a whole match take the place of a game.

use std::array::from_fn;

use crate::anytime::{Boundary, Looks};
use crate::control_variates::{
    Luck, PLAIN, Term, VARIABLES, Weights, fit, quadratic_form, weighted_variables,
};
use crate::difference::{Difference, unpaired};
use crate::head_to_head::{Method, in_both_orders};
use crate::moments::Sample;
use crate::tally::pairs;
use crate::verdict::Finding;

const FOLDS: usize = 10;

/// The sums that adjusted figures need, in memory that does not grow with the games. They are whole
/// numbers, so the games may come in any order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AdjustedTally {
    strategies: usize,
    games_in_match: u64,
    /// The variables' sums in the match that is not yet whole.
    open_match: Vec<i32>,
    folds: Vec<Sums>,
    total: Sums,
}

impl AdjustedTally {
    /// An empty tally for this many strategies.
    pub fn new(strategies: usize) -> AdjustedTally {
        AdjustedTally::in_matches(strategies, 1)
    }

    /// An empty tally for a run in matches. Each match's games must be added in order.
    pub fn in_matches(strategies: usize, games_in_match: u64) -> AdjustedTally {
        let variables = strategies * VARIABLES;
        let total = Sums {
            count: 0,
            values: vec![0; variables],
            products: vec![0; variables * (variables + 1) / 2],
        };
        AdjustedTally {
            strategies,
            games_in_match,
            open_match: Vec::new(),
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

        self.open_match.resize(self.strategies * VARIABLES, 0);
        let variables = shots
            .iter()
            .zip(luck)
            .flat_map(|(&shots, &luck)| [i32::from(shots)].into_iter().chain(luck));
        for (sum, value) in self.open_match.iter_mut().zip(variables) {
            *sum = sum.saturating_add(value);
        }

        if game.is_multiple_of(self.games_in_match) {
            let fold = game / self.games_in_match % FOLDS as u64;
            self.folds[fold as usize].add(&self.open_match);
            self.total.add(&self.open_match);
            self.open_match.clear();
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
        let first_weights = self.weights(first);
        let second_weights = self.weights(second);
        Difference::of(self.paired((first, &first_weights), (second, &second_weights)))
    }

    /// As [`Tally::is_decided`](crate::Tally::is_decided).
    pub fn is_decided(&self, margin: f64) -> bool {
        if !self.open_match.is_empty() || !Looks(self.games_in_match).is_at(self.total.count) {
            return false;
        }
        let differences = self.differences();
        let boundary = Boundary::new(differences.len(), margin);
        differences.into_iter().all(|pair| boundary.decides(pair))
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
        let weights: Vec<_> = (0..self.strategies)
            .map(|strategy| self.weights(strategy))
            .collect();
        pairs(self.strategies)
            .map(|(a, b)| self.paired((a, &weights[a]), (b, &weights[b])))
            .collect()
    }

    /// The differences of two strategies, each given with its weights in every fold.
    ///
    /// Two strategies that play nearly alike may differ less in their plain shots than in their
    /// estimates of luck. Their difference then stays plain.
    fn paired(&self, first: (usize, &[Weights]), second: (usize, &[Weights])) -> Sample {
        let (first, first_weights) = first;
        let (second, second_weights) = second;
        self.pooled(|fold| {
            let plain = vec![(first, PLAIN), (second, negated(PLAIN))];
            let adjusted = vec![
                (first, first_weights[fold]),
                (second, negated(second_weights[fold])),
            ];
            if self.residual_without(fold, &adjusted) < self.residual_without(fold, &plain) {
                adjusted
            } else {
                plain
            }
        })
    }

    /// The sample of all games, each valued by the terms that `terms_of_fold` gives for its fold.
    fn pooled(&self, terms_of_fold: impl Fn(usize) -> Vec<Term>) -> Sample {
        let mut sum = 0.0;
        let mut squares = 0.0;
        for (fold, sums) in self.folds.iter().enumerate() {
            let terms = terms_of_fold(fold);
            sum += weighted_variables(&terms)
                .map(|(i, weight)| weight * sums.values[i] as f64)
                .sum::<f64>();
            squares += quadratic_form(&terms, |i, j| sums.product(i, j) as f64);
        }

        let count = self.total.count;
        let n = count as f64;
        let sums = Sample {
            count,
            mean: (count > 0).then(|| sum / n),
            variance: (count > 1).then(|| (squares - sum * sum / n).max(0.0) / (n - 1.0)),
            games_each: 1,
            repeated_layouts: None,
        };
        sums.per_game(self.games_in_match)
    }

    /// The strategy's weights in each fold, which are fitted to all the other folds.
    fn weights(&self, strategy: usize) -> [Weights; FOLDS] {
        let first = strategy * VARIABLES;
        from_fn(|fold| {
            let scatter =
                from_fn(|i| from_fn(|j| self.scatter_without(fold, first + i, first + j)));
            let games = self.total.count - self.folds[fold].count;
            fit(&scatter, games as f64)
        })
    }

    /// A weighted sum's squares about its mean, over the games outside a fold.
    fn residual_without(&self, fold: usize, terms: &[Term]) -> f64 {
        quadratic_form(terms, |i, j| self.scatter_without(fold, i, j)).max(0.0)
    }

    /// Two variables' products about their means, over the games outside a fold.
    fn scatter_without(&self, fold: usize, i: usize, j: usize) -> f64 {
        let all = &self.total;
        let left_out = &self.folds[fold];
        let sum_i = (all.values[i] - left_out.values[i]) as f64;
        let sum_j = (all.values[j] - left_out.values[j]) as f64;
        let products = (all.product(i, j) - left_out.product(i, j)) as f64;
        products - sum_i * sum_j / (all.count - left_out.count).max(1) as f64
    }
}

fn negated(weights: Weights) -> Weights {
    weights.map(|weight| -weight)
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
