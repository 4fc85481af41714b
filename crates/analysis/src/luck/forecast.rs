//! The model's guess at the shots still to come, for a game whose layout need not be known.

use bship_core::{Cell, Cpu, Shot};

use super::belief::Belief;
use super::features::{Searches, features};
use super::{BySize, LARGE, SMALL, dot, of_any_size};

/// A position, and the shots that a strong player needs from there. It comes from
/// [`LuckModel::forecast`](super::LuckModel::forecast).
#[derive(Clone)]
pub struct Forecast<'a> {
    pub(super) belief: BySize<Belief<'a, SMALL>, Belief<'a, LARGE>>,
    pub(super) weights: &'a [f32],
}

impl Forecast<'_> {
    /// Takes in an answered shot. Returns false, and changes nothing, if its cell has been shot or
    /// if the model finds no layout that gives the answer. With very many open hits it can miss one.
    #[must_use]
    pub fn record(&mut self, shot: Shot) -> bool {
        of_any_size!(&mut self.belief, belief => {
            let is_unshot = belief.is_unshot(shot.cell());
            let after = is_unshot.then(|| belief.after(shot, &belief.answers(shot.cell())));
            after.flatten().map(|after| *belief = after).is_some()
        })
    }

    /// The mean of the shots still to come.
    pub fn shots_to_come(&self) -> f64 {
        of_any_size!(&self.belief, belief => dot(self.weights, &features(belief, &mut Vec::new())))
    }

    /// The mean of the shots still to come after one at this cell, whatever its answer. `None` if
    /// the cell may not be shot. A cell costs this, less the same for the best cell.
    ///
    /// The model's own chances overlook that ships stand in each other's way. That matters on a
    /// crowded board: give the true `hit_chance` there.
    pub fn shots_after(&self, cell: Cell, hit_chance: Option<f64>) -> Option<f64> {
        of_any_size!(&self.belief, belief => shots_after(belief, self.weights, cell, hit_chance))
    }
}

fn shots_after<const WORDS: usize>(
    belief: &Belief<WORDS>,
    weights: &[f32],
    cell: Cell,
    hit_chance: Option<f64>,
) -> Option<f64> {
    // For a miss and for a hit: the layouts, and the sum of the guess over them.
    let (mut layouts, mut sums, mut searches) = ([0.0; 2], [0.0; 2], Searches::new());
    belief.is_unshot(cell).then_some(())?;
    Cpu::detect().run(
        #[inline(always)]
        || {
            for (shot, after) in belief.outcomes(cell, &belief.answers(cell)) {
                let side = usize::from(shot.is_hit());
                layouts[side] += after.weight;
                sums[side] += after.weight * dot(weights, &features(&after, &mut searches));
            }
        },
    );
    match (hit_chance, layouts) {
        (_, [0.0, 0.0]) => None,
        (None, _) | (_, [0.0, _] | [_, 0.0]) => {
            Some((sums[0] + sums[1]) / (layouts[0] + layouts[1]))
        }
        (Some(hit), _) => Some((1.0 - hit) * sums[0] / layouts[0] + hit * sums[1] / layouts[1]),
    }
}
