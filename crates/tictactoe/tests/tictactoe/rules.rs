use bship_core::Cell;
use bship_tictactoe::{Board, Ending, Mark, MoveError};

use crate::{after_moves, positions, successors};

fn slow_outcome(board: Board) -> Option<Ending> {
    let has_line = |mark| {
        let owns = |column, row| board.mark(Cell::new(column, row)) == Some(mark);
        (0..3).any(|a| (0..3).all(|b| owns(a, b)) || (0..3).all(|b| owns(b, a)))
            || (0..3).all(|a| owns(a, a))
            || (0..3).all(|a| owns(a, 2 - a))
    };
    let full = (0..9).all(|index| board.mark(Cell::new(index % 3, index / 3)).is_some());
    let winner = [Mark::X, Mark::O].into_iter().find(|&mark| has_line(mark));
    winner.map(Ending::Won).or(full.then_some(Ending::Drawn))
}

/// Of all orders of the empty cells, those in which the game has this outcome.
fn orders_that_end(board: Board, outcome: Ending) -> usize {
    match board.outcome() {
        Some(end) if end == outcome => (1..=board.empty_cells().count()).product(),
        _ => successors(board)
            .map(|after| orders_that_end(after, outcome))
            .sum(),
    }
}

#[test]
fn each_of_the_5478_positions_ends_as_its_lines_say() {
    let positions = positions();
    assert_eq!(positions.len(), 5478);
    for board in positions {
        assert_eq!(board.outcome(), slow_outcome(board), "{board:?}");
    }
}

#[test]
fn random_play_has_the_known_chances_exactly() {
    let all_orders: usize = (1..=9).product();
    for (outcome, numerator, denominator) in [
        (Ending::Won(Mark::X), 737, 1260),
        (Ending::Won(Mark::O), 121, 420),
        (Ending::Drawn, 8, 63),
    ] {
        let orders = orders_that_end(Board::default(), outcome);
        assert_eq!(orders * denominator, all_orders * numerator, "{outcome:?}");
    }
}

#[test]
fn the_letter_is_the_column_and_x_moves_first() {
    let board = after_moves("C1 A2");
    assert_eq!(board.mark(Cell::new(2, 0)), Some(Mark::X));
    assert_eq!(board.mark(Cell::new(0, 1)), Some(Mark::O));
    assert_eq!(board.turn(), Mark::X);
}

#[test]
fn a_wrong_move_is_refused_with_its_cause() {
    let centre = Cell::new(1, 1);
    let beyond = Cell::new(3, 0);
    let open = after_moves("B2");
    let won = after_moves("A1 B1 A2 C1 A3");

    assert_eq!(open.play(centre), Err(MoveError::Taken(centre)));
    assert_eq!(open.play(beyond), Err(MoveError::OffBoard(beyond)));
    assert_eq!(won.play(centre), Err(MoveError::GameOver));
}
