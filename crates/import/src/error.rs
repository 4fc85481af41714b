use std::fmt;

use bship_core::typed::TWO_NUMBERS;
use bship_core::{Board, LayoutError};

/// Why a layouts file cannot be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LayoutFileError {
    line: Option<usize>,
    pub(crate) problem: Problem,
}

const EXAMPLE: &str = "A1-E1 A3-D3 A5-C5 A7-C7 A9-B9";

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Problem {
    #[error("there are no layouts; write one on each line, as in {EXAMPLE}")]
    Empty,
    #[error(
        "'{0}' is no layout; write one as a picture or by its ships' ends, as in {EXAMPLE}, and # \
         before a remark"
    )]
    Text(String),
    #[error("{TWO_NUMBERS}")]
    TwoNumbers,
    #[error("the line is far too long; write one layout to a line")]
    TooLong,
    #[error(
        "a layout follows a # that may be a part of its name; take the # out, or start the line \
         with # and a space to make it a remark"
    )]
    NumberSign,
    #[error("{0}")]
    Cell(String),
    #[error("{0} is not straight; a ship's ends share a row or a column")]
    Bent(String),
    #[error("the ship at {0} has no length; add its length or its name, as in {0} h 3")]
    NoLength(String),
    #[error("a {length}-ship from {start} is not all on the {board} board; correct it")]
    Overhang {
        length: usize,
        start: String,
        board: Board,
    },
    #[error("{0}; correct the layout, or give the rules that it was made for")]
    Illegal(#[from] LayoutError),
    #[error(
        "these ships fit only if the letters are rows, but here a letter is a column; swap h and \
         v, or write the layout as {0}"
    )]
    LettersAreRows(String),
    #[error("this is ambiguous: it could be {one}, or {other}; {remedy}")]
    Ambiguous {
        one: String,
        other: String,
        remedy: &'static str,
    },
    #[error("too many ships with one symbol touch to tell them apart; give each its own symbol")]
    Tangled,
    #[error(
        "the {cells} ship cells of the picture that starts here do not make its ships: the fleet \
         is {fleet}; correct the picture, or give the rules that it was made for"
    )]
    NotTheFleet { cells: usize, fleet: String },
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
}

impl Problem {
    pub(crate) fn at(self, line: usize) -> LayoutFileError {
        LayoutFileError {
            line: Some(line),
            problem: self,
        }
    }
}

impl LayoutFileError {
    pub(crate) fn empty() -> LayoutFileError {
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

/// The one reading that fits, if any does.
pub(crate) fn sole<T: PartialEq>(
    readings: impl IntoIterator<Item = T>,
    show: impl Fn(&T) -> String,
    remedy: &'static str,
) -> Result<Option<T>, Problem> {
    let mut readings = readings.into_iter();
    let first = readings.next();
    match (&first, readings.find(|other| Some(other) != first.as_ref())) {
        (Some(one), Some(other)) => Err(Problem::Ambiguous {
            one: show(one),
            other: show(&other),
            remedy,
        }),
        _ => Ok(first),
    }
}
