//! Sets of cells as one word of bits for each row and each column.

use std::iter::from_fn;
use std::ops::{BitAnd, RangeInclusive};

use bship_core::{Board, Cell, Rng};

/// More than the rows or columns of any board, and more than any cell's row or column.
const LINES: usize = u32::BITS as usize;

/// The places of a word's bits, from the lowest.
#[inline]
pub(crate) fn bits(mut word: u32) -> impl Iterator<Item = usize> + Clone {
    from_fn(move || {
        let place = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(place)
    })
}

/// A set of cells that gives any row or column at once.
#[derive(Clone, Default)]
pub(crate) struct Lines {
    rows: [u32; LINES],
    columns: [u32; LINES],
}

impl Lines {
    pub(crate) fn whole(board: Board) -> Lines {
        let mut lines = Lines::default();
        board.cells().for_each(|cell| lines.insert(cell));
        lines
    }

    #[inline]
    pub(crate) fn contains(&self, cell: Cell) -> bool {
        self.rows[cell.row()] >> cell.column() & 1 == 1
    }

    #[inline]
    pub(crate) fn insert(&mut self, cell: Cell) {
        self.rows[cell.row()] |= 1 << cell.column();
        self.columns[cell.column()] |= 1 << cell.row();
    }

    #[inline]
    pub(crate) fn remove(&mut self, cell: Cell) {
        self.rows[cell.row()] &= !(1 << cell.column());
        self.columns[cell.column()] &= !(1 << cell.row());
    }

    /// One bit for each column.
    #[inline]
    pub(crate) fn row(&self, row: usize) -> u32 {
        self.rows[row]
    }

    /// One bit for each row.
    #[inline]
    pub(crate) fn column(&self, column: usize) -> u32 {
        self.columns[column]
    }

    /// The set's cells in these rows, in reading order.
    #[inline]
    pub(crate) fn cells_in(&self, rows: u32) -> impl Iterator<Item = Cell> + Clone {
        bits(rows).flat_map(|row| bits(self.rows[row]).map(move |column| Cell::new(column, row)))
    }

    /// The set's cells in the row and column of `centre`.
    #[inline]
    pub(crate) fn through(&self, centre: Cell) -> Cross {
        Cross::new(
            centre,
            self.rows[centre.row()],
            self.columns[centre.column()],
        )
    }

    /// The columns, and the rows, of the unbroken runs through a cell of the set.
    #[inline]
    pub(crate) fn runs_through(&self, cell: Cell) -> [RangeInclusive<usize>; 2] {
        let run = |line: u32, place: usize| {
            let before = (line << (LINES - 1 - place)).leading_ones() as usize;
            let after = (line >> place).trailing_ones() as usize;
            place + 1 - before..=place + after - 1
        };
        [
            run(self.rows[cell.row()], cell.column()),
            run(self.columns[cell.column()], cell.row()),
        ]
    }
}

/// Some of the cells in one cell's row and column.
#[derive(Clone, Copy)]
pub(crate) struct Cross {
    centre: Cell,
    /// The row in the low half and the column in the high half. No board fills a half, so what a
    /// short shift moves from one into the other is off the board.
    cells: u64,
}

impl Cross {
    #[inline]
    fn new(centre: Cell, row: u32, column: u32) -> Cross {
        let cells = u64::from(row) | u64::from(column) << LINES;
        Cross { centre, cells }
    }

    /// The four cells next to `centre`, some of which may be off the board.
    #[inline]
    pub(crate) fn around(centre: Cell) -> Cross {
        let Cross { cells, .. } = Cross::new(centre, 1 << centre.column(), 1 << centre.row());
        let cells = cells << 1 | cells >> 1;
        Cross { centre, cells }
    }

    /// The cells that come next after two of these in a line.
    #[inline]
    pub(crate) fn line_ends(self) -> Cross {
        let Cross { centre, cells } = self;
        let cells = (cells << 1 & cells << 2) | (cells >> 1 & cells >> 2);
        Cross { centre, cells }
    }

    /// One of the first four cells, each equally likely.
    #[inline]
    pub(crate) fn pick(self, rng: &mut Rng) -> Option<Cell> {
        if self.cells == 0 {
            return None;
        }
        // A fixed number of steps, since a loop that ends by chance is slow.
        let (mut left, mut count) = ([self.cells; 4], 1);
        for step in 1..left.len() {
            left[step] = left[step - 1] & left[step - 1].wrapping_sub(1);
            count += usize::from(left[step] != 0);
        }
        let bit = left[rng.below(count) % left.len()].trailing_zeros() as usize;
        let (in_row, place) = (bit < LINES, bit % LINES);
        let column = std::hint::select_unpredictable(in_row, place, self.centre.column());
        let row = std::hint::select_unpredictable(in_row, self.centre.row(), place);
        Some(Cell::new(column, row))
    }
}

/// For two crosses with the same centre.
impl BitAnd for Cross {
    type Output = Cross;

    #[inline]
    fn bitand(self, other: Cross) -> Cross {
        let cells = self.cells & other.cells;
        Cross { cells, ..self }
    }
}
