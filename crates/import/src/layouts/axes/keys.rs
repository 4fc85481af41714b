//! Cells with a key in front of each coordinate, as in `{"row": 0, "col": 3}` or `x=3, y=0`.

use std::ops::Range;

use bship_core::typed::{Lines, without_comment, words};

use super::{Axis, Coordinate, Point};
use crate::heading::Heading;
use crate::layouts::error::FileError;

/// Keys must show in this many lines at the top. This spares other files a second pass.
const MAX_LINES_TO_FIRST_KEY: usize = 200;

pub(super) struct KeyedText<'a> {
    text: &'a str,
    /// Each cell, with the bytes of the text that give it.
    cells: Vec<(Range<usize>, Point)>,
}

/// One key and its value.
struct Keyed {
    axis: Axis,
    coordinate: Coordinate,
    line: usize,
    bytes: Range<usize>,
}

impl<'a> KeyedText<'a> {
    /// `None` unless the text has at least `min_cells` such cells, which no title would.
    pub(super) fn find(text: &'a str, min_cells: usize) -> Option<KeyedText<'a>> {
        let mut keys = Vec::new();
        for (number, line) in Lines::of(text) {
            if keys.is_empty() && number > MAX_LINES_TO_FIRST_KEY {
                return None;
            }
            keys.extend(keys_on(text, number, without_comment(line)));
        }

        let mut cells = Vec::new();
        let mut rest = &keys[..];
        while let [first, second, ..] = rest {
            // Only punctuation may stand between the two halves of a cell.
            let between = text.get(first.bytes.end..second.bytes.start)?;
            if first.axis == second.axis || between.contains(char::is_alphanumeric) {
                rest = &rest[1..];
                continue;
            }
            let (row, column) = match first.axis {
                Axis::Row => (first.coordinate, second.coordinate),
                Axis::Column => (second.coordinate, first.coordinate),
            };
            let line = first.line;
            cells.push((
                first.bytes.start..second.bytes.end,
                Point { line, row, column },
            ));
            rest = &rest[2..];
        }
        (cells.len() >= min_cells).then_some(KeyedText { text, cells })
    }

    pub(super) fn points(&self) -> Vec<Point> {
        self.cells.iter().map(|&(_, point)| point).collect()
    }

    /// The text with each cell in our notation, for numbers that count from `base`.
    pub(super) fn rewritten(&self, base: usize) -> Result<String, FileError> {
        let mut rewritten = String::with_capacity(self.text.len());
        let mut copied = 0;
        for (bytes, point) in &self.cells {
            rewritten += &self.text[copied..bytes.start];
            // Before a line's first colon, the cell would be taken for a name.
            rewritten += &format!(": {}", point.cell(base)?);
            // The line breaks stay, so that errors name the right lines.
            rewritten.extend(self.text[bytes.clone()].matches(['\r', '\n']));
            copied = bytes.end;
        }
        Ok(rewritten + &self.text[copied..])
    }
}

/// The keys that name an axis on one line of the text.
fn keys_on(text: &str, number: usize, line: &str) -> Vec<Keyed> {
    let offset = |part: &str| part.as_ptr().addr() - text.as_ptr().addr();
    let words = words(line);
    let mut keys = Vec::new();

    for (index, &value) in words.iter().enumerate().skip(1) {
        // A key may be several words, as `start_row` and `x1` are.
        let mut first = index - 1;
        while first > 0 && ["", "_"].contains(&words[first].gap) {
            first -= 1;
        }
        let start = offset(words[first].text);
        let key = &text[start..offset(value.gap)];

        // Without `:` or `=`, the `x 0 y 0` of a picture would pass for a cell.
        let is_assigned = value.gap.contains([':', '=']) || value.gap == " " && key.len() > 2;
        let follows_last_key = keys
            .last()
            .is_none_or(|last: &Keyed| last.bytes.end <= start);
        if is_assigned
            && follows_last_key
            && let Some(coordinate) = Coordinate::of(value)
            && let Some(axis) = Axis::named_by(&Heading::new(key))
        {
            keys.push(Keyed {
                axis,
                coordinate,
                line: number,
                bytes: start..offset(value.text) + value.text.len(),
            });
        }
    }
    keys
}
