//! Decides whether any layout that fits has a ship on a cell. One such layout settles the question,
//! so a search is far quicker than a count.
//!
//! The search is Knuth's Algorithm X. Each hit needs a ship and each ship needs a placement, and the
//! constraint with the fewest candidates left is satisfied first.

use std::cmp::Reverse;

use bship_core::{Board, Cell, CellSet, MAX_SHIPS, Ship, Touching, bits, conflict};

use crate::placements::DIRECTIONS;
use crate::position::Position;

/// A placement for a ship of one kind.
#[derive(Clone, Copy)]
struct Candidate {
    ship: Ship,
    kind: u8,
    /// How many of the cells that must be covered it lies on.
    covers: u8,
}

/// Something that the layout still needs.
#[derive(Clone, Copy)]
enum Constraint {
    /// A ship must lie on this cell.
    Cover(Cell),
    /// A ship of this kind must lie somewhere.
    Place(usize),
}

impl Constraint {
    fn is_met_by(self, candidate: &Candidate) -> bool {
        match self {
            Constraint::Cover(cell) => candidate.ship.covers(cell),
            Constraint::Place(kind) => usize::from(candidate.kind) == kind,
        }
    }
}

struct ExactCover {
    board: Board,
    touching: Touching,
    /// For each kind, the number of ships that have no placement yet.
    unplaced: Vec<u32>,
    steps_left: usize,
}

impl Position {
    /// Whether a layout that fits has a ship on this unshot cell. Returns `None` if deciding that
    /// takes looking at more than `budget` placements.
    pub fn may_have_ship_on(&self, cell: Cell, budget: usize) -> Option<bool> {
        let mut through = self.ships().iter().flat_map(|ship| ship.through(cell));
        if through.next().is_none() {
            return Some(false);
        }

        let mut wanted = self.hits().clone();
        wanted.insert(cell);
        let candidates = self.candidates(&wanted);
        let wanted: Vec<Cell> = wanted.iter().collect();

        let mut search = ExactCover {
            board: self.rules().board(),
            touching: self.rules().touching(),
            unplaced: self.kinds().map(|kind| kind.ships.count_ones()).collect(),
            steps_left: budget,
        };
        search.completes(candidates, &wanted)
    }

    /// Every possible placement of every kind. Those on the most `wanted` cells come first.
    fn candidates(&self, wanted: &CellSet) -> Vec<Candidate> {
        let board = self.rules().board();
        let mut candidates = Vec::new();
        for (index, kind) in (0..).zip(self.kinds()) {
            let length = kind.placements.length();
            for direction in DIRECTIONS {
                for (row, &columns) in kind.placements.starts(direction).iter().enumerate() {
                    let starts = bits(columns).map(|column| Cell::new(column, row));
                    let ships =
                        starts.filter_map(|start| Ship::new(board, start, direction, length));
                    candidates.extend(ships.map(|ship| Candidate {
                        ship,
                        kind: index,
                        covers: ship.cells().filter(|&cell| wanted.contains(cell)).count() as u8,
                    }));
                }
            }
        }
        candidates.sort_by_key(|candidate| Reverse(candidate.covers));
        candidates
    }
}

impl ExactCover {
    /// Whether the unplaced ships can take some of these candidates and cover the `wanted` cells.
    /// Returns `None` when the steps run out.
    fn completes(&mut self, mut candidates: Vec<Candidate>, wanted: &[Cell]) -> Option<bool> {
        self.steps_left = self.steps_left.checked_sub(candidates.len() + 1)?;
        if self.most_cells_coverable(&candidates) < wanted.len() {
            return Some(false);
        }
        let Some(constraint) = self.tightest_constraint(&candidates, wanted) else {
            return Some(true);
        };

        while let Some(index) = candidates
            .iter()
            .position(|candidate| constraint.is_met_by(candidate))
        {
            // A candidate that fails here need not be tried beside any later one.
            let Candidate { ship, kind, .. } = candidates.remove(index);
            self.unplaced[usize::from(kind)] -= 1;

            let is_compatible = |other: &Candidate| {
                self.unplaced[usize::from(other.kind)] > 0
                    && !conflict(ship, other.ship, self.touching)
            };
            let compatible = candidates.iter().copied().filter(is_compatible).collect();
            let uncovered: Vec<Cell> = wanted
                .iter()
                .copied()
                .filter(|&cell| !ship.covers(cell))
                .collect();
            if self.completes(compatible, &uncovered)? {
                return Some(true);
            }

            self.unplaced[usize::from(kind)] += 1;
        }
        Some(false)
    }

    /// An upper bound on the wanted cells that the unplaced ships can cover together.
    fn most_cells_coverable(&self, candidates: &[Candidate]) -> usize {
        let mut best_of_kind = [0; MAX_SHIPS];
        for candidate in candidates {
            let best = &mut best_of_kind[usize::from(candidate.kind)];
            *best = candidate.covers.max(*best);
        }
        let kinds = self.unplaced.iter().zip(best_of_kind);
        kinds
            .map(|(&ships, best)| ships as usize * usize::from(best))
            .sum()
    }

    /// The constraint that the fewest candidates meet, or `None` if every ship is placed.
    fn tightest_constraint(&self, candidates: &[Candidate], wanted: &[Cell]) -> Option<Constraint> {
        let mut of_kind = [0u16; MAX_SHIPS];
        let mut on_cell = vec![0u16; self.board.area()];
        for candidate in candidates {
            of_kind[usize::from(candidate.kind)] += 1;
            if candidate.covers > 0 {
                for cell in candidate.ship.cells() {
                    on_cell[self.board.index(cell)] += 1;
                }
            }
        }

        let kinds = (0..self.unplaced.len()).filter(|&kind| self.unplaced[kind] > 0);
        let kind = kinds.min_by_key(|&kind| of_kind[kind])?;
        let ways_to_cover = |cell: Cell| on_cell[self.board.index(cell)];
        match wanted
            .iter()
            .copied()
            .min_by_key(|&cell| ways_to_cover(cell))
        {
            Some(cell) if ways_to_cover(cell) <= of_kind[kind] => Some(Constraint::Cover(cell)),
            _ => Some(Constraint::Place(kind)),
        }
    }
}
