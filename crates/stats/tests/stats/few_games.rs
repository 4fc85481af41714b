//! With no games, one game or no spread, a figure is finite or plainly absent.

use bship_stats::{Histogram, Method, Record, Verdict, ratings, score_percent, welch};

use crate::{assert_close, record, tally};

#[test]
fn no_figure_is_nan_infinite_or_minus_zero() {
    for count in 0..4 {
        let tally = tally(vec![[17, 17, 677]; count]);
        let [first, _, last] = tally.histograms() else {
            panic!("there are three strategies")
        };
        let figures = format!(
            "{:?}",
            (
                tally.head_to_head(Method::Fixed),
                tally.head_to_head(Method::Anytime { margin: 0.0 }),
                (first.summary(), welch(first, first), welch(first, last)),
                ratings(count, &[], false),
            )
        );
        for word in ["NaN", "inf", "-0.0"] {
            assert!(!figures.contains(word), "{figures}");
        }
    }
}

#[test]
fn one_game_has_a_mean_but_no_interval() {
    let summary = Histogram::from_iter([(40, 1), (99, 0)]).summary();
    assert_eq!((summary.mean, summary.max), (Some(40.0), Some(40)));
    assert_eq!((summary.sd, summary.interval), (None, None));
    let row = tally([[40, 50]]).head_to_head(Method::Fixed)[0];
    assert_eq!((row.finding.interval, row.duel_percent), (None, None));
    assert_eq!(
        row.finding.verdict,
        Verdict::CannotTell { games_needed: None }
    );
}

#[test]
fn differences_that_never_vary_take_the_sign_test() {
    let finding = |games, shots| tally(vec![shots; games]).head_to_head(Method::Fixed)[0].finding;
    assert_eq!(finding(50, [40, 40]).p_holm, Some(1.0));
    assert_eq!(finding(5, [40, 41]).p_holm, Some(0.0625));
    let games_needed = Some(6);
    assert_eq!(
        finding(5, [40, 41]).verdict,
        Verdict::CannotTell { games_needed }
    );
    assert_eq!(finding(6, [40, 41]).verdict, Verdict::Better);
}

#[test]
fn unpaired_games_that_never_vary_take_the_chance_of_a_clean_split() {
    let [low, high] = [(40, 2), (41, 3)].map(|bin| Histogram::from_iter([bin]));
    assert_close(&[welch(&low, &high).p.unwrap()], &[2.0 / 10.0]);
    assert_eq!(welch(&low, &low).p, Some(1.0));
}

#[test]
fn the_same_play_is_equal_at_the_first_look() {
    assert!(!tally(vec![[40, 40]; 199]).is_decided(0.1));
    let tally = tally(vec![[40, 40]; 200]);
    assert!(tally.is_decided(0.1));
    let rows = tally.head_to_head(Method::Anytime { margin: 0.1 });
    assert_eq!(rows[0].finding.verdict, Verdict::Equal);
}

#[test]
fn weights_up_to_the_largest_number_do_not_overflow() {
    let summary = Histogram::from_iter([(0, u64::MAX / 2), (u16::MAX, u64::MAX)]).summary();
    assert_close(&[summary.mean.unwrap(), summary.sd.unwrap()], &[32767.5; 2]);
}

#[test]
fn scores_and_records_have_a_share_only_where_one_exists() {
    assert_eq!(score_percent(0.0, 0.0), 50.0);
    assert_eq!(score_percent(3.0, 1.0), 75.0);
    assert_eq!(score_percent(f64::MAX, f64::MAX), 50.0);
    assert_eq!(Record::default().wilson(), None);
    assert_eq!(record(1, 0, 1).win_percent(), Some(75.0));
}
