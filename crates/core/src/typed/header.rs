//! A table's header, which says what some cells mean.

use std::borrow::Cow;

use super::words::{MAX_WORDS, Word, words};

const REMARKS: &str = "remark remarks note notes comment comments description reason mode phase \
    примечание комментарий";

/// Turns a table's row into a line that can be read without the header.
#[derive(Default)]
pub struct Header<'a> {
    separator: char,
    /// Empty if no column needs its heading.
    columns: Vec<Column<'a>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Column<'a> {
    Plain,
    Remarks,
    /// Its heading is a part of what each cell says, as `sunk` is above `true`.
    Headed(&'a str),
}

impl<'a> Header<'a> {
    /// `is_telling` picks the words that mean something to the reader.
    pub fn of(line: &'a str, is_telling: impl Fn(Word<'_>) -> bool) -> Header<'a> {
        let separators = [',', ';', '|', '\t'].into_iter();
        let separator = separators.max_by_key(|&separator| fields(line, separator).count());
        let separator = separator.unwrap_or_default();
        let column = |heading| {
            let words = words(heading);
            match words.iter().find(|&&word| is_telling(word)) {
                Some(word) => Column::Headed(word.text),
                None if matches!(words[..], [word] if word.is_any(REMARKS)) => Column::Remarks,
                None => Column::Plain,
            }
        };
        let mut columns: Vec<Column<'a>> = fields(line, separator).map(column).collect();
        if columns.len() < 2 || columns.iter().all(|&column| column == Column::Plain) {
            columns.clear();
        }
        Header { separator, columns }
    }

    /// The row without its remarks, and with each cell under a telling heading as `reword` puts it.
    pub fn spell_out<'r>(
        &self,
        row: &'r str,
        reword: impl Fn(Word<'_>, &str) -> Option<String>,
    ) -> Cow<'r, str> {
        if self.columns.is_empty() || fields(row, self.separator).count() != self.columns.len() {
            return Cow::Borrowed(row);
        }
        let mut line = String::new();
        for (field, &column) in fields(row, self.separator).zip(&self.columns) {
            let reworded = match column {
                Column::Remarks => continue,
                Column::Headed(text) => reword(Word { text, gap: "" }, field),
                Column::Plain => None,
            };
            line.push_str(reworded.as_deref().unwrap_or(field));
            line.push(self.separator);
        }
        Cow::Owned(line)
    }
}

/// The yes or no in a table's cell, which may be a 1 or a 0.
pub fn truth_in(cell: &str) -> Option<bool> {
    match words(cell)[..] {
        [word] if word.number().is_some_and(|number| number < 2) => Some(word.number() == Some(1)),
        [word] => word.truth(),
        _ => None,
    }
}

fn fields(line: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    let ends_a_field = move |sign| {
        is_quoted ^= sign == '"';
        sign == separator && !is_quoted
    };
    line.split(ends_a_field).take(MAX_WORDS)
}
