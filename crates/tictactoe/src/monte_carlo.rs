//! Flat Monte Carlo search: judges each move by random games played on from it.

use bship_core::Rng;

use crate::board::{Board, Ending};
use crate::squares::Squares;

const PLAYOUTS_FOR_EACH_MOVE: usize = 100;

/// The moves whose playouts had the most wins less losses.
pub(crate) fn best_moves(board: Board, rng: &mut Rng) -> Squares {
    let score = |square| {
        (0..PLAYOUTS_FOR_EACH_MOVE)
            .map(|_| play_out(board.after(square), rng).value_to(board.turn()))
            .sum()
    };
    let (moves, _) = board.empty().best_by(score);
    moves
}

fn play_out(mut board: Board, rng: &mut Rng) -> Ending {
    loop {
        match board.outcome() {
            Some(outcome) => return outcome,
            None => board = board.after(board.empty().pick(rng)),
        }
    }
}
