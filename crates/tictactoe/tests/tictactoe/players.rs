use std::collections::{HashMap, HashSet};

use bship_core::{Cell, Keyword, Streams};
use bship_tictactoe::{Board, Ending, Mark, Player, play_game};

use crate::{after_moves, positions, successors};

/// Every move that the player makes in this position, given many tries.
fn moves_of(player: Player, board: Board) -> HashSet<Board> {
    let mut rng = Streams::new(0, &["moves"]).game(1);
    let tries = 0..20 * board.empty_cells().count();
    let cells: Vec<Cell> = tries
        .filter_map(|_| player.choose(board, &mut rng))
        .collect();
    let legal = board.empty_cells().filter(|cell| cells.contains(cell));
    legal.map(|cell| board.play(cell).unwrap()).collect()
}

/// X's wins, O's wins and the draws.
fn results(players: [Player; 2], games: u64) -> [u64; 3] {
    let streams = ["x", "o"].map(|side| Streams::new(0, &[side]));
    let mut counts = [0; 3];
    for game in 1..=games {
        let index = match play_game(players, streams.each_ref().map(|side| side.game(game))) {
            Ending::Won(Mark::X) => 0,
            Ending::Won(Mark::O) => 1,
            Ending::Drawn => 2,
        };
        counts[index] += 1;
    }
    counts
}

fn value_to_mover(board: Board, known: &mut HashMap<Board, i8>) -> i8 {
    if !known.contains_key(&board) {
        let best = successors(board)
            .map(|after| -value_to_mover(after, known))
            .max();
        let ended = -i8::from(board.outcome() != Some(Ending::Drawn));
        known.insert(board, best.unwrap_or(ended));
    }
    known[&board]
}

fn can_lose(board: Board, side: Mark, known: &mut HashMap<Board, bool>) -> bool {
    if !known.contains_key(&board) {
        let next = if board.turn() == side {
            moves_of(Player::Minimax, board)
        } else {
            successors(board).collect()
        };
        let lost = board.outcome() == Some(Ending::Won(side.other()))
            || next.into_iter().any(|after| can_lose(after, side, known));
        known.insert(board, lost);
    }
    known[&board]
}

#[test]
fn minimax_loses_to_no_line_of_play() {
    for side in [Mark::X, Mark::O] {
        assert!(!can_lose(Board::default(), side, &mut HashMap::new()));
    }
    let blunder = after_moves("B2 A2");
    assert!(can_lose(blunder, Mark::O, &mut HashMap::new()));
}

#[test]
fn minimax_plays_all_the_best_moves_and_no_others() {
    let mut known = HashMap::new();
    for board in positions() {
        let value = value_to_mover(board, &mut known);
        let best = successors(board).filter(|after| -known[after] == value);
        assert_eq!(moves_of(Player::Minimax, board), best.collect());
    }
}

#[test]
fn tactics_wins_else_blocks_else_plays_anywhere() {
    for (moves, replies) in [
        ("A1 B1 A2 B2", "A3"),
        ("A1 B2 A2", "A3"),
        ("A1 B2 C3", "B1 C1 A2 C2 A3 B3"),
    ] {
        let expected = replies
            .split(' ')
            .map(|cell| after_moves(&format!("{moves} {cell}")));
        let played = moves_of(Player::Tactics, after_moves(moves));
        assert_eq!(played, expected.collect(), "{moves}");
    }
}

#[test]
fn every_player_moves_legally_until_the_game_is_over() {
    let mut rng = Streams::new(0, &["legal"]).game(1);
    for board in positions() {
        for (player, _) in Player::ALL {
            match player.choose(board, &mut rng) {
                Some(cell) => assert!(board.play(cell).is_ok()),
                None => assert!(board.outcome().is_some()),
            }
        }
    }
}

#[test]
fn random_games_come_out_as_the_enumeration_says() {
    const GAMES: f64 = 200_000.0;
    let counts = results([Player::Random; 2], GAMES as u64);
    for (count, chance) in counts
        .into_iter()
        .zip([737. / 1260., 121. / 420., 8. / 63.])
    {
        let error = f64::sqrt(chance * (1.0 - chance) / GAMES);
        assert!((count as f64 / GAMES - chance).abs() < 3.0 * error);
    }
}

#[test]
fn a_change_of_play_needs_a_new_revision() {
    let golden = [
        (Player::Random, 1, [289, 134, 77]),
        (Player::Tactics, 1, [34, 338, 128]),
        (Player::MonteCarlo, 1, [22, 460, 18]),
        (Player::Minimax, 1, [0, 397, 103]),
    ];
    let now = golden.map(|(player, ..)| {
        let against_random = results([Player::Random, player], 500);
        (player, player.revision(), against_random)
    });
    assert_eq!(now, golden);
}
