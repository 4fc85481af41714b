//! The cells that may still be shot.

use crate::board::Board;
use crate::cell::{Cell, GRID_CELLS, GRID_SIDE};

/// The slot of a cell that is not in the list.
const ABSENT: u16 = u16::MAX;

/// A sparse set: a list of cells that finds and removes any of them in constant time.
#[derive(Clone)]
pub(super) struct UnshotCells {
    /// The first `count` items are the list.
    cells: [Cell; GRID_CELLS],
    count: usize,
    /// Each cell's index in `cells`, or [`ABSENT`].
    slots: [u16; GRID_CELLS],
}

impl UnshotCells {
    pub(super) fn whole_board(board: Board) -> UnshotCells {
        let mut cells = [Cell::new(0, 0); GRID_CELLS];
        let mut slots = [ABSENT; GRID_CELLS];
        for (slot, cell) in board.cells().enumerate() {
            cells[slot] = cell;
            slots[cell.index()] = slot as u16;
        }
        UnshotCells {
            cells,
            count: board.area(),
            slots,
        }
    }

    /// Makes this equal to `whole_board`, copying only the parts of the arrays that the board uses.
    #[inline]
    pub(super) fn reset(&mut self, whole_board: &UnshotCells, board: Board) {
        let area = whole_board.count;
        let span = board.rows() * GRID_SIDE;
        self.count = area;
        self.cells[..area].copy_from_slice(&whole_board.cells[..area]);
        self.slots[..span].copy_from_slice(&whole_board.slots[..span]);
    }

    #[inline(always)]
    pub(super) fn as_slice(&self) -> &[Cell] {
        &self.cells[..self.count % GRID_CELLS]
    }

    #[inline(always)]
    pub(super) fn contains(&self, cell: Cell) -> bool {
        self.slots[cell.index()] != ABSENT
    }

    /// Swap-removes a cell, and returns whether it was in the list. `hint` is a guess at its slot.
    #[inline(always)]
    pub(super) fn remove(&mut self, cell: Cell, hint: Option<usize>) -> bool {
        let is_right = |&slot: &usize| self.as_slice().get(slot) == Some(&cell);
        let slot = hint.filter(is_right).unwrap_or_else(|| {
            // This makes the compiler emit a branch and not a conditional move, so that a right hint
            // does not wait for the look-up.
            if hint.is_some() {
                std::hint::cold_path();
            }
            self.slots[cell.index()].into()
        });
        if slot >= GRID_CELLS {
            return false;
        }

        self.count -= 1;
        let last = self.cells[self.count % GRID_CELLS];
        self.cells[slot] = last;
        self.slots[last.index()] = slot as u16;
        self.slots[cell.index()] = ABSENT;
        true
    }
}
