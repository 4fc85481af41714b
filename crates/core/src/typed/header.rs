//! A table's header, which says what some fields of its rows mean.

use std::borrow::Cow;

use super::words::{MAX_WORDS, Word, words};

/// The headings of columns that hold free text.
const REMARKS: &str = "remark remarks note notes comment comments description reason mode phase \
    примечание комментарий";

/// Turns a table's row into a line that can be read without the header.
#[derive(Default)]
pub struct Header<'a> {
    separator: char,
    /// This is empty if no column needs its heading.
    columns: Vec<Column<'a>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Column<'a> {
    /// Its fields are kept as they are.
    Plain,
    /// Its fields are dropped.
    Remarks,
    /// Its heading is a part of what each field says, as `sunk` is above `true`.
    Headed(&'a str),
}

impl<'a> Column<'a> {
    fn of(heading: &'a str, is_telling: impl Fn(Word<'_>) -> bool) -> Column<'a> {
        let words = words(heading);
        if let Some(word) = words.iter().find(|&&word| is_telling(word)) {
            return Column::Headed(word.text);
        }
        match words[..] {
            [word] if word.is_any(REMARKS) => Column::Remarks,
            _ => Column::Plain,
        }
    }
}

impl<'a> Header<'a> {
    /// Reads a line as a header. `is_telling` picks the words in headings that mean something to the
    /// caller.
    pub fn of(line: &'a str, is_telling: impl Fn(Word<'_>) -> bool) -> Header<'a> {
        let separator = separator_of(line);
        let mut columns: Vec<Column<'a>> = fields(line, separator)
            .map(|heading| Column::of(heading, &is_telling))
            .collect();
        if columns.len() < 2 || columns.iter().all(|&column| column == Column::Plain) {
            columns.clear();
        }
        Header { separator, columns }
    }

    /// Rewrites a row: it drops the remarks, and passes each field under a telling heading through
    /// `reword`. A row with another number of fields than the header is returned as it is.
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

/// The yes or no in a table's field, which may also be written as 1 or 0.
pub fn truth_in(field: &str) -> Option<bool> {
    let [word] = words(field)[..] else {
        return None;
    };
    match word.number() {
        Some(0) => Some(false),
        Some(1) => Some(true),
        _ => word.truth(),
    }
}

/// The separator that splits a line into the most fields.
pub fn separator_of(line: &str) -> char {
    [',', ';', '|', '\t']
        .into_iter()
        .max_by_key(|&separator| fields(line, separator).count())
        .unwrap_or_default()
}

/// Splits a line at each separator that is not inside double quotes.
pub fn fields(line: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    let ends_a_field = move |c| {
        if c == '"' {
            is_quoted = !is_quoted;
        }
        c == separator && !is_quoted
    };
    line.split(ends_a_field).take(MAX_WORDS)
}
