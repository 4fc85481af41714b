//! The real scoreboards, fed with made-up games whose truth is known.
//!
//! `--nocapture` prints the rates that `docs/statistics.md` gives. `SIMULATION_SCALE=40` plays 40
//! times as many runs as these quick versions do.

mod benchmarks;
mod leagues;
mod stored;
mod tournaments;

use std::ops::RangeInclusive;

use bship_core::{Rng, Streams};
use serde_json::{Value, json};

const NEAR_95: RangeInclusive<f64> = 94.0..=96.0;
const AT_LEAST_95: RangeInclusive<f64> = 94.0..=100.0;
const AT_MOST_5: RangeInclusive<f64> = 0.0..=5.0;

/// Plays seeded runs, each of which tells for some named events whether they happened. Asserts that
/// each event's percentage is within its range, give or take three standard errors of the count.
#[track_caller]
fn assert_rates<const EVENTS: usize>(
    what: &str,
    quick_runs: u64,
    events: [(&str, RangeInclusive<f64>); EVENTS],
    play: impl Fn(&mut Rng) -> [bool; EVENTS],
) {
    let scale = std::env::var("SIMULATION_SCALE").map_or(1, |text| text.parse().unwrap());
    let runs = quick_runs * scale;
    let streams = Streams::new(0, &[what]);

    let mut counts = [0; EVENTS];
    for run in 0..runs {
        for (count, happened) in counts.iter_mut().zip(play(&mut streams.game(run))) {
            *count += u32::from(happened);
        }
    }

    let slack = 3.0 * f64::sqrt(5.0 * 95.0 / runs as f64);
    for ((event, allowed), count) in events.iter().zip(counts) {
        let percent = 100.0 * f64::from(count) / runs as f64;
        println!("{what}, {event}: {percent:.1}% of {runs} runs");
        let allowed = allowed.start() - slack..=allowed.end() + slack;
        assert!(allowed.contains(&percent), "{what}, {event}: {percent}%");
    }
}

/// Nearly a standard normal deviate.
fn normal(rng: &mut Rng) -> f64 {
    let sum: f64 = (0..4).map(|_| rng.fraction()).sum();
    (sum - 2.0) * f64::sqrt(3.0)
}

/// Each player's trouble with each layout: a part that all players share, and a part of its own.
/// Over all possible layouts, the players are equal.
fn hardness(rng: &mut Rng, players: usize, layouts: u64, own_sd: f64) -> Vec<Vec<f64>> {
    let shared: Vec<f64> = (0..layouts).map(|_| 0.4 * normal(rng)).collect();
    (0..players)
        .map(|_| {
            shared
                .iter()
                .map(|part| part + own_sd * normal(rng))
                .collect()
        })
        .collect()
}

fn holds(low: Option<f64>, high: Option<f64>, truth: f64) -> bool {
    (low.unwrap()..=high.unwrap()).contains(&truth)
}

/// The keys of `run.json` that both kinds of run have, with `more` laid over them.
fn settings_json(games: u64, layouts: Option<u64>, more: Value) -> Value {
    let mut settings = json!({
        "games": games, "seed": "0", "bots": [], "record": false,
        "board": "10x10", "fleet": [5, 4, 3, 3, 2],
        "touching": "any", "reveal": "length", "turns": "alternate",
        "layouts": layouts.map(|count| json!({ "count": count, "sha256": "" })),
    });
    for (key, value) in more.as_object().unwrap() {
        settings[key] = value.clone();
    }
    settings
}
