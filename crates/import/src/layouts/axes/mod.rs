//! Cells that are given as a row and a column, where the file says which is which.
//!
//! A table's header may say so ([`table`]), or a key in front of each number ([`keys`]). Either form
//! is rewritten in our own notation, with its lines where they were, and is then read as usual.
//!
//! That leaves open whether the numbers count from 0 or from 1. A 0 settles it, and so does a ship
//! that would otherwise leave the board. Beside a letter, numbers count from 1 unless there is a 0.

mod keys;
mod table;

use bship_core::typed::{Alphabet, Word};
use bship_core::{Cell, LayoutList, MAX_SIDE, Rules};

use super::error::{FileError, Problem};
use super::{Letters, brackets};
use crate::heading::Heading;
use keys::KeyedText;
use table::ShipTable;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Axis {
    Row,
    Column,
}

impl Axis {
    /// The axis that a heading or key such as `row`, `startCol` or `x2` names.
    fn named_by(heading: &Heading) -> Option<Axis> {
        const FILLERS: &str = "start starting end ending from to first last head tail bow stern \
            origin top left ship cell pos position coord coordinate index idx letter number no 0 1 2";
        if heading.means("row y строка ряд", FILLERS) {
            Some(Axis::Row)
        } else if heading.means("col column x столбец колонка", FILLERS) {
            Some(Axis::Column)
        } else {
            None
        }
    }
}

/// A place along one axis.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Coordinate {
    /// As it was written.
    Number(usize),
    /// The letter's place in its alphabet, from 0.
    Letter(usize),
}

impl Coordinate {
    fn of(word: Word<'_>) -> Option<Coordinate> {
        // Some programs write -1 for a ship that is not placed.
        if word.gap.ends_with('-') {
            return None;
        }
        let Some(letter) = word.letter() else {
            return word.number().map(Coordinate::Number);
        };
        let place = |alphabet: Alphabet| {
            let mut letters = alphabet.letters();
            letters.position(|known| letter.to_uppercase().eq([known]))
        };
        let place = place(Alphabet::Latin).or_else(|| place(Alphabet::Cyrillic));
        place.map(Coordinate::Letter)
    }

    fn index(self, base: usize) -> Option<usize> {
        let index = match self {
            Coordinate::Number(number) => number.checked_sub(base)?,
            Coordinate::Letter(index) => index,
        };
        (index < MAX_SIDE).then_some(index)
    }
}

/// A cell as the file gives it.
#[derive(Clone, Copy)]
struct Point {
    line: usize,
    row: Coordinate,
    column: Coordinate,
}

impl Point {
    /// The cell, if the file's numbers count from `base`.
    fn cell(self, base: usize) -> Result<Cell, FileError> {
        match (self.column.index(base), self.row.index(base)) {
            (Some(column), Some(row)) => Ok(Cell::new(column, row)),
            _ => {
                let problem = "this row or column is not on any board; correct it";
                Err(Problem::Unreadable(problem.to_owned()).at(self.line))
            }
        }
    }
}

/// A file that names its axes.
pub(super) struct NamedAxes<'a>(Form<'a>);

enum Form<'a> {
    Table(ShipTable<'a>),
    Keys(KeyedText<'a>),
}

impl<'a> NamedAxes<'a> {
    pub(super) fn find(rules: &Rules, text: &'a str) -> Option<NamedAxes<'a>> {
        if let Some(table) = ShipTable::find(text) {
            return Some(NamedAxes(Form::Table(table)));
        }
        let keyed = KeyedText::find(text, rules.fleet().len())?;
        Some(NamedAxes(Form::Keys(keyed)))
    }

    pub(super) fn read(&self, rules: &Rules) -> Result<LayoutList, FileError> {
        let points = match &self.0 {
            Form::Table(table) => table.points()?,
            Form::Keys(keyed) => keyed.points(),
        };
        let mut coordinates = points.iter().flat_map(|point| [point.row, point.column]);
        if coordinates
            .clone()
            .any(|place| place == Coordinate::Number(0))
        {
            return self.read_from(rules, 0);
        }
        if coordinates.any(|place| matches!(place, Coordinate::Letter(_))) {
            return self.read_from(rules, 1);
        }

        let (from_zero, from_one) = match (self.read_from(rules, 0), self.read_from(rules, 1)) {
            (Ok(from_zero), Ok(from_one)) => (from_zero, from_one),
            (Ok(from_zero), Err(_)) => return Ok(from_zero),
            (Err(_), from_one) => return from_one,
        };
        let problem = Problem::Ambiguous {
            one: format!("{} if the numbers count from 1", from_one.cyclic(0)),
            other: format!("{} if they count from 0", from_zero.cyclic(0)),
            remedy: "the file does not show which is meant, so write the right one this way",
        };
        Err(problem.at(points.first().map_or(1, |point| point.line)))
    }

    fn read_from(&self, rules: &Rules, base: usize) -> Result<LayoutList, FileError> {
        let rewritten = match &self.0 {
            Form::Table(table) => table.rewritten(rules, base)?,
            Form::Keys(keyed) => keyed.rewritten(base)?,
        };
        // The file has said which axis is which, so a hint about the letters would mislead.
        brackets::read(rules, &rewritten, Some(Letters::Columns)).map_err(|mut error| {
            if let Problem::OtherLetters { fault, .. } = error.problem {
                error.problem = *fault;
            }
            error
        })
    }
}
