//! Means and differences with the luck taken out.

use bship_core::Rng;
use bship_stats::{AdjustedTally, Luck, Method, Verdict};

use crate::simulation::assert_rate;
use crate::{assert_close, stream, tally};

const MEAN: f64 = 45.0;

/// Luck of up to 14 shots that the columns see more or less well, and up to `own` that they don't.
fn game(rng: &mut Rng, own: i32) -> (u16, Luck) {
    let mut within = |reach: i32| rng.below(2 * reach as usize + 1) as i32 - reach;
    let luck = within(10) + within(4);
    let columns = [300, 3000, 6000].map(|noise| 1100 * luck + within(noise));
    ((45 + luck + within(own)) as u16, columns)
}

fn adjusted<const STRATEGIES: usize>(
    games: impl IntoIterator<Item = [(u16, Luck); STRATEGIES]>,
) -> AdjustedTally {
    let mut tally = AdjustedTally::new(STRATEGIES);
    for (number, game) in (1..).zip(games) {
        tally.add(
            number,
            &game.map(|(shots, _)| shots),
            &game.map(|(_, luck)| luck),
        );
    }
    tally
}

#[test]
fn the_mean_over_every_possible_run_is_the_true_mean() {
    // The luck has mean zero, and the shots are so bent that a plain regression would be biased.
    let kinds = [
        (20, [-1000; 3]),
        (21, [-1000; 3]),
        (30, [0; 3]),
        (33, [2000; 3]),
    ];
    let kinds = kinds.map(|(shots, luck)| (shots, luck.map(|luck| 4 * luck)));
    let games = 5;
    let runs = 4_usize.pow(5);
    let mean = |run: usize| {
        let tally = adjusted((0..games).map(|game| [kinds[run >> (2 * game) & 3]]));
        tally.mean(0).mean.unwrap()
    };
    assert_close(&[(0..runs).map(mean).sum::<f64>() / runs as f64], &[26.0]);
    let spread = (0..runs).map(|run| (mean(run) - 26.0).powi(2)).sum::<f64>() / runs as f64;
    assert!(
        spread < 0.5 * 31.5 / 5.0,
        "luck was not taken out: {spread}"
    );
}

#[test]
fn the_intervals_hold_95_times_in_100() {
    for (games, runs) in [(30, 4000), (200, 2000)] {
        assert_rate(
            &format!("adjusted mean of {games}"),
            runs,
            94.0..=96.0,
            |rng| {
                let tally = adjusted((0..games).map(|_| [game(rng, 1)]));
                tally.mean(0).interval.unwrap().contains(MEAN)
            },
        );
    }
    assert_rate("adjusted difference", 2000, 93.5..=96.5, |rng| {
        let tally = adjusted((0..30).map(|_| [game(rng, 1), game(rng, 3)]));
        tally.difference(0, 1).interval.unwrap().contains(0.0)
    });
}

#[test]
fn stopping_early_names_a_false_winner_at_most_5_times_in_100() {
    assert_rate("false adjusted winner", 200, 0.0..=5.0, |rng| {
        let mut tally = AdjustedTally::new(2);
        while tally.games() < 2000 && !tally.is_decided(0.0) {
            let (shots, luck) = game(rng, 1);
            let (other_shots, other_luck) = game(rng, 1);
            tally.add(tally.games(), &[shots, other_shots], &[luck, other_luck]);
        }
        let findings = tally.findings(Method::Anytime { margin: 0.0 });
        findings
            .iter()
            .any(|finding| finding.verdict == Verdict::Better)
    });
}

#[test]
fn a_gap_that_plain_games_hide_is_found() {
    let rng = &mut stream("gap", 0);
    let behind = |(shots, luck): (u16, Luck)| (shots + 1, luck);
    let games: Vec<_> = (0..40)
        .map(|_| [game(rng, 1), behind(game(rng, 1))])
        .collect();
    let plain = tally(games.iter().map(|game| game.map(|(shots, _)| shots)));
    assert!(matches!(
        plain.head_to_head(Method::Fixed)[0].finding.verdict,
        Verdict::CannotTell { .. }
    ));
    let verdicts = adjusted(games)
        .findings(Method::Fixed)
        .into_iter()
        .map(|found| found.verdict);
    assert!(verdicts.eq([Verdict::Better, Verdict::Worse]));
}

#[test]
fn luck_that_explains_nothing_leaves_the_plain_figures() {
    let rng = &mut stream("useless", 0);
    let games: Vec<_> = (0..200)
        .map(|_| [(game(rng, 1).0, game(rng, 1).1), (game(rng, 1).0, [0; 3])])
        .collect();
    let plain = tally(games.iter().map(|game| game.map(|(shots, _)| shots)));
    let plain = plain.head_to_head(Method::Fixed)[0].finding;
    let found = adjusted(games).difference(0, 1);
    assert_close(
        &[found.mean.unwrap(), found.interval.unwrap().low],
        &[plain.difference.unwrap(), plain.interval.unwrap().low],
    );
}

#[test]
fn two_that_always_score_alike_differ_by_exactly_nothing() {
    let rng = &mut stream("alike", 0);
    let twins = |_| {
        let (shots, luck) = game(rng, 1);
        [
            (shots, luck),
            (shots, luck.map(|luck| luck + rng.below(201) as i32 - 100)),
        ]
    };
    let found = adjusted((0..100).map(twins)).difference(0, 1);
    assert_eq!(
        (found.mean, found.error, found.p),
        (Some(0.0), Some(0.0), Some(1.0))
    );
}

#[test]
fn the_order_of_the_games_does_not_matter() {
    let rng = &mut stream("order", 0);
    let games: Vec<_> = (0..50).map(|_| [game(rng, 1)]).collect();
    let mut backwards = AdjustedTally::new(1);
    for (index, [(shots, luck)]) in games.iter().enumerate().rev() {
        backwards.add(index as u64 + 1, &[*shots], &[*luck]);
    }
    assert_eq!(backwards, adjusted(games));
}

#[test]
fn too_few_games_leave_figures_undefined() {
    assert_eq!(AdjustedTally::new(1).mean(0).mean, None);
    let one = adjusted([[(40, [5000; 3])]]).mean(0);
    assert_eq!((one.mean, one.interval), (Some(40.0), None));
}
