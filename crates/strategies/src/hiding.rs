//! What the placers that weigh placements have in common.

use std::sync::Arc;

use bship_core::{Hiding, Layout, RandomPlacer, Refusal, Rng, Rules};
use bship_solver::Habit;

/// A habit that has failed so often may leave the fleet no room.
const TRIES: usize = 100;

/// Hides a fleet by a habit, or with no regard for it on a board that is too tight for that.
#[derive(Clone)]
pub(crate) struct Hider(Arc<RandomPlacer>);

impl Hider {
    /// Refuses what the placer `sequential` refuses.
    pub(crate) fn new(rules: &Rules) -> Result<Hider, Refusal> {
        match RandomPlacer::new(rules, Hiding::Sequential) {
            Ok(placer) => Ok(Hider(Arc::new(placer))),
            Err(error) => Err(Refusal::new(error.to_string())),
        }
    }

    pub(crate) fn hide(&self, habit: &Habit, rng: &mut Rng) -> Layout {
        let drawn = (0..TRIES).find_map(|_| habit.draw(&[], rng));
        drawn.unwrap_or_else(|| self.anywhere(rng))
    }

    pub(crate) fn anywhere(&self, rng: &mut Rng) -> Layout {
        self.0.draw(rng)
    }
}
