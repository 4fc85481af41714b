//! Why a layouts file cannot be read, and how each cause is worded.

use bship_core::typed::TWO_NUMBERS;
use bship_core::{Board, Keyword, LayoutError, Message, RuleSet, Setting, fleet_text, message};

use super::Letters;

const EXAMPLE: &str = "A1-E1 A3-D3 A5-C5 A7-C7 A9-B9";

/// A problem, and the line that has it.
#[derive(Clone, Debug)]
pub(super) struct FileError {
    pub(super) line: Option<usize>,
    pub(super) problem: Problem,
}

/// Cells and layouts are held as text, in the form in which the message shows them.
#[derive(Clone, Debug)]
pub(super) enum Problem {
    Empty,
    /// A line that is neither a layout nor a title.
    Text(String),
    TwoNumbers,
    TooLong,
    NumberSign,
    /// A cell, a direction or a row of a table that cannot be read, with the whole message.
    Unreadable(String),
    Bent(String),
    NoLength(String),
    Overhang {
        length: usize,
        start: String,
        board: Board,
    },
    Illegal(LayoutError),
    /// The ships have a fault, but are this layout if their letters mean the other axis.
    OtherLetters {
        fault: Box<Problem>,
        letters: Letters,
        layout: String,
    },
    /// Ships with directions give a layout whichever axis their letters mean.
    EitherLetters {
        columns: String,
        rows: String,
    },
    /// The file is of this rule set, which does not have the run's fleet.
    OtherRules {
        rule_set: RuleSet,
        fleet: Vec<usize>,
    },
    Ambiguous {
        one: String,
        other: String,
        remedy: &'static str,
    },
    Tangled,
    NotTheFleet {
        cells: usize,
        fleet: String,
    },
    Width {
        found: usize,
        board: Board,
    },
    Height {
        found: usize,
        board: Board,
    },
}

impl Problem {
    pub(super) fn at(self, line: usize) -> FileError {
        FileError {
            line: Some(line),
            problem: self,
        }
    }

    /// Whether the line has nothing of a list of ships.
    pub(super) fn is_text(&self) -> bool {
        matches!(self, Problem::Text(_))
    }

    pub(super) fn is_wrong_fleet(&self) -> bool {
        matches!(self, Problem::Illegal(LayoutError::WrongFleet { .. }))
    }

    #[expect(clippy::too_many_lines, reason = "a flat table of messages")]
    fn message(&self) -> Message {
        match self {
            Problem::Empty => {
                message!("there are no layouts; write one on each line, as in {EXAMPLE}")
            }
            Problem::Text(text) => message!(
                "'{text}' is not a layout; write one as a picture or by its ships' ends, as in \
                 {EXAMPLE}, and # before a comment"
            ),
            Problem::TwoNumbers => message!(
                "{TWO_NUMBERS}, or give each cell a line, under a header such as ship,row,col"
            ),
            Problem::TooLong => message!("the line is far too long; write one layout to a line"),
            Problem::NumberSign => message!(
                "a layout follows a #, which may be part of its name or start a comment; remove \
                 the #, or start the line with # and a space to make it a comment"
            ),
            Problem::Unreadable(text) => message!("{text}"),
            Problem::Bent(ship) => {
                message!("{ship} is not straight; a ship's ends share a row or a column")
            }
            Problem::NoLength(start) => message!(
                "the ship at {start} has no length; add its length or its name, as in {start} h 3"
            ),
            Problem::Overhang {
                length,
                start,
                board,
            } => {
                message!("a {length}-ship from {start} is not all on the {board} board; correct it")
            }
            Problem::Illegal(cause) => {
                message!("{cause}; correct the layout, or give the rules that it was made for")
            }
            Problem::OtherLetters {
                fault,
                letters,
                layout,
            } => {
                let axis = letters.keyword();
                message!(
                    fault.message(),
                    ". If the letters are {axis}, the ships fit as {layout}; then give ",
                    Setting::Letters,
                    " {axis}"
                )
            }
            Problem::EitherLetters { columns, rows } => message!(
                "this is {columns} if the letters are columns, and {rows} if they are rows, as on \
                 the boxed game's board; give ",
                Setting::Letters,
                " columns or ",
                Setting::Letters,
                " rows"
            ),
            Problem::OtherRules { rule_set, fleet } => {
                let ships = match rule_set {
                    RuleSet::Russian => "ten",
                    _ => "five",
                };
                message!(
                    "a layout here has {ships} ships, ",
                    fleet_text(rule_set.rules().fleet()),
                    ", but the fleet is ",
                    fleet_text(fleet),
                    "; try ",
                    Setting::Rules,
                    " ",
                    rule_set.keyword()
                )
            }
            Problem::Ambiguous { one, other, remedy } => {
                message!("this is ambiguous: it could be {one}, or {other}; {remedy}")
            }
            Problem::Tangled => message!(
                "too many ships with one symbol touch to tell them apart; give each its own symbol"
            ),
            Problem::NotTheFleet { cells, fleet } => message!(
                "the {cells} ship cells of the picture that starts here do not form the right \
                 ships: \
                 the fleet is {fleet}; correct the picture, or give the rules that it was made for"
            ),
            Problem::Width { found, board } => message!(
                "this row of a picture is {found} wide, but the board is {board}; correct it, or \
                 change ",
                Setting::Board
            ),
            Problem::Height { found, board } => message!(
                "the picture that starts here is {found} high, but the board is {board}; correct \
                 it, or change ",
                Setting::Board
            ),
        }
    }
}

impl FileError {
    pub(super) fn empty() -> FileError {
        FileError {
            line: None,
            problem: Problem::Empty,
        }
    }

    pub(super) fn message(&self) -> Message {
        match self.line {
            Some(line) => message!("line {line}: ", self.problem.message()),
            None => self.problem.message(),
        }
    }
}

/// The one reading that fits, if any does. Two that differ are an error, which shows both.
pub(super) fn sole_reading<T: PartialEq>(
    readings: impl IntoIterator<Item = T>,
    show: impl Fn(&T) -> String,
    remedy: &'static str,
) -> Result<Option<T>, Problem> {
    let mut readings = readings.into_iter();
    let Some(first) = readings.next() else {
        return Ok(None);
    };
    match readings.find(|other| *other != first) {
        Some(other) => Err(Problem::Ambiguous {
            one: show(&first),
            other: show(&other),
            remedy,
        }),
        None => Ok(Some(first)),
    }
}
