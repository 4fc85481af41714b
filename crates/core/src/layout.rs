//! Where a whole fleet lies, and the checks that make a layout legal.

use std::fmt;

use crate::board::Board;
use crate::rules::{MAX_SHIPS, Rules, Touching, fleet_text};
use crate::ship::Ship;

/// The distance between the nearest cells of two ships, in columns and in rows. It is `(0, 0)` if
/// they overlap.
#[inline]
pub fn gaps(one: Ship, other: Ship) -> (usize, usize) {
    // Along each axis at most one ship starts after the other ends, so one term of each sum is 0.
    let columns = one.start().column().saturating_sub(other.end().column())
        + other.start().column().saturating_sub(one.end().column());
    let rows = one.start().row().saturating_sub(other.end().row())
        + other.start().row().saturating_sub(one.end().row());
    (columns, rows)
}

/// Whether two ships overlap, or lie nearer than the rule allows.
#[inline]
pub fn conflict(one: Ship, other: Ship, touching: Touching) -> bool {
    let (columns, rows) = gaps(one, other);
    match touching {
        Touching::Any => columns + rows == 0,
        Touching::Corners => columns + rows <= 1,
        Touching::None => columns.max(rows) <= 1,
    }
}

/// Checks that a ship may join those already `placed`.
pub fn check_placement(rules: &Rules, placed: &[Ship], ship: Ship) -> Result<(), LayoutError> {
    let board = rules.board();
    if !board.contains(ship.end()) {
        return Err(LayoutError::OffBoard { ship, board });
    }

    let first_conflict = |touching| {
        placed
            .iter()
            .find(|&&other| conflict(ship, other, touching))
    };
    if let Some(&other) = first_conflict(Touching::Any) {
        return Err(LayoutError::Overlap { ship, other });
    }
    if let Some(&other) = first_conflict(rules.touching()) {
        return Err(LayoutError::Contact { ship, other });
    }
    Ok(())
}

/// Ships that are not a legal layout. Its text says why.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LayoutError {
    #[doc(hidden)]
    #[error("the ships' lengths are {found}, but the fleet is {fleet}")]
    WrongFleet { found: String, fleet: String },
    #[doc(hidden)]
    #[error("{ship} is not all on the {board} board")]
    OffBoard { ship: Ship, board: Board },
    #[doc(hidden)]
    #[error("{ship} overlaps {other}")]
    Overlap { ship: Ship, other: Ship },
    #[doc(hidden)]
    #[error("{ship} touches {other}, which the rules forbid")]
    Contact { ship: Ship, other: Ship },
}

fn wrong_fleet(rules: &Rules, ships: &[Ship]) -> LayoutError {
    let lengths: Vec<usize> = ships.iter().map(|ship| ship.length()).collect();
    let found = match lengths.len() {
        0 => "missing".to_owned(),
        1..=MAX_SHIPS => fleet_text(&lengths),
        many => format!("{many} in number"),
    };
    let fleet = fleet_text(rules.fleet());
    LayoutError::WrongFleet { found, fleet }
}

/// Where a whole fleet lies. A strategy is never handed the hidden one.
///
/// ```
/// # use bship_core::{Board, Layout, Rules, Touching};
/// //    A B C D
/// //  1 3 3 3 .
/// //  2 . . . 2
/// //  3 . . . 2
/// let ships = ["D2-D3".parse()?, "A1-C1".parse()?];
/// let rules = Rules::new(Board::new(4, 3).unwrap(), &[3, 2])?;
/// assert_eq!(Layout::new(&rules, &ships)?.to_string(), "A1-C1 D2-D3");
///
/// // The ships touch at a corner.
/// let error = Layout::new(&rules.with_touching(Touching::None), &ships).unwrap_err();
/// assert_eq!(error.to_string(), "D2-D3 touches A1-C1, which the rules forbid");
/// # Ok::<(), bship_core::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Layout {
    ships: [Ship; MAX_SHIPS],
    count: usize,
}

impl Layout {
    /// A layout with no ships, to be overwritten.
    #[doc(hidden)]
    pub const BLANK: Layout = Layout::blank(0);

    /// Checks ships given in any order. Those of equal length keep their order in the fleet.
    pub fn new(rules: &Rules, ships: &[Ship]) -> Result<Layout, LayoutError> {
        if ships.len() != rules.fleet().len() {
            return Err(wrong_fleet(rules, ships));
        }

        let mut layout = Layout::blank(ships.len());
        let mut used = [false; MAX_SHIPS];
        for (index, &length) in rules.fleet().iter().enumerate() {
            let given = (0..ships.len())
                .find(|&given| !used[given] && ships[given].length() == length)
                .ok_or_else(|| wrong_fleet(rules, ships))?;
            check_placement(rules, &layout.ships[..index], ships[given])?;
            used[given] = true;
            layout.set(index, ships[given]);
        }
        Ok(layout)
    }

    /// The ships, in fleet order.
    #[inline]
    pub fn ships(&self) -> &[Ship] {
        &self.ships[..self.count]
    }

    /// Room for `count` ships. It is not a legal layout until each of them has been set.
    #[inline]
    pub(crate) const fn blank(count: usize) -> Layout {
        Layout {
            ships: [Ship::FILLER; MAX_SHIPS],
            count,
        }
    }

    #[inline]
    pub(crate) fn set(&mut self, index: usize, ship: Ship) {
        self.ships[index] = ship;
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, ship) in self.ships().iter().enumerate() {
            if index > 0 {
                f.write_str(" ")?;
            }
            write!(f, "{ship}")?;
        }
        Ok(())
    }
}

impl fmt::Debug for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
