//! Figures against SciPy's answers in `reference.json`, which `reference.py` prints.

use bship_stats::{Histogram, Paired, ratings, welch};
use serde::de::DeserializeOwned;
use serde_json::{Value, from_value};

use crate::{assert_close, pair, record};

type Bins = Vec<(u16, u64)>;

#[track_caller]
fn check<Input: DeserializeOwned>(section: &str, figures: impl Fn(Input) -> Vec<f64>) {
    let reference: Value = serde_json::from_str(include_str!("reference.json")).unwrap();
    for case in reference[section].as_array().unwrap() {
        let answer: Vec<f64> = from_value(case["answer"].clone()).unwrap();
        assert_close(
            &figures(from_value(case["input"].clone()).unwrap()),
            &answer,
        );
    }
}

#[test]
fn summaries_agree_from_two_games_to_billions() {
    check("summary", |bins: Bins| {
        let summary = Histogram::from_iter(bins).summary();
        let interval = summary.interval.unwrap();
        let quantiles = [summary.median, summary.p90, summary.p99].map(|q| q.map(f64::from));
        let moments = [
            summary.mean,
            Some(interval.low),
            Some(interval.high),
            summary.sd,
        ];
        moments.into_iter().chain(quantiles).flatten().collect()
    });
}

#[test]
fn the_paired_test_agrees() {
    check("paired", |(first, second): (Vec<u16>, Vec<u16>)| {
        let mut paired = Paired::default();
        for (&own, &other) in first.iter().zip(&second) {
            paired.add(own, other);
        }
        let test = paired.difference();
        let interval = test.interval.unwrap();
        vec![interval.low, interval.high, test.p.unwrap()]
    });
}

#[test]
fn welchs_test_agrees_far_into_the_tails() {
    check("welch", |sides: [Bins; 2]| {
        let [first, second] = sides.map(Histogram::from_iter);
        vec![welch(&first, &second).p.unwrap()]
    });
}

#[test]
fn wilsons_interval_agrees() {
    check("wilson", |(wins, losses)| {
        let interval = record(wins, losses, 0).wilson().unwrap();
        vec![interval.low, interval.high]
    });
}

#[test]
fn ratings_agree_for_unbeaten_players_gauntlets_and_separate_groups() {
    check("ratings", |(players, table): (usize, Vec<_>)| {
        let mut pairs = Vec::new();
        for (player, opponent, wins, losses, draws) in table {
            pairs.push(pair(player, opponent, record(wins, losses, draws)));
        }
        let ratings = ratings(players, &pairs, false);
        let reach = ratings.iter().map(|rating| rating.interval.half_width());
        ratings
            .iter()
            .map(|rating| rating.elo)
            .chain(reach)
            .collect()
    });
}
