//! Learns whether the opponent keeps its ships apart or packs them, by Bayesian model averaging over
//! a few fixed hypotheses.

use bship_core::{Layout, Touching};
use bship_solver::{Contact, Habit};

const COUNT: usize = 6;

/// How much likelier each hypothesis makes a placement that touches a ship.
#[rustfmt::skip]
const HYPOTHESES: [Contact; COUNT] = [
    Contact { side: 1.0, corner: 1.0 },
    Contact { side: 0.001, corner: 0.001 },
    Contact { side: 0.001, corner: 1.0 },
    Contact { side: 0.3, corner: 0.5 },
    Contact { side: 3.0, corner: 1.5 },
    Contact { side: 20.0, corner: 3.0 },
];
const PRIOR: [f32; COUNT] = [0.72, 0.1, 0.05, 0.07, 0.04, 0.02];

pub(super) struct ContactModel {
    touching: Touching,
    /// The posterior chance of each hypothesis.
    chances: [f32; COUNT],
}

impl ContactModel {
    pub(super) fn new(touching: Touching) -> ContactModel {
        ContactModel {
            touching,
            chances: PRIOR,
        }
    }

    /// Trusts each hypothesis as far as it predicts each ship's place, given the ships before it.
    pub(super) fn learn(&mut self, fleet: &Layout, habit: &Habit) {
        let mut log_likelihoods = [0.0; COUNT];
        for (index, &ship) in fleet.ships().iter().enumerate().skip(1) {
            let earlier = &fleet.ships()[..index];
            let map = habit.map(ship.length());
            let mut room = map.clone();
            for (log, contact) in log_likelihoods.iter_mut().zip(HYPOTHESES) {
                room.set_beside(map, earlier, contact.under(self.touching));
                *log += libm::logf((room[ship] / room.sum()).max(f32::MIN_POSITIVE));
            }
        }
        super::update_posterior(&mut self.chances, &PRIOR, &log_likelihoods);
    }

    /// The posterior means of the factors.
    pub(super) fn expected(&self) -> Contact {
        let side = self.mean(HYPOTHESES.map(|contact| contact.side));
        let corner = self.mean(HYPOTHESES.map(|contact| contact.corner));
        Contact { side, corner }.under(self.touching)
    }

    /// Factors above 1 are averaged by their logarithms, so that a slight suspicion of packing does
    /// not outweigh all else.
    fn mean(&self, factors: [f32; COUNT]) -> f32 {
        let mut low = 0.0;
        let mut high = 0.0;
        for (factor, chance) in factors.into_iter().zip(self.chances) {
            low += chance * factor.min(1.0);
            high += chance * libm::logf(factor.max(1.0));
        }
        low * libm::expf(high)
    }

    /// The Kullback-Leibler divergence from indifference, for a fleet that would have one contact of
    /// each kind.
    pub(super) fn divergence(&self) -> f32 {
        let Contact { side, corner } = self.expected();
        [side, corner]
            .into_iter()
            .filter(|&factor| factor > 0.0)
            .map(|factor| factor * libm::logf(factor) - factor + 1.0)
            .sum()
    }
}
