//! Fits the networks of `planner:effort=deep` by playing, and writes their weights.
//!
//!     cargo run --release -p bship-strategies --example fit_planner -- weights.bin
//!
//! It is seeded, so it writes the same bytes on any machine. `docs/solver.md` has the method.

mod critic;
mod learner;
mod trainer;
mod tree;

use std::error::Error;

use bship_core::Streams;

use trainer::Trainer;

/// In the first batches only the critics learn, since bad values would mislead the players.
const WARMING_BATCHES: usize = 24;
const BATCHES: usize = 1200;
const BATCHES_BETWEEN_REPORTS: usize = 50;

/// The first and the last temperature, in shots.
const TEMPERATURES: [f32; 2] = [0.025, 0.008];

fn main() -> Result<(), Box<dyn Error>> {
    let path = (std::env::args_os().nth(1)).ok_or("name the file to write the weights to")?;
    let mut trainer = Trainer::new(Streams::new(1, &["fit"]).game(1));
    let [hot, cold] = TEMPERATURES;
    for _ in 0..WARMING_BATCHES {
        trainer.play(hot);
        trainer.train_critics(2.0);
    }
    for batch in 1..=BATCHES {
        let left = 1.0 - batch as f32 / BATCHES as f32;
        let pace = 0.02 + 0.98 * left * left.sqrt();
        trainer.play(cold + (hot - cold) * left);
        trainer.train_critics(pace);
        trainer.train_players(pace);
        if batch % BATCHES_BETWEEN_REPORTS == 0 {
            println!(
                "batch {batch} of {BATCHES}: {:.3} shots",
                trainer.evaluate()
            );
            std::fs::write(&path, trainer.weights())?;
        }
    }
    Ok(())
}
