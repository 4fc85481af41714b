//! The placements that a ship rules out, by a few operations on bitboards.

use std::sync::OnceLock;

use bship_core::{Board, MAX_SIDE, Mask, Touching};

use crate::placements::{DIRECTIONS, Placements};

/// Shifts the mask up by `width` bits, and puts `row` in the bits that this frees.
#[inline(always)]
fn prepend<const WORDS: usize>(mask: &mut Mask<WORDS>, row: u32, width: usize) {
    let mut carry = u64::from(row);
    for word in &mut mask.0 {
        let shifted_out = *word >> (64 - width);
        *word = (*word << width) | carry;
        carry = shifted_out;
    }
}

/// Placements of one length, by their start cells: across, then down.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Starts<const WORDS: usize>(pub [Mask<WORDS>; 2]);

impl<const WORDS: usize> Starts<WORDS> {
    /// The intersection.
    #[inline(always)]
    pub fn within(self, other: Self) -> Self {
        Starts([self.0[0] & other.0[0], self.0[1] & other.0[1]])
    }

    /// The difference.
    #[inline(always)]
    pub fn without(self, other: Self) -> Self {
        Starts([self.0[0] & !other.0[0], self.0[1] & !other.0[1]])
    }

    #[inline(always)]
    pub fn count(self) -> u32 {
        self.0[0].count() + self.0[1].count()
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        (self.0[0] | self.0[1]).is_empty()
    }
}

/// A rectangle of cells, which may reach off the board. Its ends are exclusive, and `MARGIN` is
/// added to every coordinate.
#[derive(Clone, Copy)]
pub(super) struct Patch {
    left: u8,
    right: u8,
    top: u8,
    bottom: u8,
}

/// No patch reaches further than this off the board, so coordinates are never negative.
const MARGIN: usize = MAX_SIDE + 1;
/// The number of coordinates. It is a power of two, so that a remainder replaces a bounds check.
const LINES: usize = (MAX_SIDE + 2 * MARGIN).next_power_of_two();

impl Patch {
    #[inline(always)]
    fn grown(self, columns: u8, rows: u8) -> Patch {
        Patch {
            left: self.left - columns,
            right: self.right + columns,
            top: self.top - rows,
            bottom: self.bottom + rows,
        }
    }
}

/// A board's geometry. The placements that meet a patch start in a larger patch, and a patch is a
/// band of rows crossed with a band of columns, so a count needs no table of placements. Only the
/// innermost loop for ships that may not touch has one, in [`room_table`](Grid::room_table).
pub(super) struct Grid<const WORDS: usize> {
    pub board: Board,
    pub touching: Touching,
    /// For each column, the cells to its left.
    columns_before: [Mask<WORDS>; LINES],
    /// For each row, the cells above it.
    rows_before: [Mask<WORDS>; LINES],
    /// Each cell's column and row, with the margin.
    coordinates: Vec<[u8; 2]>,
    /// A table for each pair of lengths, made when first needed. It is empty where ships may touch.
    room_tables: Vec<OnceLock<RoomTable<WORDS>>>,
}

/// For each placement of one ship, by direction and start cell, the starts that it leaves to another.
type RoomTable<const WORDS: usize> = [Vec<Starts<WORDS>>; 2];

impl<const WORDS: usize> Grid<WORDS> {
    pub fn new(board: Board, touching: Touching) -> Self {
        let coordinates: Vec<[u8; 2]> = board
            .cells()
            .map(|cell| [cell.column(), cell.row()].map(|line| (line + MARGIN) as u8))
            .collect();

        let mut before = [[Mask::EMPTY; LINES]; 2];
        for (axis, before) in before.iter_mut().enumerate() {
            for (index, coordinate) in coordinates.iter().enumerate() {
                before[usize::from(coordinate[axis]) + 1].insert(index);
            }
            for line in 1..LINES {
                before[line] = before[line] | before[line - 1];
            }
        }

        let pairs_of_lengths = match touching {
            Touching::Any => 0,
            _ => MAX_SIDE * MAX_SIDE,
        };
        Grid {
            board,
            touching,
            columns_before: before[0],
            rows_before: before[1],
            coordinates,
            room_tables: vec![OnceLock::new(); pairs_of_lengths],
        }
    }

    /// A set of placements as bitboards.
    pub fn starts(&self, placements: &Placements) -> Starts<WORDS> {
        let mut starts = [Mask::EMPTY; 2];
        for row in (0..self.board.rows()).rev() {
            for (bits, direction) in starts.iter_mut().zip(DIRECTIONS) {
                let columns = placements.starts(direction)[row];
                prepend(bits, columns, self.board.columns());
            }
        }
        Starts(starts)
    }

    /// The patch that a placement covers.
    #[inline(always)]
    pub fn patch(&self, length: usize, direction: usize, start: usize) -> Patch {
        let [left, top] = self.coordinates[start];
        let (width, height) = [(length as u8, 1), (1, length as u8)][direction];
        Patch {
            left,
            right: left + width,
            top,
            bottom: top + height,
        }
    }

    /// The cells of the board that lie in a patch.
    #[inline(always)]
    pub fn cells(&self, patch: Patch) -> Mask<WORDS> {
        let band = |before: &[Mask<WORDS>; LINES], first: u8, end: u8| {
            before[usize::from(end) % LINES] & !before[usize::from(first) % LINES]
        };
        band(&self.columns_before, patch.left, patch.right)
            & band(&self.rows_before, patch.top, patch.bottom)
    }

    /// The starts from which a ship of this length would cover a cell of the patch.
    #[inline(always)]
    fn meeting(&self, patch: Patch, length: usize) -> Starts<WORDS> {
        let mut across = patch;
        across.left -= length as u8 - 1;
        let mut down = patch;
        down.top -= length as u8 - 1;
        Starts([self.cells(across), self.cells(down)])
    }

    /// The starts from which a ship of this length would cover the cell.
    #[inline(always)]
    pub fn through(&self, cell: usize, length: usize) -> Starts<WORDS> {
        self.meeting(self.patch(1, 0, cell), length)
    }

    /// The starts, of a ship of this length, that a ship on the patch leaves legal.
    #[inline(always)]
    pub fn beside(&self, starts: Starts<WORDS>, length: usize, ship: Patch) -> Starts<WORDS> {
        if self.touching == Touching::Corners {
            return self.beside_at_corners(starts, length, ship);
        }
        let margin = u8::from(self.touching != Touching::Any);
        starts.without(self.meeting(ship.grown(margin, margin), length))
    }

    /// The same where the zone is no rectangle. If it were inlined, the search would prepare its two
    /// patches under every rule.
    #[inline(never)]
    fn beside_at_corners(
        &self,
        starts: Starts<WORDS>,
        length: usize,
        ship: Patch,
    ) -> Starts<WORDS> {
        starts
            .without(self.meeting(ship.grown(1, 0), length))
            .without(self.meeting(ship.grown(0, 1), length))
    }

    /// What [`beside`](Grid::beside) leaves to a ship of the `other` length, for every placement of a
    /// ship of this `length`. The ships must not be allowed to touch.
    #[inline]
    pub fn room_table(&self, length: usize, other: usize) -> &RoomTable<WORDS> {
        self.room_tables[(length - 1) * MAX_SIDE + other - 1].get_or_init(|| {
            let anywhere = Starts([!Mask::EMPTY; 2]);
            [0, 1].map(|direction| {
                (0..self.board.area())
                    .map(|start| self.beside(anywhere, other, self.patch(length, direction, start)))
                    .collect()
            })
        })
    }
}
