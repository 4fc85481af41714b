//! The two revisions of `planner`, `guarded` and `adaptive`, which differ only for crowded fleets.
//!
//! The voting rule was tuned for a few ships on an open sea, where a game is mostly the search for
//! the smallest one. With many ships it would go on hunting while hits are open, and need more shots
//! than `density` does. So there the second revision finishes a ship first.

use bship_core::{Entry, Rules, Touching, Turns};

use crate::planner::Finishing;

/// A fleet of this many ships is crowded if it also covers over a fifth of the board.
const MANY_SHIPS: usize = 6;
const MAX_CELLS_PER_SHIP_CELL: usize = 5;
/// With this many ships of the shortest length, no search for one of them decides the game.
const MANY_SHORTEST_SHIPS: usize = 4;

/// Whether the fleet has too many ships for the first revision, so that the second plays other games.
pub fn is_crowded(rules: &Rules) -> bool {
    let fleet = rules.fleet();
    let ship_cells: usize = fleet.iter().sum();
    if fleet.len() >= MANY_SHIPS && ship_cells * MAX_CELLS_PER_SHIP_CELL > rules.board().area() {
        return true;
    }

    let shortest = fleet.iter().copied().min().unwrap_or(1);
    let shortest_ships = fleet.iter().filter(|&&length| length == shortest).count();
    rules.touching() == Touching::Any && shortest > 1 && shortest_ships >= MANY_SHORTEST_SHIPS
}

/// One revision, with the `density` that shoots for it where it has no chances.
#[derive(Clone)]
pub struct Revision {
    density: Entry,
    /// This is `None` in the first revision, which treats all fleets alike.
    density_if_crowded: Option<Entry>,
}

impl Revision {
    /// The first revision, given the first of `density`.
    pub fn first(density: Entry) -> Revision {
        Revision {
            density,
            density_if_crowded: None,
        }
    }

    /// The second revision, given the second of `density`.
    #[must_use]
    pub fn second(self, density: Entry) -> Revision {
        Revision {
            density_if_crowded: Some(density),
            ..self
        }
    }

    /// Whether it plays otherwise than the first revision under these rules.
    pub(crate) fn minds_crowding(&self, rules: &Rules) -> bool {
        self.density_if_crowded.is_some() && is_crowded(rules)
    }

    pub(crate) fn finishing(&self, rules: &Rules) -> Finishing {
        if self.minds_crowding(rules) {
            latest_finishing(rules)
        } else {
            Finishing::WhileSearching
        }
    }

    pub(crate) fn density(&self, rules: &Rules) -> &Entry {
        match &self.density_if_crowded {
            Some(density) if is_crowded(rules) => density,
            _ => &self.density,
        }
    }
}

/// How the latest revision finishes ships. A salvo has shots enough for the search too.
pub(crate) fn latest_finishing(rules: &Rules) -> Finishing {
    if is_crowded(rules) && rules.turns() != Turns::Salvo {
        Finishing::First
    } else {
        Finishing::WhileSearching
    }
}
