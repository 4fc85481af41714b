//! What the placers that weigh placements have in common.

use std::sync::Arc;

use bship_core::{Layout, RandomPlacement, RandomPlacer, Refusal, Rng, Rules};
use bship_solver::Habit;

/// A habit that fails this many draws in a row may leave the fleet no room.
const MAX_TRIES: usize = 100;

/// Hides a fleet by a habit, or with no regard for it on a board that is too tight for that.
#[derive(Clone)]
pub(crate) struct Hider(Arc<RandomPlacer>);

impl Hider {
    /// Refuses what the placer `sequential` refuses.
    pub(crate) fn new(rules: &Rules) -> Result<Hider, Refusal> {
        let placer = RandomPlacer::new(rules, RandomPlacement::Sequential)?;
        Ok(Hider(Arc::new(placer)))
    }

    /// Draws a layout by the habit, if it can.
    pub(crate) fn hide(&self, habit: &Habit, rng: &mut Rng) -> Layout {
        for _ in 0..MAX_TRIES {
            if let Some(layout) = habit.draw(&[], rng) {
                return layout;
            }
        }
        self.anywhere(rng)
    }

    /// Whether [`hide`](Self::hide) can be taken never to give the habit up. If a quarter of the draws
    /// find room, it does so less than once in 10¹² fleets.
    pub(crate) fn always_follows(habit: &Habit) -> bool {
        let mut rng = Rng::seeded(0);
        let draws = (0..MAX_TRIES).filter_map(|_| habit.draw(&[], &mut rng));
        draws.count() >= MAX_TRIES / 4
    }

    /// Draws a layout as the placer `sequential` does.
    pub(crate) fn anywhere(&self, rng: &mut Rng) -> Layout {
        self.0.draw(rng)
    }
}
