//! The model's guess at the shots still to come, for a game whose layout need not be known.

use bship_core::{Cell, Outcome, Shot};

use super::belief::Belief;
use super::features::{HuntCache, features};
use super::{AnyFleet, BySize, LARGE, SMALL, dot, with_any_size};

/// A position, and the shots that a strong player needs from there. It comes from
/// [`LuckModel::forecast`](super::LuckModel::forecast).
#[derive(Clone)]
pub struct Forecast<'a> {
    pub(super) belief: BySize<Belief<'a, SMALL>, Belief<'a, LARGE>>,
    pub(super) weights: &'a [f32],
}

/// The chances of a shot's outcomes.
#[derive(Clone, Copy, Debug, Default)]
pub struct ShotChances {
    /// The chance that it hits, with or without a sinking.
    pub hit: f64,
    /// The chance that it is answered with a sinking.
    pub sinking: f64,
}

impl<'a> Forecast<'a> {
    /// The forecast before the first shot.
    pub(super) fn new(fleet: &'a AnyFleet, weights: &'a [f32]) -> Self {
        let belief = match fleet {
            BySize::Small(fleet) => BySize::Small(Belief::new(fleet)),
            BySize::Large(fleet) => BySize::Large(Belief::new(fleet)),
        };
        Forecast { belief, weights }
    }

    /// Takes in an answered shot. Returns false, and changes nothing, if its cell has been shot or
    /// if the model finds no layout that gives the answer. With very many open hits it can miss one.
    #[must_use]
    pub fn record(&mut self, shot: Shot) -> bool {
        with_any_size!(&mut self.belief, belief => record(belief, shot))
    }

    /// The expected number of shots still to come.
    pub fn shots_to_come(&self) -> f64 {
        with_any_size!(&self.belief, belief => dot(self.weights, &features(belief, &mut Vec::new())))
    }

    /// The expected number of shots still to come after one at this cell, whatever its answer. Returns
    /// `None` if the cell may not be shot. A cell's cost is this figure less that of the best cell.
    ///
    /// The model's own chances overlook that ships stand in each other's way. That matters on a
    /// crowded board: give the true `chances` there.
    pub fn shots_after(&self, cell: Cell, chances: Option<ShotChances>) -> Option<f64> {
        with_any_size!(&self.belief, belief => shots_after(belief, self.weights, cell, chances))
    }
}

fn record<const WORDS: usize>(belief: &mut Belief<WORDS>, shot: Shot) -> bool {
    if !belief.is_unshot(shot.cell()) {
        return false;
    }
    let Some(after) = belief.after(shot, &belief.answers(shot.cell())) else {
        return false;
    };
    *belief = after;
    true
}

/// The answers that have one outcome.
#[derive(Default)]
struct AnswerSums {
    layouts: f64,
    /// The sum over those layouts of the shots still to come.
    shots: f64,
}

fn shots_after<const WORDS: usize>(
    belief: &Belief<WORDS>,
    weights: &[f32],
    cell: Cell,
    chances: Option<ShotChances>,
) -> Option<f64> {
    if !belief.is_unshot(cell) {
        return None;
    }

    let [mut miss, mut hit, mut sinking] = <[AnswerSums; 3]>::default();
    let mut hunts = HuntCache::new();
    for (shot, after) in belief.outcomes(cell, &belief.answers(cell)) {
        let sums = match shot.outcome() {
            Outcome::Miss => &mut miss,
            Outcome::Sunk => &mut sinking,
            _ => &mut hit,
        };
        sums.layouts += after.weight;
        sums.shots += after.weight * dot(weights, &features(&after, &mut hunts));
    }

    let outcomes = [miss, hit, sinking];
    let own_shares = outcomes.each_ref().map(|sums| sums.layouts);
    let shares = chances.map_or(own_shares, |chances| {
        [
            1.0 - chances.hit,
            chances.hit - chances.sinking,
            chances.sinking,
        ]
    });
    let mut total = 0.0;
    let mut shots = 0.0;
    for (sums, share) in outcomes.iter().zip(shares) {
        if sums.layouts > 0.0 && share > 0.0 {
            total += share;
            shots += share * sums.shots / sums.layouts;
        }
    }
    (total > 0.0).then(|| shots / total)
}
