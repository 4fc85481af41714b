//! What a shot costs: the model's guess at the shots to come after it, less the same for the
//! planner's cell. This is its advantage, and over a game the advantages add up to the gap between
//! the two players (the performance difference lemma).
//!
//! The cell that the model itself likes best would be the one that it most overrates.

use bship_core::{Cell, Rng};
use bship_solver::{Counter, Position};

use super::flaw::{Flaw, flaws};
use super::{Reviewer, ShotReview};
use crate::Replay;

/// How a shot compares with the planner's.
#[derive(Clone, Debug)]
pub struct Cost {
    /// The shots that it adds to the game on average, from -1 to 1.
    pub shots: f64,
    /// The planner's cell.
    pub better: Cell,
    /// Each way in which it differs from that.
    pub flaws: Vec<Flaw>,
}

impl Reviewer {
    pub(super) fn find_costs(&self, replay: &Replay, shots: &mut [ShotReview], rng: &mut Rng) {
        let Ok(mut planner) = self.planner.shooter(Rng::seeded(rng.bits())) else {
            return;
        };
        let (mut counter, mut position) = (Counter::new(&self.rules), Position::new(&self.rules));
        let mut forecast = Some(self.model.forecast());
        for (step, review) in replay.steps.iter().zip(shots) {
            let (view, own) = (&step.before, step.shot.cell());
            for &shot in &view.shots()[position.shot().len()..] {
                position.record(shot);
                forecast.take_if(|forecast| !forecast.record(shot));
            }
            let Ok(better) = planner.shoot(view) else {
                continue;
            };
            let mut advantage = || {
                let forecast = forecast.as_ref()?;
                let weights = self.weigher.weigh(&mut counter, &position, rng);
                let chances = weights.ok()?.cell_chances();
                let chance = |cell| chances[self.rules.board().index(cell)];
                let after = |cell| forecast.shots_after(cell, Some(chance(cell)));
                // A hit has to be fired some time, and to be told more never hurts. So a shot loses
                // at most itself, and only if it misses.
                let (least, most) = (chance(better).min(1.0) - 1.0, 1.0 - chance(own).min(1.0));
                Some((after(own)? - after(better)?).clamp(least, most))
            };
            let cost = match review.is_impossible {
                _ if own == better => Some(0.0),
                Some(true) => Some(1.0),
                _ => advantage(),
            };
            review.cost = cost.map(|shots| Cost {
                shots,
                better,
                flaws: flaws(step, review, better, replay.game.layout()),
            });
        }
    }
}
