//! The habit that best explains a placer's fleets.

use std::collections::HashMap;

use bship_core::{Layout, Rules, Ship};

use super::{Contact, Habit, apart};

const ROUNDS: usize = 8;
/// So many fleets' worth of even weights are added, so that a few fleets rule nothing out.
const EVEN_FLEETS: f32 = 20.0;
/// The expected counts vary little from fleet to fleet, so this many ships are enough for them.
const SHIPS_FOR_EXPECTED_COUNTS: usize = 20_000;

impl Habit {
    /// Fits a habit to many fleets. Those that came more than once are its favourites.
    ///
    /// The weights have the greatest pseudo-likelihood, which is that of each ship's place given
    /// the others'. They are found by iterative scaling.
    pub fn fit(rules: &Rules, fleets: &[Layout]) -> Habit {
        let mut habit = Habit::new(rules, Contact::INDIFFERENT, |_| 1.0);
        let (mut seen, mut seen_contacts) = (habit.blank_maps(), [0.0f64; 4]);
        for &length in rules.fleet() {
            seen[habit.place_of(length)].add(EVEN_FLEETS, habit.map(length));
        }
        for (ship, others) in fleets.iter().flat_map(each_beside_the_others) {
            seen[habit.place_of(ship.length())][ship] += 1.0;
            (others.iter()).for_each(|&other| seen_contacts[apart(ship, other)] += 1.0);
        }
        let step = (fleets.len() * rules.fleet().len()).div_ceil(SHIPS_FOR_EXPECTED_COUNTS);
        let some = fleets.iter().step_by(step.max(1));
        let times = fleets.len() as f64 / some.len() as f64;
        for _ in 0..ROUNDS {
            let (mut due, mut due_contacts) = (habit.blank_maps(), [0.0f64; 4]);
            for &length in rules.fleet() {
                due[habit.place_of(length)].add(EVEN_FLEETS, habit.map(length));
            }
            for (ship, others) in some.clone().flat_map(each_beside_the_others) {
                let mut room = habit.beside(ship.length(), &others);
                room.scale_to(times as f32);
                due[habit.place_of(ship.length())].add(1.0, &room);
                for other in others {
                    room.for_each_near(other, |it, apart| due_contacts[apart] += f64::from(*it));
                }
            }
            let ratio = |seen: f32, due: f32| if due > 0.0 { seen / due } else { 1.0 };
            // Half a step, since the weights move at the same time and for the same reasons.
            let step =
                |at: usize| ((seen_contacts[at] + 1.0) / (due_contacts[at] + 1.0)).sqrt() as f32;
            let contact = Contact {
                side: habit.contact.side * step(1),
                corner: habit.contact.corner * step(2),
            };
            habit = Habit::new(rules, contact, |ship| {
                let at = habit.place_of(ship.length());
                habit.maps[at][ship] * ratio(seen[at][ship], due[at][ship])
            });
        }
        habit.with_favourites(repeated(fleets))
    }
}

fn each_beside_the_others(fleet: &Layout) -> impl Iterator<Item = (Ship, Vec<Ship>)> {
    let ships = fleet.ships();
    (0..ships.len()).map(|at| (ships[at], [&ships[..at], &ships[at + 1..]].concat()))
}

/// The fleets that came more than once, with their shares. Those that came once leave their share
/// to all new fleets, as in Good and Turing's estimate.
fn repeated(fleets: &[Layout]) -> Vec<(Layout, f64)> {
    let mut counts: HashMap<&Layout, u32> = HashMap::new();
    (fleets.iter()).for_each(|fleet| *counts.entry(fleet).or_default() += 1);
    let share = |fleet: &Layout| {
        let count = counts.remove(fleet).filter(|&count| count > 1)?;
        Some((*fleet, f64::from(count) / fleets.len() as f64))
    };
    fleets.iter().filter_map(share).collect()
}
