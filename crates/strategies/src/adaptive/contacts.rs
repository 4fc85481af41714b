//! Whether the opponent keeps its ships apart, or packs them.

use bship_core::{Layout, Touching};
use bship_solver::{Contact, Habit};

/// Each hypothesis as its factors for a side and for a corner, then its first chance.
const HYPOTHESES: [(f32, f32, f32); 6] = [
    (1.0, 1.0, 0.72),
    (0.001, 0.001, 0.1),
    (0.001, 1.0, 0.05),
    (0.3, 0.5, 0.07),
    (3.0, 1.5, 0.04),
    (20.0, 3.0, 0.02),
];

pub(super) struct Contacts {
    touching: Touching,
    chances: [f32; HYPOTHESES.len()],
}

impl Contacts {
    pub(super) fn new(touching: Touching) -> Contacts {
        let chances = HYPOTHESES.map(|(.., chance)| chance);
        Contacts { touching, chances }
    }

    /// Trusts each hypothesis as far as it foretells each ship's place beside those before it.
    pub(super) fn learn(&mut self, fleet: &Layout, habit: &Habit) {
        let mut logs = [0.0; HYPOTHESES.len()];
        for (before, &ship) in fleet.ships().iter().enumerate().skip(1) {
            let (others, map) = (&fleet.ships()[..before], habit.map(ship.length()));
            let mut room = map.clone();
            for (log, (side, corner, _)) in logs.iter_mut().zip(HYPOTHESES) {
                room.set_beside(map, others, Contact { side, corner }.under(self.touching));
                *log += libm::logf((room[ship] / room.sum()).max(f32::MIN_POSITIVE));
            }
        }
        super::revise(&mut self.chances, &HYPOTHESES.map(|it| it.2), &logs);
    }

    /// The factors' means. Those above 1 are averaged by their logarithms, so that a slight
    /// suspicion of packing does not outweigh all else.
    pub(super) fn expected(&self) -> Contact {
        let mean = |factors: [f32; HYPOTHESES.len()]| {
            let (mut low, mut high) = (0.0, 0.0);
            for (factor, chance) in factors.into_iter().zip(self.chances) {
                low += chance * factor.min(1.0);
                high += chance * libm::logf(factor.max(1.0));
            }
            low * libm::expf(high)
        };
        let (side, corner) = (HYPOTHESES.map(|it| it.0), HYPOTHESES.map(|it| it.1));
        let (side, corner) = (mean(side), mean(corner));
        Contact { side, corner }.under(self.touching)
    }

    /// The divergence from indifference, for a fleet that would have one contact of each kind.
    pub(super) fn divergence(&self) -> f32 {
        let Contact { side, corner } = self.expected();
        let allowed = [side, corner].into_iter().filter(|&factor| factor > 0.0);
        allowed.map(|it| it * libm::logf(it) - it + 1.0).sum()
    }
}
