//! Prints the table of the placer `people`. Each round hides many fleets, and moves each cell's
//! preference by the logarithm of how much more often people covered it (iterative scaling).

use bship_core::{Rng, Rules};
use bship_planners::people;

const ROUNDS: u32 = 120;
/// The last rounds hide more fleets and take smaller steps, to settle the noise.
const SETTLING_ROUNDS: u32 = 10;
/// The number of games behind the totals.
const GAMES: f32 = 59_708.0;

fn main() {
    let totals: Vec<f32> = include_str!("../data/people.csv")
        .trim()
        .split([',', '\n'])
        .map(|total| total.trim().parse().unwrap())
        .collect();
    let rules = Rules::classic();
    let mut rng = Rng::seeded(1);
    let mut preferences = [[0.0; 10]; 10];

    for round in 0..ROUNDS {
        let is_settling = ROUNDS - round <= SETTLING_ROUNDS;
        let fleets = if is_settling { 200_000 } else { 20_000 };
        let step = if is_settling { 1.0 } else { 2.0 };

        let habit = people::habit(&rules, &preferences);
        let mut covered = [0.0f32; 100];
        for fleet in (0..fleets).filter_map(|_| habit.draw(&[], &mut rng)) {
            for cell in fleet.ships().iter().flat_map(|ship| ship.cells()) {
                covered[rules.board().index(cell)] += GAMES / fleets as f32;
            }
        }

        for (index, preference) in preferences.as_flattened_mut().iter_mut().enumerate() {
            *preference += 0.8 * step * libm::logf(totals[index] / covered[index]);
        }
    }

    for row in preferences {
        println!("    {row:5.2?},");
    }
}
