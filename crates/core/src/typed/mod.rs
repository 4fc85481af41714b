//! What the readers of text that people type have in common.

mod cells;
mod header;
mod ship_names;
mod title;
mod words;

pub use cells::{Alphabet, typed_cell};
pub use cells::{AlphabetInUse, TWO_NUMBERS, WrittenCell, cells_in, words_with_letters_first};
pub use header::{Header, truth_in};
pub use ship_names::{Edition, ShipName};
pub use title::LONGEST_TITLE;
pub use title::SkippedLines;
pub use words::{MAX_WORDS, Word, words};

/// The lines of a text, each with its number from 1. They end with LF, CRLF or CR alone. A copy
/// looks ahead.
#[derive(Clone, Copy)]
pub struct Lines<'a> {
    rest: &'a str,
    read: usize,
}

impl<'a> Lines<'a> {
    /// From the first line.
    pub fn of(text: &'a str) -> Lines<'a> {
        Lines {
            rest: text,
            read: 0,
        }
    }

    /// The next line, which stays unread.
    pub fn peek(mut self) -> Option<(usize, &'a str)> {
        self.next()
    }

    /// The number of the next line.
    pub fn number(self) -> usize {
        self.read + 1
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = (usize, &'a str);

    fn next(&mut self) -> Option<(usize, &'a str)> {
        if self.rest.is_empty() {
            return None;
        }
        let end = (self.rest.bytes()).position(|byte| byte == b'\n' || byte == b'\r');
        let (line, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        let mut endings = ["\r\r\n", "\r\n", "\r", "\n"].into_iter();
        self.rest = endings.find_map(|end| rest.strip_prefix(end)).unwrap_or("");
        self.read += 1;
        Some((self.read, line))
    }
}

/// A line up to its comment. The `#` in a name that stands before the cells, as in `Player #1:`,
/// starts none.
pub fn without_comment(line: &str) -> &str {
    let Some((before, after)) = line.split_once('#') else {
        return line;
    };
    let cells = |text| cells_in(&words(text)).count();
    let rest = after
        .trim_start()
        .trim_start_matches(|sign: char| sign.is_ascii_digit());
    let is_numbered = rest.len() < after.trim_start().len() && rest.starts_with(':');
    let is_in_a_word =
        before.ends_with(char::is_alphanumeric) || after.starts_with(char::is_alphanumeric);
    let is_in_a_name = match is_numbered {
        true => cells(before) < cells(after),
        false => is_in_a_word && cells(before) == 0 && cells(after) > 0,
    };
    if before.contains(char::is_alphanumeric) && is_in_a_name {
        let end = after.find('#').unwrap_or(after.len());
        return &line[..before.len() + 1 + end];
    }
    before
}

/// The rest of a line that starts with `#3` or a spreadsheet's `#REF!`, and so may be no comment.
pub fn after_number_sign(line: &str) -> Option<&str> {
    let (before, after) = line.split_once('#')?;
    let is_label = after.starts_with(|sign: char| sign.is_ascii_digit())
        || ["REF!", "N/A", "NAME?", "VALUE!", "DIV/0!", "NUM!"]
            .iter()
            .any(|error| after.starts_with(error));
    (is_label && !before.contains(char::is_alphanumeric)).then_some(after)
}
