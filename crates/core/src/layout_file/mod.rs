//! Layouts files as people save them: lines of ships, pictures, or both.

mod error;
mod picture;
mod ship_line;
#[cfg(test)]
mod tests;

pub use error::LayoutFileError;

use error::Problem;
use picture::{Picture, Row};

use crate::layout_list::LayoutList;
use crate::rules::Rules;
use crate::typed::{LONGEST_TITLE, numbered_lines};

/// Reads every layout of a file, in order. There is at least one.
pub fn parse_layouts(rules: &Rules, text: &str) -> Result<LayoutList, LayoutFileError> {
    let mut reader = Reader {
        rules,
        layouts: LayoutList::new(rules),
        picture: Picture::default(),
        title: None,
    };
    for (number, line) in numbered_lines(text) {
        reader.read(number, line)?;
    }
    reader.finish()
}

/// What may stand between ships or cells: spaces, and what spreadsheets and tables put there. A
/// byte-order mark is left in the middle of files that were joined.
fn is_separator(letter: char) -> bool {
    letter.is_whitespace()
        || matches!(
            letter,
            ',' | ';' | '|' | '"' | '\'' | '[' | ']' | '\u{feff}'
        )
}

struct Reader<'a> {
    rules: &'a Rules,
    layouts: LayoutList,
    picture: Picture,
    title: Option<Title>,
}

/// Other text, which may stand at the top of the file or above a picture.
struct Title {
    /// What is wrong with its first line, if it turns out to be no title.
    fault: LayoutFileError,
    lines: usize,
}

impl Reader<'_> {
    fn read(&mut self, number: usize, line: &str) -> Result<(), LayoutFileError> {
        if picture::is_drawn_with_hashes(self.rules, line) {
            return Err(Problem::DrawnWithHashes.at(number));
        }
        let content = line.split('#').next().unwrap_or_default();
        let content = content.trim_matches(is_separator);
        if content.is_empty() {
            return self.picture.pause(self.rules);
        }
        if self.picture.is_open() {
            return self.read_row(number, content);
        }
        match ship_line::read(self.rules, content) {
            Ok(layout) => {
                if let Some(title) = self.title.take().filter(|_| self.layouts.count() > 0) {
                    return Err(title.fault);
                }
                self.layouts.push(&layout);
                self.picture.pause(self.rules)
            }
            Err(_) if Row::read(self.rules, content, 0).begins_a_picture(self.rules) => {
                self.title = None;
                self.read_row(number, content)
            }
            Err(problem) if ship_line::was_meant(self.rules, content) => Err(problem.at(number)),
            Err(problem) => self.read_title(problem.at(number)),
        }
    }

    fn read_row(&mut self, number: usize, content: &str) -> Result<(), LayoutFileError> {
        let finished = self.picture.add_row(self.rules, number, content)?;
        finished.iter().for_each(|layout| self.layouts.push(layout));
        Ok(())
    }

    fn read_title(&mut self, fault: LayoutFileError) -> Result<(), LayoutFileError> {
        let mut title = self.title.take().unwrap_or(Title { fault, lines: 0 });
        title.lines += 1;
        if title.lines > LONGEST_TITLE {
            return Err(title.fault);
        }
        self.title = Some(title);
        self.picture.pause(self.rules)
    }

    fn finish(mut self) -> Result<LayoutList, LayoutFileError> {
        self.picture.finish(self.rules)?;
        match self.title {
            Some(title) => Err(title.fault),
            None if self.layouts.count() == 0 => Err(LayoutFileError::empty()),
            None => Ok(self.layouts),
        }
    }
}
