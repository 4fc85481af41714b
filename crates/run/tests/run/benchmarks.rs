//! Benchmarks that go round a file of layouts.

use bship_core::Rng;
use bship_run::{
    BenchmarkBoard, BenchmarkRun, BenchmarkSettings, Block, Run, Score, Scoreboard, Verdict,
};
use serde_json::{Value, json};

use crate::{
    AT_LEAST_95, AT_MOST_5, NEAR_95, assert_rates, hardness, holds, normal, settings_json,
};

const MEAN: f64 = 50.0;

pub fn settings(games: u64, layouts: Option<u64>, more: Value) -> BenchmarkSettings {
    let mut keys = settings_json(games, layouts, more);
    keys["strategies"] = json!(["a", "b"]);
    keys["until_decided"] = json!(keys["margin"].is_number());
    serde_json::from_value(keys).unwrap()
}

/// Two equal strategies. In matches, each has good and bad ones.
pub fn play_on(board: &mut BenchmarkBoard, rng: &mut Rng, own_sd: f64) -> BenchmarkRun {
    let layouts = board
        .settings()
        .layouts
        .as_ref()
        .map_or(1, |file| file.count);
    let match_length = board.settings().games_in_match();
    let hardness = hardness(rng, 2, layouts, own_sd);

    let mut form = [0.0; 2];
    let mut rows = Vec::new();
    for game in board.to_play() {
        if match_length > 1 && (game - 1) % match_length == 0 {
            form = form.map(|_| 0.3 * normal(rng));
        }
        for player in 0..2 {
            let layout = ((game - 1) % layouts) as usize;
            let trouble = hardness[player][layout] + form[player] + normal(rng);
            rows.push(Score {
                shots: (MEAN + 7.0 * trouble).round() as u16,
                forfeit: None,
            });
        }
    }
    board.add(&mut Block::new(board.to_play().start, rows));
    figures(board)
}

pub fn figures(board: &BenchmarkBoard) -> BenchmarkRun {
    match board.to_run() {
        Run::Benchmark(run) => run,
        Run::Tournament(_) => panic!("it is a benchmark"),
    }
}

pub fn play(settings: &BenchmarkSettings, rng: &mut Rng, own_sd: f64) -> BenchmarkRun {
    play_on(
        &mut BenchmarkBoard::new(settings.clone(), Vec::new()),
        rng,
        own_sd,
    )
}

#[test]
fn intervals_hold_however_often_the_layouts_are_repeated() {
    for (layouts, games, own_sd) in [
        (3, 300, 0.5),
        (10, 2000, 0.5),
        (10, 500, 0.0),
        (10, 15, 0.5),
        (50, 500, 0.5),
        (400, 1000, 1.0),
    ] {
        let settings = settings(games, Some(layouts), json!({}));
        let what = format!("benchmark of {games} games on {layouts} layouts, own sd {own_sd}");
        let events = [
            ("mean", NEAR_95),
            ("difference", NEAR_95),
            ("duel chance", NEAR_95),
        ];
        assert_rates(&what, 400, events, |rng| {
            let run = play(&settings, rng, own_sd);
            let summary = &run.strategies[0];
            let pair = &run.head_to_head[0];
            [
                holds(summary.ci_low, summary.ci_high, MEAN),
                holds(pair.difference_low, pair.difference_high, 0.0),
                holds(pair.duel_low, pair.duel_high, 50.0),
            ]
        });
    }
}

#[test]
fn intervals_hold_where_matches_and_layouts_cut_across_each_other() {
    for (layouts, length) in [(20, 20), (21, 10)] {
        let settings = settings(30 * length, Some(layouts), json!({ "match": length }));
        let what = format!("benchmark of 30 matches of {length} on {layouts} layouts");
        let events = [("mean", NEAR_95), ("difference", NEAR_95)];
        assert_rates(&what, 400, events, |rng| {
            let run = play(&settings, rng, 0.3);
            let summary = &run.strategies[0];
            let pair = &run.head_to_head[0];
            [
                holds(summary.ci_low, summary.ci_high, MEAN),
                holds(pair.difference_low, pair.difference_high, 0.0),
            ]
        });
    }

    let settings = settings(600, Some(20), json!({ "match": 4 }));
    assert_rates(
        "learning curve on 20 layouts",
        200,
        [("point", AT_LEAST_95)],
        |rng| {
            let point = &play(&settings, rng, 0.5).learning[1];
            [holds(point.ci_low, point.ci_high, MEAN)]
        },
    );
}

#[test]
fn stopping_early_on_few_layouts_seldom_names_a_winner_among_equals() {
    for (layouts, own_sd) in [(3, 0.0), (10, 0.0), (10, 0.5), (50, 0.5)] {
        let settings = settings(5000, Some(layouts), json!({ "margin": 0.1 }));
        let what = format!("benchmark until decided on {layouts} layouts, own sd {own_sd}");
        assert_rates(&what, 100, [("false verdict", AT_MOST_5)], |rng| {
            let verdict = play(&settings, rng, own_sd).head_to_head[0].verdict;
            [matches!(verdict, Verdict::Better | Verdict::Worse)]
        });
    }
}

#[test]
fn a_wide_gap_is_decided_on_ten_layouts_at_the_first_look() {
    let mut board = BenchmarkBoard::new(
        settings(5000, Some(10), json!({ "margin": 0.1 })),
        Vec::new(),
    );
    let shots = (0..5000).flat_map(|game| [40 + game % 10, 90 + game % 7]);
    let rows = shots.map(|shots| Score {
        shots,
        forfeit: None,
    });
    board.add(&mut Block::new(1, rows.collect()));

    let run = figures(&board);
    assert_eq!(
        (run.games(), run.head_to_head[0].verdict),
        (200, Verdict::Better)
    );
}

#[test]
fn one_layout_gives_no_interval_and_asks_for_no_more_games() {
    let run = play(&settings(500, Some(1), json!({})), &mut Rng::seeded(1), 3.0);
    let pair = &run.head_to_head[0];
    assert!(run.strategies[0].mean.is_some() && run.strategies[0].ci_low.is_none());
    assert_eq!((pair.difference_low, pair.duel_low), (None, None));
    assert_eq!(
        (pair.verdict, pair.games_needed),
        (Verdict::Undecided, None)
    );
}

#[test]
fn until_a_layout_comes_again_the_figures_are_those_of_independent_games() {
    let mut whole_file = BenchmarkBoard::new(settings(300, Some(300), json!({})), Vec::new());
    let mut stopped = BenchmarkBoard::new(settings(900, Some(300), json!({})), Vec::new());
    let mut rng = Rng::seeded(1);
    let shots = (0..600).map(|_| 30 + rng.below(40) as u16);
    let rows: Vec<Score> = shots
        .map(|shots| Score {
            shots,
            forfeit: None,
        })
        .collect();
    for board in [&mut whole_file, &mut stopped] {
        board.add(&mut Block::new(1, rows.clone()));
    }
    assert_eq!(
        figures(&whole_file).strategies,
        figures(&stopped).strategies
    );
    assert_eq!(
        figures(&whole_file).head_to_head,
        figures(&stopped).head_to_head
    );
}
