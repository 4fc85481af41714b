//! Each figure of a tally against the slow way to work it out.

use bship_stats::{DesignEffect, Method, Paired, Record, Verdict, holm, is_look, ratings};

use crate::{assert_close, pair, record, stream, tally};

fn games(count: u64, spread: usize) -> Vec<[u16; 3]> {
    let game = |number| {
        let mut rng = stream("definitions", number);
        let luck = rng.below(spread);
        [1, 2, 1].map(|least| (least + luck + rng.below(spread)) as u16)
    };
    (0..count).map(game).collect()
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

fn sd(values: &[f64]) -> f64 {
    let centre = mean(values);
    let squares: f64 = values.iter().map(|x| (x - centre).powi(2)).sum();
    (squares / (values.len() - 1) as f64).sqrt()
}

fn points(own: u16, other: u16) -> f64 {
    f64::from(u8::from(own < other) + u8::from(own <= other)) / 2.0
}

#[test]
fn every_ordered_pair_has_the_figures_of_its_games() {
    // The longer runs fill the joint histograms: thinly, and past what a byte holds.
    for (count, spread) in [(200, 339), (17_000, 50), (30_000, 2)] {
        let games = games(count, spread);
        let rows = tally(games.clone()).head_to_head(Method::Fixed);
        let order: Vec<_> = rows
            .iter()
            .map(|row| (row.strategy, row.opponent))
            .collect();
        assert_eq!(order, [(0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1)]);
        for row in rows {
            let pairs = || {
                games
                    .iter()
                    .map(|game| (game[row.strategy], game[row.opponent]))
            };
            let record = Record {
                wins: pairs().filter(|(a, b)| a < b).count() as u64,
                losses: pairs().filter(|(a, b)| a > b).count() as u64,
                draws: pairs().filter(|(a, b)| a == b).count() as u64,
            };
            assert_eq!(row.record, record);

            let mut paired = Paired::default();
            for (own, other) in pairs() {
                paired.add(own, other);
            }
            assert_eq!(row.finding.difference, paired.difference().mean);
            assert_eq!(row.finding.interval, paired.difference().interval);

            let other: f64 = pairs().map(|(_, b)| f64::from(b)).sum();
            let both: f64 = pairs().map(|(a, b)| f64::from(a + b)).sum();
            assert_close(&[row.score_percent.unwrap()], &[100.0 * other / both]);

            let duel = [
                row.duel_percent.unwrap(),
                row.duel_interval.unwrap().half_width(),
            ];
            assert_close(&duel, &slow_duel(&pairs().collect::<Vec<_>>()));
        }
    }
}

/// The chance in percent, and its interval's half-width.
fn slow_duel(pairs: &[(u16, u16)]) -> [f64; 2] {
    let n = pairs.len() as f64;
    let mut wins_of = [None; 700];
    let mut wins_over = [None; 700];
    let mut different_games = 0.0;
    let mut influence = Vec::new();
    for &(own, other) in pairs {
        let u: f64 = *wins_of[usize::from(own)]
            .get_or_insert_with(|| pairs.iter().map(|pair| points(own, pair.1)).sum());
        let v: f64 = *wins_over[usize::from(other)]
            .get_or_insert_with(|| pairs.iter().map(|pair| points(pair.0, other)).sum());
        different_games += u - points(own, other);
        influence.push((u + v) / n);
    }
    let error = sd(&influence) / n.sqrt();
    [different_games / (n * (n - 1.0)), 1.959_963_985 * error].map(|share| 100.0 * share)
}

#[test]
fn the_order_of_the_games_changes_no_bit() {
    let games = games(13_000, 40);
    let [forward, backward] = [tally(games.clone()), tally(games.into_iter().rev())];
    assert_eq!(forward.histograms(), backward.histograms());
    for method in [Method::Fixed, Method::Anytime { margin: 0.1 }] {
        assert_eq!(forward.head_to_head(method), backward.head_to_head(method));
    }
}

#[test]
fn the_sign_test_adds_up_the_binomial_tails() {
    for (wins, losses) in [
        (1, 0),
        (6, 0),
        (5, 5),
        (6, 5),
        (61, 39),
        (440, 560),
        (49_000, 49_900),
        (200_000, 201_500),
    ] {
        // The chance of each number of wins, relative to that of the middle one.
        let games = wins + losses;
        let mut relative = 1.0;
        let mut upper_half = if games % 2 == 0 { -0.5 } else { 0.0 };
        let mut tail = 0.0;
        for count in u64::div_ceil(games, 2)..=games {
            upper_half += relative;
            if count >= wins.max(losses) {
                tail += relative;
            }
            relative *= (games - count) as f64 / (count + 1) as f64;
        }
        let expected = f64::min(tail / upper_half, 1.0);
        let found = record(wins, losses, 0).p_value(DesignEffect::NONE);
        assert!(
            (found / expected - 1.0).abs() < 1e-5,
            "{wins} to {losses}: {found}"
        );
    }
}

#[test]
fn holm_multiplies_by_the_tests_left_and_never_falls() {
    let adjusted = holm(&[0.04, 0.01, 0.6, 0.03, 0.7]);
    assert_close(&adjusted, &[0.12, 0.05, 1.0, 0.12, 1.0]);
}

#[test]
fn a_run_adjusts_over_its_unordered_pairs() {
    let games = games(200, 9);
    let alone = [(0, 1), (0, 2), (1, 2)].map(|(first, second)| {
        let pair = tally(games.iter().map(|game| [game[first], game[second]]));
        pair.head_to_head(Method::Fixed)[0].finding.p_holm.unwrap()
    });
    let rows = tally(games).head_to_head(Method::Fixed);
    let together = [0, 1, 3].map(|row| rows[row].finding.p_holm.unwrap());
    assert_close(&together, &holm(&alone));
    assert_eq!(rows[0].finding.verdict, Verdict::Better);
    assert_eq!(rows[2].finding.verdict, Verdict::Worse);
}

#[test]
fn the_anytime_interval_follows_its_formula() {
    let games = games(700, 9);
    let differences = games
        .iter()
        .map(|game| f64::from(game[0]) - f64::from(game[1]));
    let n = 700.0;
    let l = f64::ln(3.0 / 0.05);
    let r = 2000.0 / (2.0 * l + f64::ln(1.0 + 2.0 * l));
    let reach = f64::sqrt((n + r) * (f64::ln(1.0 + n / r) + 2.0 * l)) / n;
    let half_width = sd(&differences.collect::<Vec<_>>()) * reach;
    let finding = tally(games).head_to_head(Method::Anytime { margin: 0.1 })[0].finding;
    assert_close(&[finding.interval.unwrap().half_width()], &[half_width]);
    assert_eq!(finding.p_holm, None);
}

#[test]
fn looks_come_every_hundred_games_from_two_hundred() {
    let looks: Vec<u64> = (0..=450).filter(|&games| is_look(games)).collect();
    assert_eq!(looks, [200, 300, 400]);
}

#[test]
fn a_long_chain_of_clean_sweeps_is_rated_in_order_around_zero() {
    let sweep = record(1_000_000_000, 0, 0);
    let chain: Vec<_> = (0..63)
        .map(|player| pair(player, player + 1, sweep))
        .collect();
    let ratings = ratings(64, &chain, false);
    assert!(ratings.is_sorted_by(|a, b| a.elo > b.elo + 2000.0));
    assert!(ratings.iter().map(|rating| rating.elo).sum::<f64>().abs() < 1e-4);
    assert!(
        ratings
            .iter()
            .all(|rating| rating.interval.low < rating.elo)
    );
}
