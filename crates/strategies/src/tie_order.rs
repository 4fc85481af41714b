//! Ties go to the first cell in reading order on a board that is turned anew for each game. That
//! covers the board more tidily than random ties do, and leaves no fixed opening to exploit.

use bship_core::{Board, Cell};

/// Enough for the rank of any cell.
const RANK_BITS: u32 = 10;
const HIGHEST_SCORE: i32 = i32::MAX >> RANK_BITS;

/// The cells' order on one turning of the board.
pub(crate) struct TieOrder {
    /// For each cell in reading order. The highest wins a tie.
    ranks: Vec<i32>,
    by_rank: Vec<Cell>,
}

impl TieOrder {
    /// One for each corner to start from, by rows and by columns.
    pub(crate) fn all(board: Board) -> Vec<TieOrder> {
        (0..8)
            .map(|turning| TieOrder::new(board, turning))
            .collect()
    }

    fn new(board: Board, turning: u8) -> TieOrder {
        let mut by_rank: Vec<Cell> = board.cells().collect();
        by_rank.sort_by_key(|cell| {
            let flip = |place: usize, bit: u8| if turning & bit == 0 { place } else { !place };
            let (column, row) = (flip(cell.column(), 1), flip(cell.row(), 2));
            if turning & 4 == 0 {
                (row, column)
            } else {
                (column, row)
            }
        });
        let mut ranks = vec![0; board.area()];
        for (rank, cell) in (0..).zip(&by_rank) {
            ranks[cell.row() * board.columns() + cell.column()] = rank;
        }
        TieOrder { ranks, by_rank }
    }

    /// The cell with the highest of these scores, given in reading order; `None` if all are 0.
    #[inline]
    pub(crate) fn best(&self, scores: impl Iterator<Item = i32>) -> Option<Cell> {
        // With the rank below the score in one number, a plain maximum does it, in vectors.
        let keys = (scores.zip(&self.ranks))
            .map(|(score, rank)| score.min(HIGHEST_SCORE) << RANK_BITS | rank);
        let best = keys.fold(0, i32::max);
        (best >> RANK_BITS > 0).then(|| self.by_rank[best as usize % (1 << RANK_BITS)])
    }
}
