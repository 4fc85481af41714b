//! Fits the planner's networks by playing, and writes their weights.
//!
//!     cargo run --release -p bship-strategies --example fit_planner -- players weights.bin
//!     cargo run --release -p bship-strategies --example fit_planner -- critics critic.bin
//!
//! The critics of `effort=max` are fitted to the players that are built in. It is seeded, so it
//! writes the same bytes on any machine. `docs/solver.md` has the method.

mod learner;
mod trainer;
mod tree;

use std::error::Error;

use bship_core::Streams;
use bship_strategies::deep;

use trainer::Trainer;

/// In the first batches only the critics learn, since bad values would mislead the players.
const WARMING_BATCHES: usize = 24;
const BATCHES_BETWEEN_REPORTS: usize = 50;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let (fits_players, path) = match &arguments[..] {
        [kind, path] if kind == "players" || kind == "critics" => (kind == "players", path),
        _ => return Err("give players or critics, and the file to write".into()),
    };
    // The first and the last temperature are in shots.
    let (batches, hot, cold) = match fits_players {
        true => (1200, 0.025, 0.008),
        false => (200, 0.012, 0.012),
    };
    let mut trainer = Trainer::new(Streams::new(1, &["fit"]).game(1));
    if !fits_players {
        (trainer.players.iter_mut().zip(deep::players())).for_each(|(it, own)| it.steady = own);
    }
    for _ in 0..WARMING_BATCHES {
        trainer.play(hot);
        trainer.train_critics(2.0);
    }
    for batch in 1..=batches {
        let left = 1.0 - batch as f32 / batches as f32;
        let pace = 0.02 + 0.98 * left * left.sqrt();
        trainer.play(cold + (hot - cold) * left);
        trainer.train_critics(pace);
        if fits_players {
            trainer.train_players(pace);
        }
        if batch % BATCHES_BETWEEN_REPORTS == 0 {
            println!(
                "batch {batch} of {batches}: {:.3} shots",
                trainer.evaluate()
            );
            let fitted = [&trainer.critics, &trainer.players][usize::from(fits_players)];
            let weights = fitted.iter().flat_map(|it| it.steady.bytes());
            std::fs::write(path, Vec::from_iter(weights))?;
        }
    }
    Ok(())
}
