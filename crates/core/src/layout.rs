use std::fmt;

use crate::board::Board;
use crate::rules::{MAX_SHIPS, Rules, Touching, fleet_text};
use crate::ship::Ship;

/// How many columns and rows lie from one ship's nearest cell to the other's.
#[inline]
pub fn gaps(one: Ship, other: Ship) -> (usize, usize) {
    let gap = |a: Ship, b: Ship| {
        let columns = a.start().column().saturating_sub(b.end().column());
        (columns, a.start().row().saturating_sub(b.end().row()))
    };
    let (after, before) = (gap(one, other), gap(other, one));
    (after.0 + before.0, after.1 + before.1)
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
    let meets = |touching| {
        placed
            .iter()
            .copied()
            .find(|&other| conflict(ship, other, touching))
    };
    match (meets(Touching::Any), meets(rules.touching())) {
        (Some(other), _) => Err(LayoutError::Overlap { ship, other }),
        (None, Some(other)) => Err(LayoutError::Contact { ship, other }),
        (None, None) => Ok(()),
    }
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

/// Where a whole fleet lies. A strategy is never handed the hidden one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Layout {
    ships: [Ship; MAX_SHIPS],
    count: usize,
}

impl Layout {
    /// Checks ships given in any order. Those of equal length keep their order in the fleet.
    pub fn new(rules: &Rules, ships: &[Ship]) -> Result<Layout, LayoutError> {
        let wrong_fleet = || {
            let lengths: Vec<usize> = ships.iter().map(|ship| ship.length()).collect();
            let found = match lengths.len() {
                0 => "missing".to_owned(),
                1..=MAX_SHIPS => fleet_text(&lengths),
                many => format!("{many} in number"),
            };
            LayoutError::WrongFleet {
                found,
                fleet: fleet_text(rules.fleet()),
            }
        };
        if ships.len() != rules.fleet().len() {
            return Err(wrong_fleet());
        }
        let mut layout = Layout::blank(ships.len());
        let mut used = [false; MAX_SHIPS];
        for (index, &length) in rules.fleet().iter().enumerate() {
            let given = (0..ships.len()).find(|&i| !used[i] && ships[i].length() == length);
            let given = given.ok_or_else(wrong_fleet)?;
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

    /// Not a legal layout until each ship has been set.
    #[inline]
    pub(crate) fn blank(count: usize) -> Layout {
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
            write!(f, "{}{ship}", if index == 0 { "" } else { " " })?;
        }
        Ok(())
    }
}

impl fmt::Debug for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
