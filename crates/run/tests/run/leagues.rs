//! Contests in which each player meets only some others, and the retirement of a contest's entries.

use std::collections::BTreeSet;
use std::f64::consts::LN_10;

use bship_core::{Cause, Rng, Streams};
use bship_run::{DuelOutcome, TournamentBoard, first_mover};
use serde_json::json;

use crate::tournaments::{board, first_wins, play};
use crate::{assert_rates, holds};

/// A league with the games that a contest gives by default to 50 opponents.
fn league(players: usize, opponents: u64, seed: u64) -> TournamentBoard {
    let more = json!({ "contest": "class", "opponents": opponents, "seed": seed.to_string() });
    board(players, 4, None, more)
}

#[test]
fn each_player_meets_about_as_many_others_as_were_asked_for() {
    for (players, opponents) in [(4, 2), (12, 6), (65, 50), (65, 63), (300, 50), (1000, 10)] {
        let board = league(players, opponents, 1);
        let distinct: BTreeSet<_> = board.pairings().iter().collect();
        assert_eq!(distinct.len(), board.pairings().len());

        let mut met = vec![0_u64; players];
        for &[first, second] in board.pairings() {
            assert!(first < second);
            met[first] += 1;
            met[second] += 1;
        }
        let mean = met.iter().sum::<u64>() as f64 / players as f64;
        assert!((mean - opponents as f64).abs() <= 1.5, "{players}: {mean}");
        let slack = 2 + opponents / 5;
        assert!(
            met.iter().all(|count| count.abs_diff(opponents) <= slack),
            "{met:?}"
        );
    }
}

#[test]
fn a_new_player_brings_only_its_own_pairings() {
    for players in (64..130).chain([299, 999]) {
        // The first case is the step from a round robin to a league.
        let opponents_before = if players == 64 { 63 } else { 50 };
        let before = league(players, opponents_before, 7);
        let before: BTreeSet<_> = before.pairings().iter().collect();
        let after = league(players + 1, 50, 7);
        let new: Vec<_> = after
            .pairings()
            .iter()
            .filter(|pair| !before.contains(pair))
            .collect();
        assert!(new.iter().all(|pair| pair.contains(&players)), "{players}");
        assert!(20 * new.len() < after.pairings().len(), "{players}");
    }
}

#[test]
fn a_round_needs_only_a_few_bots_at_a_time() {
    let board = league(300, 50, 3);
    let mut running = Vec::new();
    let mut starts = 0;
    for &player in board.pairings().iter().flatten() {
        match running.iter().position(|&other| other == player) {
            Some(position) => drop(running.remove(position)),
            None => starts += 1,
        }
        running.push(player);
        if running.len() > 20 {
            running.remove(0);
        }
    }
    // Each starts once for each ring, and a few more where a ring closes.
    assert!(starts < 650, "{starts}");
}

/// The chance that a player who needs `own` shots on average sinks the other's fleet first. The
/// shots are nearly normal, and weaker players vary more, as the built-in strategies do.
fn chance_to_win(own: f64, other: f64, moves_first: bool) -> f64 {
    let spread = |mean: f64| 9.0 + 0.25 * (mean - 45.0);
    let lead = other - own + if moves_first { 0.5 } else { -0.5 };
    let z = lead / spread(own).hypot(spread(other));
    0.5 + 0.5 * (0.797_884_56 * (z + 0.044_715 * z.powi(3))).tanh()
}

/// The ratings of an endless round robin, at which each player's expected wins are its true ones.
fn true_ratings(means: &[f64]) -> Vec<f64> {
    let wins_of = |&own: &f64| -> f64 {
        let both =
            |&other: &f64| chance_to_win(own, other, true) + chance_to_win(own, other, false);
        means.iter().map(both).sum::<f64>() / 2.0
    };
    let wins: Vec<f64> = means.iter().map(wins_of).collect();
    let mut odds = vec![1.0; means.len()];
    for _ in 0..40 {
        for player in 0..means.len() {
            let own = odds[player];
            let expected: f64 = odds.iter().map(|other| own / (own + other)).sum();
            odds[player] *= wins[player] / expected;
        }
    }
    let ratings: Vec<f64> = odds.iter().map(|odds| odds.ln() * 400.0 / LN_10).collect();
    let mean = ratings.iter().sum::<f64>() / means.len() as f64;
    ratings.iter().map(|rating| rating - mean).collect()
}

/// Plays a league of players from 45 to 70 shots, the best first. Returns Spearman's correlation of
/// its ranking with that order, and how many intervals hold the true rating.
fn simulate(means: &[f64], truth: &[f64], rng: &mut Rng) -> (f64, usize) {
    let mut board = league(means.len(), 50, rng.bits());
    let pairings = board.pairings().to_vec();
    let run = play(&mut board, |pairing, game| {
        let [own, other] = pairings[pairing].map(|player| means[player]);
        first_wins(rng.fraction() < chance_to_win(own, other, first_mover(game) == 0))
    });

    let mut squared_errors = 0.0;
    let mut held = 0;
    for (place, row) in run.standings.iter().enumerate() {
        let player: usize = row.player[1..].parse().unwrap();
        squared_errors += (place.abs_diff(player) as f64).powi(2);
        held += usize::from(holds(row.rating_low, row.rating_high, truth[player]));
    }
    let count = means.len() as f64;
    (1.0 - 6.0 * squared_errors / (count.powi(3) - count), held)
}

#[test]
fn a_league_finds_the_true_order_and_its_intervals_hold() {
    let cases: Vec<(u32, u64)> = match std::env::var("SIMULATION_SCALE") {
        Ok(_) => vec![(65, 100), (300, 20), (1000, 3)],
        Err(_) => vec![(65, 10), (300, 1)],
    };
    for (players, runs) in cases {
        let means: Vec<f64> = (0..players)
            .map(|player| 45.0 + 25.0 * f64::from(player) / f64::from(players - 1))
            .collect();
        let truth = true_ratings(&means);
        let streams = Streams::new(players.into(), &["league"]);

        let mut lowest = 1.0_f64;
        let mut held = 0;
        for run in 0..runs {
            let (correlation, count) = simulate(&means, &truth, &mut streams.game(run));
            lowest = lowest.min(correlation);
            held += count;
        }
        let intervals = f64::from(players) * runs as f64;
        let percent = 100.0 * held as f64 / intervals;
        println!(
            "{players} players, {runs} runs: correlation from {lowest:.3}, {percent:.1}% hold"
        );
        assert!(lowest >= 0.95, "{lowest}");
        assert!(
            percent >= 95.0 - 3.0 * f64::sqrt(5.0 * 95.0 / intervals),
            "{percent}"
        );
    }
}

/// Whether the first of two entries is retired, if it crashes in the games that `crashes` picks.
fn is_retired(games: u64, mut crashes: impl FnMut(u64) -> bool) -> bool {
    let mut board = board(
        2,
        games,
        None,
        json!({ "contest": "class", "retire_after": 5 }),
    );
    let run = play(&mut board, |_, game| DuelOutcome {
        forfeit: crashes(game).then_some(Cause::Crash),
        ..first_wins(false)
    });
    !run.retired.is_empty()
}

#[test]
fn retirement_does_not_depend_on_the_number_of_games() {
    for (rate, retired) in [(0.2, 0.0..=0.5), (0.45, 15.0..=50.0), (0.7, 99.0..=100.0)] {
        let what = format!("crashing at a rate of {rate}");
        assert_rates(&what, 100, [("retired", retired)], |rng| {
            let [small, large] = [100, 3000].map(|games| {
                let mut rng = rng.clone();
                is_retired(games, |_| rng.fraction() < rate)
            });
            assert_eq!(small, large);
            [large]
        });
    }
}

#[test]
fn an_entry_that_breaks_down_for_good_is_retired_late_too() {
    assert!(is_retired(1000, |game| game > 500));
    assert!(!is_retired(1000, |game| (501..550).contains(&game)));
}
