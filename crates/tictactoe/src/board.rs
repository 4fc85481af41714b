//! The rules: positions, legal moves and how a game ends.

use std::fmt;

use bship_core::Cell;

use crate::squares::Squares;

/// The number of columns, and of rows.
pub const SIDE: usize = 3;

/// A side. X moves first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mark {
    /// The first mover.
    X,
    /// The second mover.
    O,
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ending {
    /// This side has three in a line.
    Won(Mark),
    /// No moves are left, and nobody has a line.
    Drawn,
}

/// A move that the rules do not allow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum MoveError {
    #[error("{0} is off the board; choose from A1 to C3")]
    OffBoard(Cell),
    #[error("{0} is taken; choose an empty cell")]
    Taken(Cell),
    #[error("the game is over")]
    GameOver,
}

/// A position that play can reach. The default is the empty board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Board {
    /// The marks of the side whose turn it is.
    pub(crate) mover: Squares,
    /// The marks of the side that moved last.
    pub(crate) waiting: Squares,
}

impl Board {
    /// The side whose turn it is.
    #[inline]
    pub fn turn(self) -> Mark {
        if self.mover.len() == self.waiting.len() {
            Mark::X
        } else {
            Mark::O
        }
    }

    /// The mark on a cell, if it has one.
    pub fn mark(self, cell: Cell) -> Option<Mark> {
        let square = Squares::of(cell)?;
        if self.mover & square == square {
            Some(self.turn())
        } else if self.waiting & square == square {
            Some(self.turn().other())
        } else {
            None
        }
    }

    /// The cells without a mark, in reading order.
    pub fn empty_cells(self) -> impl Iterator<Item = Cell> {
        self.empty().cells()
    }

    /// How the game ended, or `None` while it goes on.
    #[inline]
    pub fn outcome(self) -> Option<Ending> {
        if self.waiting.has_line() {
            Some(Ending::Won(self.turn().other()))
        } else if self.empty().is_empty() {
            Some(Ending::Drawn)
        } else {
            None
        }
    }

    /// The position after the side whose turn it is has marked this cell.
    pub fn play(self, cell: Cell) -> Result<Board, MoveError> {
        let square = Squares::of(cell).ok_or(MoveError::OffBoard(cell))?;
        if self.outcome().is_some() {
            return Err(MoveError::GameOver);
        }
        if self.mark(cell).is_some() {
            return Err(MoveError::Taken(cell));
        }
        Ok(self.after(square))
    }

    #[inline]
    pub(crate) fn empty(self) -> Squares {
        !(self.mover | self.waiting)
    }

    #[inline]
    pub(crate) fn after(self, square: Squares) -> Board {
        Board {
            mover: self.waiting,
            waiting: self.mover | square,
        }
    }
}

impl Mark {
    /// The opposing side.
    #[inline]
    pub fn other(self) -> Mark {
        match self {
            Mark::X => Mark::O,
            Mark::O => Mark::X,
        }
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Mark::X => "X",
            Mark::O => "O",
        })
    }
}

impl Ending {
    /// 1 if the side won, 0 for a draw, −1 if it lost.
    #[inline]
    pub(crate) fn value_to(self, side: Mark) -> i32 {
        match self {
            Ending::Won(winner) if winner == side => 1,
            Ending::Won(_) => -1,
            Ending::Drawn => 0,
        }
    }
}
