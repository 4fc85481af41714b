//! Fits the weights with which a strategy's luck is taken out of its shots.
//!
//! A strategy's *variables* are its shots and then its luck columns. Its adjusted shots are their
//! weighted sum, in which the shots always have weight 1.

use std::array::from_fn;

/// How many estimates of its luck a game has.
pub const LUCK_COLUMNS: usize = 3;
/// Luck is counted in thousandths of a shot.
pub const LUCK_PER_SHOT: f64 = 1000.0;
/// Estimates of the shots that chance added to a game. They are control variates, so each must have
/// mean zero.
pub type Luck = [i32; LUCK_COLUMNS];

/// The number of variables that one strategy has.
pub(crate) const VARIABLES: usize = 1 + LUCK_COLUMNS;
/// A weight for each of a strategy's variables.
pub(crate) type Weights = [f64; VARIABLES];
/// The weights that leave the shots as they are.
pub(crate) const PLAIN: Weights = [1.0, 0.0, 0.0, 0.0];

/// For each two of a strategy's variables, the sum of their products about their means.
type Scatter = [[f64; VARIABLES]; VARIABLES];

/// One column is subtracted whole only if that leaves at most this share of the variance.
const MAX_VARIANCE_LEFT: f64 = 0.4;
/// Least squares is followed only as far as its F statistic exceeds this.
const MIN_F: f64 = 4.0;
/// With this many games the F statistic must be twice as high, since a few forfeits among few games
/// would pass for a pattern.
const FEW_GAMES: f64 = 40.0;

/// Least squares, shrunk in the manner of James and Stein towards the best of a few weights that
/// need no fitting. With few games, or luck that explains nothing, those weights stand.
pub(crate) fn fit(scatter: &Scatter, games: f64) -> Weights {
    let residual =
        |weights: Weights| quadratic_form(&[(0, weights)], |i, j| scatter[i][j]).max(0.0);

    let mut unfitted = PLAIN;
    let mut to_beat = MAX_VARIANCE_LEFT * residual(PLAIN);
    for column in 1..VARIABLES {
        let mut whole_column = PLAIN;
        whole_column[column] = -1.0 / LUCK_PER_SHOT;
        if residual(whole_column) < to_beat {
            unfitted = whole_column;
            to_beat = residual(whole_column);
        }
    }

    let fitted = least_squares(scatter);
    let noise = residual(fitted) / (games - VARIABLES as f64);
    let min_gain = MIN_F * (1.0 + FEW_GAMES / games) * noise;
    let gain = (residual(unfitted) - residual(fitted)) / LUCK_COLUMNS as f64;
    // With hardly more games than weights, the noise is too uncertain to go by.
    if games < 3.0 * VARIABLES as f64 || gain <= min_gain {
        return unfitted;
    }

    let trust = 1.0 - min_gain / gain;
    from_fn(|i| unfitted[i] + trust * (fitted[i] - unfitted[i]))
}

/// Gram–Schmidt: takes each column out of the shots and out of the later columns. A column that the
/// earlier ones already explain is skipped.
fn least_squares(scatter: &Scatter) -> Weights {
    let mut residuals: [Weights; VARIABLES] = from_fn(|i| from_fn(|j| f64::from(i == j)));
    for column in 1..VARIABLES {
        let pivot = residuals[column];
        let size = inner_product(scatter, &pivot, &pivot);
        if size > 1e-9 * scatter[column][column] {
            for other in (column + 1..VARIABLES).chain([0]) {
                let share = inner_product(scatter, &residuals[other], &pivot) / size;
                residuals[other] = from_fn(|i| residuals[other][i] - share * pivot[i]);
            }
        }
    }
    residuals[0]
}

fn inner_product(scatter: &Scatter, left: &Weights, right: &Weights) -> f64 {
    (0..VARIABLES)
        .flat_map(|i| (0..VARIABLES).map(move |j| left[i] * scatter[i][j] * right[j]))
        .sum()
}

/// A strategy's index, and the weights of its variables. Some terms together are a weighted sum of
/// the variables of a whole run.
pub(crate) type Term = (usize, Weights);

/// Each variable of these terms, as its index among those of all strategies and its weight.
pub(crate) fn weighted_variables(terms: &[Term]) -> impl Iterator<Item = (usize, f64)> {
    terms
        .iter()
        .flat_map(|&(strategy, weights)| (strategy * VARIABLES..).zip(weights))
}

/// wᵀMw, for the weights of these terms and the matrix whose elements `entry` gives.
pub(crate) fn quadratic_form(terms: &[Term], entry: impl Fn(usize, usize) -> f64) -> f64 {
    weighted_variables(terms)
        .map(|(i, row_weight)| {
            let row = weighted_variables(terms).map(|(j, weight)| weight * entry(i, j));
            row_weight * row.sum::<f64>()
        })
        .sum()
}
