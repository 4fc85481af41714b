//! Tournaments of equal players, on repeated layouts, and of deterministic bots.

use bship_core::Rng;
use bship_run::{
    Block, DuelOutcome, DuelRow, Pairing, PlayerInfo, Run, Scoreboard, TournamentBoard,
    TournamentRun, Verdict, duel_streams,
};
use serde_json::{Value, json};

use crate::{
    AT_LEAST_95, AT_MOST_5, NEAR_95, assert_rates, hardness, holds, normal, settings_json,
};

pub fn board(players: usize, games: u64, layouts: Option<u64>, more: Value) -> TournamentBoard {
    let labels: Vec<String> = (0..players).map(|index| format!("p{index}")).collect();
    let mut keys = settings_json(games, layouts, more);
    keys["arena"] = json!("battleship");
    keys["players"] = json!(labels);
    let infos = labels.into_iter().map(|player| PlayerInfo {
        player,
        ..PlayerInfo::default()
    });
    TournamentBoard::new(serde_json::from_value(keys).unwrap(), infos.collect())
}

/// Plays to the end. `duel` gives the outcome of a pairing's game.
pub fn play(
    board: &mut TournamentBoard,
    mut duel: impl FnMut(usize, u64) -> DuelOutcome,
) -> TournamentRun {
    while !board.is_complete() {
        let mut rows = Vec::new();
        for place in board.to_play().take(500) {
            let (pairing, game) = board.game_at(place);
            rows.push(DuelRow {
                pairing,
                game,
                outcome: Ok(duel(pairing, game)),
                record: None,
            });
        }
        board.add(&mut Block::new(0, rows));
    }
    match board.to_run() {
        Run::Tournament(run) => run,
        Run::Benchmark(_) => panic!("it is a tournament"),
    }
}

pub fn first_wins(has_won: bool) -> DuelOutcome {
    DuelOutcome::of_game(Some(usize::from(!has_won)), [1.0, 1.0])
}

pub fn repeated(has_won: bool, fingerprint: u64) -> DuelOutcome {
    DuelOutcome {
        fingerprint: Some(fingerprint as u32),
        ..first_wins(has_won)
    }
}

/// Equal players, each of whom finds some layouts harder than the others do.
fn play_on_layouts(
    players: usize,
    games: u64,
    layouts: u64,
    own_sd: f64,
    more: &Value,
    rng: &mut Rng,
) -> TournamentRun {
    let mut more = more.clone();
    more["seed"] = json!(rng.bits().to_string());
    let mut board = board(players, games, Some(layouts), more);
    let hardness = hardness(rng, players, layouts, own_sd);
    let pairs = board.pairings().to_vec();
    let streams: Vec<_> = pairs
        .iter()
        .map(|&pair| duel_streams(board.settings(), "duel layout", pair))
        .collect();

    play(&mut board, |pairing, game| {
        let [first, second] = [0, 1].map(|side| {
            let target = streams[pairing][1 - side]
                .game(game)
                .below(layouts as usize);
            hardness[pairs[pairing][side]][target] + normal(rng)
        });
        first_wins(first < second)
    })
}

fn names_a_winner(run: &TournamentRun) -> bool {
    run.pairings
        .iter()
        .any(|row| row.verdict == Verdict::Better)
}

fn holds_even_chances(row: &Pairing) -> bool {
    (row.win_low..=row.win_high).contains(&50.0)
}

fn holds_a_rating_of_0(run: &TournamentRun) -> bool {
    let standing = run.standings.iter().find(|row| row.player == "p0").unwrap();
    holds(standing.rating_low, standing.rating_high, 0.0)
}

#[test]
fn equal_players_seldom_get_any_winner() {
    for (players, games, runs) in [(2, 1000, 400), (10, 1000, 100), (64, 100, 15)] {
        let what = format!("{players} equal players, {games} games");
        assert_rates(&what, runs, [("false verdict", AT_MOST_5)], |rng| {
            let mut board = board(players, games, None, json!({}));
            [names_a_winner(&play(&mut board, |_, _| {
                first_wins(rng.below(2) == 0)
            }))]
        });
    }
}

#[test]
fn equal_players_seldom_get_any_winner_when_pairings_stop_early() {
    for (players, cap, runs) in [(2, 1_000_000, 100), (10, 1_000_000, 10), (64, 1000, 5)] {
        let what = format!("{players} equal players, until decided or {cap} games");
        assert_rates(&what, runs, [("false verdict", AT_MOST_5)], |rng| {
            let mut board = board(players, cap, None, json!({ "margin": 2.0 }));
            [names_a_winner(&play(&mut board, |_, _| {
                first_wins(rng.below(2) == 0)
            }))]
        });
    }
}

#[test]
fn equal_learners_seldom_get_any_winner() {
    for (players, margin, runs) in [
        (10, None, 50),
        (10, Some(2.0), 50),
        (64, None, 5),
        (64, Some(2.0), 5),
    ] {
        let what = format!("{players} equal learners in 40 matches of 10, margin {margin:?}");
        assert_rates(&what, runs, [("false verdict", AT_MOST_5)], |rng| {
            let mut board = board(players, 400, None, json!({ "match": 10, "margin": margin }));
            let mut chance = 0.5;
            let run = play(&mut board, |_, game| {
                if game % 10 == 1 {
                    chance = 0.1 + 0.8 * rng.fraction();
                }
                first_wins(rng.fraction() < chance)
            });
            [names_a_winner(&run)]
        });
    }
}

#[test]
fn intervals_hold_on_a_shared_file_of_layouts() {
    for (players, layouts, own_sd, allowed) in [
        (2, 3, 0.5, NEAR_95),
        (2, 10, 0.5, NEAR_95),
        (2, 30, 0.5, NEAR_95),
        (4, 10, 0.5, NEAR_95),
        (2, 10, 0.15, NEAR_95),
        (2, 10, 0.0, AT_LEAST_95),
        (2, 1000, 0.5, NEAR_95),
    ] {
        let what = format!("{players} players on {layouts} layouts, own sd {own_sd}");
        let events = [
            ("win percent", allowed.clone()),
            ("rating", allowed),
            ("false verdict", AT_MOST_5),
        ];
        assert_rates(&what, 200, events, |rng| {
            let run = play_on_layouts(players, 1000, layouts, own_sd, &json!({}), rng);
            [
                holds_even_chances(&run.pairings[0]),
                holds_a_rating_of_0(&run),
                names_a_winner(&run),
            ]
        });
    }
}

#[test]
fn equal_players_on_few_layouts_seldom_get_any_winner() {
    for (players, layouts, own_sd, margin) in [
        (10, 3, 0.5, None),
        (10, 10, 0.25, None),
        (10, 10, 0.5, None),
        (10, 10, 1.0, None),
        (10, 30, 0.5, None),
        (2, 3, 0.5, Some(2.0)),
        (5, 10, 0.5, Some(2.0)),
    ] {
        let what = format!(
            "{players} equal players on {layouts} layouts, own sd {own_sd}, margin {margin:?}"
        );
        let games = if margin.is_some() { 1_000_000 } else { 500 };
        assert_rates(&what, 25, [("false verdict", AT_MOST_5)], |rng| {
            let more = json!({ "margin": margin });
            [names_a_winner(&play_on_layouts(
                players, games, layouts, own_sd, &more, rng,
            ))]
        });
    }
}

#[test]
fn intervals_hold_when_bots_repeat_a_few_games() {
    // A rating's interval is a normal approximation, which errs on the wide side with few games.
    for (distinct, for_ratings) in [(10, AT_LEAST_95), (30, NEAR_95), (100, NEAR_95)] {
        let what = format!("1000 games, drawn from {distinct} distinct ones");
        let events = [("win percent", NEAR_95), ("rating", for_ratings)];
        assert_rates(&what, 300, events, |rng| {
            let chance = 0.3 + 0.4 * rng.fraction();
            let wins: Vec<bool> = (0..distinct).map(|_| rng.fraction() < chance).collect();
            let run = play(&mut board(2, 1000, None, json!({})), |_, _| {
                let index = rng.below(distinct);
                repeated(wins[index], index as u64)
            });

            let row = &run.pairings[0];
            let standing = run.standings.iter().find(|row| row.player == "p0").unwrap();
            let rating = 200.0 * f64::log10(chance / (1.0 - chance));
            [
                (row.win_low..=row.win_high).contains(&(100.0 * chance)),
                holds(standing.rating_low, standing.rating_high, rating),
            ]
        });
    }
}

#[test]
fn two_games_played_fifty_times_each_count_as_two() {
    let [twice, hundred] = [2, 100].map(|games| {
        play(&mut board(2, games, None, json!({})), |_, game| {
            repeated(true, game % 2)
        })
    });
    let [short, long] = [&twice, &hundred].map(|run| {
        let row = &run.pairings[0];
        let standing = &run.standings[0];
        (
            row.win_low,
            row.p_holm,
            row.verdict,
            standing.rating,
            standing.rating_low,
        )
    });
    assert_eq!(short, long);
    assert_eq!((long.1, long.2), (0.5, Verdict::Undecided));
}

#[test]
fn a_pairing_that_can_learn_no_more_stops_undecided() {
    let until_decided = json!({ "margin": 2.0 });
    let mut bots = board(2, 1_000_000, None, until_decided.clone());
    let row = &play(&mut bots, |_, game| repeated(true, game % 2)).pairings[0];
    assert_eq!((row.games, row.verdict), (200, Verdict::Undecided));

    let mut one_layout = board(2, 1_000_000, Some(1), until_decided);
    let row = &play(&mut one_layout, |_, _| first_wins(true)).pairings[0];
    assert_eq!((row.games, row.verdict), (1000, Verdict::Undecided));
}

#[test]
fn a_clean_sweep_on_ten_layouts_has_a_winner() {
    for margin in [None, Some(2.0)] {
        let mut board = board(2, 1000, Some(10), json!({ "margin": margin }));
        let run = play(&mut board, |_, _| first_wins(true));
        assert_eq!(run.pairings[0].verdict, Verdict::Better);
    }
}

#[test]
fn every_pairing_that_stops_early_has_a_verdict_at_the_end() {
    let mut rng = Rng::seeded(1);
    for _ in 0..10 {
        let mut board = board(8, 1_000_000, None, json!({ "margin": 5.0 }));
        let pairs = board.pairings().to_vec();
        let run = play(&mut board, |pairing, _| {
            let [first, second] = pairs[pairing].map(|player| (player / 2) as f64);
            first_wins(rng.fraction() < 0.5 + 0.1 * (first - second))
        });
        for row in &run.pairings {
            let opposite =
                |other: &&Pairing| other.player == row.opponent && other.opponent == row.player;
            assert_eq!(
                row.p_holm,
                run.pairings.iter().find(opposite).unwrap().p_holm
            );
            assert_ne!(row.verdict, Verdict::Undecided, "{row:?}");
            assert_eq!(row.verdict == Verdict::Equal, row.p_holm >= 0.05, "{row:?}");
            assert!(
                row.verdict != Verdict::Better || row.win_low > 50.0,
                "{row:?}"
            );
        }
    }
}

#[test]
fn p_values_are_adjusted_over_all_pairings() {
    // Alone, these records have exact p-values of 2/1024, 22/1024 and 1.
    let wins = [10, 9, 5];
    let run = play(&mut board(3, 10, None, json!({})), |pairing, game| {
        first_wins(game <= wins[pairing])
    });
    let found: Vec<_> = run
        .pairings
        .iter()
        .map(|row| (row.p_holm, row.verdict))
        .collect();
    assert_eq!(
        found,
        [
            (0.00585938, Verdict::Better),
            (0.0429688, Verdict::Better),
            (0.00585938, Verdict::Worse),
            (1.0, Verdict::Undecided),
            (0.0429688, Verdict::Worse),
            (1.0, Verdict::Undecided),
        ]
    );
}
