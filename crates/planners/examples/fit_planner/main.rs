//! Fits the planner's networks by playing, and writes their weights.
//!
//!     cargo run --release -p bship-planners --example fit_planner -- players weights.bin
//!     cargo run --release -p bship-planners --example fit_planner -- critics critic.bin
//!
//! The critics of `effort=max` are fitted to the players that are built in. It is seeded, so it
//! writes the same bytes on any machine. `docs/solver.md` has the method.

mod learner;
mod trainer;
mod tree;

use std::error::Error;

use bship_core::Streams;
use bship_planners::planner::deep;

use trainer::Trainer;

/// In the first batches only the critics learn, since bad values would mislead the players.
const WARM_UP_BATCHES: usize = 24;
const BATCHES_BETWEEN_REPORTS: usize = 50;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (fits_players, path) = match &arguments[..] {
        [kind, path] if kind == "players" || kind == "critics" => (kind == "players", path),
        _ => return Err("give players or critics, and the file to write".into()),
    };
    let batches = if fits_players { 1200 } else { 200 };
    // The first and the last temperature are in shots.
    let (hot, cold) = if fits_players {
        (0.025, 0.008)
    } else {
        (0.012, 0.012)
    };

    let mut trainer = Trainer::new(Streams::new(1, &["fit"]).game(1));
    if !fits_players {
        for (player, built_in) in trainer.players.iter_mut().zip(deep::players()) {
            player.averaged = built_in;
        }
    }
    for _ in 0..WARM_UP_BATCHES {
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
            let fitted = if fits_players {
                &trainer.players
            } else {
                &trainer.critics
            };
            let bytes: Vec<u8> = fitted
                .iter()
                .flat_map(|learner| learner.averaged.bytes())
                .collect();
            std::fs::write(path, bytes)?;
        }
    }
    Ok(())
}
