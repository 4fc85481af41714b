//! Bradley–Terry ratings, fitted by Newton's method in natural log-odds.

use std::f64::consts::LN_10;

use libm::{exp, log1p};

use crate::duel_units::DuelUnits;
use crate::interval::Interval;
use crate::record::Record;
use crate::student::{Z_95, critical_t};
use crate::units::LayoutSums;

const ELO_PER_LOG_ODDS: f64 = 400.0 / LN_10;
/// A normal prior with a standard deviation of 1,000 Elo. It keeps an unbeaten player finite, and
/// makes the ratings add up to 0.
const PRIOR_PRECISION: f64 = (ELO_PER_LOG_ODDS / 1000.0) * (ELO_PER_LOG_ODDS / 1000.0);
const MAX_STEPS: usize = 500;
/// Newton's method stops once a step moves no difference of ratings by this much.
const TOLERANCE: f64 = 1e-11;

type Matrix = Vec<Vec<f64>>;

/// The games between two players, who are named by their indices.
#[derive(Clone, Copy, Debug)]
pub struct PairRecord<'a> {
    /// The player whose record it is.
    pub player: usize,
    /// The other player.
    pub opponent: usize,
    /// The player's wins, losses and draws.
    pub record: Record,
    /// The units of those games, with the same player first. `None` if they are independent.
    pub units: Option<&'a DuelUnits>,
}

impl PairRecord<'_> {
    /// What each of its games counts for in the fit. A game that was played many times counts once.
    fn weight(&self) -> f64 {
        1.0 / self.units.map_or(1.0, DuelUnits::repeat_effect)
    }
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
/// `may_stop` says whether the pairings ended as soon as they were decided.
///
/// The intervals come from the sandwich estimate. It adds to the variance of independent games what
/// matches and shared layouts add to the variance of each pairing's wins.
///
/// # Panics
/// If a record names a player that is not below `players`.
pub fn ratings(players: usize, pairs: &[PairRecord<'_>], may_stop: bool) -> Vec<Rating> {
    let (strengths, covariance) = fit(players, pairs);
    let dependences: Vec<Dependence> = pairs
        .iter()
        .map(|pair| Dependence::of(pair, &strengths, may_stop))
        .collect();

    let mut ratings = Vec::new();
    for (player, row) in covariance.iter().enumerate() {
        // How far one more win in each pairing would move this player's strength.
        let pulls: Vec<f64> = pairs
            .iter()
            .map(|pair| (row[pair.player] - row[pair.opponent]) * pair.weight())
            .collect();

        let mut variance = row[player] + excess_of_layouts(&dependences, &pulls);
        for (dependence, pull) in dependences.iter().zip(&pulls) {
            variance += dependence.own_excess * pull * pull;
        }

        let elo = ELO_PER_LOG_ODDS * strengths[player];
        let error = ELO_PER_LOG_ODDS * variance.max(0.0).sqrt();
        ratings.push(Rating {
            elo,
            interval: Interval::around(elo, Z_95 * error),
        });
    }
    ratings
}

/// What a pairing's units add to the variance of its wins.
#[derive(Default)]
struct Dependence {
    /// The variance beyond that of its distinct games, from causes that no other pairing shares.
    own_excess: f64,
    /// The variance that the fit gives its wins, and the one that its own record gives them, if they
    /// were independent.
    fitted_variance: f64,
    observed_variance: f64,
    /// The wins on each shared layout, less those expected. Empty if it shares none.
    layout_residuals: Vec<f64>,
    layout_units: u64,
}

impl Dependence {
    fn of(pair: &PairRecord<'_>, strengths: &[f64], may_stop: bool) -> Dependence {
        let Some(units) = pair.units else {
            return Dependence::default();
        };
        let games = pair.record.games() as f64;
        let (win, loss) = chances(strengths, pair);
        let fitted_variance = games * win * loss;

        // With one layout there are no residuals to go by, and the pairing's own effect says so.
        let layouts = units.layouts.as_ref().filter(|sums| sums.units() > 1);
        let effect = match layouts {
            Some(_) => units.match_effect(may_stop),
            None => units.design_effect(may_stop),
        };
        let excess_effect = (effect.at_95_percent() - units.repeat_effect()).max(0.0);
        Dependence {
            own_excess: excess_effect * fitted_variance,
            fitted_variance,
            observed_variance: games
                * layouts
                    .and_then(|sums| sums.games.variance())
                    .unwrap_or(0.0),
            layout_residuals: layouts
                .into_iter()
                .flat_map(LayoutSums::residuals)
                .collect(),
            layout_units: layouts.map_or(0, LayoutSums::units),
        }
    }
}

/// What shared layouts add to the variance of one strength. A layout that suits a player does so in
/// all of its pairings, so each layout's residuals are added up across them before they are squared.
fn excess_of_layouts(dependences: &[Dependence], pulls: &[f64]) -> f64 {
    let mut influences: Vec<f64> = Vec::new();
    let mut fitted = 0.0;
    let mut observed = 0.0;
    let mut units = 0;
    for (dependence, pull) in dependences.iter().zip(pulls) {
        let residuals = &dependence.layout_residuals;
        if residuals.is_empty() {
            continue;
        }
        influences.resize(influences.len().max(residuals.len()), 0.0);
        for (influence, residual) in influences.iter_mut().zip(residuals) {
            *influence += pull * residual;
        }
        fitted += pull * pull * dependence.fitted_variance;
        observed += pull * pull * dependence.observed_variance;
        units = units.max(dependence.layout_units);
    }
    if units == 0 {
        return 0.0;
    }

    // Each game has two layouts, so the squares hold its own variance twice.
    let between_layouts = (dot(&influences, &influences) - 2.0 * observed).max(0.0);
    let t_over_z = critical_t((units - 1) as f64) / Z_95;
    (fitted + between_layouts) * t_over_z * t_over_z - fitted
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
            ..
        } = *pair;
        let (win, loss) = chances(strengths, pair);
        let surprise = (record.points() * loss - record.reversed().points() * win) * pair.weight();
        let information = record.games() as f64 * win * loss * pair.weight();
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
