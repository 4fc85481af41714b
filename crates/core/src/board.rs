//! The size of a board, and the geometry of its cells.

use std::fmt;

use crate::cell::Cell;
use crate::names::printable;

/// The maximum number of columns or rows. Columns are named by the 26 letters.
pub const MAX_SIDE: usize = 26;

/// The size of a board, written `COLUMNSxROWS`.
///
/// Cells are indexed in reading order:
///
/// ```
/// # use bship_core::Board;
/// //     A  B  C  D
/// //  1  0  1  2  3
/// //  2  4  5  6  7
/// //  3  8  9 10 11
/// let board = Board::new(4, 3).unwrap();
/// assert_eq!(board.to_string(), "4x3");
/// assert_eq!(board.index("C2".parse()?), 6);
/// assert_eq!(board.cell(8), "A3".parse()?);
/// assert!(!board.contains("E1".parse()?));
/// # Ok::<(), bship_core::NotationError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    columns: u8,
    rows: u8,
}

impl Board {
    pub(crate) const CLASSIC: Board = Board {
        columns: 10,
        rows: 10,
    };

    /// A board of this size, if both sides are from 1 to 26.
    pub fn new(columns: usize, rows: usize) -> Option<Board> {
        let sides = 1..=MAX_SIDE;
        if !sides.contains(&columns) || !sides.contains(&rows) {
            return None;
        }
        Some(Board {
            columns: columns as u8,
            rows: rows as u8,
        })
    }

    /// The width.
    #[inline]
    pub fn columns(self) -> usize {
        self.columns.into()
    }

    /// The height.
    #[inline]
    pub fn rows(self) -> usize {
        self.rows.into()
    }

    /// The number of cells.
    #[inline]
    pub fn area(self) -> usize {
        self.columns() * self.rows()
    }

    /// Whether the cell is on the board.
    #[inline]
    pub fn contains(self, cell: Cell) -> bool {
        cell.column() < self.columns() && cell.row() < self.rows()
    }

    /// Every cell, in reading order.
    pub fn cells(self) -> impl Iterator<Item = Cell> + Clone {
        (0..self.rows())
            .flat_map(move |row| (0..self.columns()).map(move |column| Cell::new(column, row)))
    }

    /// A cell's position in reading order, counted from 0: `row * columns + column`.
    #[inline]
    pub fn index(self, cell: Cell) -> usize {
        cell.row() * self.columns() + cell.column()
    }

    /// The cell with this [`index`](Board::index). An index of [`area`](Board::area) or more gives a
    /// cell that is off the board.
    #[inline]
    pub fn cell(self, index: usize) -> Cell {
        Cell::new(index % self.columns(), index / self.columns())
    }

    /// The cell that is `columns` to the right of `cell` and `rows` below it, if that is on the
    /// board. Negative steps go left and up.
    #[inline]
    pub fn step(self, cell: Cell, columns: isize, rows: isize) -> Option<Cell> {
        let column = cell.column().checked_add_signed(columns)?;
        let row = cell.row().checked_add_signed(rows)?;
        (column < self.columns() && row < self.rows()).then(|| Cell::new(column, row))
    }

    /// This cell, and then those that one [`step`](Board::step) after another reaches, up to the
    /// board's edge. A step of zero repeats the cell forever.
    #[doc(hidden)]
    #[inline]
    pub fn walk(
        self,
        cell: Cell,
        columns: isize,
        rows: isize,
    ) -> impl Iterator<Item = Cell> + Clone {
        std::iter::successors(Some(cell), move |&cell| self.step(cell, columns, rows))
    }

    /// The cells that share a side with this one, in reading order.
    ///
    /// ```
    /// # use bship_core::Board;
    /// //    A B C
    /// //  1 . . n
    /// //  2 . n X
    /// //  3 . . n
    /// let board = Board::new(3, 3).unwrap();
    /// let neighbours: Vec<_> = board.neighbours("C2".parse()?).collect();
    /// assert_eq!(format!("{neighbours:?}"), "[C1, B2, C3]");
    /// # Ok::<(), bship_core::NotationError>(())
    /// ```
    #[inline]
    pub fn neighbours(self, cell: Cell) -> impl Iterator<Item = Cell> + Clone {
        let steps = [(0, -1), (-1, 0), (1, 0), (0, 1)];
        steps
            .into_iter()
            .filter_map(move |(columns, rows)| self.step(cell, columns, rows))
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.columns, self.rows)
    }
}

/// Text that is not a board's size.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("'{0}' is not a board; write COLUMNSxROWS, each from 1 to {MAX_SIDE}, as in 10x10")]
pub struct BoardError(String);

/// Reads `10x8`, or `10` for a square.
pub fn parse_board(text: &str) -> Result<Board, BoardError> {
    let (columns, rows) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let board = match (columns.trim().parse(), rows.trim().parse()) {
        (Ok(columns), Ok(rows)) => Board::new(columns, rows),
        _ => None,
    };
    board.ok_or_else(|| BoardError(printable(text)))
}
