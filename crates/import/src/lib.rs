//! Layouts files as people save them: lists of ships, pictures, or both.
//!
//! The rules check every reading: text is a layout only if it gives just the fleet, on the board. So
//! the readers try the ways in which it may be written, and refuse it if two of them fit.
//!
//! This crate is internal to `bship-bench` and changes without notice.

mod error;
mod other_text;
mod picture;
mod row;
mod ship_line;
mod ship_list;
#[cfg(test)]
mod tests;
mod tiling;

pub use error::LayoutFileError;

use bship_core::typed::{
    AlphabetInUse, Header, Lines, SkippedLines, after_number_sign, without_comment,
};
use bship_core::{LayoutList, Rules};

use error::Problem;
use other_text::OtherText;
use row::{is_rule, signs};
use ship_line::Form;
use ship_list::{ListReader, ShipList};

/// In bytes. No layout is near it, and each line is scanned many times.
const LONGEST_LINE: usize = 1 << 20;

/// Reads every layout of a file, in order. There is at least one.
pub fn parse_layouts(rules: &Rules, text: &str) -> Result<LayoutList, LayoutFileError> {
    let mut reader = Reader {
        rules,
        layouts: LayoutList::new(rules),
        header: ("", Header::default()),
        alphabet: AlphabetInUse::default(),
        other_text: OtherText::default(),
        skipped: SkippedLines::default(),
        is_below_one_line: false,
        has_met_directions: false,
    };
    let (mut lines, mut blank) = (Lines::of(text.trim_start_matches('\u{feff}')), Vec::new());
    let mut last_skipped = "";
    while let Some((number, line)) = lines.peek() {
        if is_surely_a_comment(line, last_skipped) {
            blank.clear();
            lines.next();
        } else if line.len() > LONGEST_LINE {
            return Err(Problem::TooLong.at(number));
        } else if signs(line).next().is_some() {
            let count = reader.layouts.count();
            lines = reader.read(&blank, lines)?;
            last_skipped = if reader.layouts.count() == count {
                line
            } else {
                ""
            };
            blank.clear();
        } else {
            if blank.len() == rules.board().rows() {
                blank.remove(0);
            }
            blank.push(line);
            lines.next();
        }
    }
    reader.finish()
}

/// Spares most comments the trial as a picture that is drawn with `#`.
fn is_surely_a_comment(line: &str, last_skipped: &str) -> bool {
    let is_prose = || {
        let is_word = |pair: &[u8]| pair[0] != pair[1] && pair.iter().all(u8::is_ascii_lowercase);
        line.starts_with("# ") && line.as_bytes().windows(2).any(is_word)
    };
    line.starts_with('#') && (line == last_skipped && is_rule(line) || is_prose())
}

struct Reader<'a> {
    rules: &'a Rules,
    layouts: LayoutList,
    /// The last line of a title, which may head a table.
    header: (&'a str, Header<'a>),
    alphabet: AlphabetInUse,
    /// Since the last layout.
    other_text: OtherText<'a>,
    skipped: SkippedLines,
    /// Below a layout on one line, any line could be another one, so only a caption is skipped.
    is_below_one_line: bool,
    has_met_directions: bool,
}

impl<'a> Reader<'a> {
    /// Reads what starts at the first of these lines, and gives the lines below it.
    fn read(
        &mut self,
        blank_above: &[&str],
        mut lines: Lines<'a>,
    ) -> Result<Lines<'a>, LayoutFileError> {
        let list = match self.lists().read(lines) {
            Ok(list) if list.is_one_line => return self.add_list(list, lines),
            list => list,
        };
        if let Some(picture) = picture::read(self.rules, blank_above, lines)? {
            (self.other_text).close(self.rules, Some(picture.water), &mut self.skipped)?;
            self.other_text = OtherText::below_picture(lines, picture.below, picture.water);
            self.is_below_one_line = false;
            self.layouts.push(&picture.layout);
            return Ok(picture.below);
        }
        match list {
            Ok(list) => self.add_list(list, lines),
            Err(fault) => {
                self.add_other_text(lines, fault)?;
                lines.next();
                Ok(lines)
            }
        }
    }

    fn lists(&self) -> ListReader<'_> {
        ListReader {
            rules: self.rules,
            header: &self.header.1,
            alphabet: self.alphabet,
        }
    }

    fn add_list(
        &mut self,
        list: ShipList<'a>,
        start: Lines<'a>,
    ) -> Result<Lines<'a>, LayoutFileError> {
        if list.is_one_line && self.is_below_one_line && self.other_text.has_title() {
            return Err(self.other_text.fault(self.rules));
        }
        self.other_text.close(self.rules, None, &mut self.skipped)?;
        if list.form == Form::Direction && !std::mem::replace(&mut self.has_met_directions, true) {
            let other = self.lists().with_letters_as_rows(start);
            let note = other.filter(|&other| other != list.layout).map(|other| {
                format!(
                    "line {}: a letter is taken for a column, which gives {}; if the letters are \
                     rows, as in {other}, swap h and v",
                    start.number(),
                    list.layout
                )
            });
            self.layouts.notes.extend(note);
        }
        (self.alphabet, self.is_below_one_line) = (list.alphabet, list.is_one_line);
        self.layouts.push(&list.layout);
        Ok(list.below)
    }

    fn add_other_text(
        &mut self,
        lines: Lines<'a>,
        mut fault: LayoutFileError,
    ) -> Result<(), LayoutFileError> {
        let (number, line) = lines.peek().unwrap_or_default();
        let content = without_comment(line);
        // What follows a title's # may be no comment either, as in `Player #: A1-E1`.
        let after_title = line
            .get(content.len() + 1..)
            .filter(|_| content.contains(char::is_alphabetic));
        let could_be_data = after_number_sign(line)
            .or(after_title.filter(|_| matches!(fault.problem, Problem::Text(_))));
        if could_be_data.is_some_and(|rest| self.lists().read(Lines::of(rest)).is_ok()) {
            return Err(Problem::NumberSign.at(number));
        }
        if self.is_below_one_line && content == self.header.0 && !content.is_empty() {
            self.skipped.add(number, content);
            return Ok(());
        }
        if !matches!(fault.problem, Problem::Text(_))
            && let Some(layout) = self.lists().with_letters_as_rows(lines)
        {
            fault = Problem::LettersAreRows(layout.to_string()).at(number);
        }
        if self.other_text.add(self.rules, lines, fault)? {
            self.header = (content, Header::of(content, ship_line::is_telling));
        }
        Ok(())
    }

    fn finish(mut self) -> Result<LayoutList, LayoutFileError> {
        if self.layouts.count() == 0 || self.is_below_one_line && self.other_text.has_title() {
            return Err(self.other_text.fault(self.rules));
        }
        self.other_text.close(self.rules, None, &mut self.skipped)?;
        self.layouts.notes.extend(self.skipped.note("a title"));
        Ok(self.layouts)
    }
}
