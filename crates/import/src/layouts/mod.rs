//! Layouts files as people save them: lists of ships, pictures, or both.
//!
//! The rules check every reading: text is a layout only if it gives exactly the fleet, on the board.
//! So the readers try each way in which it may be written, and refuse it if two of them fit.
//!
//! A file goes through up to three steps. The first two rewrite its text for the third.
//!
//! 1. [`axes`] rewrites cells that are given as a named row and column, so `row 0, col 3` is `D1`.
//! 2. [`brackets`] puts each layout of an indented JSON file on one line.
//! 3. [`scanner`] goes down the lines. At each it tries a list of ships ([`ship_list`]) and a
//!    [`picture`]. What is neither must pass for a title ([`other_text`]).

mod axes;
mod brackets;
mod direction;
mod error;
mod other_text;
mod picture;
mod row;
mod scanner;
mod ship_line;
mod ship_list;
#[cfg(test)]
mod tests;
mod tiling;

use bship_core::{Cell, Keyword, LayoutList, Message, RuleSet, Rules};

use axes::NamedAxes;
use error::{FileError, Problem};

/// What the letter of a cell such as `B7` means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Letters {
    /// `B7` is in the second column, as everywhere in this program.
    Columns,
    /// `B7` is in the second row, as on the boxed game's board.
    Rows,
}

impl Keyword for Letters {
    const KIND: &str = "meaning of the letters";
    const ALL: &[(Self, &str)] = &[(Letters::Columns, "columns"), (Letters::Rows, "rows")];
}

impl Letters {
    fn other(self) -> Letters {
        match self {
            Letters::Columns => Letters::Rows,
            Letters::Rows => Letters::Columns,
        }
    }

    /// The cell that the author meant, given the cell that its name has in our notation.
    fn apply(self, cell: Cell) -> Cell {
        match self {
            Letters::Columns => cell,
            Letters::Rows => Cell::new(cell.row(), cell.column()),
        }
    }
}

/// Reads every layout of a file, in order. There is at least one. `letters` is what the user has
/// said of the file, if anything.
pub fn parse_layouts(
    rules: &Rules,
    text: &str,
    letters: Option<Letters>,
) -> Result<LayoutList, Message> {
    let text = text.trim_start_matches('\u{feff}');
    read(rules, text, letters).map_err(|mut error| {
        if let Some(rule_set) = rule_set_that_fits(rules, text, letters) {
            let fleet = rules.fleet().to_vec();
            error.problem = Problem::OtherRules { rule_set, fleet };
        }
        error.message()
    })
}

/// Each list that a run of any version may have read from this file. A run's folder may keep the
/// user's own file, and then the hash in `run.json` tells which of these it played.
pub fn possible_layouts<'a>(rules: &'a Rules, text: &'a str) -> impl Iterator<Item = LayoutList> {
    let text = text.trim_start_matches('\u{feff}');
    // Up to version 0.1.1 a letter was a column, whatever the header said.
    let by_columns = scanner::scan(rules, text, Some(Letters::Columns));
    let others = [Letters::Columns, Letters::Rows].into_iter();
    let others = others.flat_map(move |letters| read(rules, text, Some(letters)));
    by_columns.into_iter().chain(others)
}

fn read(rules: &Rules, text: &str, letters: Option<Letters>) -> Result<LayoutList, FileError> {
    match NamedAxes::find(rules, text) {
        Some(axes) => axes.read(rules),
        None => brackets::read(rules, text, letters),
    }
}

/// The rule set with another fleet that the file was written for, if there is one.
fn rule_set_that_fits(rules: &Rules, text: &str, letters: Option<Letters>) -> Option<RuleSet> {
    let fits = |rule_set: &RuleSet| {
        let other = rule_set.rules();
        other.fleet().len() != rules.fleet().len()
            && [letters.unwrap_or(Letters::Columns), Letters::Rows]
                .into_iter()
                .any(|letters| read(&other, text, Some(letters)).is_ok())
    };
    [RuleSet::Classic, RuleSet::Russian].into_iter().find(fits)
}
