use std::fmt;

use crate::board::Board;
use crate::cell::{Cell, NotationError};
use crate::layout::LayoutError;

/// Why a layouts file cannot be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LayoutFileError {
    line: Option<usize>,
    problem: Problem,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Problem {
    #[error("there are no layouts; write one on each line, as in A1-E1 A3-D3 A5-C5 A7-C7 A9-B9")]
    Empty,
    #[error("{0} (a comment starts with '#', and a picture has '.' for water)")]
    Notation(#[from] NotationError),
    #[error("{0}; correct the layout, or give the rules that it was made for")]
    Illegal(#[from] LayoutError),
    #[error("'{0}' cannot be in a picture; use a letter or digit for each ship and '.' for water")]
    Symbol(String),
    #[error("'#' starts a comment; draw each ship with a letter or digit")]
    DrawnWithHashes,
    #[error(
        "this row of a picture is {found} wide, but the board is {board}; \
         correct it, or change --board"
    )]
    Width { found: usize, board: Board },
    #[error(
        "the picture that starts here is {found} high, but the board is {board}; \
         correct it, or change --board"
    )]
    Height { found: usize, board: Board },
    #[error(
        "the cells marked '{symbol}' from {start} are not one straight ship, so the picture is \
         ambiguous; give ships that touch different symbols, and use '.' for water"
    )]
    Bent { symbol: char, start: Cell },
    #[error(
        "the cells marked '{symbol}' from {start} seem to be ships that touch, so the picture is \
         ambiguous; give each its own symbol"
    )]
    Joined { symbol: char, start: Cell },
}

impl Problem {
    pub(super) fn at(self, line: usize) -> LayoutFileError {
        LayoutFileError {
            line: Some(line),
            problem: self,
        }
    }
}

impl LayoutFileError {
    pub(super) fn empty() -> LayoutFileError {
        LayoutFileError {
            line: None,
            problem: Problem::Empty,
        }
    }
}

impl fmt::Display for LayoutFileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        self.problem.fmt(f)
    }
}

impl std::error::Error for LayoutFileError {}
