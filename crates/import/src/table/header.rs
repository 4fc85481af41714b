//! Which of a file's first lines is the header, and what separates its cells.

use bship_core::{Message, Setting, message};

use super::ColumnNames;
use super::checks::{TOTALS, names_an_aggregate};
use super::columns::{shots_columns, shown_headings};
use super::lines::Line;
use super::numbers::is_number;
use crate::fields::{fields, separator_of};

/// A line with more numbers than this, and more than its file has lines, is a list of games.
const MAX_NUMBERS_IN_ROW: usize = 12;

pub(super) struct Header {
    /// The columns' numbers if the table has no header.
    pub(super) headings: Vec<String>,
    /// Whether the user has named the columns by their numbers.
    is_by_position: bool,
    /// `None` in a table of one column.
    separator: Option<char>,
    /// How many lines stand above the header, and how many above the first row.
    pub(super) title_end: usize,
    pub(super) rows_start: usize,
}

impl Header {
    /// A title may have a word such as "shots" too, so the header is the last such line above the
    /// numbers. A comment is the header only if no other line is, as NumPy writes it.
    pub(super) fn find(top: &[Line], names: &ColumnNames) -> Result<Header, Message> {
        let has_shots = |&at: &usize| !shots_columns(&cells_at(top, at), names, true).is_empty();
        let candidates: Vec<usize> = (0..top.len()).filter(has_shots).collect();
        let mut plain = candidates.clone();
        plain.retain(|&index| !top[index].starts_with_hash());
        let position = names.shots.as_ref().and_then(|name| name.parse().ok());

        above_numbers(top, &plain, names)
            .or_else(|| above_numbers(top, &candidates, names))
            .or_else(|| by_position(top, position?))
            .or_else(|| of_one_column(top))
            .or_else(|| Some(Header::at(top, *plain.first()?)))
            .ok_or_else(|| no_header(top))
    }

    fn at(top: &[Line], index: usize) -> Header {
        let separator = separator_of(&top[index].text);
        Header {
            headings: split(&top[index], separator),
            is_by_position: false,
            separator,
            title_end: index,
            rows_start: index + 1,
        }
    }

    /// For a table that has no header, and starts at this line.
    fn numbered(top: &[Line], index: usize, separator: Option<char>) -> Header {
        let columns = 1..=split(&top[index], separator).len();
        Header {
            headings: columns.map(|column| column.to_string()).collect(),
            is_by_position: true,
            separator,
            title_end: index,
            rows_start: index,
        }
    }

    /// The heading that a user's name for a column stands for.
    pub(super) fn heading_for(&self, name: &str) -> String {
        let position: Option<usize> = name.parse().ok().filter(|_| self.is_by_position);
        let heading = position.and_then(|position| self.headings.get(position.checked_sub(1)?));
        heading.map_or(name, String::as_str).to_owned()
    }

    /// A row's cells, of which there is at least one.
    pub(super) fn cells(&self, line: &Line) -> Vec<String> {
        split(line, self.separator)
    }
}

fn split(line: &Line, separator: Option<char>) -> Vec<String> {
    match separator {
        Some(separator) => fields(&line.text, separator),
        // A spreadsheet may pad even a single column with separators.
        None => fields(line.text.trim_end_matches([',', ';']), '\n'),
    }
}

/// The first candidate that has a number under its shots, down to the next candidate.
fn above_numbers(top: &[Line], candidates: &[usize], names: &ColumnNames) -> Option<Header> {
    for (place, &index) in candidates.iter().enumerate() {
        let header = Header::at(top, index);
        let shots = shots_columns(&header.headings, names, true);
        let end = candidates.get(place + 1).map_or(top.len(), |next| next + 1);
        let mut rows = top[index + 1..end].iter().map(|line| header.cells(line));
        if rows.any(|row| shots.iter().any(|&column| has_number_in(&row, column))) {
            return Some(header);
        }
    }
    None
}

fn has_number_in(row: &[String], column: usize) -> bool {
    row.get(column).is_some_and(|cell| is_number(cell))
}

/// A table whose shots are in the column with this number. If it has a header after all, that is no
/// title: it tells what the other columns mean.
fn by_position(top: &[Line], position: usize) -> Option<Header> {
    let column = position.checked_sub(1)?;
    let first = (0..top.len()).find(|&index| has_number_in(&cells_at(top, index), column))?;
    let row = Header::at(top, first);
    let mut above = Header::at(top, first.saturating_sub(1));
    let headings = &above.headings;
    // A spreadsheet pads a title with empty cells.
    if first > 0 && headings.len() == row.headings.len() && !headings[column].is_empty() {
        above.is_by_position = true;
        return Some(above);
    }
    (!is_a_list(&row.headings, top)).then(|| Header::numbered(top, first, row.separator))
}

fn cells_at(top: &[Line], index: usize) -> Vec<String> {
    Header::at(top, index).headings
}

/// Whether a line is a printed list of games' shots. Its ends may have brackets or a name.
fn is_a_list(cells: &[String], top: &[Line]) -> bool {
    let numbers = cells.iter().filter(|cell| is_number(cell)).count();
    numbers > top.len().max(MAX_NUMBERS_IN_ROW) && numbers + 2 >= cells.len()
}

/// A single column with any heading or none. It may follow a data frame's index.
fn of_one_column(top: &[Line]) -> Option<Header> {
    let mut above: Option<Header> = None;
    for (index, line) in top.iter().enumerate() {
        let cell = split(line, None).remove(0).to_lowercase();
        // pandas calls a column 0 if it has no name, and no game takes 0 shots.
        let is_value = is_number(&cell) && (cell != "0" || above.is_some());
        let is_missing = ["nan", "na", "n/a", "null"].contains(&cell.as_str());
        match above.as_ref().map(|header| &header.headings[..]) {
            _ if is_missing || line.starts_with_hash() => {}
            Some([first, _, rest @ ..]) if first.is_empty() && rest.concat().is_empty() => {
                return above;
            }
            Some([_]) if is_value => return above,
            _ if is_value => return Some(Header::numbered(top, index, None)),
            _ => above = Some(Header::at(top, index)),
        }
    }
    None
}

fn no_header(top: &[Line]) -> Message {
    // Of the widest lines, the first is most likely the header.
    let lines = (0..top.len()).rev().map(|index| cells_at(top, index));
    let Some(headings) = lines.max_by_key(Vec::len).filter(|cells| cells.len() > 1) else {
        return message!(
            "no header has a column of shots; give a benchmark's folder, or a CSV file with the \
             columns strategy and shots and a row for each game"
        );
    };
    if is_a_list(&headings, top) {
        return message!("its numbers are all on one line; put each game on its own line");
    }
    let found = shown_headings(&headings);
    if headings.iter().any(|name| names_an_aggregate(name)) {
        return message!("it {TOTALS}. Its columns are {found}");
    }
    message!(
        "no header has a column of shots: its columns are {found}; name the one that has each \
         game's shots by its heading or its number, as in ",
        Setting::ShotsColumn,
        " 2"
    )
}
