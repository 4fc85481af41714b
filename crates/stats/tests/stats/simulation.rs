//! How often intervals hold and verdicts err, over many seeded runs. `--nocapture` shows the rates.

use std::ops::RangeInclusive;

use bship_core::Rng;
use bship_stats::{HeadToHead, Method, Tally, Verdict, ratings, welch};

use crate::{pair, record, stream, tally};

const NEAR_95: RangeInclusive<f64> = 93.5..=96.5;
const MEAN: f64 = 44.5;

/// One layout's games: skewed like real ones, and tied together by the layout.
fn game<const STRATEGIES: usize>(rng: &mut Rng, handicaps: [u16; STRATEGIES]) -> [u16; STRATEGIES] {
    let layout = rng.below(21);
    handicaps.map(|handicap| handicap + (17 + layout + own_luck(rng.below(60))) as u16)
}

/// A strategy's own noise, from a draw below 60. Its mean is 17.5.
fn own_luck(draw: usize) -> usize {
    if draw < 40 { draw / 2 } else { draw - 16 }
}

fn run<const STRATEGIES: usize>(rng: &mut Rng, handicaps: [u16; STRATEGIES], games: u64) -> Tally {
    tally((0..games).map(|_| game(rng, handicaps)))
}

/// Plays until the run is decided or reaches its cap.
fn stopped<const STRATEGIES: usize>(
    rng: &mut Rng,
    handicaps: [u16; STRATEGIES],
    margin: f64,
) -> Vec<HeadToHead> {
    let mut tally = Tally::new(STRATEGIES);
    while tally.games() < 10_000 && !tally.is_decided(margin) {
        tally.add(&game(rng, handicaps));
    }
    tally.head_to_head(Method::Anytime { margin })
}

fn names_a_winner(rows: &[HeadToHead]) -> bool {
    rows.iter()
        .any(|row| row.finding.verdict == Verdict::Better)
}

/// Asserts that something `happens` in an `allowed` percentage of seeded runs, and prints that rate.
#[track_caller]
pub fn assert_rate(
    what: &str,
    runs: u64,
    allowed: RangeInclusive<f64>,
    happens: impl Fn(&mut Rng) -> bool,
) {
    let times = (0..runs).filter(|&run| happens(&mut stream(what, run)));
    let percent = 100.0 * times.count() as f64 / runs as f64;
    println!("{what}: {percent:.1}% of {runs} runs");
    assert!(allowed.contains(&percent), "{what}: {percent}%");
}

#[test]
fn the_intervals_of_means_and_differences_hold_95_times_in_100() {
    assert_rate("mean", 4000, NEAR_95, |rng| {
        let summary = run(rng, [0], 100).histograms()[0].summary();
        summary.interval.unwrap().contains(MEAN)
    });
    assert_rate("paired difference", 4000, NEAR_95, |rng| {
        let rows = run(rng, [0, 3], 100).head_to_head(Method::Fixed);
        rows[0].finding.interval.unwrap().contains(-3.0)
    });
    assert_rate("unpaired difference", 4000, NEAR_95, |rng| {
        let short = run(rng, [0], 40);
        let long = run(rng, [3], 200);
        let test = welch(&short.histograms()[0], &long.histograms()[0]);
        test.interval.unwrap().contains(-3.0)
    });
}

#[test]
fn the_interval_of_the_duel_chance_holds_95_times_in_100() {
    let all_games = || (0..21).flat_map(|layout| (0..60).map(move |draw| layout + own_luck(draw)));
    let half_points = |own| -> usize {
        let against = |other| usize::from(own < other + 3) + usize::from(own <= other + 3);
        all_games().map(against).sum()
    };
    let pairs = all_games().count().pow(2);
    let truth = 50.0 * all_games().map(half_points).sum::<usize>() as f64 / pairs as f64;
    assert_rate("duel chance", 4000, NEAR_95, |rng| {
        let rows = run(rng, [0, 3], 200).head_to_head(Method::Fixed);
        rows[0].duel_interval.unwrap().contains(truth)
    });
}

#[test]
fn the_intervals_of_ratings_hold_95_times_in_100() {
    let truth = [150.0, 20.0, -40.0, -130.0];
    assert_rate("rating", 4000, NEAR_95, |rng| {
        let pairs = [(0, 1), (0, 2), (0, 3), (1, 2)].map(|(player, opponent)| {
            let chance = 1.0 / (1.0 + 10f64.powf((truth[opponent] - truth[player]) / 400.0));
            let wins = (0..100).filter(|_| rng.fraction() < chance).count() as u64;
            pair(player, opponent, record(wins, 100 - wins, 0))
        });
        let player = rng.below(4);
        ratings(4, &pairs, false)[player]
            .interval
            .contains(truth[player])
    });
}

#[test]
fn four_equals_have_a_false_winner_at_most_5_times_in_100() {
    assert_rate("false winner of four", 2000, 2.0..=5.0, |rng| {
        names_a_winner(&run(rng, [0; 4], 100).head_to_head(Method::Fixed))
    });
}

#[test]
fn stopping_early_names_a_false_winner_at_most_5_times_in_100() {
    assert_rate(
        "false winner of two, stopping early",
        1000,
        0.1..=5.0,
        |rng| names_a_winner(&stopped(rng, [0; 2], 0.1)),
    );
    assert_rate(
        "false winner of three, stopping early",
        300,
        0.0..=5.0,
        |rng| names_a_winner(&stopped(rng, [0; 3], 1.5)),
    );
}

#[test]
fn stopping_early_finds_a_wide_gap_at_once_and_equals_within_the_margin() {
    let rng = &mut stream("stopping", 0);
    let wide = stopped(rng, [0, 40], 0.1)[0];
    assert_eq!(
        (wide.record.games(), wide.finding.verdict),
        (200, Verdict::Better)
    );
    let equal = stopped(rng, [0, 0], 1.5)[0];
    assert_eq!(equal.finding.verdict, Verdict::Equal);
    assert!((300..10_000).contains(&equal.record.games()));
}

#[test]
fn the_games_that_are_asked_for_tell_four_times_in_five() {
    // A short run whose difference, 1, and spread, 18, are those of the simulated games.
    let short = tally([[50, 51 - 18], [50, 51 + 18]].repeat(50));
    let verdict = short.head_to_head(Method::Fixed)[0].finding.verdict;
    let Verdict::CannotTell {
        games_needed: Some(games),
    } = verdict
    else {
        panic!("{verdict:?}")
    };
    assert_rate("told by the games asked for", 500, 75.0..=90.0, |rng| {
        names_a_winner(&run(rng, [0, 1], games).head_to_head(Method::Fixed))
    });
}
