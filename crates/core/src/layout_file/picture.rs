//! A layout as a grid, with a letter or digit for each ship and `.` for water.

use super::error::{LayoutFileError, Problem};
use super::is_separator;
use crate::board::Board;
use crate::cell::Cell;
use crate::layout::Layout;
use crate::names::printable;
use crate::rules::Rules;
use crate::ship::{Direction, Ship};

const WATER: char = '.';

/// Whether a line is a row that would be misread because its ships start a comment.
pub(super) fn is_drawn_with_hashes(rules: &Rules, line: &str) -> bool {
    let drawn = || line.chars().filter(|&letter| !is_separator(letter));
    line.contains('#')
        && line.contains(WATER)
        && drawn().all(|letter| letter == '#' || letter == WATER)
        && drawn().count() == rules.board().columns()
}

/// A line, taken as a row of cells.
pub(super) struct Row<'a>(&'a str);

impl<'a> Row<'a> {
    /// Leaves out the row's own number if that stands apart in front of it. `index` is from 0.
    pub(super) fn read(rules: &Rules, line: &'a str, index: usize) -> Row<'a> {
        match line.split_once(is_separator) {
            Some((label, rest))
                if label.parse() == Ok(index + 1)
                    && Row(rest).width() == rules.board().columns() =>
            {
                Row(rest)
            }
            _ => Row(line),
        }
    }

    /// Tells a picture's first row from a title. A row that is taken for a title leaves its picture
    /// too short, so no layout is misread.
    pub(super) fn begins_a_picture(&self, rules: &Rules) -> bool {
        let water = self.symbols().filter(|&symbol| symbol == WATER).count();
        if 2 * water >= self.width() {
            return true;
        }
        if self.width() != rules.board().columns() || !self.symbols().all(is_symbol) {
            return false;
        }
        let mut ships: Vec<char> = self.symbols().filter(|&symbol| symbol != WATER).collect();
        ships.sort_unstable();
        ships.dedup();
        ships.len() <= rules.fleet().len()
    }

    fn symbols(&self) -> impl Iterator<Item = char> {
        (self.0.chars().filter(|&letter| !is_separator(letter)))
            .map(|letter| letter.to_ascii_uppercase())
    }

    fn width(&self) -> usize {
        self.symbols().count()
    }
}

fn is_symbol(letter: char) -> bool {
    letter == WATER || letter.is_alphanumeric()
}

/// The picture that is being read.
///
/// The board's height says where a picture ends, so empty lines may be missing between pictures or
/// stray inside one. Both at once mean that a picture has the wrong height.
#[derive(Default)]
pub(super) struct Picture {
    symbols: Vec<char>,
    /// The line of each row so far.
    lines: Vec<usize>,
    /// How many rows there were at each run of empty lines inside it.
    gaps: Vec<usize>,
    /// The first line of the picture before, if nothing parts the two.
    joined_to: Option<usize>,
    /// The error to give if another row follows that picture at once.
    if_continued: Option<LayoutFileError>,
}

impl Picture {
    pub(super) fn is_open(&self) -> bool {
        !self.lines.is_empty()
    }

    /// Takes note of a line that is no row.
    pub(super) fn pause(&mut self, rules: &Rules) -> Result<(), LayoutFileError> {
        self.if_continued = None;
        let (joined_to, rows) = (self.joined_to.take(), self.lines.len());
        if rows == 0 {
            return Ok(());
        }
        if let Some(start) = joined_to {
            return Err(wrong_height(rules, start, rules.board().rows() + rows));
        }
        if self.gaps.last() != Some(&rows) {
            self.gaps.push(rows);
        }
        Ok(())
    }

    /// Checks that the file did not end inside a picture.
    pub(super) fn finish(&mut self, rules: &Rules) -> Result<(), LayoutFileError> {
        self.pause(rules)?;
        match self.lines.first() {
            Some(&start) => Err(wrong_height(rules, start, self.lines.len())),
            None => Ok(()),
        }
    }

    /// Gives the layout once the last row is there.
    pub(super) fn add_row(
        &mut self,
        rules: &Rules,
        number: usize,
        line: &str,
    ) -> Result<Option<Layout>, LayoutFileError> {
        if let Some(error) = self.if_continued.take() {
            return Err(error);
        }
        let board = rules.board();
        let row = Row::read(rules, line, self.lines.len());
        if let Some(problem) = fault_in(&row, board) {
            let was_last = self.gaps.last() == Some(&self.lines.len());
            let cut_short = self
                .cut_short(rules)
                .filter(|_| was_last && !line.contains(WATER));
            return Err(cut_short.unwrap_or(problem.at(number)));
        }
        self.symbols.extend(row.symbols());
        self.lines.push(number);
        if self.lines.len() < board.rows() {
            return Ok(None);
        }
        let layout =
            (self.layout(rules)).map_err(|error| self.cut_short(rules).unwrap_or(error))?;
        let start = self.lines[0];
        self.joined_to = Some(start);
        self.if_continued = (self.gaps.last()).map(|&rows| wrong_height(rules, start, rows));
        self.symbols.clear();
        self.lines.clear();
        self.gaps.clear();
        Ok(Some(layout))
    }

    /// The likelier cause of a fault in a picture that has one gap: it ended there.
    fn cut_short(&self, rules: &Rules) -> Option<LayoutFileError> {
        match self.gaps[..] {
            [rows] => Some(wrong_height(rules, self.lines[0], rows)),
            _ => None,
        }
    }

    fn layout(&self, rules: &Rules) -> Result<Layout, LayoutFileError> {
        let mut marked = self.ships(rules.board())?;
        // The symbols' order numbers the ships of equal length.
        marked.sort_by_key(|&(symbol, _)| symbol);
        let ships: Vec<Ship> = marked.iter().map(|&(_, ship)| ship).collect();
        Layout::new(rules, &ships).map_err(|error| match joined_ships(rules, &marked) {
            Some((symbol, start)) => Problem::Joined { symbol, start }.at(self.lines[start.row()]),
            None => Problem::from(error).at(self.lines[0]),
        })
    }

    /// Each straight run of one symbol, in reading order.
    fn ships(&self, board: Board) -> Result<Vec<(char, Ship)>, LayoutFileError> {
        let symbol_at = |cell: Cell| self.symbols[board.index(cell)];
        let mut ships: Vec<(char, Ship)> = Vec::new();
        for (start, &symbol) in board.cells().zip(&self.symbols) {
            let same = |cell: &Cell| symbol_at(*cell) == symbol;
            if symbol == WATER
                || board
                    .neighbours(start)
                    .filter(same)
                    .any(|cell| cell < start)
            {
                continue;
            }
            let run = |columns, rows| board.walk(start, columns, rows).take_while(same).count();
            let ship = match run(1, 0) {
                1 => Ship::new(board, start, Direction::Down, run(0, 1)),
                across => Ship::new(board, start, Direction::Across, across),
            };
            let stands_alone = |ship: &Ship| {
                let around = ship.cells().flat_map(|cell| board.neighbours(cell));
                around.filter(same).all(|cell| ship.covers(cell))
            };
            let bent = || Problem::Bent { symbol, start }.at(self.lines[start.row()]);
            ships.push((symbol, ship.filter(stands_alone).ok_or_else(bent)?));
        }
        Ok(ships)
    }
}

fn fault_in(row: &Row<'_>, board: Board) -> Option<Problem> {
    if let Some(stray) = row.symbols().find(|&symbol| !is_symbol(symbol)) {
        return Some(Problem::Symbol(printable(&stray.to_string())));
    }
    let found = row.width();
    (found != board.columns()).then_some(Problem::Width { found, board })
}

fn wrong_height(rules: &Rules, start: usize, found: usize) -> LayoutFileError {
    let board = rules.board();
    Problem::Height { found, board }.at(start)
}

/// If the fleet's cells are all there but in too few ships: the longest run that the fleet has too
/// few of.
fn joined_ships(rules: &Rules, marked: &[(char, Ship)]) -> Option<(char, Cell)> {
    let drawn = || marked.iter().map(|(_, ship)| ship.length());
    let fleet = || rules.fleet().iter().copied();
    if marked.len() >= fleet().len() || drawn().sum::<usize>() != fleet().sum() {
        return None;
    }
    let surplus = marked.iter().filter(|(_, ship)| {
        let same = |&length: &usize| length == ship.length();
        drawn().filter(same).count() > fleet().filter(same).count()
    });
    let (symbol, ship) = surplus.max_by_key(|(_, ship)| ship.length())?;
    Some((*symbol, ship.start()))
}
