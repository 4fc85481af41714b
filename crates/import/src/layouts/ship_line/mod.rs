//! The ships on one line.
//!
//! A ship is whatever gives its cells: its ends or all of them ([`by_cells`]), or one of them with a
//! direction and a length ([`by_direction`]). Other words are passed over. That loses nothing,
//! since the ships must come out as the fleet.

mod by_cells;
mod by_direction;

use bship_core::typed::{AlphabetInUse, Edition, MAX_WORDS, ShipName, Word, WrittenCell, cells_in};
use bship_core::{Cell, Rules, Ship, ship_between};

use super::Letters;
use super::direction::Step;
use super::error::Problem;

/// One choice for each thing that a file's author may have meant in two ways.
#[derive(Clone, Copy)]
pub(super) struct Convention {
    pub(super) edition: Edition,
    pub(super) letters: Letters,
    /// Whether the `H3` of `H1 H3` is a direction and a length, and not a cell.
    pub(super) has_steps_like_cells: bool,
}

/// How a ship is given, from the plainest form to the one that assumes most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum ShipForm {
    /// `A1-D1`
    JoinedEnds,
    /// `A1 D1` or `A1 B1 C1 D1`
    Cells,
    /// `A1 h 4`
    Direction,
}

pub(super) struct ShipLine<'a> {
    rules: &'a Rules,
    number: usize,
    words: &'a [Word<'a>],
    cells: Vec<WrittenCell>,
}

impl<'a> ShipLine<'a> {
    pub(super) fn new(rules: &'a Rules, number: usize, words: &'a [Word<'a>]) -> ShipLine<'a> {
        // `B 7` is a cell only on a line that has none like `B7`.
        let mut cells: Vec<WrittenCell> = cells_in(words).collect();
        if cells.iter().any(|cell| cell.is_joined) {
            cells.retain(|cell| cell.is_joined);
        } else {
            cells.retain(|cell| cell.cell().is_some());
        }

        let mut line = ShipLine {
            rules,
            number,
            words,
            cells,
        };
        line.cells.drain(..line.cells_in_name());
        line
    }

    /// How many of the first cells are really a name. A name may look like a cell, but it ends with
    /// a colon, or is far off the board as `P1` is.
    fn cells_in_name(&self) -> usize {
        let follows_a_name = |word: &Word<'_>| word.gap.contains(':') && word.gap.len() > 1;
        let name_end = self.words.iter().position(follows_a_name).unwrap_or(0);
        let board = self.rules.board();
        let longer_side = board.columns().max(board.rows());

        let is_in_name = |&index: &usize| {
            let written = self.cells[index];
            let is_off_board = written
                .cell()
                .is_some_and(|cell| cell.column() > longer_side);
            (written.at < name_end || is_off_board) && !self.ends_a_range(index + 1)
        };
        let all_but_the_last = 0..self.cells.len().saturating_sub(1);
        all_but_the_last.take_while(is_in_name).count()
    }

    pub(super) fn cell_count(&self) -> usize {
        self.cells.len()
    }

    /// Whether the line may be a title, even though it may have a cell such as the `B7` of a class.
    pub(super) fn could_be_a_title(&self) -> bool {
        if self.words.len() >= MAX_WORDS {
            return false;
        }
        let has_ship = (0..self.cells.len()).any(|index| {
            self.ends_a_range(index) && self.is_in_line_with_previous(index)
                || Step::first_in(self.words_after(&self.cells, index)).is_some()
        });
        let are_cells_spaced = self.cells.iter().all(|cell| !cell.is_joined);
        let is_prose = |word: &Word<'_>| !word.is_numeric() && word.letter().is_none();
        !has_ship && (are_cells_spaced || self.words.iter().any(is_prose))
    }

    fn is_in_line_with_previous(&self, index: usize) -> bool {
        match (self.cells[index - 1].cell(), self.cells[index].cell()) {
            (Some(one), Some(other)) => ship_between(one, other).is_some(),
            _ => true,
        }
    }

    /// The whole fleet if the line has it, and otherwise as many ships as it has.
    pub(super) fn ships(
        &self,
        convention: Convention,
        alphabet: &mut AlphabetInUse,
    ) -> Result<(Vec<Ship>, ShipForm), Problem> {
        if self.words.len() == MAX_WORDS {
            return Err(Problem::TooLong);
        }
        if (1..self.cells.len()).any(|index| self.ends_a_range(index)) {
            let cells = self.read_cells(convention.letters, alphabet)?;
            return Ok((self.by_ranges(&cells)?, ShipForm::JoinedEnds));
        }

        let directed = match self.by_direction(convention, alphabet) {
            Some(Ok(ships)) if self.have_fleet_lengths(&ships) => {
                return Ok((ships, ShipForm::Direction));
            }
            directed => directed,
        };
        let listed = self
            .read_cells(convention.letters, alphabet)
            .and_then(|cells| self.by_cells(&cells));
        match (directed, listed) {
            (_, Ok(ships)) if self.have_fleet_lengths(&ships) => Ok((ships, ShipForm::Cells)),
            (Some(directed), _) => Ok((directed?, ShipForm::Direction)),
            (None, listed) => Ok((listed?, ShipForm::Cells)),
        }
    }

    fn read_cell(
        &self,
        written: WrittenCell,
        letters: Letters,
        alphabet: &mut AlphabetInUse,
    ) -> Result<Cell, Problem> {
        match alphabet.read(written, self.number) {
            Ok(cell) => Ok(letters.apply(cell)),
            Err(cause) => Err(Problem::Unreadable(cause)),
        }
    }

    fn read_cells(
        &self,
        letters: Letters,
        alphabet: &mut AlphabetInUse,
    ) -> Result<Vec<Cell>, Problem> {
        let read = |&written| self.read_cell(written, letters, alphabet);
        self.cells.iter().map(read).collect()
    }

    /// Whether a dash or the like joins this cell to the one before.
    fn ends_a_range(&self, index: usize) -> bool {
        if index == 0 {
            return false;
        }
        match &self.words[self.cells[index - 1].end()..=self.cells[index].at] {
            [letter] => {
                letter.gap == ":"
                    || letter.gap.contains(['-', '–', '—', '−', '→', '…'])
                    || letter.gap.contains("..")
            }
            [between, _] => between.is_any("to"),
            _ => false,
        }
    }

    fn have_fleet_lengths(&self, ships: &[Ship]) -> bool {
        let fleet = self.rules.fleet();
        ships.iter().all(|ship| fleet.contains(&ship.length()))
    }

    /// The words between one of these cells and the next.
    fn words_after(&self, cells: &[WrittenCell], index: usize) -> &'a [Word<'a>] {
        let next = cells.get(index + 1);
        &self.words[cells[index].end()..next.map_or(self.words.len(), |next| next.at)]
    }

    /// The words between one of these cells and the one before.
    fn words_before(&self, cells: &[WrittenCell], index: usize) -> &'a [Word<'a>] {
        let previous = cells[..index].last();
        &self.words[previous.map_or(0, |previous| previous.end())..cells[index].at]
    }
}

/// Whether words with no cell seem to give a ship by numbers alone, as `0,4,h` does.
pub(super) fn has_two_numbers(words: &[Word<'_>]) -> bool {
    let is_small = |word: &&Word<'_>| word.number().is_some_and(|number| number < 100);
    let is_about_a_ship =
        |&word: &Word<'_>| Step::of(word).is_some() || ShipName::of(word).is_some();
    let numbers = words.iter().filter(is_small).count();
    numbers >= 2 && (numbers == words.len() || words.iter().any(is_about_a_ship))
}
