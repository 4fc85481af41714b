//! Bradley–Terry ratings, fitted by Newton's method in natural log-odds.

use std::f64::consts::LN_10;

use libm::{exp, log1p};

use crate::interval::Interval;
use crate::record::Record;
use crate::student::Z_95;

const ELO_PER_LOG_ODDS: f64 = 400.0 / LN_10;
/// A normal prior with a standard deviation of 1,000 Elo. It keeps an unbeaten player finite, and
/// makes the ratings add up to 0.
const PRIOR_PRECISION: f64 = (ELO_PER_LOG_ODDS / 1000.0) * (ELO_PER_LOG_ODDS / 1000.0);
const MAX_STEPS: usize = 500;
/// Newton's method stops once a step moves no difference of ratings by this much.
const TOLERANCE: f64 = 1e-11;

type Matrix = Vec<Vec<f64>>;

/// The games between two players, who are named by their indices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PairRecord {
    /// The player whose record it is.
    pub player: usize,
    /// The other player.
    pub opponent: usize,
    /// The player's wins, losses and draws.
    pub record: Record,
}

/// A player's strength: 400 points more mean odds of ten to one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rating {
    /// The distance from the mean of all players.
    pub elo: f64,
    /// Its interval.
    pub interval: Interval,
}

/// Each player's rating. Give each pairing once, from either side; any of them may be missing.
///
/// # Panics
/// If a record names a player that is not below `players`.
pub fn ratings(players: usize, pairs: &[PairRecord]) -> Vec<Rating> {
    ratings_in_matches(players, pairs, &[])
}

/// The same ratings, with each pairing's [design effect](crate::MatchRecord) in their intervals: the
/// sandwich estimate.
pub fn ratings_in_matches(players: usize, pairs: &[PairRecord], effects: &[f64]) -> Vec<Rating> {
    let (strengths, covariance) = fit(players, pairs);

    let mut ratings = Vec::new();
    for (player, row) in covariance.iter().enumerate() {
        let mut excess = 0.0;
        for (pair, effect) in pairs.iter().zip(effects) {
            let (win, loss) = chances(&strengths, pair);
            let pull = row[pair.player] - row[pair.opponent];
            excess += (effect - 1.0) * pair.record.games() as f64 * win * loss * pull * pull;
        }
        let elo = ELO_PER_LOG_ODDS * strengths[player];
        let error = ELO_PER_LOG_ODDS * (row[player] + excess).max(0.0).sqrt();
        ratings.push(Rating {
            elo,
            interval: Interval::around(elo, Z_95 * error),
        });
    }
    ratings
}

/// The most probable strengths, and their covariance if all games are independent.
fn fit(players: usize, pairs: &[PairRecord]) -> (Vec<f64>, Matrix) {
    let mut strengths = vec![0.0; players];
    let mut covariance = Matrix::new();
    for _ in 0..MAX_STEPS {
        let (slope, curvature) = derivatives(&strengths, pairs);
        covariance = invert_at_mean_zero(curvature);
        let step: Vec<f64> = covariance.iter().map(|row| dot(row, &slope)).collect();
        let widest = 2.0 * step.iter().fold(0.0, |most, x| x.abs().max(most));
        if widest < TOLERANCE {
            break;
        }

        // The curvature changes by at most e^widest along the step, so this much always gains.
        let damping = log1p(widest) / widest;
        for (strength, change) in strengths.iter_mut().zip(step) {
            *strength += damping * change;
        }
    }
    (strengths, covariance)
}

/// The player's chances to win and to lose a game.
fn chances(strengths: &[f64], pair: &PairRecord) -> (f64, f64) {
    let lead = strengths[pair.player] - strengths[pair.opponent];
    (1.0 / (1.0 + exp(-lead)), 1.0 / (1.0 + exp(lead)))
}

/// The log-posterior's gradient, and its second derivatives with the sign reversed.
fn derivatives(strengths: &[f64], pairs: &[PairRecord]) -> (Vec<f64>, Matrix) {
    let mut slope: Vec<f64> = strengths.iter().map(|x| -PRIOR_PRECISION * x).collect();
    let mut curvature = vec![vec![0.0; strengths.len()]; strengths.len()];
    for (player, row) in curvature.iter_mut().enumerate() {
        row[player] = PRIOR_PRECISION;
    }
    for pair in pairs {
        let PairRecord {
            player,
            opponent,
            record,
        } = *pair;
        let (win, loss) = chances(strengths, pair);
        let surprise = record.points() * loss - record.reversed().points() * win;
        let information = record.games() as f64 * win * loss;
        for (one, other, sign) in [(player, opponent, 1.0), (opponent, player, -1.0)] {
            slope[one] += sign * surprise;
            curvature[one][one] += information;
            curvature[one][other] -= information;
        }
    }
    (slope, curvature)
}

/// The inverse among vectors whose mean is 0.
///
/// Only the prior resists a shift of all ratings, which leaves the matrix nearly singular. A
/// constant added to every entry stiffens that direction alone, and its part is taken out again.
fn invert_at_mean_zero(mut matrix: Matrix) -> Matrix {
    let size = matrix.len() as f64;
    let stiffness = (0..matrix.len()).map(|i| matrix[i][i]).sum::<f64>() / (size * size);
    for entry in matrix.iter_mut().flatten() {
        *entry += stiffness;
    }

    invert(&mut matrix);
    let shift = 1.0 / (size * (PRIOR_PRECISION + size * stiffness));
    for entry in matrix.iter_mut().flatten() {
        *entry -= shift;
    }
    matrix
}

/// Gauss–Jordan elimination in place. A positive definite matrix needs no pivoting.
fn invert(matrix: &mut Matrix) {
    for pivot in 0..matrix.len() {
        let mut pivot_row = std::mem::take(&mut matrix[pivot]);
        let divisor = std::mem::replace(&mut pivot_row[pivot], 1.0);
        for entry in &mut pivot_row {
            *entry /= divisor;
        }
        // The pivot row has been taken out, so it is the one that is empty.
        for row in matrix.iter_mut().filter(|row| !row.is_empty()) {
            let factor = std::mem::take(&mut row[pivot]);
            for (x, above) in row.iter_mut().zip(&pivot_row) {
                *x -= factor * above;
            }
        }
        matrix[pivot] = pivot_row;
    }
}

fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(a, b)| a * b).sum()
}
