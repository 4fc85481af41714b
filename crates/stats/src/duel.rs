//! The chance to win a real game, in which the two sides shoot at different layouts.
//!
//! The estimate is a U-statistic over all pairs of different layouts, and its error comes from each
//! layout's influence on it (the Hájek projection).

use crate::histogram::Histogram;
use crate::moments::Moments;
use crate::record::Record;

/// The first strategy's chance in percent, with its standard error. `layouts` lists the two strategies'
/// shots on the same layout, with the number of such layouts, and `record` is their outcome.
pub(crate) fn duel_chance(
    first: &Histogram,
    second: &Histogram,
    layouts: impl Iterator<Item = (u16, u16, u64)>,
    record: Record,
) -> Option<(f64, f64)> {
    let games = record.games();
    let longest = first.counts().len().max(second.counts().len());
    let against_first = half_points_against(first, longest);
    let against_second = half_points_against(second, longest);

    // Each layout moves the estimate through both of its games.
    let mut influence = Moments::default();
    let mut all_pairs = 0;
    for (own, other, weight) in layouts {
        let as_shooter = against_second[usize::from(own)];
        let as_target = 2 * games - against_first[usize::from(other)];
        influence.add((as_shooter + as_target) as i64, weight);
        all_pairs += u128::from(as_shooter) * u128::from(weight);
    }

    let percent_of_half_point = 50.0 / games as f64;
    let error = influence.sample().squared_error()?.sqrt() * percent_of_half_point;
    let different_games = all_pairs - u128::from(2 * record.wins + record.draws);
    let pairs = u128::from(games) * u128::from(games - 1);
    let percent = 50.0 * (different_games as f64 / pairs as f64);
    Some((percent, error))
}

/// For each number of shots below `limit`: 2 for each of these games that is longer, 1 for each tie.
fn half_points_against(games: &Histogram, limit: usize) -> Vec<u64> {
    let mut longer = games.games();
    let mut half_points = Vec::with_capacity(limit);
    for shots in 0..limit {
        let ties = games.count(shots as u16);
        longer -= ties;
        half_points.push(2 * longer + ties);
    }
    half_points
}
