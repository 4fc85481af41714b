//! A position as the author of a simple bot sees it: which hits are still open, and for each unshot
//! cell what lies beside it and how many placements cover it.

use bship_core::{Board, Cell};

/// What a cell that has been shot is, as bits.
pub(super) type Marks = u8;
pub(super) const HIT: Marks = 1;
/// A hit that was not answered as a sinking.
pub(super) const PLAIN_HIT: Marks = 2;
/// A hit that no sinking explains.
pub(super) const OPEN: Marks = 4;
/// An open hit of the present chase, which ends at a sinking or at a shot away from all hits.
pub(super) const CHASED: Marks = 8;
/// The last hit.
pub(super) const LATEST: Marks = 16;
/// The first hit of the present chase.
pub(super) const FIRST: Marks = 32;
pub(super) const MISS: Marks = 64;
/// A miss that was fired away from all hits.
pub(super) const HUNTING_MISS: Marks = 128;

/// The longest spacing of diagonals that a player's own pattern is looked for with.
pub(super) const MAX_SPACING: usize = 5;

/// How far the chase of a ship has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stage {
    /// No unshot cell lies beside an open hit.
    Hunting,
    /// A chase has ended, and has left hits open.
    Leftover,
    /// Hits are open, and the player has gone back to hunting.
    Ignoring,
    /// The chase has no two hits in line.
    LoneHit,
    /// The last shot hit, and its line can go on.
    Onward,
    /// The line has stopped at one end, and has another.
    TurnBack,
    /// The line has stopped at both ends.
    Blocked,
}

impl Stage {
    pub(super) const COUNT: usize = 7;

    pub(super) fn is_chase(self) -> bool {
        !matches!(self, Stage::Hunting | Stage::Leftover | Stage::Ignoring)
    }
}

/// Every `spacing`th diagonal, which no ship of that length can avoid.
#[derive(Clone, Copy)]
pub(super) struct Lattice {
    pub spacing: usize,
    /// Those below `spacing` slant one way, and the others the other way.
    pub index: usize,
}

impl Lattice {
    /// The indices of the two lattices through a cell.
    pub(super) fn through(cell: Cell, spacing: usize) -> [usize; 2] {
        let rising = (cell.row() + cell.column()) % spacing;
        let falling = (cell.row() + (spacing - 1) * cell.column()) % spacing;
        [rising, spacing + falling]
    }

    pub(super) fn contains(self, cell: Cell) -> bool {
        Lattice::through(cell, self.spacing).contains(&self.index)
    }
}

/// A cell that may be shot.
#[derive(Clone, Copy)]
pub(super) struct Target {
    pub cell: Cell,
    /// The marks of the cells on its four sides, and of those on its sides and corners.
    pub beside: Marks,
    pub around: Marks,
    /// The marks that two cells in line with it share. [`LATEST`] is set if it continues a line from
    /// the last hit.
    pub in_line: Marks,
    /// A bit for each side on which it has an open hit.
    pub open_sides: u8,
    /// The numbers of the last and the first shot that were plain hits beside it, or 0.
    pub newest_hit: u16,
    pub oldest_hit: u16,
    /// The placements of the ships afloat that cover it and no hit.
    pub room: u32,
    /// The same for the whole fleet, sunk or not.
    pub fleet_room: u32,
    /// `room`, and the weighted placements that cover it and open hits.
    pub score: u32,
    pub is_on_border: bool,
    /// Whether it is on a lattice of the shortest ship afloat that has the fewest unshot cells.
    pub is_on_emptiest_lattice: bool,
}

/// The position before a shot.
pub(super) struct Situation {
    pub board: Board,
    pub stage: Stage,
    /// The cells that may be shot, in reading order.
    pub targets: Vec<Target>,
    /// Whether the last shot hit, or was fired around a hit.
    pub is_following_up: bool,
    /// Whether some hit that is still open came before the last sinking.
    pub has_leftover: bool,
    pub is_last_ship: bool,
    /// The length of the shortest ship afloat.
    pub shortest: usize,
    /// The highest `room`, `fleet_room` and `score` of any target.
    pub best_room: u32,
    pub best_fleet_room: u32,
    pub best_score: u32,
    /// For each spacing from 2, the lattice that holds most of this game's hunting shots.
    pub own_lattices: [Lattice; MAX_SPACING - 1],
    /// The board's index of the last hunting shot.
    pub last_hunted: usize,
}

impl Situation {
    pub(super) fn position_of(&self, cell: Cell) -> Option<usize> {
        self.targets.iter().position(|target| target.cell == cell)
    }

    pub(super) fn target(&self, cell: Cell) -> Option<&Target> {
        Some(&self.targets[self.position_of(cell)?])
    }
}
