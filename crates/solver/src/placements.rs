//! Sets of placements, held as one bit for each start cell.

use std::ops::AddAssign;

use bship_core::{Board, Cell, Direction, MAX_SIDE, Ship, ships_through};

/// Tables with an entry for each direction have them in this order.
pub(crate) const DIRECTIONS: [Direction; 2] = [Direction::Across, Direction::Down];

/// A set of placements for one ship.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Placements {
    board: Board,
    length: usize,
    /// For each direction and row, a bit for each column in which a placement starts.
    starts: [[u32; MAX_SIDE]; 2],
}

impl Placements {
    /// Every placement of a ship of this length.
    pub fn anywhere(board: Board, length: usize) -> Placements {
        let mut all = Placements::nowhere(board, length);
        let first_columns = |count: usize| (1 << count) - 1;
        let columns = board.columns();
        let rows = board.rows();
        all.starts[0][..rows].fill(first_columns((columns + 1).saturating_sub(length)));
        if length > 1 {
            all.starts[1][..(rows + 1).saturating_sub(length)].fill(first_columns(columns));
        }
        all
    }

    /// The empty set.
    pub(crate) fn nowhere(board: Board, length: usize) -> Placements {
        Placements {
            board,
            length,
            starts: [[0; MAX_SIDE]; 2],
        }
    }

    /// The ship's length.
    #[inline]
    pub fn length(&self) -> usize {
        self.length
    }

    /// Whether the placement is in the set.
    #[inline]
    pub fn contains(&self, ship: Ship) -> bool {
        let start = ship.start();
        ship.length() == self.length
            && self.starts(ship.direction())[start.row()] >> start.column() & 1 == 1
    }

    /// For each row, a bit for each column in which a placement starts. A ship of one cell only
    /// runs across.
    #[inline]
    pub fn starts(&self, direction: Direction) -> &[u32; MAX_SIDE] {
        &self.starts[usize::from(direction == Direction::Down)]
    }

    /// The placements: those across in reading order, then those down.
    pub fn iter(&self) -> impl Iterator<Item = Ship> {
        Ship::all(self.board, self.length).filter(|&ship| self.contains(ship))
    }

    /// The placements that cover a cell.
    #[inline]
    pub fn through(&self, cell: Cell) -> impl Iterator<Item = Ship> {
        ships_through(self.board, self.length, cell).filter(|&ship| self.contains(ship))
    }

    /// Adds a placement or takes it out.
    #[inline]
    pub(crate) fn set(&mut self, ship: Ship, possible: bool) {
        let start = ship.start();
        let down = ship.direction() == Direction::Down;
        let row = &mut self.starts[usize::from(down)][start.row()];
        *row = (*row & !(1 << start.column())) | (u32::from(possible) << start.column());
    }

    /// Of the placements that cover a cell of the board, keeps only some. `columns` has a bit for the
    /// start of each one across that stays, and `rows` the same for those down.
    #[inline]
    pub(crate) fn retain_through(&mut self, cell: Cell, [columns, rows]: [u32; 2]) {
        let (column, row) = (cell.column(), cell.row());
        let first_column = (column + 1).saturating_sub(self.length);
        let first_row = (row + 1).saturating_sub(self.length);
        self.starts[0][row] &= columns | !((2 << column) - (1 << first_column));
        for start in first_row..row + 1 {
            self.starts[1][start] &= !((!rows >> start & 1) << column);
        }
    }

    /// Takes out every placement that covers a cell of the board.
    #[inline]
    pub(crate) fn avoid(&mut self, cell: Cell) {
        self.retain_through(cell, [0, 0]);
    }
}

/// A placement's index in a table that has an entry for each direction and start cell.
#[inline]
pub(crate) fn slot(board: Board, ship: Ship) -> usize {
    let down = usize::from(ship.direction() == Direction::Down);
    down * board.area() + board.index(ship.start())
}

/// Adds the weights of one length's placements, across and then down by their start cells, to the
/// cells that they cover.
#[inline(always)]
pub(crate) fn spread<T: AddAssign + Copy>(
    board: Board,
    length: usize,
    weights: [&[T]; 2],
    cells: &mut [T],
) {
    for (step, weights) in [1, board.columns()].into_iter().zip(weights) {
        for along in 0..length {
            let covered = cells.get_mut(along * step..).unwrap_or_default();
            for (cell, &weight) in covered.iter_mut().zip(weights) {
                *cell += weight;
            }
        }
    }
}
