//! The pass down a file's lines, which tells lists of ships, pictures and titles apart.

use bship_core::typed::{
    AlphabetInUse, Header, Lines, SkippedLines, after_number_sign, without_comment,
};
use bship_core::{LayoutList, Rules};

use super::error::{FileError, Problem};
use super::other_text::OtherText;
use super::row::{is_ruling, marks};
use super::ship_line::ShipForm;
use super::ship_list::{ListReader, ShipList};
use super::{Letters, direction, picture};

/// No layout is nearly this long, and each line is scanned many times.
const MAX_LINE_BYTES: usize = 1 << 20;

/// Reads the layouts of a text. Unless `letters` says otherwise, a cell's letter is its column.
pub(super) fn scan(
    rules: &Rules,
    text: &str,
    letters: Option<Letters>,
) -> Result<LayoutList, FileError> {
    let mut scanner = Scanner::new(rules, letters);
    let mut lines = Lines::of(text);
    // The lines without a mark that are just above. They may be a picture's top rows.
    let mut blank_above = Vec::new();
    let mut last_skipped = "";

    while let Some((number, line)) = lines.peek() {
        if is_surely_a_comment(line, last_skipped) {
            blank_above.clear();
            lines.next();
        } else if line.len() > MAX_LINE_BYTES {
            return Err(Problem::TooLong.at(number));
        } else if marks(line).next().is_some() {
            let count_before = scanner.layouts.count();
            lines = scanner.read(&blank_above, lines)?;
            let was_skipped = scanner.layouts.count() == count_before;
            last_skipped = if was_skipped { line } else { "" };
            blank_above.clear();
        } else {
            if blank_above.len() == rules.board().rows() {
                blank_above.remove(0);
            }
            blank_above.push(line);
            lines.next();
        }
    }
    scanner.finish()
}

/// Saves trying most comments as a picture that is drawn with `#`, which is slow.
fn is_surely_a_comment(line: &str, last_skipped: &str) -> bool {
    if !line.starts_with('#') {
        return false;
    }
    if line == last_skipped && is_ruling(line) {
        return true;
    }
    let is_in_a_word = |pair: &[u8]| pair[0] != pair[1] && pair.iter().all(u8::is_ascii_lowercase);
    line.starts_with("# ") && line.as_bytes().windows(2).any(is_in_a_word)
}

/// What is known of the axis that the file's letters name. It matters only for ships that are given
/// with a direction: a layout of ends or cells would merely be mirrored.
enum LettersEvidence {
    /// No layout so far depends on it.
    None,
    /// Every such layout so far fits both ways. The error shows the first.
    Doubt(FileError),
    /// The user has said, or a layout fits only if the letters are columns.
    Settled,
}

struct Scanner<'a> {
    rules: &'a Rules,
    layouts: LayoutList,
    letters: Letters,
    letters_evidence: LettersEvidence,
    alphabet: AlphabetInUse,
    /// The last line of a title, which may head a table.
    header_text: &'a str,
    header: Header<'a>,
    /// The lines since the last layout.
    other_text: OtherText<'a>,
    skipped: SkippedLines,
    /// Below a layout on one line, any line could be another one, so no title is skipped there.
    is_below_one_line: bool,
}

impl<'a> Scanner<'a> {
    fn new(rules: &'a Rules, letters: Option<Letters>) -> Scanner<'a> {
        Scanner {
            rules,
            layouts: LayoutList::new(rules),
            letters: letters.unwrap_or(Letters::Columns),
            letters_evidence: match letters {
                Some(_) => LettersEvidence::Settled,
                None => LettersEvidence::None,
            },
            alphabet: AlphabetInUse::default(),
            header_text: "",
            header: Header::default(),
            other_text: OtherText::default(),
            skipped: SkippedLines::default(),
            is_below_one_line: false,
        }
    }

    /// Reads whatever starts at the first of these lines, and returns the lines below it.
    fn read(&mut self, blank_above: &[&str], mut lines: Lines<'a>) -> Result<Lines<'a>, FileError> {
        let list = match self.list_reader(self.letters).read(lines) {
            Ok(list) if list.is_one_line => return self.add_list(list, lines),
            list => list,
        };

        if let Some(picture) = picture::read(self.rules, blank_above, lines)? {
            self.other_text
                .close(self.rules, Some(picture.water), &mut self.skipped)?;
            self.other_text = OtherText::below_picture(lines, &picture);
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

    fn list_reader(&self, letters: Letters) -> ListReader<'_> {
        ListReader {
            rules: self.rules,
            header: &self.header,
            alphabet: self.alphabet,
            letters,
        }
    }

    fn add_list(&mut self, list: ShipList<'a>, start: Lines<'a>) -> Result<Lines<'a>, FileError> {
        if list.is_one_line && self.is_below_one_line && self.other_text.has_title() {
            return Err(self.other_text.fault(self.rules));
        }
        self.other_text.close(self.rules, None, &mut self.skipped)?;

        if list.form == ShipForm::Direction {
            self.weigh_letters(&list, start);
        }
        self.alphabet = list.alphabet;
        self.is_below_one_line = list.is_one_line;
        self.layouts.push(&list.layout);
        Ok(list.below)
    }

    /// Reads a list of ships with directions once more, with its letters as rows.
    fn weigh_letters(&mut self, list: &ShipList<'a>, start: Lines<'a>) {
        if matches!(self.letters_evidence, LettersEvidence::Settled) {
            return;
        }
        let Ok(by_rows) = self.list_reader(Letters::Rows).read(start) else {
            self.letters_evidence = LettersEvidence::Settled;
            return;
        };
        if by_rows.layout != list.layout && matches!(self.letters_evidence, LettersEvidence::None) {
            let problem = Problem::EitherLetters {
                columns: list.layout.to_string(),
                rows: by_rows.layout.to_string(),
            };
            self.letters_evidence = LettersEvidence::Doubt(problem.at(start.number()));
        }
    }

    /// Takes a line that starts no layout. `fault` says why it starts no list of ships.
    fn add_other_text(&mut self, lines: Lines<'a>, mut fault: FileError) -> Result<(), FileError> {
        let (number, line) = lines.peek().unwrap_or_default();
        let content = without_comment(line);
        if self.has_layout_after_number_sign(line, &fault.problem) {
            return Err(Problem::NumberSign.at(number));
        }

        let repeats_the_header = content == self.header_text && !content.is_empty();
        if self.is_below_one_line && repeats_the_header {
            self.skipped.add(number, content);
            return Ok(());
        }

        let other_letters = self.letters.other();
        if !fault.problem.is_text()
            && let Ok(list) = self.list_reader(other_letters).read(lines)
        {
            fault.problem = Problem::OtherLetters {
                fault: Box::new(fault.problem),
                letters: other_letters,
                layout: list.layout.to_string(),
            };
        }

        let is_title = self.other_text.add(self.rules, lines, fault)?;
        if is_title {
            self.header_text = content;
            self.header = Header::of(content, direction::heading_matters);
        }
        Ok(())
    }

    /// Whether a layout follows a `#` that may start no comment, as in `#3 A1-E1 ...` and
    /// `Player #: A1-E1 ...`.
    fn has_layout_after_number_sign(&self, line: &str, problem: &Problem) -> bool {
        let content = without_comment(line);
        let mut rest = after_number_sign(line);
        if rest.is_none() && problem.is_text() && content.contains(char::is_alphabetic) {
            rest = line.get(content.len() + 1..);
        }
        rest.is_some_and(|rest| self.list_reader(self.letters).read(Lines::of(rest)).is_ok())
    }

    fn finish(mut self) -> Result<LayoutList, FileError> {
        if self.layouts.count() == 0 || self.is_below_one_line && self.other_text.has_title() {
            return Err(self.other_text.fault(self.rules));
        }
        self.other_text.close(self.rules, None, &mut self.skipped)?;
        if let LettersEvidence::Doubt(error) = self.letters_evidence {
            return Err(error);
        }
        self.layouts.notes.extend(self.skipped.note("a title"));
        Ok(self.layouts)
    }
}
