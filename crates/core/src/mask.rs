//! Bitboards: sets of cells as bits, and a placement as two of them.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, Not};

use crate::board::Board;
use crate::cell::Cell;
use crate::rules::Touching;
use crate::ship::Ship;

/// A set of numbers below `64 * WORDS`, most often cells by their [`Board::index`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Mask<const WORDS: usize>(pub [u64; WORDS]);

impl<const WORDS: usize> Mask<WORDS> {
    /// The empty set.
    pub const EMPTY: Self = Mask([0; WORDS]);

    /// These cells of a board.
    pub fn of(board: Board, cells: impl Iterator<Item = Cell>) -> Self {
        let mut mask = Self::EMPTY;
        cells.for_each(|cell| mask.insert(board.index(cell)));
        mask
    }

    /// Adds a member.
    #[inline(always)]
    pub fn insert(&mut self, index: usize) {
        self.0[index / 64] |= 1 << (index % 64);
    }

    /// Takes a member out.
    #[inline(always)]
    pub fn remove(&mut self, index: usize) {
        self.0[index / 64] &= !(1 << (index % 64));
    }

    /// Whether this is a member.
    #[inline(always)]
    pub fn contains(&self, index: usize) -> bool {
        self.0[index / 64] >> (index % 64) & 1 == 1
    }

    /// The number of members.
    #[inline(always)]
    pub fn count(&self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    /// Whether there is no member.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        !self.meets(self)
    }

    /// Whether the sets share a member.
    #[inline(always)]
    pub fn meets(&self, other: &Self) -> bool {
        (0..WORDS).fold(0, |shared, word| shared | self.0[word] & other.0[word]) != 0
    }

    /// The members, from the lowest.
    #[inline(always)]
    pub fn members(self) -> impl Iterator<Item = usize> + Clone {
        let (mut word, mut left) = (0, self.0[0]);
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

impl<const WORDS: usize> Default for Mask<WORDS> {
    #[inline(always)]
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<const WORDS: usize> BitAnd for Mask<WORDS> {
    type Output = Self;
    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Mask(from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl<const WORDS: usize> BitOr for Mask<WORDS> {
    type Output = Self;
    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Mask(from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl<const WORDS: usize> Not for Mask<WORDS> {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        Mask(from_fn(|word| !self.0[word]))
    }
}

/// The places of a word's bits, from the lowest.
#[inline]
pub fn bits(mut word: u32) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let place = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(place)
    })
}

/// The cells that a ship with these ends, top left and bottom right, denies to others.
pub fn zone(
    board: Board,
    touching: Touching,
    start: Cell,
    end: Cell,
) -> impl Iterator<Item = Cell> {
    let reach = match touching {
        Touching::Any => 0,
        Touching::Corners => 1,
        Touching::None => 2,
    };
    let around = |first: usize, last: usize| {
        (first.saturating_sub(1)..last + 2)
            .map(move |line| (line, u8::from(line < first || line > last)))
    };
    let cells = around(start.row(), end.row()).flat_map(move |(row, rows_off)| {
        let near =
            around(start.column(), end.column()).filter(move |(_, off)| rows_off + off <= reach);
        near.map(move |(column, _)| Cell::new(column, row))
    });
    cells.filter(move |&cell| board.contains(cell))
}

/// One placement of a ship. Two conflict if the body of one meets the zone of the other.
#[derive(Clone, Copy, Default)]
pub struct PlacementMask<const WORDS: usize> {
    /// The cells that it covers.
    pub body: Mask<WORDS>,
    /// The cells that it denies to other ships, its own among them.
    pub zone: Mask<WORDS>,
}

impl<const WORDS: usize> PlacementMask<WORDS> {
    /// The masks of a ship on the board.
    pub fn new(board: Board, touching: Touching, ship: Ship) -> Self {
        PlacementMask {
            body: Mask::of(board, ship.cells()),
            zone: Mask::of(board, zone(board, touching, ship.start(), ship.end())),
        }
    }
}
