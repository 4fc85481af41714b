//! What `run.json` holds, and how one that an earlier release wrote is read.

use bship_core::Rng;
use bship_run::{BenchmarkBoard, Block, Run, Score, Scoreboard, TournamentBoard, Verdict};
use serde_json::json;

use crate::benchmarks;
use crate::tournaments::{board, first_wins, play, repeated};

/// The run as it is read from a `run.json` that has none of the newer keys.
fn as_released(run: Run) -> Run {
    let mut keys = serde_json::to_value(run).unwrap();
    keys.as_object_mut().unwrap().remove("scoring_revision");
    if let Some(rows) = keys.get_mut("pairings") {
        for row in rows.as_array_mut().unwrap() {
            row.as_object_mut()
                .unwrap()
                .retain(|key, _| key != "p_holm" && key != "verdict");
        }
    }
    let mut run: Run = serde_json::from_value(keys).unwrap();
    run.correct_old_figures();
    run
}

#[test]
fn an_old_tournament_gets_its_verdicts_from_its_totals() {
    let run = play(&mut board(12, 40, None, json!({})), |pairing, game| {
        first_wins(game <= pairing as u64)
    });
    let run = Run::Tournament(run);
    let Run::Tournament(old) = as_released(run.clone()) else {
        panic!("it is a tournament");
    };
    assert!(
        matches!(run, Run::Tournament(new) if new.pairings == old.pairings && new.standings == old.standings)
    );
}

#[test]
fn an_old_tournament_of_repeated_games_counts_them_once() {
    let new = play(&mut board(2, 100, None, json!({})), |_, game| {
        repeated(true, game % 2)
    });
    let old = as_released(Run::Tournament(new.clone()));
    assert!(matches!(&old, Run::Tournament(old) if old.pairings == new.pairings));

    // Its journal has no fingerprints.
    let read_back = play(&mut TournamentBoard::like(&old).unwrap(), |_, _| {
        first_wins(true)
    });
    assert_eq!(
        (read_back.pairings, read_back.standings),
        (new.pairings, new.standings)
    );
}

#[test]
fn an_old_tournament_stops_where_it_did_and_is_judged_anew() {
    let mut new = board(10, 1000, None, json!({ "margin": 2.0 }));
    let mut old = TournamentBoard::like(&as_released(new.to_run())).unwrap();
    let [new, old] = [&mut new, &mut old].map(|board| play(board, |_, _| first_wins(true)));
    assert_eq!(
        (old.pairings[0].games, old.pairings[0].verdict),
        (20, Verdict::Undecided)
    );
    assert_eq!(
        (new.pairings[0].games, new.pairings[0].verdict),
        (30, Verdict::Better)
    );
}

#[test]
fn an_old_benchmark_on_few_layouts_stops_where_it_did_and_is_judged_anew() {
    let settings = benchmarks::settings(5000, Some(3), json!({ "margin": 0.1 }));
    let planned = as_released(BenchmarkBoard::new(settings, Vec::new()).to_run());
    let mut old = BenchmarkBoard::like(&planned).unwrap();
    let run = benchmarks::play_on(&mut old, &mut Rng::seeded(1), 2.0);
    assert_eq!(
        (run.games(), run.head_to_head[0].verdict),
        (200, Verdict::Undecided)
    );

    assert!(run.strategies[0].ci_low.is_some());
    let without_games = as_released(Run::Benchmark(run));
    assert!(matches!(without_games, Run::Benchmark(run) if run.strategies[0].ci_low.is_none()));
}

#[test]
fn an_adjusted_interval_that_one_game_leaves_undefined_is_null() {
    for luck_adjusted in [true, false] {
        let settings = benchmarks::settings(1, None, json!({ "luck_adjusted": luck_adjusted }));
        let mut board = BenchmarkBoard::new(settings, Vec::new());
        let mut block = Block::new(1, vec![Score::default(); 2]);
        block.luck = vec![Default::default(); 2];
        board.add(&mut block);

        let keys = serde_json::to_value(board.to_run()).unwrap();
        let expected = luck_adjusted.then_some(&serde_json::Value::Null);
        assert_eq!(keys["strategies"][0].get("adjusted_low"), expected);
        assert_eq!(
            keys["head_to_head"][0].get("adjusted_difference_high"),
            expected
        );
        assert_eq!(serde_json::from_value::<Run>(keys).unwrap(), board.to_run());
    }
}
