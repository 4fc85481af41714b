//! Which placements the opponent likes: a conditional logit over their features, fitted game by
//! game with a Newton step (assumed density filtering).

use std::array::from_fn;

use bship_core::{Layout, Rules, Ship, distinct_lengths};
use bship_solver::{Contact, PlacementMap};

use super::features::{FEATURES, Features, Vector};

/// The standard deviation of the coefficients that each fit expects.
const SPREADS: [f32; 3] = [0.001, 0.3, 1.5];
const PRIOR: [f32; 3] = [0.65, 0.25, 0.1];
/// What is left of the evidence after each game, since the opponent may change its ways.
const RETENTION: f32 = 0.99;
/// No placement is thought less likely than e to this power, relative to the likeliest.
const MIN_LOG: f32 = -9.0;

/// A mixture of three fits, which expect no habit, a mild one and a strong one. Each is trusted as
/// far as it has predicted the fleets.
pub(super) struct PlacementModel {
    fits: [Fit; 3],
    /// The posterior chance of each fit.
    chances: [f32; 3],
}

impl PlacementModel {
    pub(super) fn new(rules: &Rules, features: &Features) -> PlacementModel {
        let mut model = PlacementModel {
            fits: SPREADS.map(|spread| Fit::new(rules, spread)),
            chances: PRIOR,
        };
        model.predict(features);
        model
    }

    /// Takes in a fleet that was predicted by these features.
    pub(super) fn learn(&mut self, fleet: &Layout, features: &Features, contact: Contact) {
        let log_likelihoods = self
            .fits
            .each_mut()
            .map(|fit| fit.learn(fleet, features, contact));
        super::update_posterior(&mut self.chances, &PRIOR, &log_likelihoods);
    }

    /// Weighs the placements for the coming game.
    pub(super) fn predict(&mut self, features: &Features) {
        for fit in &mut self.fits {
            fit.predict(features);
        }
    }

    /// A placement's chance in the coming game, among those of its length.
    pub(super) fn weight(&self, ship: Ship) -> f32 {
        self.fits
            .iter()
            .zip(self.chances)
            .map(|(fit, chance)| chance * fit.maps[fit.length_index(ship)][ship])
            .sum()
    }
}

/// One conditional logit, with a Gaussian prior on its coefficients.
struct Fit {
    prior_precision: f32,
    coefficients: Vector,
    /// The Fisher information in the fleets so far.
    information: [Vector; FEATURES],
    /// The chances for the coming game, by length in the order of the features' table.
    maps: Vec<PlacementMap>,
}

impl Fit {
    fn new(rules: &Rules, spread: f32) -> Fit {
        let lengths = distinct_lengths(rules);
        Fit {
            prior_precision: 1.0 / (spread * spread),
            coefficients: [0.0; FEATURES],
            information: [[0.0; FEATURES]; FEATURES],
            maps: lengths
                .map(|length| PlacementMap::zero(rules.board(), length))
                .collect(),
        }
    }

    fn length_index(&self, ship: Ship) -> usize {
        self.maps
            .partition_point(|map| map.length() < ship.length())
    }

    /// Sets each map to the softmax of its placements' scores.
    fn predict(&mut self, features: &Features) {
        for (map, placements) in self.maps.iter_mut().zip(&features.table) {
            let mut highest = f32::MIN;
            for (ship, features) in placements {
                let terms = features.iter().zip(self.coefficients);
                map[*ship] = terms
                    .map(|(feature, coefficient)| feature * coefficient)
                    .sum();
                highest = highest.max(map[*ship]);
            }
            for &(ship, _) in placements {
                map[ship] = libm::expf((map[ship] - highest).max(MIN_LOG));
            }
            map.scale_to(1.0);
        }
    }

    /// Takes one Newton step. Returns the logarithm of the fleet's pseudo-likelihood, which is the
    /// product of each ship's chance given the others.
    fn learn(&mut self, fleet: &Layout, features: &Features, contact: Contact) -> f32 {
        for entry in self.information.as_flattened_mut() {
            *entry *= RETENTION;
        }

        let mut log_likelihood = 0.0;
        let mut gradient = [0.0; FEATURES];
        for (index, &ship) in fleet.ships().iter().enumerate() {
            let length = self.length_index(ship);
            let mut others = fleet.ships().to_vec();
            others.remove(index);
            let mut chances = self.maps[length].clone();
            chances.set_beside(&self.maps[length], &others, contact);
            chances.scale_to(1.0);
            log_likelihood += libm::logf(chances[ship].max(f32::MIN_POSITIVE));

            // The gradient is the ship's features less their mean, and the information is their
            // covariance.
            let placements = &features.table[length];
            let mut mean = [0.0; FEATURES];
            for (placement, features) in placements {
                add_scaled(&mut mean, chances[*placement], features);
            }
            for &(placement, mut offset) in placements {
                add_scaled(&mut offset, -1.0, &mean);
                add_scaled(&mut gradient, f32::from(placement == ship), &offset);
                for (row, feature) in self.information.iter_mut().zip(offset) {
                    add_scaled(row, chances[placement] * feature, &offset);
                }
            }
        }

        let mut precision = self.information;
        for (index, row) in precision.iter_mut().enumerate() {
            row[index] += self.prior_precision;
        }
        add_scaled(&mut self.coefficients, 1.0, &solve(precision, gradient));
        log_likelihood
    }
}

#[inline]
fn add_scaled(sum: &mut Vector, scale: f32, other: &Vector) {
    *sum = from_fn(|index| sum[index] + scale * other[index]);
}

/// Solves a linear system by Gauss-Jordan elimination. A positive definite matrix needs no pivoting.
fn solve(mut matrix: [Vector; FEATURES], mut right: Vector) -> Vector {
    for pivot in 0..FEATURES {
        let row = matrix[pivot];
        for other in (0..FEATURES).filter(|&other| other != pivot) {
            let factor = matrix[other][pivot] / row[pivot];
            add_scaled(&mut matrix[other], -factor, &row);
            right[other] -= factor * right[pivot];
        }
    }
    from_fn(|index| right[index] / matrix[index][index])
}
