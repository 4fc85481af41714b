//! Fits a [`Habit`], a model of how someone hides ships, to the fleets that they have hidden.
//!
//! In the model a layout's chance is proportional to the product of a weight for each ship's
//! placement, and a weight for each two ships that touch at a side or at a corner.

use std::collections::HashMap;

use bship_core::{Layout, Rules, Ship};

use super::{Contact, Habit, PlacementMap, separation};

/// The rounds of iterative scaling.
const ROUNDS: usize = 8;
/// The prior counts as this many fleets, so that a few observed fleets rule nothing out.
const PRIOR_FLEETS: f32 = 20.0;
/// The expected counts vary little from fleet to fleet, so this many ships are enough for them.
const SHIPS_FOR_EXPECTED_COUNTS: usize = 20_000;

/// The [`separation`] of two ships that share a side, and of two that share only a corner.
const SIDE: usize = 1;
const CORNER: usize = 2;

/// How often each placement and each kind of contact occurs: the model's sufficient statistics.
struct Counts {
    /// One map for each distinct length of ship.
    placements: Vec<PlacementMap>,
    /// Pairs of ships, by their [`separation`]. Only [`SIDE`] and [`CORNER`] have weights to fit.
    contacts: [f64; 4],
}

impl Counts {
    /// The counts of [`PRIOR_FLEETS`] imaginary fleets that follow this habit. They are observed as
    /// following the uniform habit that the fit starts from, and expected to follow the current
    /// one, which pulls each round's weights back towards uniform.
    fn prior(habit: &Habit) -> Counts {
        let mut placements = habit.blank_maps();
        for &length in habit.rules.fleet() {
            placements[habit.map_index(length)].add_scaled(PRIOR_FLEETS, habit.map(length));
        }
        Counts {
            placements,
            contacts: [0.0; 4],
        }
    }

    /// The counts in the given fleets and in the prior's.
    fn observed(habit: &Habit, fleets: &[Layout]) -> Counts {
        let mut observed = Counts::prior(habit);
        for (ship, others) in fleets.iter().flat_map(each_ship_with_the_others) {
            observed.placements[habit.map_index(ship.length())][ship] += 1.0;
            for other in others {
                observed.contacts[separation(ship, other)] += 1.0;
            }
        }
        observed
    }

    /// The counts that the habit expects if each ship is placed again, given the rest of its fleet.
    fn expected(habit: &Habit, fleets: &[Layout]) -> Counts {
        let ships = fleets.len() * habit.rules.fleet().len();
        let stride = ships.div_ceil(SHIPS_FOR_EXPECTED_COUNTS).max(1);
        let sample = fleets.iter().step_by(stride);
        let fleets_per_sample = fleets.len() as f64 / sample.len() as f64;

        let mut expected = Counts::prior(habit);
        for (ship, others) in sample.flat_map(each_ship_with_the_others) {
            let mut conditional = habit.weights_given(ship.length(), &others);
            conditional.scale_to(fleets_per_sample as f32);
            expected.placements[habit.map_index(ship.length())].add_scaled(1.0, &conditional);
            for other in others {
                conditional.for_each_near(other, |weight, distance| {
                    expected.contacts[distance] += f64::from(*weight);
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
        let observed = Counts::observed(&habit, fleets);
        for _ in 0..ROUNDS {
            let expected = Counts::expected(&habit, fleets);
            habit = habit.rescaled(&observed, &expected);
        }
        habit.with_favourites(repeated(fleets))
    }

    /// One round of iterative scaling: multiplies each weight by its observed over its expected count.
    fn rescaled(&self, observed: &Counts, expected: &Counts) -> Habit {
        // The placements' weights correct a part of the same error, so a full step for the contacts
        // would overshoot. Adding 1 to both counts keeps the ratio finite when there is no contact.
        let half_step = |separation: usize| {
            let ratio =
                (observed.contacts[separation] + 1.0) / (expected.contacts[separation] + 1.0);
            ratio.sqrt() as f32
        };
        let contact = Contact {
            side: self.contact.side * half_step(SIDE),
            corner: self.contact.corner * half_step(CORNER),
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
/// The share of those that came only once estimates the chance of an unseen fleet (Good–Turing).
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
