//! Whether any layout that fits has a ship on a cell. One layout settles that, so a search is far
//! quicker than a count.
//!
//! It is Knuth's Algorithm X: each hit needs a ship and each ship a placement, and the need with the
//! fewest ways left is met first.

use std::cmp::Reverse;

use bship_core::{Board, Cell, CellSet, MAX_SHIPS, Ship, Touching, bits, conflict};

use crate::placements::DIRECTIONS;
use crate::position::Position;

/// A placement for one of some interchangeable ships.
#[derive(Clone, Copy)]
struct Choice {
    ship: Ship,
    kind: u8,
    /// How many of the wanted cells it covers.
    covers: u8,
}

struct Search {
    board: Board,
    touching: Touching,
    /// For each kind, the ships that have no placement yet.
    unplaced: Vec<u32>,
    steps_left: usize,
}

impl Position {
    /// Whether a layout that fits has a ship on this unshot cell. `None` if that takes looking at
    /// more than `budget` placements.
    pub fn may_have_ship_on(&self, cell: Cell, budget: usize) -> Option<bool> {
        if (self.ships().iter()).all(|ship| ship.through(cell).next().is_none()) {
            return Some(false);
        }
        let (board, mut wanted) = (self.rules().board(), self.hits().clone());
        wanted.insert(cell);
        let (mut choices, mut unplaced) = (Vec::new(), Vec::new());
        for (kind, (placements, ships)) in (0..).zip(self.kinds()) {
            unplaced.push(ships.count_ones());
            for direction in DIRECTIONS {
                for (row, &columns) in placements.starts(direction).iter().enumerate() {
                    let at = |column| {
                        Ship::new(
                            board,
                            Cell::new(column, row),
                            direction,
                            placements.length(),
                        )
                    };
                    choices.extend(bits(columns).filter_map(at).map(|ship| Choice {
                        ship,
                        kind,
                        covers: covered(ship, &wanted) as u8,
                    }));
                }
            }
        }
        choices.sort_by_key(|choice| Reverse(choice.covers));
        let mut search = Search {
            board,
            touching: self.rules().touching(),
            unplaced,
            steps_left: budget,
        };
        search.completes(choices, &Vec::from_iter(wanted.iter()))
    }
}

fn covered(ship: Ship, cells: &CellSet) -> usize {
    ship.cells().filter(|&cell| cells.contains(cell)).count()
}

impl Search {
    /// Whether the unplaced ships can take some of these choices, and cover the wanted cells.
    fn completes(&mut self, mut choices: Vec<Choice>, wanted: &[Cell]) -> Option<bool> {
        self.steps_left = self.steps_left.checked_sub(choices.len() + 1)?;
        let (mut of_kind, mut most_covered) = ([0u16; MAX_SHIPS], [0; MAX_SHIPS]);
        let mut on_cell = vec![0u16; self.board.area()];
        for &Choice { ship, kind, covers } in &choices {
            of_kind[usize::from(kind)] += 1;
            most_covered[usize::from(kind)] = most_covered[usize::from(kind)].max(covers);
            if covers > 0 {
                (ship.cells()).for_each(|cell| on_cell[self.board.index(cell)] += 1);
            }
        }
        let reach =
            (self.unplaced.iter().zip(most_covered)).map(|(&ships, most)| ships * u32::from(most));
        if (reach.sum::<u32>() as usize) < wanted.len() {
            return Some(false);
        }
        let kinds = (0..self.unplaced.len()).filter(|&kind| self.unplaced[kind] > 0);
        let Some(kind) = kinds.min_by_key(|&kind| of_kind[kind]) else {
            return Some(true);
        };
        let ways = |cell: &Cell| on_cell[self.board.index(*cell)];
        let cell =
            (wanted.iter().copied().min_by_key(ways)).filter(|cell| ways(cell) <= of_kind[kind]);
        let meets_need = |choice: &Choice| match cell {
            Some(cell) => choice.ship.covers(cell),
            None => usize::from(choice.kind) == kind,
        };
        while let Some(index) = choices.iter().position(meets_need) {
            // If it fails here, it need not be tried beside any other.
            let Choice { ship, kind, .. } = choices.remove(index);
            self.unplaced[usize::from(kind)] -= 1;
            let stays = |other: &&Choice| {
                self.unplaced[usize::from(other.kind)] > 0
                    && !conflict(ship, other.ship, self.touching)
            };
            let left = choices.iter().filter(stays).copied().collect();
            let uncovered =
                Vec::from_iter(wanted.iter().copied().filter(|&cell| !ship.covers(cell)));
            if self.completes(left, &uncovered)? {
                return Some(true);
            }
            self.unplaced[usize::from(kind)] += 1;
        }
        Some(false)
    }
}
