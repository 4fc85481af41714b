//! The words for a ship's direction, also where a table's heading completes them.

use bship_core::typed::{ShipName, Word, truth_in, words};
use bship_core::{Board, Cell, Ship, ship_between};

/// The way from one cell of a ship to the next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Step {
    columns: isize,
    rows: isize,
}

const SPELLINGS: [(&str, Step); 4] = [
    (
        "h hor horiz horizontal horizontally across r right hr e east горизонтально вправо",
        Step::new(1, 0),
    ),
    (
        "v ver vert vertical vertically d down vd s south вертикально вниз",
        Step::new(0, 1),
    ),
    ("l left hl w west влево", Step::new(-1, 0)),
    ("u up vu n north вверх", Step::new(0, -1)),
];

impl Step {
    const fn new(columns: isize, rows: isize) -> Step {
        Step { columns, rows }
    }

    /// The direction that a word names.
    pub(super) fn of(word: Word<'_>) -> Option<Step> {
        let (_, step) = SPELLINGS.iter().find(|(names, _)| word.is_any(names))?;
        Some(*step)
    }

    /// The first direction among the words. The next word may refine or deny it, as in
    /// `horizontal left` and `horizontal: false`.
    pub(super) fn first_in(words: &[Word<'_>]) -> Option<Step> {
        let mut words = words.iter().copied();
        let step = words.find_map(Step::of)?;
        let Some(next) = words.next() else {
            return Some(step);
        };

        let reversed = Step::new(-step.columns, -step.rows);
        if !next.starts_a_column() && next.truth() == Some(false) {
            Some(Step::new(step.rows, step.columns))
        } else if Step::of(next) == Some(reversed) {
            Some(reversed)
        } else {
            Some(step)
        }
    }

    /// The ship that goes this way from a cell, if it is all on the board.
    pub(super) fn ship_from(self, board: Board, start: Cell, length: usize) -> Option<Ship> {
        if length == 0 || !board.contains(start) {
            return None;
        }
        let span = isize::from(i8::try_from(length).ok()?) - 1;
        let end = board.step(start, self.columns * span, self.rows * span)?;
        ship_between(start, end)
    }
}

/// Whether a word of a table's heading is a part of what the cells below it say.
pub(super) fn heading_matters(heading: Word<'_>) -> bool {
    ShipName::of(heading).is_some() || heading.is_any("horizontal vertical")
}

/// A table's cell with such a word in front, if it needs that: `A1 h` under `carrier`, or `true`
/// under `vertical`.
pub(super) fn with_heading(heading: Word<'_>, cell: &str) -> Option<String> {
    if ShipName::of(heading).is_some() {
        Step::of(*words(cell).last()?)?;
        Some(format!("{} {cell}", heading.text))
    } else {
        Some(format!("{} {}", heading.text, truth_in(cell)?))
    }
}
