//! Which placements the opponent likes: a conditional logit over their features, fitted game by
//! game with a Newton step (assumed density filtering).

use std::array::from_fn;

use bship_core::{Layout, Rules, Ship};
use bship_solver::{Contact, PlacementMap};

use super::features::{FEATURES, Features, Vector};

/// The spread of the coefficients that each fit expects, and its first chance.
const HYPOTHESES: [(f32, f32); 3] = [(0.001, 0.65), (0.3, 0.25), (1.5, 0.1)];
/// What is left of the evidence after each game, since the opponent may change its ways.
const RETENTION: f32 = 0.99;
/// No placement is thought less likely than e to this power, beside the likeliest.
const MIN_LOG: f32 = -9.0;

/// Three fits, which expect no habit, a mild one and a strong one. Each is trusted as far as it has
/// foretold the fleets.
pub(super) struct Tilts {
    fits: [Fit; 3],
    chances: [f32; 3],
}

impl Tilts {
    pub(super) fn new(rules: &Rules, features: &Features) -> Tilts {
        let blank =
            |places: &Vec<(Ship, Vector)>| PlacementMap::zero(rules.board(), places[0].0.length());
        let mut tilts = Tilts {
            fits: HYPOTHESES.map(|(spread, _)| Fit {
                first_precision: 1.0 / (spread * spread),
                coefficients: [0.0; FEATURES],
                information: [[0.0; FEATURES]; FEATURES],
                maps: features.table.iter().map(blank).collect(),
            }),
            chances: HYPOTHESES.map(|(_, chance)| chance),
        };
        tilts.foretell(features);
        tilts
    }

    /// Takes in a fleet that was foretold by these features.
    pub(super) fn learn(&mut self, fleet: &Layout, features: &Features, contact: Contact) {
        let logs = (self.fits.each_mut()).map(|fit| fit.learn(fleet, features, contact));
        super::revise(&mut self.chances, &HYPOTHESES.map(|it| it.1), &logs);
    }

    /// Weighs the placements for the coming game.
    pub(super) fn foretell(&mut self, features: &Features) {
        self.fits.iter_mut().for_each(|fit| fit.foretell(features));
    }

    pub(super) fn weight(&self, ship: Ship) -> f32 {
        let each = self.fits.iter().zip(self.chances);
        (each.map(|(fit, chance)| chance * fit.maps[fit.place_of(ship)][ship])).sum()
    }
}

struct Fit {
    first_precision: f32,
    coefficients: Vector,
    /// Fisher's information in the fleets so far.
    information: [Vector; FEATURES],
    /// The chances for the coming game, in the order of the features' table.
    maps: Vec<PlacementMap>,
}

impl Fit {
    fn place_of(&self, ship: Ship) -> usize {
        (self.maps).partition_point(|map| map.length() < ship.length())
    }

    fn foretell(&mut self, features: &Features) {
        for (map, places) in self.maps.iter_mut().zip(&features.table) {
            let mut most = f32::MIN;
            for (ship, features) in places {
                let terms = features.iter().zip(self.coefficients);
                map[*ship] = terms.map(|(feature, times)| feature * times).sum();
                most = most.max(map[*ship]);
            }
            for &(ship, _) in places {
                map[ship] = libm::expf((map[ship] - most).max(MIN_LOG));
            }
            map.scale_to(1.0);
        }
    }

    /// Returns the logarithm of the fleet's pseudo-likelihood: that of each ship, given the others.
    fn learn(&mut self, fleet: &Layout, features: &Features, contact: Contact) -> f32 {
        let (mut log, mut gradient) = (0.0, [0.0; FEATURES]);
        (self.information.as_flattened_mut().iter_mut()).for_each(|it| *it *= RETENTION);
        for (index, &ship) in fleet.ships().iter().enumerate() {
            let (at, mut others) = (self.place_of(ship), fleet.ships().to_vec());
            others.remove(index);
            let mut room = self.maps[at].clone();
            room.set_beside(&self.maps[at], &others, contact);
            room.scale_to(1.0);
            log += libm::logf(room[ship].max(f32::MIN_POSITIVE));
            let (places, mut mean) = (&features.table[at], [0.0; FEATURES]);
            (places.iter()).for_each(|(place, features)| add(&mut mean, room[*place], features));
            for &(place, mut offset) in places {
                add(&mut offset, -1.0, &mean);
                add(&mut gradient, f32::from(place == ship), &offset);
                for (row, feature) in self.information.iter_mut().zip(offset) {
                    add(row, room[place] * feature, &offset);
                }
            }
        }
        let mut precision = self.information;
        (0..FEATURES).for_each(|at| precision[at][at] += self.first_precision);
        add(&mut self.coefficients, 1.0, &solve(precision, gradient));
        log
    }
}

#[inline]
fn add(sum: &mut Vector, times: f32, other: &Vector) {
    *sum = from_fn(|at| sum[at] + times * other[at]);
}

/// Gauss and Jordan's elimination. A positive definite matrix needs no pivoting.
fn solve(mut matrix: [Vector; FEATURES], mut right: Vector) -> Vector {
    for pivot in 0..FEATURES {
        let row = matrix[pivot];
        for other in (0..FEATURES).filter(|&other| other != pivot) {
            let times = matrix[other][pivot] / row[pivot];
            add(&mut matrix[other], -times, &row);
            right[other] -= times * right[pivot];
        }
    }
    from_fn(|at| right[at] / matrix[at][at])
}
