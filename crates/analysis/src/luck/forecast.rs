//! The model's guess at the shots still to come, for a game whose layout need not be known.

use bship_core::{Cell, Shot};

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
    /// crowded board: give the true `hit_chance` there.
    pub fn shots_after(&self, cell: Cell, hit_chance: Option<f64>) -> Option<f64> {
        with_any_size!(&self.belief, belief => shots_after(belief, self.weights, cell, hit_chance))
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

/// The answers on one side of a shot: the miss, or all the hits.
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
    hit_chance: Option<f64>,
) -> Option<f64> {
    if !belief.is_unshot(cell) {
        return None;
    }

    let mut miss = AnswerSums::default();
    let mut hit = AnswerSums::default();
    let mut hunts = HuntCache::new();
    for (shot, after) in belief.outcomes(cell, &belief.answers(cell)) {
        let sums = if shot.is_hit() { &mut hit } else { &mut miss };
        sums.layouts += after.weight;
        sums.shots += after.weight * dot(weights, &features(&after, &mut hunts));
    }

    if miss.layouts == 0.0 && hit.layouts == 0.0 {
        return None;
    }
    Some(match hit_chance {
        Some(chance) if miss.layouts > 0.0 && hit.layouts > 0.0 => {
            (1.0 - chance) * miss.shots / miss.layouts + chance * hit.shots / hit.layouts
        }
        _ => (miss.shots + hit.shots) / (miss.layouts + hit.layouts),
    })
}
