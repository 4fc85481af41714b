//! What a shot costs: the model's guess at the shots to come after it, less the same for the
//! planner's cell. This is its advantage, and over a game the advantages add up to the gap between
//! the two players (the performance difference lemma).
//!
//! The better cell is the planner's and not the model's own favourite, because that would be the cell
//! that the model most overrates.

use bship_core::{Cell, Rng};
use bship_solver::{Counter, Position};

use super::flaw::{Flaw, flaws};
use super::{Reviewer, ShotReview};
use crate::{Forecast, Replay};

/// How a shot compares with the planner's.
#[derive(Clone, Debug)]
pub struct Cost {
    /// The shots that it adds to the game on average, from -1 to 1.
    pub shots: f64,
    /// The planner's cell.
    pub better: Cell,
    /// Each way in which the shot differs from the planner's.
    pub flaws: Vec<Flaw>,
}

impl Reviewer {
    /// Fills in the cost of each shot that the model can judge.
    pub(super) fn find_costs(&self, replay: &Replay, shots: &mut [ShotReview], rng: &mut Rng) {
        let Ok(mut planner) = self.planner.shooter(Rng::seeded(rng.bits())) else {
            return;
        };
        let mut counter = Counter::new(&self.rules);
        let mut position = Position::new(&self.rules);
        // It becomes `None` for good once the model loses track of the game.
        let mut forecast = Some(self.model.forecast());

        for (step, review) in replay.steps.iter().zip(shots) {
            for &shot in &step.before.shots()[position.shot().len()..] {
                position.record(shot);
                if let Some(tracked) = &mut forecast
                    && !tracked.record(shot)
                {
                    forecast = None;
                }
            }
            let Ok(better) = planner.shoot(&step.before) else {
                continue;
            };

            let own = step.shot.cell();
            let cost = if own == better {
                Some(0.0)
            } else if review.is_impossible == Some(true) {
                Some(1.0)
            } else if let Some(forecast) = &forecast
                && let Ok(weights) = self.weigher.weigh(&mut counter, &position, rng)
            {
                self.advantage(forecast, &weights.cell_chances(), own, better)
            } else {
                None
            };
            review.cost = cost.map(|shots| Cost {
                shots,
                better,
                flaws: flaws(step, review, better, replay.game.layout()),
            });
        }
    }

    /// The shots that firing at `own` adds, compared with `better`. `chances` has each cell's chance of
    /// a hit.
    fn advantage(
        &self,
        forecast: &Forecast,
        chances: &[f64],
        own: Cell,
        better: Cell,
    ) -> Option<f64> {
        let chance = |cell| chances[self.rules.board().index(cell)];
        let after_own = forecast.shots_after(own, Some(chance(own)))?;
        let after_better = forecast.shots_after(better, Some(chance(better)))?;

        // A hit has to be fired some time, and to be told more never hurts. So a shot loses at most
        // itself, and only if it misses.
        let least = chance(better).min(1.0) - 1.0;
        let most = 1.0 - chance(own).min(1.0);
        Some((after_own - after_better).clamp(least, most))
    }
}
