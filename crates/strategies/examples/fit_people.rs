//! Prints the table of the placer `people`. Each round hides many fleets, and moves each cell's
//! liking by the logarithm of how much more often people covered it (iterative scaling).

use bship_core::{Rng, Rules};

const ROUNDS: u32 = 120;
const GAMES: f32 = 59_708.0;

fn main() {
    let totals = include_str!("../data/people.csv").trim().split([',', '\n']);
    let totals: Vec<f32> = totals.map(|it| it.trim().parse().unwrap()).collect();
    let (rules, mut rng, mut liking) = (Rules::classic(), Rng::seeded(1), [[0.0; 10]; 10]);
    for round in 0..ROUNDS {
        // The last rounds settle the noise.
        let (fleets, step) = match ROUNDS - round {
            ..=10 => (200_000, 1.0),
            _ => (20_000, 2.0),
        };
        let (habit, mut covered) = (bship_strategies::people(&rules, &liking), [0.0f32; 100]);
        for fleet in (0..fleets).filter_map(|_| habit.draw(&[], &mut rng)) {
            let cells = fleet.ships().iter().flat_map(|ship| ship.cells());
            cells.for_each(|cell| covered[rules.board().index(cell)] += GAMES / fleets as f32);
        }
        for (index, liking) in liking.as_flattened_mut().iter_mut().enumerate() {
            *liking += 0.8 * step * libm::logf(totals[index] / covered[index]);
        }
    }
    liking.iter().for_each(|row| println!("    {row:5.2?},"));
}
