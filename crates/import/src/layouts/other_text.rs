//! The lines between two layouts: titles, captions and frames.
//!
//! They are skipped, unless they could be a layout that went wrong. Skipping such a layout would
//! lose it in silence, so it is an error, with the cause that best fits what the lines look like.

use bship_core::typed::{Lines, MAX_TITLE_LINES, SkippedLines, without_comment, words};
use bship_core::{Board, Rules};

use super::error::{FileError, Problem};
use super::picture::{self, Picture, is_drawn};
use super::row::{Symbol, is_ruling, marks, names_columns};
use super::ship_line::{ShipLine, has_two_numbers};

/// This many lines that look like rows of a picture, or like ships by two numbers, are no title.
const MIN_DATA_ROWS: usize = 3;

#[derive(Default)]
pub(super) struct OtherText<'a> {
    lines: Vec<OtherLine<'a>>,
    picture_above: Option<PictureAbove<'a>>,
}

/// The picture that the text follows.
#[derive(Clone, Copy)]
struct PictureAbove<'a> {
    start: Lines<'a>,
    /// The number of the line after its last row.
    end: usize,
    water: Symbol,
}

struct OtherLine<'a> {
    /// The lines from this one on.
    at: Lines<'a>,
    text: &'a str,
    kind: LineKind,
    could_be_a_row: bool,
    has_two_numbers: bool,
    /// How many cells such as `B7` it has.
    cells: usize,
    /// Whether it cannot be a title, even alone.
    is_data: bool,
    /// Why it starts no list of ships.
    fault: FileError,
}

#[derive(Clone, Copy, PartialEq)]
enum LineKind {
    Title,
    /// A frame, an underline or the columns' labels.
    Decoration,
    /// A comment, unless it is a row that is drawn with `#`.
    Comment,
}

impl<'a> OtherLine<'a> {
    /// The first of these lines, unless it is plainly a comment.
    fn first_of(rules: &Rules, at: Lines<'a>, fault: FileError) -> Option<OtherLine<'a>> {
        let board = rules.board();
        let (number, line) = at.peek()?;
        let text = without_comment(line);
        let (kind, could_be_a_row) = classify(line, text, board)?;

        let is_title = kind == LineKind::Title;
        let words = if is_title { words(text) } else { Vec::new() };
        let ships = ShipLine::new(rules, number, &words);
        let has_two_numbers = ships.cell_count() == 0 && has_two_numbers(&words);
        let is_a_fleet = has_two_numbers && words.len() >= (2 * rules.fleet().len()).max(8);
        let is_a_board = is_title && could_be_a_row && marks(line).count() >= board.area().max(100);

        Some(OtherLine {
            at,
            text,
            kind,
            could_be_a_row,
            has_two_numbers,
            cells: if could_be_a_row {
                0
            } else {
                ships.cell_count()
            },
            is_data: is_a_fleet || is_a_board || !ships.could_be_a_title(),
            fault,
        })
    }

    fn is_title(&self) -> bool {
        self.kind == LineKind::Title
    }

    /// Whether half of its marks are this water.
    fn is_mostly(&self, water: Symbol, board: Board) -> bool {
        let width = marks(self.text).count();
        let same = marks(self.text).filter(|&mark| Symbol::of_mark(mark) == water);
        2 * same.count() >= width && (water == Symbol::DOT || width >= board.columns())
    }
}

/// A line's kind, and whether it could be a row of a picture. `text` is the line up to its comment.
fn classify(line: &str, text: &str, board: Board) -> Option<(LineKind, bool)> {
    let width = marks(line).count();
    let is_full_row = width == board.columns() && is_drawn(line);
    let is_sparse_row = width < board.columns() && has_blanks(line) && is_drawn(line);

    if marks(text).next().is_none() {
        let could_be_a_row = if is_ruling(line) {
            is_sparse_row && line.contains([',', ';', '\t', '|', '│', '['])
        } else {
            is_full_row
        };
        return could_be_a_row.then_some((LineKind::Comment, true));
    }

    Some(if text.contains(char::REPLACEMENT_CHARACTER) {
        // Words in an older encoding come out as this one character, over and over.
        (LineKind::Title, is_full_row)
    } else if is_ruling(text) {
        (LineKind::Decoration, is_full_row || is_sparse_row)
    } else if names_columns(text, board) {
        (LineKind::Decoration, false)
    } else {
        let could_be_a_row = is_full_row || is_sparse_row || width > 2 && is_drawn(text);
        (LineKind::Title, could_be_a_row)
    })
}

/// Whether a line could be a row whose water is drawn with nothing.
fn has_blanks(line: &str) -> bool {
    [",,", ";;", "\t\t", "  ", ", ,", "| |", "[ ]", "' '"]
        .iter()
        .any(|gap| line.contains(gap))
}

impl<'a> OtherText<'a> {
    /// No text yet, below a picture that starts at these lines.
    pub(super) fn below_picture(start: Lines<'a>, picture: &Picture<'a>) -> OtherText<'a> {
        OtherText {
            lines: Vec::new(),
            picture_above: Some(PictureAbove {
                start,
                end: picture.below.number(),
                water: picture.water,
            }),
        }
    }

    /// Takes the first of these lines, which starts no layout. Returns whether it is a title.
    pub(super) fn add(
        &mut self,
        rules: &Rules,
        at: Lines<'a>,
        fault: FileError,
    ) -> Result<bool, FileError> {
        let Some(line) = OtherLine::first_of(rules, at, fault) else {
            return Ok(false);
        };
        let is_title = line.is_title();
        self.lines.push(line);

        if self.could_be_a_layout(rules) || self.is_too_long() {
            return Err(self.fault(rules));
        }
        Ok(is_title)
    }

    fn could_be_a_layout(&self, rules: &Rules) -> bool {
        let data_rows = self.count(|line| line.could_be_a_row || line.has_two_numbers);
        let cells: usize = self.lines.iter().map(|line| line.cells).sum();
        self.lines.iter().any(|line| line.is_data)
            || data_rows >= rules.board().rows().clamp(2, MIN_DATA_ROWS)
            || cells >= rules.fleet().len()
    }

    fn is_too_long(&self) -> bool {
        self.count(OtherLine::is_title) > MAX_TITLE_LINES || self.lines.len() > 4 * MAX_TITLE_LINES
    }

    pub(super) fn has_title(&self) -> bool {
        self.lines.iter().any(OtherLine::is_title)
    }

    /// Ends the text, above a picture with this water if there is one, and adds its titles to the
    /// skipped lines. No line may be a row that is left over from a picture.
    pub(super) fn close(
        &mut self,
        rules: &Rules,
        water_below: Option<Symbol>,
        skipped: &mut SkippedLines,
    ) -> Result<(), FileError> {
        let water_above = self.picture_above.map(|picture| picture.water);
        let is_left_over = |line: &OtherLine<'a>| {
            if !line.could_be_a_row || line.kind == LineKind::Comment {
                return false;
            }
            let mut waters = [Some(Symbol::DOT), water_above, water_below]
                .into_iter()
                .flatten();
            water_above == Some(Symbol::BLANK) && has_blanks(line.text)
                || waters.any(|water| line.is_mostly(water, rules.board()))
        };
        if let Some(row) = self.first(is_left_over) {
            return Err(picture::fault(rules, self.start_of_picture(row)));
        }

        for line in self.lines.drain(..).filter(OtherLine::is_title) {
            skipped.add(line.at.number(), line.text);
        }
        self.picture_above = None;
        Ok(())
    }

    /// Why the text is no layout, going by what it seems to be meant as.
    pub(super) fn fault(&self, rules: &Rules) -> FileError {
        if let Some(row) = self.first(|line| line.could_be_a_row)
            && is_picture(row.at, rules.board())
        {
            return picture::fault(rules, self.start_of_picture(row));
        }
        if let Some(line) =
            self.first(|line| line.cells > 0 || line.is_data && !line.has_two_numbers)
        {
            return line.fault.clone();
        }
        if let Some(line) = self.first(|line| line.has_two_numbers) {
            return Problem::TwoNumbers.at(line.at.number());
        }
        match self.first(OtherLine::is_title) {
            Some(line) => line.fault.clone(),
            None => FileError::empty(),
        }
    }

    /// A row that directly follows a picture makes that picture too high.
    fn start_of_picture(&self, row: &OtherLine<'a>) -> Lines<'a> {
        match self.picture_above {
            Some(picture) if picture.end == row.at.number() => picture.start,
            _ => row.at,
        }
    }

    fn first(&self, is_wanted: impl Fn(&OtherLine<'a>) -> bool) -> Option<&OtherLine<'a>> {
        self.lines.iter().find(|line| is_wanted(line))
    }

    fn count(&self, is_wanted: impl Fn(&OtherLine<'a>) -> bool) -> usize {
        self.lines.iter().filter(|line| is_wanted(line)).count()
    }
}

/// Whether the first of these lines are a picture, and not a table of other things.
fn is_picture(lines: Lines<'_>, board: Board) -> bool {
    let rows: Vec<&str> = lines
        .take(board.rows())
        .map(|(_, line)| line)
        .filter(|line| marks(line).next().is_some())
        .collect();
    let all_marks: String = rows.iter().flat_map(|row| marks(row).take(100)).collect();

    let is_wide = all_marks.chars().count() >= rows.len() * board.columns().min(5);
    let is_sparse = rows.iter().all(|row| is_drawn(row)) && rows.iter().any(|row| has_blanks(row));
    // Water may be a word of several marks, such as `-1`.
    let is_full_row = |row: &&str| words(row).len() == board.columns();
    let is_grid = rows.len() == board.rows() && rows.iter().all(is_full_row);
    is_wide && is_drawn(&all_marks) || is_sparse || is_grid
}
