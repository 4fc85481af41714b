//! The rules and the players, against the whole game tree.

mod players;
mod rules;

use std::collections::HashSet;

use bship_tictactoe::Board;

fn successors(board: Board) -> impl Iterator<Item = Board> {
    board
        .empty_cells()
        .filter_map(move |cell| board.play(cell).ok())
}

/// Every position that play can reach, each once.
fn positions() -> Vec<Board> {
    let mut found = vec![Board::default()];
    let mut seen = HashSet::new();
    let mut next = 0;
    while let Some(&board) = found.get(next) {
        found.extend(successors(board).filter(|&after| seen.insert(after)));
        next += 1;
    }
    found
}

fn after_moves(moves: &str) -> Board {
    let play = |board: Board, cell: &str| board.play(cell.parse().unwrap()).unwrap();
    moves.split_whitespace().fold(Board::default(), play)
}
