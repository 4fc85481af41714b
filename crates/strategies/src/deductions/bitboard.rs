//! Sets of cells as one word of bits for each row and each column (a rotated bitboard).

use std::hint::select_unpredictable;
use std::ops::RangeInclusive;

use bship_core::{Cell, bits};

use super::order::NeighbourOrder;

/// More than the rows or columns of any board, and more than any cell's row or column.
const LINES: usize = u32::BITS as usize;

/// A set of cells that gives any row or column at once.
#[derive(Clone, Default)]
pub(crate) struct RotatedBitboard {
    rows: [u32; LINES],
    columns: [u32; LINES],
}

impl RotatedBitboard {
    #[inline]
    pub(crate) fn contains(&self, cell: Cell) -> bool {
        self.rows[cell.row()] >> cell.column() & 1 == 1
    }

    #[inline]
    pub(crate) fn insert(&mut self, cell: Cell) {
        let row = self.rows[cell.row()];
        let column = self.columns[cell.column()];
        self.rows[cell.row()] = row | 1 << cell.column();
        self.columns[cell.column()] = column | 1 << cell.row();
    }

    #[inline]
    pub(crate) fn remove(&mut self, cell: Cell) {
        let row = self.rows[cell.row()];
        let column = self.columns[cell.column()];
        self.rows[cell.row()] = row & !(1 << cell.column());
        self.columns[cell.column()] = column & !(1 << cell.row());
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.rows = [0; LINES];
        self.columns = [0; LINES];
    }

    /// The number of cells that both sets have in their first `rows` rows.
    #[inline(always)]
    pub(crate) fn count_shared(&self, other: &RotatedBitboard, rows: usize) -> u32 {
        // Two rows are counted in one word, and ten rows at a time, so the loops have fixed bounds.
        let pair = |lines: &RotatedBitboard, row: usize| {
            u64::from(lines.rows[row]) | u64::from(lines.rows[row + 1]) << LINES
        };
        let mut count = 0;
        for first in [0, 10, 20] {
            if first < rows {
                for row in (0..5).map(|pair| first + 2 * pair) {
                    count += (pair(self, row) & pair(other, row)).count_ones();
                }
            }
        }
        count
    }

    /// A row's cells, with one bit for each column.
    #[inline]
    pub(crate) fn row(&self, row: usize) -> u32 {
        self.rows[row]
    }

    /// A column's cells, with one bit for each row.
    #[inline]
    pub(crate) fn column(&self, column: usize) -> u32 {
        self.columns[column]
    }

    /// The set's cells, in reading order, in the rows that have a bit in `rows`.
    #[inline]
    pub(crate) fn cells_in(&self, rows: u32) -> impl Iterator<Item = Cell> + Clone {
        bits(rows).flat_map(|row| bits(self.rows[row]).map(move |column| Cell::new(column, row)))
    }

    /// A cell of this set that comes next after two of `others` in the row or column of `centre`.
    #[inline]
    pub(crate) fn line_end(&self, others: &RotatedBitboard, centre: Cell) -> Option<Cell> {
        // The row is the low half of a word and the column the high half. No board fills a half,
        // so what a short shift moves from one into the other is off the board.
        let cross = |lines: &RotatedBitboard| {
            u64::from(lines.rows[centre.row()]) | u64::from(lines.columns[centre.column()]) << LINES
        };
        let pairs = cross(others) & cross(others) >> 1;
        let ends = (pairs << 2 | pairs >> 1) & cross(self);
        if ends == 0 {
            return None;
        }

        let bit = ends.trailing_zeros() as usize;
        let across = Cell::new(bit % LINES, centre.row());
        let down = Cell::new(centre.column(), bit % LINES);
        Some(select_unpredictable(bit < LINES, across, down))
    }

    /// A bit for each of a cell's neighbours that is in the set: left, up, right and down.
    #[inline]
    pub(super) fn sides(&self, cell: Cell) -> usize {
        let either_side = |line: u32, place: usize| (line << 1 >> place) as usize & 0b101;
        either_side(self.rows[cell.row()], cell.column())
            | either_side(self.columns[cell.column()], cell.row()) << 1
    }

    /// The first of a cell's four neighbours, in this order, that is in the set.
    #[inline]
    pub(crate) fn neighbour(&self, cell: Cell, order: NeighbourOrder) -> Option<Cell> {
        let (columns, rows) = order.first_of(self.sides(cell))?;
        let step = |place: usize, by: i8| place.wrapping_add_signed(by.into()) % LINES;
        Some(Cell::new(
            step(cell.column(), columns),
            step(cell.row(), rows),
        ))
    }

    /// The columns, and the rows, of the unbroken runs through a cell of the set.
    #[inline]
    pub(crate) fn runs_through(&self, cell: Cell) -> [RangeInclusive<usize>; 2] {
        [
            run(self.rows[cell.row()], cell.column()),
            run(self.columns[cell.column()], cell.row()),
        ]
    }

    /// The same runs in the union of two sets.
    pub(super) fn runs_with(
        &self,
        other: &RotatedBitboard,
        cell: Cell,
    ) -> [RangeInclusive<usize>; 2] {
        let (column, row) = (cell.column(), cell.row());
        [
            run(self.rows[row] | other.rows[row], column),
            run(self.columns[column] | other.columns[column], row),
        ]
    }

    /// The first cell in reading order, in the first `rows` rows.
    pub(super) fn first(&self, rows: usize) -> Option<Cell> {
        let row = self.rows[..rows].iter().position(|&row| row != 0)?;
        Some(Cell::new(self.rows[row].trailing_zeros() as usize, row))
    }

    /// Whether some row or column has `length` cells of the set in a row.
    pub(super) fn has_run(&self, length: usize) -> bool {
        let has_run = |&line: &u32| (1..length).fold(line, |starts, _| starts & starts >> 1) != 0;
        self.rows
            .iter()
            .zip(&self.columns)
            .any(|(row, column)| has_run(row) || has_run(column))
    }

    /// The number of cells.
    pub(super) fn len(&self) -> usize {
        self.rows.iter().map(|row| row.count_ones() as usize).sum()
    }

    /// A bit for each row that has a cell.
    pub(super) fn occupied_rows(&self) -> u32 {
        self.columns.iter().fold(0, |rows, column| rows | column)
    }
}

/// The places of the unbroken run of bits through one that is set.
#[inline]
fn run(line: u32, place: usize) -> RangeInclusive<usize> {
    let before = (line << (LINES - 1 - place)).leading_ones() as usize;
    let after = (line >> place).trailing_ones() as usize;
    place + 1 - before..=place + after - 1
}

impl FromIterator<Cell> for RotatedBitboard {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> RotatedBitboard {
        let mut set = RotatedBitboard::default();
        for cell in cells {
            set.insert(cell);
        }
        set
    }
}
