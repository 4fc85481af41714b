//! The anytime interval of a win percent, by exact computation.

use bship_stats::{ALPHA, DesignEffect, Record};

use crate::record;

fn is_decided(record: Record, margin: f64) -> bool {
    record.anytime_p_value(DesignEffect::NONE) < ALPHA
        || record.is_within(margin, DesignEffect::NONE, ALPHA)
}

/// The exact chance that `happens` holds at some look up to so many games, where the chance of a
/// win alternates between two.
fn chance_of_ever(games: u64, chances: [f64; 2], happens: impl Fn(Record) -> bool) -> f64 {
    let mut going_on = vec![1.0];
    for game in 1..=games {
        let win = chances[game as usize % 2];
        going_on.push(0.0);
        for wins in (0..going_on.len()).rev() {
            let from_below = wins.checked_sub(1).map_or(0.0, |fewer| going_on[fewer]);
            going_on[wins] = going_on[wins] * (1.0 - win) + from_below * win;
            if game % 10 == 0
                && going_on[wins] > 1e-12
                && happens(record(wins as u64, game - wins as u64, 0))
            {
                going_on[wins] = 0.0;
            }
        }
    }
    1.0 - going_on.iter().sum::<f64>()
}

#[test]
fn equal_players_get_a_winner_at_some_look_less_than_once_in_twenty() {
    for chances in [[0.5, 0.5], [0.8, 0.2]] {
        assert!(chance_of_ever(2000, chances, |record| is_decided(record, 0.0)) < 0.05);
    }
    let by_wilson = |record: Record| !record.wilson().unwrap().contains(50.0);
    assert!(chance_of_ever(2000, [0.5, 0.5], by_wilson) > 0.3);
    assert!(chance_of_ever(600, [0.6, 0.6], |record| is_decided(record, 0.0)) > 0.95);
}

#[test]
fn the_interval_holds_the_true_share_at_every_look() {
    let misses = |record: Record| {
        !record
            .anytime_interval(DesignEffect::NONE)
            .unwrap()
            .contains(70.0)
    };
    assert!(chance_of_ever(400, [0.75, 0.65], misses) < 0.05);
}

#[test]
fn a_pairing_is_decided_just_where_its_interval_says() {
    let mut seen = [0; 3];
    for (games, wins) in [20, 500, 3000]
        .into_iter()
        .flat_map(|n| (0..=n).step_by(5).map(move |w| (n, w)))
    {
        let record = record(wins, games - wins, 0);
        let interval = record.anytime_interval(DesignEffect::NONE).unwrap();
        let is_level = interval.low >= 45.0 && interval.high <= 55.0;
        let case = if interval.contains(50.0) {
            usize::from(is_level)
        } else {
            2
        };
        assert_eq!(is_decided(record, 5.0), case > 0, "{record:?}");
        seen[case] += 1;
    }
    assert!(seen.iter().all(|&count| count > 0));
}
