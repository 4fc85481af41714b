//! Learns the habit that best explains a placer's fleets.

use std::collections::HashMap;

use bship_core::{Layout, Rules, Ship};

use super::{Contact, Habit, PlacementMap, separation};

/// The rounds of iterative scaling.
const ROUNDS: usize = 8;
/// The prior counts as this many fleets, so that a few observed fleets rule nothing out.
const PRIOR_FLEETS: f32 = 20.0;
/// The expected counts vary little from fleet to fleet, so this many ships are enough for them.
const SHIPS_FOR_EXPECTED_COUNTS: usize = 20_000;

/// How often each placement and each kind of contact occurs: the model's sufficient statistics.
struct Frequencies {
    placements: Vec<PlacementMap>,
    /// Pairs of ships, by their [`separation`].
    contacts: [f64; 4],
}

impl Frequencies {
    /// The counts that the prior alone contributes.
    fn prior(habit: &Habit) -> Frequencies {
        let mut placements = habit.blank_maps();
        for &length in habit.rules.fleet() {
            placements[habit.map_index(length)].add(PRIOR_FLEETS, habit.map(length));
        }
        Frequencies {
            placements,
            contacts: [0.0; 4],
        }
    }

    /// The counts in the fleets themselves.
    fn observed(habit: &Habit, fleets: &[Layout]) -> Frequencies {
        let mut observed = Frequencies::prior(habit);
        for (ship, others) in fleets.iter().flat_map(each_ship_with_the_others) {
            observed.placements[habit.map_index(ship.length())][ship] += 1.0;
            for other in others {
                observed.contacts[separation(ship, other)] += 1.0;
            }
        }
        observed
    }

    /// The counts that the habit expects if each ship is placed again beside the rest of its fleet.
    fn expected(habit: &Habit, fleets: &[Layout]) -> Frequencies {
        let ships = fleets.len() * habit.rules.fleet().len();
        let stride = ships.div_ceil(SHIPS_FOR_EXPECTED_COUNTS).max(1);
        let sample = fleets.iter().step_by(stride);
        let fleets_per_sample = fleets.len() as f64 / sample.len() as f64;

        let mut expected = Frequencies::prior(habit);
        for (ship, others) in sample.flat_map(each_ship_with_the_others) {
            let mut room = habit.beside(ship.length(), &others);
            room.scale_to(fleets_per_sample as f32);
            expected.placements[habit.map_index(ship.length())].add(1.0, &room);
            for other in others {
                room.for_each_near(other, |count, separation| {
                    expected.contacts[separation] += f64::from(*count);
                });
            }
        }
        expected
    }
}

impl Habit {
    /// Fits a habit to many fleets. Those that came more than once are its favourites.
    ///
    /// The weights maximise the pseudo-likelihood, which is that of each ship's placement given the
    /// others'. They are found by iterative scaling.
    pub fn fit(rules: &Rules, fleets: &[Layout]) -> Habit {
        let mut habit = Habit::new(rules, Contact::INDIFFERENT, |_| 1.0);
        let observed = Frequencies::observed(&habit, fleets);
        for _ in 0..ROUNDS {
            let expected = Frequencies::expected(&habit, fleets);
            habit = habit.rescaled(&observed, &expected);
        }
        habit.with_favourites(repeated(fleets))
    }

    /// One round of iterative scaling: multiplies each weight by its observed over its expected count.
    fn rescaled(&self, observed: &Frequencies, expected: &Frequencies) -> Habit {
        // The contacts take half a step, since the placements' weights move at the same time and for
        // the same reasons.
        let half_step = |separation: usize| {
            let ratio =
                (observed.contacts[separation] + 1.0) / (expected.contacts[separation] + 1.0);
            ratio.sqrt() as f32
        };
        let contact = Contact {
            side: self.contact.side * half_step(1),
            corner: self.contact.corner * half_step(2),
        };

        Habit::new(&self.rules, contact, |ship| {
            let index = self.map_index(ship.length());
            let observed = observed.placements[index][ship];
            let expected = expected.placements[index][ship];
            let ratio = if expected > 0.0 {
                observed / expected
            } else {
                1.0
            };
            self.maps[index][ship] * ratio
        })
    }
}

fn each_ship_with_the_others(fleet: &Layout) -> impl Iterator<Item = (Ship, Vec<Ship>)> {
    let ships = fleet.ships();
    (0..ships.len()).map(|index| {
        let others = [&ships[..index], &ships[index + 1..]].concat();
        (ships[index], others)
    })
}

/// The fleets that came more than once, with their shares, in the order of their first appearance.
/// Those that came once leave their share to all new fleets, as in the Good–Turing estimate.
fn repeated(fleets: &[Layout]) -> Vec<(Layout, f64)> {
    let mut counts: HashMap<&Layout, u32> = HashMap::new();
    for fleet in fleets {
        *counts.entry(fleet).or_default() += 1;
    }

    let mut repeated = Vec::new();
    for fleet in fleets {
        if let Some(count) = counts.remove(fleet)
            && count > 1
        {
            repeated.push((*fleet, f64::from(count) / fleets.len() as f64));
        }
    }
    repeated
}
