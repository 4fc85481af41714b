//! Mirrors and transposes a board, with its cells and shots.

use bship_core::{Board, Cell, Detail, Direction, Rng, Ship, Shot, announce};

/// One of the board's symmetries: a square has eight, and any other board four.
#[derive(Clone, Copy)]
pub(crate) struct Symmetry {
    board: Board,
    /// A bit each for mirroring the columns, mirroring the rows, and then transposing.
    bits: usize,
}

impl Symmetry {
    /// The one that leaves the board as it is.
    pub(crate) fn identity(board: Board) -> Symmetry {
        Symmetry { board, bits: 0 }
    }

    /// Draws one, each equally likely.
    pub(crate) fn draw(board: Board, rng: &mut Rng) -> Symmetry {
        let count = if board.columns() == board.rows() {
            8
        } else {
            4
        };
        let bits = rng.below(8) % count;
        Symmetry { board, bits }
    }

    /// Where a cell of the real board lies on the turned one.
    pub(crate) fn cell(self, cell: Cell) -> Cell {
        self.transpose(self.mirror(cell))
    }

    /// Where a cell of the turned board lies on the real one.
    pub(crate) fn back(self, cell: Cell) -> Cell {
        self.mirror(self.transpose(cell))
    }

    /// A shot at the real board, as it would be announced on the turned one.
    pub(crate) fn shot(self, shot: Shot) -> Shot {
        let ship = shot.sunk_ship().and_then(|ship| self.ship(ship));
        let length = shot.ship_length().map(|length| length as u8);
        let detail = match (ship, shot.ship_index().map(|index| index as u8), length) {
            (Some(ship), _, _) => Detail::Cells(ship),
            (None, Some(index), Some(length)) => Detail::Ship { index, length },
            (None, None, Some(length)) => Detail::Length(length),
            (None, _, None) => Detail::None,
        };
        announce(self.cell(shot.cell()), shot.outcome(), detail)
    }

    fn ship(self, ship: Ship) -> Option<Ship> {
        if !self.board.contains(ship.end()) {
            return None;
        }

        let one = self.cell(ship.start());
        let other = self.cell(ship.end());
        let direction = if one.row() == other.row() {
            Direction::Across
        } else {
            Direction::Down
        };
        Ship::new(self.board, one.min(other), direction, ship.length())
    }

    fn mirror(self, cell: Cell) -> Cell {
        let flip = |line, lines, flips| if flips { lines - 1 - line } else { line };
        Cell::new(
            flip(cell.column(), self.board.columns(), self.bits & 1 != 0),
            flip(cell.row(), self.board.rows(), self.bits & 2 != 0),
        )
    }

    fn transpose(self, cell: Cell) -> Cell {
        if self.bits & 4 != 0 {
            Cell::new(cell.row(), cell.column())
        } else {
            cell
        }
    }
}
