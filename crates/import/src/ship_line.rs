//! The ships on one line. A ship is whatever gives its cells: its ends, all of them, or one of them
//! with a direction and a length. Other words are passed over, which loses nothing, since the ships
//! must come out as the fleet.

use bship_core::typed::{
    AlphabetInUse, Edition, MAX_WORDS, ShipName, Word, WrittenCell, cells_in, truth_in, words,
};
use bship_core::{Board, Cell, Layout, Rules, Ship, ship_between, ship_of};

use crate::error::{Problem, sole};
use crate::tiling::layout_of;

/// Columns and rows from one cell of a ship to the next.
type Step = (isize, isize);

const DIRECTIONS: [(&str, Step); 4] = [
    (
        "h hor horiz horizontal horizontally across r right hr e east горизонтально вправо",
        (1, 0),
    ),
    (
        "v ver vert vertical vertically d down vd s south вертикально вниз",
        (0, 1),
    ),
    ("l left hl w west влево", (-1, 0)),
    ("u up vu n north вверх", (0, -1)),
];

/// What a file's author may have meant in more than one way.
#[derive(Clone, Copy)]
pub(crate) struct Custom {
    pub(crate) edition: Edition,
    pub(crate) letters_are_rows: bool,
    /// Whether the `H3` of `H1 H3` is a direction and a length, and no cell.
    pub(crate) has_steps_like_cells: bool,
}

pub(crate) struct ShipLine<'a> {
    rules: &'a Rules,
    number: usize,
    words: &'a [Word<'a>],
    written: Vec<WrittenCell>,
}

/// How a ship is given.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Form {
    JoinedEnds,
    Cells,
    Direction,
}

impl<'a> ShipLine<'a> {
    pub(crate) fn new(rules: &'a Rules, number: usize, words: &'a [Word<'a>]) -> ShipLine<'a> {
        let mut written: Vec<WrittenCell> = cells_in(words).collect();
        let has_joined = written.iter().any(|cell| cell.is_joined);
        written.retain(|cell| cell.is_joined || !has_joined && cell.cell().is_some());
        let mut line = ShipLine {
            rules,
            number,
            words,
            written,
        };
        line.written.drain(..line.cells_in_name());
        line
    }

    /// A name in front may look like a cell: it ends with a colon, or is far off the board, as `P1`.
    fn cells_in_name(&self) -> usize {
        let ends_a_name = |word: &Word<'_>| word.gap.contains(':') && word.gap.len() > 1;
        let colon = self.words.iter().position(ends_a_name).unwrap_or(0);
        let is_in_name = |&(index, cell): &(usize, &WrittenCell)| {
            let board = self.rules.board();
            let side = board.columns().max(board.rows());
            let is_off = cell.cell().is_some_and(|cell| cell.column() > side);
            (cell.at < colon || is_off)
                && index + 1 < self.written.len()
                && !self.is_range(index + 1)
        };
        self.written
            .iter()
            .enumerate()
            .take_while(is_in_name)
            .count()
    }

    pub(crate) fn cell_count(&self) -> usize {
        self.written.len()
    }

    /// Whether the line may be a title, though it may have a cell such as the `B7` of a class.
    pub(crate) fn could_be_a_title(&self) -> bool {
        let is_prose = |&word: &Word<'_>| !word.is_numeric() && word.letter().is_none();
        let is_spaced = self.written.iter().all(|cell| !cell.is_joined);
        let is_straight = |index: usize| {
            let ends = self.written[index - 1]
                .cell()
                .zip(self.written[index].cell());
            ends.is_none_or(|(one, other)| ship_between(one, other).is_some())
        };
        let is_ship = |index| {
            self.is_range(index) && is_straight(index)
                || self.step(self.after(index, &self.written)).is_some()
        };
        let has_ship = (0..self.written.len()).any(is_ship);
        self.words.len() < MAX_WORDS
            && (self.written.is_empty()
                || !has_ship && (is_spaced || self.words.iter().any(is_prose)))
    }

    /// The whole fleet if the line has it, and else as many ships as it has.
    pub(crate) fn ships(
        &self,
        custom: Custom,
        alphabet: &mut AlphabetInUse,
    ) -> Result<(Vec<Ship>, Form), Problem> {
        if self.words.len() == MAX_WORDS {
            return Err(Problem::TooLong);
        }
        if (1..self.written.len()).any(|index| self.is_range(index)) {
            return Ok((self.by_cells(true, alphabet)?, Form::JoinedEnds));
        }
        let directed = self.by_direction(custom, alphabet);
        if let Some(Ok(ships)) = directed
            .clone()
            .filter(|it| it.as_ref().is_ok_and(|ships| self.fit(ships)))
        {
            return Ok((ships, Form::Direction));
        }
        match (directed, self.by_cells(false, alphabet)) {
            (_, Ok(ships)) if self.fit(&ships) => Ok((ships, Form::Cells)),
            (Some(directed), _) => Ok((directed?, Form::Direction)),
            (None, listed) => Ok((listed?, Form::Cells)),
        }
    }

    /// Whether a dash or the like joins this cell to the one before.
    fn is_range(&self, index: usize) -> bool {
        let Some(before) = index.checked_sub(1).map(|index| self.written[index]) else {
            return false;
        };
        match &self.words[before.end()..=self.written[index].at] {
            [word] => {
                word.gap == ":"
                    || word.gap.contains(['-', '–', '—', '−', '→', '…'])
                    || word.gap.contains("..")
            }
            [word, _] => word.is_any("to"),
            _ => false,
        }
    }

    fn is_fleet(&self, ships: &[Ship]) -> bool {
        Layout::new(self.rules, ships).is_ok()
    }

    fn fit(&self, ships: &[Ship]) -> bool {
        (ships.iter()).all(|ship| self.rules.fleet().contains(&ship.length()))
    }

    /// Ships by their ends or all their cells. Where no dash shows which cells belong together,
    /// each way to group them is tried.
    fn by_cells(
        &self,
        has_range: bool,
        alphabet: &mut AlphabetInUse,
    ) -> Result<Vec<Ship>, Problem> {
        let cells = self
            .written
            .iter()
            .map(|&cell| alphabet.read(cell, self.number));
        let cells: Vec<Cell> = cells.collect::<Result<_, _>>().map_err(Problem::Cell)?;
        let grouped = |joins: &dyn Fn(usize) -> bool| {
            let (mut ships, mut start) = (Vec::with_capacity(cells.len()), 0);
            for end in (1..=cells.len()).filter(|&end| end == cells.len() || !joins(end)) {
                let bent = || {
                    let group = self.written[start..end].iter().map(WrittenCell::to_string);
                    Problem::Bent(Vec::from_iter(group.take(8)).join("-"))
                };
                ships.push(ship_of(&cells[start..end]).ok_or_else(bent)?);
                start = end;
            }
            Ok(ships)
        };
        let as_written = grouped(&|index| self.is_range(index));
        if has_range || as_written.as_ref().is_ok_and(|ships| self.is_fleet(ships)) {
            return as_written;
        }
        let gap = |index: usize| {
            let at = self.written.get(index)?.at;
            (self.written[index - 1].end() == at).then_some(self.words[at].gap)
        };
        let first_gap = (1..cells.len()).find_map(gap);
        let by_first_gap = grouped(&|index| gap(index).is_some() && gap(index) == first_gap);
        let by_other_gaps = grouped(&|index| gap(index).is_some() && gap(index) != first_gap);
        let in_pairs = grouped(&|index| index % 2 == 1);
        let groupings = [&by_first_gap, &by_other_gaps, &in_pairs]
            .into_iter()
            .flatten();
        let layouts = groupings.filter_map(|ships| Layout::new(self.rules, ships).ok());
        if let Some(layout) = sole(layouts, Layout::to_string, "join each ship's ends with '-'")? {
            return Ok(layout.ships().to_vec());
        }
        let is_whole = cells.len() == self.rules.fleet().iter().sum();
        if is_whole && cells.len() > 2 {
            let mut marks: Vec<(Cell, ())> = cells.iter().map(|&cell| (cell, ())).collect();
            marks.sort_unstable();
            marks.dedup();
            match layout_of(self.rules, &marks) {
                Ok(layout) => return Ok(layout.ships().to_vec()),
                Err(Problem::Ambiguous { one, other, .. }) => {
                    let remedy = "write each ship by its ends, as in B2-B5";
                    return Err(Problem::Ambiguous { one, other, remedy });
                }
                Err(_) => {}
            }
        }
        let likeliest = if cells.len() == 2 {
            in_pairs.clone()
        } else {
            by_first_gap.clone()
        };
        let fitting = [likeliest.clone(), in_pairs, as_written]
            .into_iter()
            .flatten();
        fitting
            .into_iter()
            .find(|ships| self.fit(ships))
            .map_or(likeliest, Ok)
    }

    /// Ships by a cell, a direction and a length, if each has a direction.
    fn by_direction(
        &self,
        custom: Custom,
        alphabet: &mut AlphabetInUse,
    ) -> Option<Result<Vec<Ship>, Problem>> {
        let mut starts: Vec<WrittenCell> = Vec::new();
        for &cell in &self.written {
            let lacks_step =
                |last: &WrittenCell| self.step(&self.words[last.end()..cell.at]).is_none();
            let letter = self.words[cell.at];
            let is_step = letter.is_any("h v") || !cell.is_joined && letter.is_any("r d l u");
            if !(custom.has_steps_like_cells && is_step && starts.last().is_some_and(lacks_step)) {
                starts.push(cell);
            }
        }
        let indices = || 0..starts.len();
        let (after, before) = (
            |index| self.after(index, &starts),
            |index| self.before(index, &starts),
        );
        let steps: Option<Vec<Step>> = indices().map(|index| self.step(after(index))).collect();
        let step_before = |index| {
            let is_plain = |word: &&Word<'_>| word.letter().is_none() || word.is_any("h v");
            let start = before(index)
                .iter()
                .position(|word| is_plain(&word) && step_of(*word).is_some());
            self.step(&before(index)[start?..])
        };
        let steps = steps.or_else(|| indices().map(step_before).collect())?;
        let named = |&word: &Word<'_>| Some(ShipName::of(word)?.length(custom.edition));
        let length_after = |index| {
            let number = after(index)
                .iter()
                .find_map(|word| word.number().filter(|&it| it > 0));
            number.or_else(|| after(index).iter().find_map(named))
        };
        let length_before = |index| {
            before(index)
                .iter()
                .rev()
                .find_map(|word| word.number().or_else(|| named(word)))
        };
        let are_lengths_after = indices().all(|index| length_after(index).is_some());
        let ship = |index: usize| {
            let written = starts[index];
            let cell = alphabet.read(written, self.number).map_err(Problem::Cell)?;
            let cell = if custom.letters_are_rows {
                Cell::new(cell.row(), cell.column())
            } else {
                cell
            };
            let length = if are_lengths_after {
                length_after(index)
            } else {
                length_before(index)
            };
            let length = length.ok_or_else(|| Problem::NoLength(written.to_string()))?;
            let board = self.rules.board();
            ship_from(board, cell, steps[index], length).ok_or_else(|| Problem::Overhang {
                length,
                start: written.to_string(),
                board,
            })
        };
        Some(indices().map(ship).collect())
    }

    /// The words between one of these cells and the next.
    fn after(&self, index: usize, cells: &[WrittenCell]) -> &'a [Word<'a>] {
        let end = cells
            .get(index + 1)
            .map_or(self.words.len(), |next| next.at);
        &self.words[cells[index].end()..end]
    }

    fn before(&self, index: usize, cells: &[WrittenCell]) -> &'a [Word<'a>] {
        let start = index.checked_sub(1).map_or(0, |last| cells[last].end());
        &self.words[start..cells[index].at]
    }

    /// The first direction among the words. The next word may refine or deny it, as in `horizontal
    /// left` and `horizontal: false`.
    fn step(&self, words: &[Word<'_>]) -> Option<Step> {
        let (at, (columns, rows)) = (0..)
            .zip(words)
            .find_map(|(at, &word)| Some((at, step_of(word)?)))?;
        let next = words.get(at + 1);
        let is_denied =
            next.is_some_and(|next| !next.starts_a_column() && next.truth() == Some(false));
        match next.and_then(|&next| step_of(next)) {
            _ if is_denied => Some((rows, columns)),
            Some(finer) if finer == (-columns, -rows) => Some(finer),
            _ => Some((columns, rows)),
        }
    }
}

fn step_of(word: Word<'_>) -> Option<Step> {
    let found = DIRECTIONS
        .iter()
        .find(|(spellings, _)| word.is_any(spellings));
    found.map(|&(_, step)| step)
}

fn ship_from(board: Board, start: Cell, (columns, rows): Step, length: usize) -> Option<Ship> {
    let span = i8::try_from(length).ok().filter(|&length| length > 0)? as isize - 1;
    let end = board.step(start, columns * span, rows * span)?;
    ship_between(start, end).filter(|_| board.contains(start))
}

/// Whether a table's heading bears on what its cells say.
pub(crate) fn is_telling(heading: Word<'_>) -> bool {
    ShipName::of(heading).is_some() || heading.is_any("horizontal vertical")
}

/// A cell with its heading, if it says nothing without.
pub(crate) fn reword(heading: Word<'_>, cell: &str) -> Option<String> {
    match ShipName::of(heading) {
        Some(_) => step_of(*words(cell).last()?).map(|_| format!("{} {cell}", heading.text)),
        None => Some(format!("{} {}", heading.text, truth_in(cell)?)),
    }
}

/// Whether words with no cell seem to give a ship by numbers alone, as `0,4,h` does.
pub(crate) fn has_two_numbers(words: &[Word<'_>]) -> bool {
    let is_small = |word: &&Word<'_>| word.number().is_some_and(|number| number < 100);
    let is_ship = |&word: &Word<'_>| step_of(word).is_some() || ShipName::of(word).is_some();
    words.iter().filter(is_small).count() >= 2
        && (words.iter().all(|word| is_small(&word)) || words.iter().any(is_ship))
}
