//! A shot and what was announced about it, packed into one word.

use std::fmt;

use crate::board::{Board, MAX_SIDE};
use crate::cell::Cell;
use crate::names::Keyword;
use crate::rules::Reveal;
use crate::ship::{Direction, Ship};

/// What a shot was announced as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// Water.
    Miss,
    /// A ship that is still afloat, or any ship where sinkings are not announced.
    Hit,
    /// A ship's last cell.
    Sunk,
}

#[doc(hidden)]
impl Keyword for Outcome {
    const KIND: &str = "outcome";
    const ALL: &[(Self, &str)] = &[
        (Self::Miss, "miss"),
        (Self::Hit, "hit"),
        (Self::Sunk, "sunk"),
    ];
}

/// What was told of the ship that a shot hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Detail {
    /// Nothing.
    None,
    /// Its length.
    Length(u8),
    /// Which ship it is.
    Ship {
        /// Its index in the fleet.
        index: u8,
        /// Its length.
        length: u8,
    },
    /// Where it lay.
    Cells(Ship),
}

/// A shot and all that was announced about it, written `B2 miss`, `B2 sunk 3` or `B2 miss repeat`.
///
/// ```
/// # use bship_core::{Outcome, Rules, View};
/// let view = View::from_log(&Rules::classic(), "B2 hit\nC2 sunk 2")?;
/// let shot = view.shots()[1];
/// assert_eq!(shot.outcome(), Outcome::Sunk);
/// assert!(shot.is_hit());
///
/// // The classic rules reveal a sunk ship's length, but not where it lay.
/// assert_eq!(shot.ship_length(), Some(2));
/// assert_eq!(shot.sunk_ship(), None);
/// # Ok::<(), bship_core::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Shot(
    /// One word, which the game loop moves and tests in single instructions: the cell's index in
    /// the low 16 bits, then the fields below.
    u64,
);

const HIT: u64 = 1 << 16;
const SUNK: u64 = 1 << 17;
const REPEAT: u64 = 1 << 18;
/// A byte for the ship's length, 0 if it is not told.
const LENGTH_SHIFT: u32 = 24;
/// A byte for the ship's number in the fleet from 1, 0 if it is not told.
const NUMBER_SHIFT: u32 = 32;
/// Where a sunk ship lay: one of two directions, and 16 bits for its top left cell.
const ACROSS: u64 = 1 << 40;
const DOWN: u64 = 1 << 41;
const START_SHIFT: u32 = 48;

/// Makes a shot. The caller must give the detail that the rules reveal.
#[inline]
pub fn announce(cell: Cell, outcome: Outcome, detail: Detail) -> Shot {
    let outcome = match outcome {
        Outcome::Miss => 0,
        Outcome::Hit => HIT,
        Outcome::Sunk => HIT | SUNK,
    };
    let detail = match detail {
        Detail::None => 0,
        Detail::Length(length) => u64::from(length) << LENGTH_SHIFT,
        Detail::Ship { index, length } => {
            u64::from(length) << LENGTH_SHIFT | (u64::from(index) + 1) << NUMBER_SHIFT
        }
        Detail::Cells(ship) => {
            let direction = match ship.direction() {
                Direction::Across => ACROSS,
                Direction::Down => DOWN,
            };
            let start = ship.start().index() as u64;
            (ship.length() as u64) << LENGTH_SHIFT | direction | start << START_SHIFT
        }
    };
    Shot(outcome | detail).moved_to(cell)
}

/// A shot into the water.
#[inline]
pub fn miss(cell: Cell) -> Shot {
    Shot::MISS.moved_to(cell)
}

/// What is announced when a shot at the cell hits the fleet's ship `index`, which lies on `ship`.
#[inline]
pub fn answer(reveal: Reveal, index: usize, ship: Ship, cell: Cell, sinks: bool) -> Shot {
    let index = index as u8;
    let length = ship.length() as u8;
    let (outcome, detail) = match (reveal, sinks) {
        (Reveal::EveryHit, false) => (Outcome::Hit, Detail::Ship { index, length }),
        (Reveal::EveryHit, true) => (Outcome::Sunk, Detail::Ship { index, length }),
        (Reveal::Nothing, _) | (_, false) => (Outcome::Hit, Detail::None),
        (Reveal::Sunk, true) => (Outcome::Sunk, Detail::None),
        (Reveal::Length, true) => (Outcome::Sunk, Detail::Length(length)),
        (Reveal::Cells, true) => (Outcome::Sunk, Detail::Cells(ship)),
    };
    announce(cell, outcome, detail)
}

impl Shot {
    /// A miss at `A1`, to fill a table.
    pub(crate) const MISS: Shot = Shot(0);

    /// A wasted shot at a cell that was shot before.
    #[doc(hidden)]
    pub fn repeat(cell: Cell) -> Shot {
        Shot(REPEAT).moved_to(cell)
    }

    /// The same answer for another cell. `self` must be at `A1`, whose index is 0.
    #[inline]
    pub(crate) fn moved_to(self, cell: Cell) -> Shot {
        Shot(self.0 | cell.index() as u64)
    }

    /// The cell that was shot.
    #[inline]
    pub fn cell(self) -> Cell {
        Cell::from_index(self.0 as usize)
    }

    /// Miss, hit or sunk.
    #[inline]
    pub fn outcome(self) -> Outcome {
        match (self.is_hit(), self.is_sunk()) {
            (false, _) => Outcome::Miss,
            (true, false) => Outcome::Hit,
            (true, true) => Outcome::Sunk,
        }
    }

    /// Whether it struck a ship. A sinking is a hit.
    #[inline]
    pub fn is_hit(self) -> bool {
        self.0 & HIT != 0
    }

    /// Whether it was announced as a sinking.
    #[inline]
    pub fn is_sunk(self) -> bool {
        self.0 & SUNK != 0
    }

    /// Whether its cell had been shot before, which only [`Repeats::Waste`](crate::Repeats::Waste)
    /// allows. It is then a miss that tells nothing, even on a ship.
    #[inline]
    pub fn is_repeat(self) -> bool {
        self.0 & REPEAT != 0
    }

    /// The length of the ship that it struck, if what was announced tells that.
    #[inline]
    pub fn ship_length(self) -> Option<usize> {
        Some(self.byte(LENGTH_SHIFT)).filter(|&length| length > 0)
    }

    /// The struck ship's index in [`Rules::fleet`](crate::Rules::fleet), under reveal `every-hit`.
    #[inline]
    pub fn ship_index(self) -> Option<usize> {
        self.byte(NUMBER_SHIFT).checked_sub(1)
    }

    /// Where the sunk ship lay, under reveal `cells`.
    #[inline]
    pub fn sunk_ship(self) -> Option<Ship> {
        let direction = match self.0 & (ACROSS | DOWN) {
            ACROSS => Direction::Across,
            DOWN => Direction::Down,
            _ => return None,
        };
        let start = Cell::from_index((self.0 >> START_SHIFT) as usize);
        let any_board = Board::new(MAX_SIDE, MAX_SIDE)?;
        Ship::new(any_board, start, direction, self.byte(LENGTH_SHIFT))
    }

    #[inline]
    fn byte(self, shift: u32) -> usize {
        usize::from((self.0 >> shift) as u8)
    }
}

impl fmt::Display for Shot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.cell(), self.outcome().keyword())?;
        if let Some(ship) = self.sunk_ship() {
            write!(f, " {ship}")
        } else if let Some(index) = self.ship_index() {
            write!(f, " ship{}", index + 1)
        } else if let Some(length) = self.ship_length() {
            write!(f, " {length}")
        } else if self.is_repeat() {
            f.write_str(" repeat")
        } else {
            Ok(())
        }
    }
}

impl fmt::Debug for Shot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
