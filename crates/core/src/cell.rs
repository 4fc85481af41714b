use std::fmt;
use std::str::FromStr;

use crate::board::MAX_SIDE;
use crate::names::printable;

/// Cells are numbered on a grid larger than any board, so a number means the same cell on all.
pub(crate) const GRID_SIDE: usize = 32;
pub(crate) const GRID_CELLS: usize = GRID_SIDE * GRID_SIDE;

/// A place on the board, written `B7`: the letter is the column, and `A1` is top left.
///
/// Cells compare in reading order.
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

    /// The remainder changes nothing, but spares tables a bounds check.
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
        write!(
            f,
            "{}{}",
            char::from(b'A' + self.column() as u8),
            self.row() + 1
        )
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
        let read = || {
            let (letter, number) = text.trim().split_at_checked(1)?;
            let column = letter
                .bytes()
                .find(u8::is_ascii_alphabetic)?
                .to_ascii_uppercase()
                - b'A';
            let row: usize = number.parse().ok().filter(|_| !number.starts_with('+'))?;
            (1..=MAX_SIDE)
                .contains(&row)
                .then(|| Cell::new(column.into(), row - 1))
        };
        read().ok_or_else(|| {
            NotationError::new(
                text,
                "a cell; write its column's letter and row's number, as in B7",
            )
        })
    }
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
