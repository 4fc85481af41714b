//! What a run's tables say in a terminal, and how they are laid out.

use bship_report::tables;
use bship_run::{BenchmarkRun, FailedPairing, Run, StopReason, TournamentRun, Verdict};
use unicode_width::UnicodeWidthStr;

use crate::runs::{HOSTILE, benchmark, labels, tournament};

/// The text with single spaces, so that a test does not depend on where lines break.
fn words(run: Run) -> String {
    let text = tables(&run, false);
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_solo_says(change: impl FnOnce(&mut BenchmarkRun), expected: &str) {
    let mut run = benchmark(&labels(2, "s"), 100);
    change(&mut run);
    let text = words(Run::Benchmark(run));
    assert!(text.contains(expected), "{text}");
}

#[track_caller]
fn assert_tournament_says(change: impl FnOnce(&mut TournamentRun), expected: &str) {
    let mut run = tournament(&labels(2, "p"));
    change(&mut run);
    let text = words(Run::Tournament(run));
    assert!(text.contains(expected), "{text}");
}

#[test]
fn lines_keep_within_100_columns_and_no_label_is_cut() {
    for (stem, count) in [("s", 64), ("x", 3), ("艦", 3)] {
        for length in [1, 12, 20, 30, 45] {
            let labels = labels(count, &stem.repeat(length));
            let mut solo = benchmark(&labels, 100);
            solo.strategies[0].forfeits = 1_000_000_000;
            for run in [Run::Benchmark(solo), Run::Tournament(tournament(&labels))] {
                let text = tables(&run, false);
                assert!(text.lines().all(|line| line.width() <= 100), "{text}");
                assert!(labels.iter().all(|label| text.contains(label)), "{text}");
            }
        }
    }
}

#[test]
fn escape_codes_come_only_with_colour_and_never_from_a_label() {
    let labels = labels(2, &HOSTILE.repeat(5));
    for run in [
        Run::Benchmark(benchmark(&labels, 100)),
        Run::Tournament(tournament(&labels)),
    ] {
        let plain = tables(&run, false);
        let coloured = tables(&run, true);
        assert!(!plain.contains(['\x1b', '\u{202e}']));
        assert!(plain.lines().all(|line| line.width() <= 100), "{plain}");
        assert!(coloured.contains("\x1b[1m") && !coloured.contains("\x1b[31m"));
    }
}

#[test]
fn the_ranking_puts_the_fewest_shots_first() {
    assert_solo_says(|_| {}, "1 s1 40.00 ± 1.00 40 60 100");
    assert_solo_says(|_| {}, "s1 s2 51.0 600 350 50");
}

#[test]
fn each_verdict_has_its_sentence() {
    assert_solo_says(|_| {}, "s1 is better than s2 by 1.00 ± 0.25 shots a game.");
    let undecided = |run: &mut BenchmarkRun| {
        run.head_to_head[0].verdict = Verdict::Undecided;
        run.head_to_head[0].games_needed = Some(45_000);
    };
    assert_solo_says(undecided, "cannot tell s1 from s2 yet");
    assert_solo_says(undecided, "about 45,000 games would show it");
    let equal = |run: &mut BenchmarkRun| {
        run.head_to_head[0].verdict = Verdict::Equal;
        run.settings.margin = Some(0.1);
    };
    assert_solo_says(equal, "s1 and s2 are equal to within 0.1 shots");
}

#[test]
fn a_run_says_why_it_stopped_and_what_it_lacks() {
    assert_solo_says(
        |run| run.stopped = Some(StopReason::Decided),
        "because every pair is decided",
    );
    assert_solo_says(
        |run| run.stopped = Some(StopReason::Cap),
        "the cap of 1,000 games",
    );
    assert_solo_says(|run| run.complete = false, "incomplete");
    assert_solo_says(|run| run.settings.shard = "2/8".parse().ok(), "shard 2/8");
    assert_solo_says(|run| run.strategies.clear(), "No game has been played");
    let crashed = |run: &mut BenchmarkRun| {
        run.strategies[0].forfeits = 3;
        run.strategies[0]
            .forfeits_by_cause
            .insert("crash".into(), 3);
    };
    assert_solo_says(
        crashed,
        "s2 forfeited 3 games (3 crash), each counted as 101 shots.",
    );
}

#[test]
fn a_tournament_has_a_contest_table_for_each_player() {
    let header = "opponent score % wins losses draws win % (95%) verdict";
    assert_tournament_says(
        |_| {},
        &format!("p1 {header} p2 53 712 288 0 71.2 (68.3 to 73.9)"),
    );
    assert_tournament_says(|_| {}, &format!("p2 {header} p1 47 288 712 0"));
}

#[test]
fn an_interval_that_leaves_out_50_is_no_verdict() {
    assert_tournament_says(|_| {}, "p1 beats p2");
    assert_tournament_says(
        |run| run.pairings[0].verdict = Verdict::Undecided,
        "cannot tell p1",
    );
}

#[test]
fn a_contest_with_no_verdict_is_summed_up_by_its_ratings() {
    let mut run = tournament(&labels(3, "p"));
    run.settings.contest = Some("class".into());
    for row in &mut run.pairings {
        row.verdict = Verdict::Undecided;
    }
    let text = words(Run::Tournament(run));
    assert!(
        text.contains("of 3 players, with 2 others close behind."),
        "{text}"
    );
}

#[test]
fn a_large_league_shows_its_leaders_and_claims_no_verdict() {
    let mut run = tournament(&labels(70, "p"));
    run.settings.contest = Some("class".into());
    run.settings.opponents = Some(50);
    let text = words(Run::Tournament(run));
    assert!(
        text.contains("20 p20") && !text.contains("21 p21"),
        "{text}"
    );
    assert!(
        text.contains("p1 tops the standings of 70 players, with 18 others close behind."),
        "{text}"
    );
}

#[test]
fn a_gauntlet_has_one_table_in_which_both_sides_forfeits_show() {
    let mut run = tournament(&labels(2, "p"));
    run.settings.gauntlet = Some("p2".into());
    run.pairings[0].forfeits = 5;
    run.pairings[1].forfeits = 9;
    let text = words(Run::Tournament(run));
    assert_eq!(text.matches("Wins and losses of").count(), 1);
    assert!(text.contains("forfeits won by forfeit p1 47 288 712 0 28.8 (26.1 to 31.7) worse 9 5"));
    assert!(text.contains("p2 loses to p1"));
}

#[test]
fn a_failed_pairing_is_named_with_its_reason() {
    let failed = FailedPairing {
        player: "p1".into(),
        opponent: "p3".into(),
        reason: "it exited with 1\nno such robot".into(),
    };
    let expected = "p1 against p3 failed: it exited with 1 no such robot";
    assert_tournament_says(|run| run.failed.push(failed), expected);
}

#[test]
fn a_table_of_wide_figures_is_split_between_columns() {
    let mut run = tournament(&labels(2, "p"));
    for standing in &mut run.standings {
        standing.games = u64::MAX;
        standing.wins = u64::MAX / 2;
        standing.losses = u64::MAX / 2;
        standing.forfeits = 1_000_000_000;
    }
    let text = tables(&Run::Tournament(run), false);
    let headers: Vec<&str> = text.lines().filter(|line| line.starts_with('#')).collect();
    assert_eq!(headers.len(), 2, "{text}");
    assert!(headers[1].starts_with("#  player"), "{text}");
    assert!(
        headers[1].ends_with("rating (95%)       forfeits"),
        "{text}"
    );
}
