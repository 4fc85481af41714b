use std::fmt;

use crate::cell::Cell;
use crate::names::Keyword;
use crate::ship::Ship;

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
        /// Its place in the fleet, from 0.
        index: u8,
        /// The length that the fleet has in that place.
        length: u8,
    },
    /// Where it lay.
    Cells(Ship),
}

/// A shot and all that was announced about it, written `B2 miss` or `B2 sunk 3`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Shot {
    cell: Cell,
    outcome: Outcome,
    detail: Detail,
}

/// Makes a shot. The caller sees to it that the detail is the one that the rules reveal.
#[inline]
pub fn announce(cell: Cell, outcome: Outcome, detail: Detail) -> Shot {
    Shot {
        cell,
        outcome,
        detail,
    }
}

impl Shot {
    /// The cell that was shot.
    #[inline]
    pub fn cell(self) -> Cell {
        self.cell
    }

    /// The same answer for another cell.
    #[inline]
    pub(crate) fn at(self, cell: Cell) -> Shot {
        Shot { cell, ..self }
    }

    /// Miss, hit or sunk.
    #[inline]
    pub fn outcome(self) -> Outcome {
        self.outcome
    }

    /// Whether it struck a ship. A sinking is a hit.
    #[inline]
    pub fn is_hit(self) -> bool {
        self.outcome != Outcome::Miss
    }

    /// Whether it was announced as a sinking.
    #[inline]
    pub fn is_sunk(self) -> bool {
        self.outcome == Outcome::Sunk
    }

    /// The length of the ship that it struck, if what was announced tells that.
    #[inline]
    pub fn ship_length(self) -> Option<usize> {
        match self.detail {
            Detail::None => None,
            Detail::Length(length) | Detail::Ship { length, .. } => Some(length.into()),
            Detail::Cells(ship) => Some(ship.length()),
        }
    }

    /// The struck ship's index in [`Rules::fleet`](crate::Rules::fleet), under reveal `every-hit`.
    #[inline]
    pub fn ship_index(self) -> Option<usize> {
        match self.detail {
            Detail::Ship { index, .. } => Some(index.into()),
            _ => None,
        }
    }

    /// Where the sunk ship lay, under reveal `cells`.
    #[inline]
    pub fn sunk_ship(self) -> Option<Ship> {
        match self.detail {
            Detail::Cells(ship) => Some(ship),
            _ => None,
        }
    }
}

impl fmt::Display for Shot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.cell, self.outcome.keyword())?;
        match self.detail {
            Detail::None => Ok(()),
            Detail::Length(length) => write!(f, " {length}"),
            Detail::Ship { index, .. } => write!(f, " ship{}", usize::from(index) + 1),
            Detail::Cells(ship) => write!(f, " {ship}"),
        }
    }
}

impl fmt::Debug for Shot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
