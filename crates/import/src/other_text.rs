//! The lines between two layouts: titles, captions and frames, unless they could be a layout that
//! went wrong.

use bship_core::Rules;
use bship_core::typed::{LONGEST_TITLE, Lines, SkippedLines, without_comment, words};

use crate::error::{LayoutFileError, Problem};
use crate::picture::{self, is_drawn};
use crate::row::{Symbol, is_rule, names_columns, signs};
use crate::ship_line::{ShipLine, has_two_numbers};

/// So many lines that look like rows, or like ships by two numbers, are no title.
const ROWS_OF_DATA: usize = 3;

#[derive(Default)]
pub(crate) struct OtherText<'a> {
    lines: Vec<Other<'a>>,
    /// The picture just above, if there is one: where it starts, where it ends, and its water.
    picture_above: Option<(Lines<'a>, usize, Symbol)>,
}

struct Other<'a> {
    at: Lines<'a>,
    text: &'a str,
    kind: Kind,
    /// Whether it could be a row of a picture.
    is_drawn: bool,
    has_two_numbers: bool,
    cells: usize,
    /// Whether it cannot be a title, even alone.
    is_data: bool,
    /// Why it starts no list of ships.
    fault: LayoutFileError,
}

#[derive(PartialEq)]
enum Kind {
    Title,
    /// A frame, an underline or the columns' labels.
    Trim,
    Comment,
}

impl<'a> Other<'a> {
    /// The first of these lines, unless it is plainly a comment.
    fn at(rules: &Rules, at: Lines<'a>, fault: LayoutFileError) -> Option<Other<'a>> {
        let (board, (number, line)) = (rules.board(), at.peek()?);
        let (text, width) = (without_comment(line), signs(line).count());
        let is_full_row = width == board.columns() && is_drawn(line);
        let is_sparse_row = width < board.columns() && has_blanks(line) && is_drawn(line);
        let (kind, is_drawn) = match signs(text).next() {
            None if is_full_row && !is_rule(line) => (Kind::Comment, true),
            None if is_sparse_row
                && is_rule(line)
                && line.contains([',', ';', '\t', '|', '│', '[']) =>
            {
                (Kind::Comment, true)
            }
            None => return None,
            // Words in an older encoding come out as one sign, over and over.
            _ if text.contains(char::REPLACEMENT_CHARACTER) => (Kind::Title, is_full_row),
            _ if is_rule(text) => (Kind::Trim, is_full_row || is_sparse_row),
            _ if names_columns(text, board) => (Kind::Trim, false),
            _ => (
                Kind::Title,
                is_drawn(text) && width > 2 || is_full_row || is_sparse_row,
            ),
        };
        let words = if kind == Kind::Title {
            words(text)
        } else {
            Vec::new()
        };
        let ships = ShipLine::new(rules, number, &words);
        let has_two_numbers = ships.cell_count() == 0 && has_two_numbers(&words);
        let is_a_fleet = has_two_numbers && words.len() >= (2 * rules.fleet().len()).max(8);
        let is_a_board = kind == Kind::Title && is_drawn && width >= board.area().max(100);
        Some(Other {
            at,
            text,
            kind,
            is_drawn,
            has_two_numbers,
            cells: if is_drawn { 0 } else { ships.cell_count() },
            is_data: is_a_fleet || is_a_board || !ships.could_be_a_title(),
            fault,
        })
    }
}

/// Whether a line could be a row whose water is drawn with nothing.
fn has_blanks(line: &str) -> bool {
    [",,", ";;", "\t\t", "  ", ", ,", "| |", "[ ]", "' '"]
        .iter()
        .any(|gap| line.contains(gap))
}

impl<'a> OtherText<'a> {
    pub(crate) fn below_picture(
        start: Lines<'a>,
        below: Lines<'a>,
        water: Symbol,
    ) -> OtherText<'a> {
        OtherText {
            lines: Vec::new(),
            picture_above: Some((start, below.number(), water)),
        }
    }

    /// Takes the first of these lines, which starts no layout. Returns whether it is a title.
    pub(crate) fn add(
        &mut self,
        rules: &Rules,
        at: Lines<'a>,
        fault: LayoutFileError,
    ) -> Result<bool, LayoutFileError> {
        let Some(line) = Other::at(rules, at, fault) else {
            return Ok(false);
        };
        let (is_title, is_data) = (line.kind == Kind::Title, line.is_data);
        self.lines.push(line);
        let count =
            |is_it: fn(&Other<'_>) -> bool| self.lines.iter().filter(|line| is_it(line)).count();
        let is_a_layout = is_data
            || count(|line| line.is_drawn || line.has_two_numbers)
                >= ROWS_OF_DATA.min(rules.board().rows().max(2))
            || self.lines.iter().map(|line| line.cells).sum::<usize>() >= rules.fleet().len();
        let is_too_long = count(|line| line.kind == Kind::Title) > LONGEST_TITLE
            || self.lines.len() > 4 * LONGEST_TITLE;
        match is_a_layout || is_too_long {
            true => Err(self.fault(rules)),
            false => Ok(is_title),
        }
    }

    pub(crate) fn has_title(&self) -> bool {
        self.lines.iter().any(|line| line.kind == Kind::Title)
    }

    /// Ends the text, above a picture with this water if there is one. No line may be a row that
    /// is left over from a picture.
    pub(crate) fn close(
        &mut self,
        rules: &Rules,
        water_below: Option<Symbol>,
        skipped: &mut SkippedLines,
    ) -> Result<(), LayoutFileError> {
        let water_above = self.picture_above.map(|(.., water)| water);
        for line in self
            .lines
            .iter()
            .filter(|line| line.is_drawn && line.kind != Kind::Comment)
        {
            let is_mostly = |water| {
                let same = signs(line.text).filter(|&sign| Symbol::of_sign(sign) == water);
                let width = signs(line.text).count();
                2 * same.count() >= width
                    && (water == Symbol::DOT || width >= rules.board().columns())
            };
            if water_above == Some(Symbol::BLANK) && has_blanks(line.text)
                || [Some(Symbol::DOT), water_above, water_below]
                    .into_iter()
                    .flatten()
                    .any(is_mostly)
            {
                return Err(picture::fault(rules, self.start_of_picture(line.at)));
            }
        }
        for line in self.lines.iter().filter(|line| line.kind == Kind::Title) {
            skipped.add(line.at.number(), line.text);
        }
        self.lines.clear();
        self.picture_above = None;
        Ok(())
    }

    /// Why the text is no layout, by what it seems to be meant as.
    pub(crate) fn fault(&self, rules: &Rules) -> LayoutFileError {
        let first = |is_it: fn(&Other<'_>) -> bool| self.lines.iter().find(|line| is_it(line));
        if let Some(row) = first(|line| line.is_drawn).filter(|_| self.is_picture(rules)) {
            return picture::fault(rules, self.start_of_picture(row.at));
        }
        if let Some(line) = first(|line| line.cells > 0 || line.is_data && !line.has_two_numbers) {
            return line.fault.clone();
        }
        match (
            first(|line| line.has_two_numbers),
            first(|line| line.kind == Kind::Title),
        ) {
            (Some(line), _) => Problem::TwoNumbers.at(line.at.number()),
            (_, Some(line)) => line.fault.clone(),
            _ => LayoutFileError::empty(),
        }
    }

    /// Whether the lines from the first drawn one on are a picture, and no table of other things.
    fn is_picture(&self, rules: &Rules) -> bool {
        let Some(first) = self.lines.iter().find(|line| line.is_drawn) else {
            return false;
        };
        let rows = first.at.take(rules.board().rows()).map(|(_, line)| line);
        let rows: Vec<&str> = rows.filter(|line| signs(line).next().is_some()).collect();
        let drawn: String = rows.iter().flat_map(|row| signs(row).take(100)).collect();

        let is_wide = drawn.chars().count() >= rows.len() * rules.board().columns().min(5);
        is_wide && is_drawn(&drawn)
            || rows.iter().all(|row| is_drawn(row)) && rows.iter().any(|row| has_blanks(row))
    }

    /// A row that follows a picture at once makes that picture too high.
    fn start_of_picture(&self, row: Lines<'a>) -> Lines<'a> {
        match self.picture_above {
            Some((start, end, _)) if end == row.number() => start,
            _ => row,
        }
    }
}
