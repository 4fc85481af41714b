//! Sets of cells and of placements as bits, numbered in reading order.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, Not};

use bship_core::{Board, CellSet, MAX_SIDE, Touching};

use crate::placements::{DIRECTIONS, Placements};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Bits<const WORDS: usize>(pub [u64; WORDS]);

impl<const WORDS: usize> Bits<WORDS> {
    pub const EMPTY: Self = Bits([0; WORDS]);

    #[inline(always)]
    pub fn flip(&mut self, index: usize) {
        self.0[index / 64] ^= 1 << (index % 64);
    }

    /// Puts a row before the members, which move on by its width.
    #[inline(always)]
    fn prepend(&mut self, row: u32, width: usize) {
        let mut carry = u64::from(row);
        for word in &mut self.0 {
            (*word, carry) = (*word << width | carry, *word >> (64 - width));
        }
    }

    #[inline(always)]
    pub fn count(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    #[inline(always)]
    pub fn members(mut self) -> impl Iterator<Item = usize> {
        let (mut word, mut left) = (0, std::mem::take(&mut self.0[0]));
        std::iter::from_fn(move || {
            while left == 0 {
                word += 1;
                left = *self.0.get(word)?;
            }
            let bit = left.trailing_zeros() as usize;
            left &= left - 1;
            Some(word * 64 + bit)
        })
    }
}

impl<const WORDS: usize> BitAnd for Bits<WORDS> {
    type Output = Self;
    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Bits(from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl<const WORDS: usize> BitOr for Bits<WORDS> {
    type Output = Self;
    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Bits(from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl<const WORDS: usize> Not for Bits<WORDS> {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        Bits(from_fn(|word| !self.0[word]))
    }
}

/// Placements of one length, by their start cells: across, then down.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Starts<const WORDS: usize>(pub [Bits<WORDS>; 2]);

impl<const WORDS: usize> Starts<WORDS> {
    #[inline(always)]
    pub fn within(self, other: Self) -> Self {
        Starts([self.0[0] & other.0[0], self.0[1] & other.0[1]])
    }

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

const MARGIN: usize = MAX_SIDE + 1;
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
/// band of rows crossed with a band of columns, so no table grows with the fleet.
pub(super) struct Grid<const WORDS: usize> {
    pub board: Board,
    pub touching: Touching,
    columns_before: [Bits<WORDS>; LINES],
    rows_before: [Bits<WORDS>; LINES],
    /// Each cell's column and row, with the margin.
    places: Vec<[u8; 2]>,
}

impl<const WORDS: usize> Grid<WORDS> {
    pub fn new(board: Board, touching: Touching) -> Self {
        let mut before = [[Bits::EMPTY; LINES]; 2];
        let places: Vec<[u8; 2]> = (board.cells())
            .map(|cell| [cell.column(), cell.row()].map(|line| (line + MARGIN) as u8))
            .collect();
        for (axis, before) in before.iter_mut().enumerate() {
            for (index, place) in places.iter().enumerate() {
                before[usize::from(place[axis]) + 1].flip(index);
            }
            (1..LINES).for_each(|line| before[line] = before[line] | before[line - 1]);
        }
        Grid {
            board,
            touching,
            columns_before: before[0],
            rows_before: before[1],
            places,
        }
    }

    pub fn bits(&self, cells: &CellSet) -> Bits<WORDS> {
        let mut bits = Bits::EMPTY;
        (cells.iter())
            .for_each(|cell| bits.flip(cell.row() * self.board.columns() + cell.column()));
        bits
    }

    pub fn starts(&self, placements: &Placements) -> Starts<WORDS> {
        let mut starts = [Bits::EMPTY; 2];
        for row in (0..self.board.rows()).rev() {
            for (bits, direction) in starts.iter_mut().zip(DIRECTIONS) {
                bits.prepend(placements.starts(direction)[row], self.board.columns());
            }
        }
        Starts(starts)
    }

    /// Where a ship lies.
    #[inline(always)]
    pub fn patch(&self, length: usize, direction: usize, start: usize) -> Patch {
        let [left, top] = self.places[start];
        let (width, height) = [(length as u8, 1), (1, length as u8)][direction];
        Patch {
            left,
            right: left + width,
            top,
            bottom: top + height,
        }
    }

    #[inline(always)]
    pub fn cells(&self, patch: Patch) -> Bits<WORDS> {
        let band = |before: &[Bits<WORDS>; LINES], first: u8, end: u8| {
            before[usize::from(end) % LINES] & !before[usize::from(first) % LINES]
        };
        band(&self.columns_before, patch.left, patch.right)
            & band(&self.rows_before, patch.top, patch.bottom)
    }

    /// The starts from which a ship of this length would cover a cell of the patch.
    #[inline(always)]
    fn meeting(&self, patch: Patch, length: usize) -> Starts<WORDS> {
        let (mut across, mut down) = (patch, patch);
        across.left -= length as u8 - 1;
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
        match self.touching {
            Touching::Any => starts.without(self.meeting(ship, length)),
            Touching::Corners => starts
                .without(self.meeting(ship.grown(1, 0), length))
                .without(self.meeting(ship.grown(0, 1), length)),
            _ => starts.without(self.meeting(ship.grown(1, 1), length)),
        }
    }
}
