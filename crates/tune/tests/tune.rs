//! The search on made-up players, whose true means are known.

use std::collections::BTreeSet;

use bship_core::{Rng, Streams};
use bship_stats::Verdict;
use bship_tune::{Setting, Space, Tuning, tune};

fn values(setting: &Setting) -> Vec<f64> {
    setting
        .options
        .iter()
        .map(|(_, value)| value.parse().unwrap())
        .collect()
}

/// A game's shots: its true mean, luck that varies by 8 shots and play that varies by 1.
fn game(mean: f64, rng: &mut Rng) -> (u16, i32) {
    let luck = 27.7 * (rng.fraction() - 0.5);
    let shots = mean + luck + 3.3 * (rng.fraction() - 0.5) + rng.fraction();
    (shots as u16, (1000.0 * luck) as i32)
}

/// Settings share no luck here, which is the hardest case.
fn search(text: &str, budget: u64, seed: u64, with_luck: bool, truth: fn(&[f64]) -> f64) -> Tuning {
    let (mut played, mut seeds) = (0, Vec::new());
    let space = Space::read(text, None, budget).unwrap();
    let tuning = tune(&space, seed, with_luck, &mut |batch, each| {
        seeds.push(batch.seed);
        let start = |it: &&Setting| {
            (
                truth(&values(it)),
                Streams::new(batch.seed, &[&it.label]).game(0),
            )
        };
        let mut players: Vec<_> = batch.settings.iter().map(start).collect();
        for _ in 0..batch.games {
            for (index, (mean, rng)) in players.iter_mut().enumerate() {
                let (shots, luck) = game(*mean, rng);
                each(index, shots, [luck * i32::from(batch.with_luck), 0, 0]);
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

/// What the best of an even grid, with so many points along each axis, loses to the optimum.
fn regret_of_grid(axes: u32, points: u64, budget: u64, seed: u64, truth: fn(&[f64]) -> f64) -> f64 {
    let (size, mut rng) = (points.pow(axes), Rng::seeded(seed));
    let place =
        |number: u64, axis| (number / points.pow(axis) % points) as f64 / (points - 1) as f64;
    let means =
        (0..size).map(|number| truth(&Vec::from_iter((0..axes).map(|axis| place(number, axis)))));
    let total = |mean: f64| {
        (0..budget / size)
            .map(|_| u64::from(game(mean, &mut rng).0))
            .sum::<u64>()
    };
    let (_, best) = means
        .clone()
        .map(total)
        .zip(means)
        .min_by_key(|it| it.0)
        .unwrap();
    best - 45.0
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
    const SEEDS: u64 = 60;
    for (text, grids) in [
        ("it:a=0..1", &[3, 5, 7, 11, 21][..]),
        ("it:a=0..1:b=0..1:c=0..1", &[3, 4, 5, 6]),
    ] {
        let axes = text.matches(':').count() as u32;
        let mean = |regret: &dyn Fn(u64) -> f64| (0..SEEDS).map(regret).sum::<f64>() / SEEDS as f64;
        let tuned = |with_luck| {
            mean(&|seed| {
                bowl(&values(
                    &search(text, 6000, seed, with_luck, bowl).best.setting,
                )) - 45.0
            })
        };
        let grid = |&points: &u64| mean(&|seed| regret_of_grid(axes, points, 6000, seed, bowl));
        let (best_grid, plain, adjusted) = (
            grids.iter().map(grid).fold(9.0, f64::min),
            tuned(false),
            tuned(true),
        );
        println!(
            "{text}: the best grid {best_grid:.3}, plain {plain:.3}, luck taken out {adjusted:.3}"
        );
        assert!(plain < best_grid && adjusted < best_grid / 3.0);
    }
}

#[test]
fn a_long_list_is_all_tried_and_its_losers_get_few_games() {
    let list = Vec::from_iter((0..200).map(|value| value.to_string())).join(",");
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
    let runs = Vec::from_iter(
        (0..200).map(|seed| search("it:a=0..1:b=1,2,3", 600, seed, false, |_| 45.0)),
    );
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
            let labels = BTreeSet::from_iter(tuning.trials.iter().map(|it| &it.setting.label));
            assert_eq!(labels.len(), tuning.trials.len());
            for trial in &tuning.trials {
                assert!((low..=high).contains(&values(&trial.setting)[0]));
                assert!(
                    trial.setting.options[0]
                        .1
                        .trim_start_matches(['0', '.'])
                        .len()
                        <= 7,
                    "{trial:?}"
                );
            }
        }
    }
}
