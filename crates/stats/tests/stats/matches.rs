//! Intervals and verdicts for made-up learners, whose games depend on each other within a match.

use bship_core::Rng;
use bship_stats::{
    ALPHA, AdjustedTally, DuelUnits, Method, PairRecord, Record, UnitGame, UnitTally, Units,
    Verdict, ratings,
};

use crate::simulation::assert_rate;
use crate::tally;

const LENGTH: u64 = 10;
const UNITS: Units = Units {
    match_length: LENGTH,
    layouts: None,
};
const MEAN: f64 = 49.0 - 0.9 * 5.0;

/// Each game's shots and their luck. After its first game it has learned to save from 0 to 10 shots.
fn learners_match(rng: &mut Rng) -> impl Iterator<Item = (u16, i32)> + use<> {
    let saved = rng.below(11);
    let games = (0..LENGTH).map(|game| {
        let luck = rng.below(19);
        let shots = 40 + luck - if game > 0 { saved } else { 0 };
        (shots as u16, 1000 * (luck as i32 - 9))
    });
    games.collect::<Vec<_>>().into_iter()
}

fn add_match_of_equals(tally: &mut UnitTally, rng: &mut Rng) {
    for ((first, _), (second, _)) in learners_match(rng).zip(learners_match(rng)) {
        tally.add(&[first, second]);
    }
}

fn equals(rng: &mut Rng, matches: u64) -> UnitTally {
    let mut tally = UnitTally::new(2, UNITS);
    for _ in 0..matches {
        add_match_of_equals(&mut tally, rng);
    }
    tally
}

#[test]
fn a_learners_intervals_hold_by_match_and_not_by_game() {
    assert_rate("mean, by game", 2000, 0.0..=80.0, |rng| {
        let games = (0..20)
            .flat_map(|_| learners_match(rng))
            .map(|(shots, _)| [shots]);
        let summary = tally(games).histograms()[0].summary();
        summary.interval.unwrap().contains(MEAN)
    });
    assert_rate("mean, by match", 2000, 93.5..=96.5, |rng| {
        equals(rng, 20).interval(0).unwrap().contains(MEAN)
    });
    assert_rate("difference, by match", 2000, 93.5..=96.5, |rng| {
        let findings = equals(rng, 20).findings(Method::Fixed);
        findings[0].interval.unwrap().contains(0.0)
    });
    assert_rate("a point of the curve", 2000, 93.5..=96.5, |rng| {
        let (_, interval) = equals(rng, 20).curve(1).nth(1).unwrap();
        interval.unwrap().contains(44.0)
    });
    assert_rate("adjusted mean, by match", 2000, 93.5..=96.5, |rng| {
        let mut tally = AdjustedTally::in_matches(1, LENGTH);
        for ((shots, luck), game) in (0..20).flat_map(|_| learners_match(rng)).zip(1..) {
            tally.add(game, &[shots], &[[luck, 0, 0]]);
        }
        tally.mean(0).interval.unwrap().contains(MEAN)
    });
}

#[test]
fn equal_learners_seldom_get_a_winner_at_any_look() {
    assert_rate("a winner among equal learners", 1000, 0.0..=5.0, |rng| {
        let mut tally = UnitTally::new(2, UNITS);
        (0..200).any(|_| {
            add_match_of_equals(&mut tally, rng);
            tally.is_decided(0.0)
        })
    });
    let mut tally = UnitTally::new(2, UNITS);
    let decided = (1..=1000).find(|game| {
        tally.add(&[30 + game % 7, 50]);
        tally.is_decided(0.0)
    });
    let finding = tally.findings(Method::Anytime { margin: 0.0 })[0];
    assert_eq!((decided, finding.verdict), (Some(200), Verdict::Better));
}

/// One side finds the other out, and wins from 10% to 90% of a match.
fn add_duels(sides: &mut (Record, DuelUnits), rng: &mut Rng) {
    let chance = 0.1 + 0.8 * rng.fraction();
    for _ in 0..LENGTH {
        let has_won = rng.fraction() < chance;
        sides.0.wins += u64::from(has_won);
        sides.0.losses += u64::from(!has_won);
        sides.1.add(UnitGame {
            has_won,
            ..UnitGame::default()
        });
    }
}

fn duels(rng: &mut Rng, matches: u64) -> (Record, DuelUnits) {
    let mut sides = (Record::default(), DuelUnits::new(UNITS));
    for _ in 0..matches {
        add_duels(&mut sides, rng);
    }
    sides
}

#[test]
fn a_pairings_intervals_allow_for_its_matches() {
    assert_rate("win percent, by game", 2000, 0.0..=80.0, |rng| {
        duels(rng, 20).0.wilson().unwrap().contains(50.0)
    });
    assert_rate("win percent, by match", 2000, 93.5..=97.0, |rng| {
        let (record, matches) = duels(rng, 20);
        let interval = record.wilson_with(matches.design_effect(false));
        interval.unwrap().contains(50.0)
    });
    assert_rate("rating, by match", 2000, 93.5..=97.0, |rng| {
        let played = [(0, 1), (0, 2), (1, 2)].map(|pair| (pair, duels(rng, 20)));
        let pairs = played
            .each_ref()
            .map(|&((player, opponent), (record, ref units))| PairRecord {
                player,
                opponent,
                record,
                units: Some(units),
            });
        ratings(3, &pairs, false)[0].interval.contains(0.0)
    });
    assert_rate("a winner of equal duellists", 1000, 0.0..=5.0, |rng| {
        let mut sides = duels(rng, 0);
        (0..200).any(|_| {
            add_duels(&mut sides, rng);
            sides.0.anytime_p_value(sides.1.design_effect(true)) < ALPHA
        })
    });
}
