//! The figures against SciPy, against their definitions, and by seeded simulation.

mod adjusted;
mod definitions;
mod few_games;
mod matches;
mod scipy;
mod sequential;
mod simulation;

use bship_core::{Rng, Streams};
use bship_stats::{PairRecord, Record, Tally};

fn stream(purpose: &str, number: u64) -> Rng {
    Streams::new(0, &[purpose]).game(number)
}

fn tally<const STRATEGIES: usize>(games: impl IntoIterator<Item = [u16; STRATEGIES]>) -> Tally {
    let mut tally = Tally::new(STRATEGIES);
    for shots in games {
        tally.add(&shots);
    }
    tally
}

fn record(wins: u64, losses: u64, draws: u64) -> Record {
    Record {
        wins,
        losses,
        draws,
    }
}

fn pair(player: usize, opponent: usize, record: Record) -> PairRecord<'static> {
    PairRecord {
        player,
        opponent,
        record,
        units: None,
    }
}

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64]) {
    let close =
        |(a, b): (&f64, &f64)| (a - b).abs() <= 1e-8 * b.abs() || (a - b).abs() < 1e-9 && *b == 0.0;
    let agree = found.len() == expected.len() && found.iter().zip(expected).all(close);
    assert!(agree, "found {found:?}, expected {expected:?}");
}
