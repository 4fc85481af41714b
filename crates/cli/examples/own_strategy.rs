//! A strategy of your own, with the whole `bship-bench` command around it.

use std::process::ExitCode;

use bship_bench::{Cell, Entry, Rng, Strategy, View};

/// Shoots beside any hit, and otherwise on the black squares of a chessboard.
struct Checkers;

impl Strategy for Checkers {
    fn shoot(&mut self, view: &View, rng: &mut Rng) -> Cell {
        let board = view.rules().board();
        let mut beside_hits = view.hits().iter().flat_map(|hit| board.neighbours(hit));
        if let Some(cell) = beside_hits.find(|&cell| view.is_unshot(cell)) {
            return cell;
        }
        let mut black = view.unshot().to_vec();
        black.retain(|cell| (cell.column() + cell.row()).is_multiple_of(2));
        rng.pick(&black).unwrap_or(view.unshot()[0])
    }
}

fn main() -> ExitCode {
    let checkers = Entry::new("checkers", "beside hits, else on black", || Checkers);
    bship_bench::main([checkers])
}
