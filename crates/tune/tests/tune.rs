//! The search on made-up players, whose true means are known.

use std::collections::BTreeSet;

use bship_core::{Rng, Streams};
use bship_stats::Verdict;
use bship_tune::{Candidate, Space, Tuning, tune};

fn values(setting: &Candidate) -> Vec<f64> {
    setting
        .options
        .iter()
        .map(|(_, value)| value.parse().unwrap())
        .collect()
}

/// A game's shots: its true mean, plus luck and other noise with standard deviations of 8 and 1.
fn game(mean: f64, rng: &mut Rng) -> (u16, i32) {
    let luck = 27.7 * (rng.fraction() - 0.5);
    let shots = mean + luck + 3.3 * (rng.fraction() - 0.5) + rng.fraction();
    (shots as u16, (1000.0 * luck) as i32)
}

/// Settings share no luck here, which is the hardest case.
fn search(text: &str, budget: u64, seed: u64, with_luck: bool, truth: fn(&[f64]) -> f64) -> Tuning {
    let mut played = 0;
    let mut seeds = Vec::new();
    let space = Space::read(text, None, budget).unwrap();
    let tuning = tune(&space, seed, with_luck, &mut |batch, on_game| {
        seeds.push(batch.seed);
        let mut players = Vec::new();
        for setting in &batch.settings {
            let rng = Streams::new(batch.seed, &[&setting.label]).game(0);
            players.push((truth(&values(setting)), rng));
        }
        for _ in 0..batch.games {
            for (index, (mean, rng)) in players.iter_mut().enumerate() {
                let (shots, luck) = game(*mean, rng);
                on_game(index, shots, [luck * i32::from(batch.with_luck), 0, 0]);
                played += 1;
            }
        }
        Ok(())
    });
    let tuning = tuning.unwrap();
    assert!(tuning.games == played && played <= budget && played + 2 > budget);
    let confirming = seeds.pop().unwrap();
    assert!(!seeds.contains(&confirming));
    tuning
}

/// The shots by which the winner of an even grid, with `points` along each axis, misses the optimum.
fn regret_of_grid(axes: u32, points: u64, budget: u64, seed: u64, truth: fn(&[f64]) -> f64) -> f64 {
    let size = points.pow(axes);
    let mut rng = Rng::seeded(seed);

    let mut fewest_shots = u64::MAX;
    let mut winners_mean = 0.0;
    for number in 0..size {
        let position: Vec<f64> = (0..axes)
            .map(|axis| (number / points.pow(axis) % points) as f64 / (points - 1) as f64)
            .collect();
        let mean = truth(&position);
        let games = (0..budget / size).map(|_| u64::from(game(mean, &mut rng).0));
        let shots: u64 = games.sum();
        if shots < fewest_shots {
            fewest_shots = shots;
            winners_mean = mean;
        }
    }
    winners_mean - 45.0
}

fn regret_of_search(text: &str, seed: u64, with_luck: bool) -> f64 {
    let tuning = search(text, 6000, seed, with_luck, bowl);
    bowl(&values(&tuning.best.setting)) - 45.0
}

fn mean_over_seeds(regret: impl Fn(u64) -> f64) -> f64 {
    const SEEDS: u64 = 60;
    (0..SEEDS).map(regret).sum::<f64>() / SEEDS as f64
}

fn bowl(at: &[f64]) -> f64 {
    let optimum = [0.37, 0.81, 0.13];
    45.0 + at
        .iter()
        .zip(optimum)
        .map(|(x, best)| 8.0 * (x - best) * (x - best))
        .sum::<f64>()
}

/// With `--nocapture` it prints the figures of `docs/tuning.md`.
#[test]
fn on_a_planted_optimum_it_beats_every_even_grid_with_the_same_budget() {
    for (text, grids) in [
        ("it:a=0..1", &[3, 5, 7, 11, 21][..]),
        ("it:a=0..1:b=0..1:c=0..1", &[3, 4, 5, 6]),
    ] {
        let axes = text.matches(':').count() as u32;
        let best_grid = grids
            .iter()
            .map(|&points| mean_over_seeds(|seed| regret_of_grid(axes, points, 6000, seed, bowl)))
            .fold(f64::INFINITY, f64::min);
        let plain = mean_over_seeds(|seed| regret_of_search(text, seed, false));
        let adjusted = mean_over_seeds(|seed| regret_of_search(text, seed, true));

        println!(
            "{text}: the best grid {best_grid:.3}, plain {plain:.3}, luck taken out {adjusted:.3}"
        );
        assert!(plain < best_grid && adjusted < best_grid / 3.0);
    }
}

#[test]
fn a_long_list_is_all_tried_and_its_losers_get_few_games() {
    let values: Vec<String> = (0..200).map(|value| value.to_string()).collect();
    let list = values.join(",");
    let tuning = search(&format!("it:a={list}"), 30_000, 1, true, |at| {
        if at[0] == 137.0 { 40.0 } else { 45.0 }
    });
    assert_eq!(
        (&tuning.best.setting.label[..], tuning.trials.len()),
        ("it:a=137", 200)
    );
    assert_eq!(tuning.gain.unwrap().verdict, Verdict::Better);
    assert!(tuning.trials[0].result.games > 50 * tuning.trials[199].result.games);
}

#[test]
fn where_no_setting_is_better_it_seldom_says_so_and_its_interval_holds() {
    let runs: Vec<Tuning> = (0..200)
        .map(|seed| search("it:a=0..1:b=1,2,3", 600, seed, false, |_| 45.0))
        .collect();
    let count = |test: fn(&&Tuning) -> bool| runs.iter().filter(test).count();
    assert!(count(|run| run.gain.is_some_and(|gain| gain.verdict == Verdict::Better)) <= 10);
    assert!(count(|run| run.best.result.interval.unwrap().contains(45.0)) >= 182);
}

#[test]
fn the_effects_tell_the_option_that_matters_from_the_one_that_does_not() {
    let tuning = search("it:idle=1,2,3:cost=0,1,2", 9000, 1, true, |at| 45.0 + at[0]);
    for (effect, slope) in tuning.effects.iter().zip([1.0, 0.0]) {
        for (step, level) in effect.levels.iter().enumerate() {
            let due = 46.0 + slope * (step as f64 - 1.0);
            assert!(
                (level.mean - due).abs() < 4.0 * level.error && level.error < 0.1,
                "{effect:?}"
            );
        }
    }
    assert_eq!(
        (tuning.effects.len(), tuning.effects[0].levels.len()),
        (2, 3)
    );
}

#[test]
fn any_budget_and_range_give_different_settings_with_short_values_inside_it() {
    for (range, low, high) in [
        ("0..1", 0.0, 1.0),
        ("-3.25..-3.2", -3.25, -3.2),
        ("0.001..50", 0.001, 50.0),
        ("0..1e-300", 0.0, 1e-300),
    ] {
        for budget in [20, 21, 33, 100, 5000] {
            let tuning = search(&format!("it:a={range}:b=1,2"), budget, budget, true, |_| {
                45.0
            });
            let labels: BTreeSet<_> = tuning
                .trials
                .iter()
                .map(|trial| &trial.setting.label)
                .collect();
            assert_eq!(labels.len(), tuning.trials.len());
            for trial in &tuning.trials {
                assert!((low..=high).contains(&values(&trial.setting)[0]));
                let (_, value) = &trial.setting.options[0];
                let digits = value.trim_start_matches(['0', '.']);
                assert!(digits.len() <= 7, "{trial:?}");
            }
        }
    }
}
