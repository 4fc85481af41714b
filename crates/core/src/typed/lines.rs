//! Splits a text into lines, and a line from its comment.

use super::cells::cells_in;
use super::words::words;

/// The lines of a text, each with its number from 1. A line ends with LF, CRLF or CR alone. To look
/// ahead, iterate over a copy.
#[derive(Clone, Copy)]
pub struct Lines<'a> {
    rest: &'a str,
    read: usize,
}

impl<'a> Lines<'a> {
    /// Starts at the first line.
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

        let end = self
            .rest
            .bytes()
            .position(|byte| byte == b'\n' || byte == b'\r');
        let (line, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        // Python's csv module writes `\r\r\n` on Windows unless it is told not to.
        let mut endings = ["\r\r\n", "\r\n", "\r", "\n"].into_iter();
        self.rest = endings.find_map(|end| rest.strip_prefix(end)).unwrap_or("");
        self.read += 1;
        Some((self.read, line))
    }
}

/// A line without its comment, which starts at `#`. A `#` in a name in front of the cells, as in
/// `Player #1:`, does not start one.
pub fn without_comment(line: &str) -> &str {
    let Some((before, after)) = line.split_once('#') else {
        return line;
    };
    if !is_inside_a_name(before, after) {
        return before;
    }
    let end = after.find('#').unwrap_or(after.len());
    &line[..before.len() + 1 + end]
}

/// Whether the `#` between these two parts of a line belongs to a name.
fn is_inside_a_name(before: &str, after: &str) -> bool {
    if !before.contains(char::is_alphanumeric) {
        return false;
    }
    let cells_before = cells_in(&words(before)).count();
    let cells_after = cells_in(&words(after)).count();

    let from_number = after.trim_start();
    let past_number = from_number.trim_start_matches(|c: char| c.is_ascii_digit());
    let has_number_and_colon =
        past_number.len() < from_number.len() && past_number.starts_with(':');
    if has_number_and_colon {
        return cells_before < cells_after;
    }

    let touches_a_word =
        before.ends_with(char::is_alphanumeric) || after.starts_with(char::is_alphanumeric);
    touches_a_word && cells_before == 0 && cells_after > 0
}

/// The text after the `#`, if a line starts with a number such as `#3` or with a spreadsheet's error
/// such as `#REF!`. Such a line looks like a comment, but may hold data.
pub fn after_number_sign(line: &str) -> Option<&str> {
    const SPREADSHEET_ERRORS: [&str; 6] = ["REF!", "N/A", "NAME?", "VALUE!", "DIV/0!", "NUM!"];

    let (before, after) = line.split_once('#')?;
    if before.contains(char::is_alphanumeric) {
        return None;
    }
    let is_label = after.starts_with(|c: char| c.is_ascii_digit())
        || SPREADSHEET_ERRORS
            .iter()
            .any(|error| after.starts_with(error));
    is_label.then_some(after)
}
