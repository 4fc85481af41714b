//! Ties go to the first cell in reading order on a board that is turned anew for each game. That
//! covers the board more tidily than random ties do, and leaves no fixed opening to exploit.

use bship_core::{Board, Cell, MAX_SIDE};

use super::line::{SMALL_SIDE, is_small};

/// Enough bits for the rank of any cell.
const RANK_BITS: u32 = 10;
const HIGHEST_SCORE: i32 = i32::MAX >> RANK_BITS;

/// The cells' order under one symmetry of the board.
pub(super) struct TieOrder {
    /// Each cell's rank, row after row. The highest wins a tie.
    ranks: [i32; MAX_SIDE * MAX_SIDE],
    by_rank: Vec<Cell>,
}

impl TieOrder {
    /// The eight orders: from each corner, by rows and by columns.
    pub(super) fn all(board: Board) -> Vec<TieOrder> {
        (0..8).map(|bits| TieOrder::new(board, bits)).collect()
    }

    /// `symmetry` has a bit each for reversing the columns, reversing the rows, and transposing.
    fn new(board: Board, symmetry: u8) -> TieOrder {
        let mut by_rank: Vec<Cell> = board.cells().collect();
        by_rank.sort_by_key(|cell| {
            let flip = |place: usize, bit: u8| if symmetry & bit == 0 { place } else { !place };
            let column = flip(cell.column(), 1);
            let row = flip(cell.row(), 2);
            if symmetry & 4 == 0 {
                (row, column)
            } else {
                (column, row)
            }
        });

        let stride = if is_small(board) {
            SMALL_SIDE
        } else {
            MAX_SIDE
        };
        let mut ranks = [0; _];
        for (rank, cell) in (0..).zip(&by_rank) {
            ranks[cell.row() * stride + cell.column()] = rank;
        }
        TieOrder { ranks, by_rank }
    }

    /// The cell with the highest sum of these scores, or `None` if all are 0.
    #[inline(always)]
    pub(super) fn best(&self, across: &[i32], down: &[i32]) -> Option<Cell> {
        // The rank is packed below the score, so that a plain maximum, which vectorises, breaks ties.
        let mut best = 0;
        for ((across, down), rank) in across.iter().zip(down).zip(&self.ranks) {
            best = best.max((across + down).min(HIGHEST_SCORE) << RANK_BITS | rank);
        }

        if best >> RANK_BITS > 0 {
            Some(self.by_rank[best as usize % (1 << RANK_BITS)])
        } else {
            None
        }
    }
}
