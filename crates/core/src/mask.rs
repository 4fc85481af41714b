//! Bitboards for the hot loops that place ships.
//!
//! A [`Mask`] is a set of cells. A [`PlacementMask`] is one placement as two such sets, so that a test
//! for conflict is a single AND. A [`PlacementTable`] holds them for every placement of one length.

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
        for cell in cells {
            mask.insert(board.index(cell));
        }
        mask
    }

    /// Adds a member.
    #[inline(always)]
    pub fn insert(&mut self, index: usize) {
        self.0[index / 64] |= 1 << (index % 64);
    }

    /// Removes a member.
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

    /// Whether the set is empty.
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
        let mut word = 0;
        let mut left = self.0[0];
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

/// The positions of a word's set bits, from the lowest.
#[inline]
pub fn bits(mut word: u32) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        if word == 0 {
            return None;
        }
        let position = word.trailing_zeros() as usize;
        word &= word - 1;
        Some(position)
    })
}

/// The cells that a ship denies to other ships, its own included, in reading order. `start` is its
/// top left cell and `end` its bottom right.
pub fn zone(
    board: Board,
    touching: Touching,
    start: Cell,
    end: Cell,
) -> impl Iterator<Item = Cell> {
    // A cell beside the ship lies outside it along one axis, and a cell at its corner along both.
    let max_axes_outside = match touching {
        Touching::Any => 0,
        Touching::Corners => 1,
        Touching::None => 2,
    };
    let cells = with_margin(start.row(), end.row()).flat_map(move |(row, row_outside)| {
        with_margin(start.column(), end.column())
            .filter(move |(_, column_outside)| row_outside + column_outside <= max_axes_outside)
            .map(move |(column, _)| Cell::new(column, row))
    });
    cells.filter(move |&cell| board.contains(cell))
}

/// The rows or columns from `first` to `last`, each paired with 0, and the one on either side of
/// them, paired with 1.
#[inline]
fn with_margin(first: usize, last: usize) -> impl Iterator<Item = (usize, u8)> {
    let lines = first.saturating_sub(1)..last + 2;
    lines.map(move |line| (line, u8::from(line < first || line > last)))
}

/// One placement of a ship. Two conflict if the body of one meets the zone of the other.
///
/// ```
/// # use bship_core::{Board, PlacementMask, Touching};
/// //    A B C D
/// //  1 . z z .
/// //  2 z # # z      # body and zone
/// //  3 . z z .      z zone only
/// let board = Board::new(4, 3).unwrap();
/// let masks = |ship| PlacementMask::<1>::new(board, Touching::Corners, ship);
/// let middle = masks("B2-C2".parse()?);
/// assert_eq!((middle.body.count(), middle.zone.count()), (2, 8));
///
/// assert!(masks("D1-D2".parse()?).body.meets(&middle.zone));
/// assert!(!masks("D1".parse()?).body.meets(&middle.zone));
/// # Ok::<(), bship_core::NotationError>(())
/// ```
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

/// Every placement of a ship of one length, with its masks.
///
/// The order is that of [`Ship::all`]. Samplers draw placements by their index, so released games
/// depend on it.
#[derive(Clone)]
pub struct PlacementTable<const WORDS: usize> {
    /// The placements.
    pub ships: Vec<Ship>,
    /// The masks of each placement, in the same order.
    pub masks: Vec<PlacementMask<WORDS>>,
}

impl<const WORDS: usize> PlacementTable<WORDS> {
    /// Builds the table. The board must have at most `64 * WORDS` cells.
    pub fn new(board: Board, touching: Touching, length: usize) -> Self {
        let ships: Vec<Ship> = Ship::all(board, length).collect();
        let masks = ships
            .iter()
            .map(|&ship| PlacementMask::new(board, touching, ship))
            .collect();
        PlacementTable { ships, masks }
    }

    /// Each placement with its masks.
    pub fn iter(&self) -> impl Iterator<Item = (Ship, PlacementMask<WORDS>)> {
        self.ships.iter().copied().zip(self.masks.iter().copied())
    }
}
