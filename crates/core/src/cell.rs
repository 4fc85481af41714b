//! One cell of a board, and its notation.

use std::fmt;
use std::str::FromStr;

use crate::board::MAX_SIDE;
use crate::names::printable;

/// Cells are numbered on a grid larger than any board, so a number means the same cell on all.
pub(crate) const GRID_SIDE: usize = 32;
pub(crate) const GRID_CELLS: usize = GRID_SIDE * GRID_SIDE;

/// A square of the board, written `B7`: the letter is the column, and `A1` is top left.
///
/// Cells compare in reading order.
///
/// ```
/// # use bship_core::Cell;
/// let cell: Cell = "b7".parse()?;
/// assert_eq!(cell, Cell::new(1, 6));
/// assert_eq!(cell.to_string(), "B7");
/// assert!(cell < "A8".parse()?);
/// # Ok::<(), bship_core::NotationError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell(u16);

impl Cell {
    /// The cell at this column and row, both from 0. Numbers above 31 count as 31, which is off
    /// every board.
    #[inline]
    pub const fn new(column: usize, row: usize) -> Cell {
        const LAST: usize = GRID_SIDE - 1;
        let column = if column < LAST { column } else { LAST };
        let row = if row < LAST { row } else { LAST };
        Cell((row * GRID_SIDE + column) as u16)
    }

    /// The column, from 0 at the left.
    #[inline]
    pub const fn column(self) -> usize {
        self.index() % GRID_SIDE
    }

    /// The row, from 0 at the top.
    #[inline]
    pub const fn row(self) -> usize {
        self.index() / GRID_SIDE
    }

    /// The cell's number on the 32x32 grid. The `%` never changes it, but lets the compiler drop
    /// the bounds check on tables of `GRID_CELLS` items.
    #[inline]
    pub(crate) const fn index(self) -> usize {
        self.0 as usize % GRID_CELLS
    }

    #[inline]
    pub(crate) const fn from_index(index: usize) -> Cell {
        Cell(index as u16)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.column() >= MAX_SIDE {
            return write!(f, "({}, {})", self.column(), self.row());
        }
        let letter = char::from(b'A' + self.column() as u8);
        write!(f, "{letter}{}", self.row() + 1)
    }
}

impl fmt::Debug for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Cell {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Cell, NotationError> {
        let expected = "a cell; write its column's letter and row's number, as in B7";
        parse_cell(text.trim()).ok_or_else(|| NotationError::new(text, expected))
    }
}

fn parse_cell(text: &str) -> Option<Cell> {
    let mut chars = text.chars();
    let letter = chars.next()?;
    let digits = chars.as_str();
    // `usize::from_str` would accept a leading plus sign.
    if !letter.is_ascii_alphabetic() || digits.starts_with('+') {
        return None;
    }

    let column = letter.to_ascii_uppercase() as usize - 'A' as usize;
    let row: usize = digits.parse().ok()?;
    if !(1..=MAX_SIDE).contains(&row) {
        return None;
    }
    Some(Cell::new(column, row - 1))
}

/// Text that is not the cell or ship that it should be.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("'{text}' is not {expected}")]
pub struct NotationError {
    text: String,
    expected: &'static str,
}

impl NotationError {
    pub(crate) fn new(text: &str, expected: &'static str) -> NotationError {
        NotationError {
            text: printable(text.trim()),
            expected,
        }
    }
}
