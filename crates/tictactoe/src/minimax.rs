//! Perfect play. The whole game tree is searched once, on first use, by memoised negamax.

use std::sync::LazyLock;

use crate::board::Board;
use crate::squares::Squares;

/// For each position: its best moves, and what they are worth to the mover.
type Solution = Vec<Option<(Squares, i32)>>;

static SOLUTION: LazyLock<Solution> = LazyLock::new(|| {
    let mut solution = vec![None; 3usize.pow(9)];
    solve(Board::default(), &mut solution);
    solution
});

/// The moves that keep the best result that can be forced.
pub(crate) fn best_moves(board: Board) -> Squares {
    SOLUTION[index(board)].map_or(Squares::NONE, |(moves, _)| moves)
}

/// Fills in this position and all that follow from it, and returns its value to the mover.
fn solve(board: Board, solution: &mut Solution) -> i32 {
    if let Some(outcome) = board.outcome() {
        return outcome.value_to(board.turn());
    }
    if let Some((_, value)) = solution[index(board)] {
        return value;
    }

    let (moves, value) = board
        .empty()
        .best_by(|square| -solve(board.after(square), solution));
    solution[index(board)] = Some((moves, value));
    value
}

/// The position as a number in base 3, with one digit for each square.
fn index(board: Board) -> usize {
    board.mover.ternary() + 2 * board.waiting.ternary()
}
