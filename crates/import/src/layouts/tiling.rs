//! From marked cells to ships: an exact cover of the cells by the fleet, found by backtracking.

use std::ops::ControlFlow;

use bship_core::{Cell, CellSet, Direction, Layout, Rules, Ship, Touching, conflict, fleet_text};

use super::error::{Problem, sole_reading};

/// Bounds the search for one layout, so that the time for a file is proportional to its size.
const MAX_STEPS: usize = 5000;

/// The one layout that covers exactly these cells, with each ship on cells of one symbol. The cells
/// are in reading order. The symbols' order numbers the ships of equal length.
pub(super) fn layout_of<S: Copy + Ord>(
    rules: &Rules,
    marks: &[(Cell, S)],
) -> Result<Layout, Problem> {
    let mut lengths = rules.fleet().to_vec();
    lengths.sort_unstable_by(|a, b| b.cmp(a));
    let mut search = CoverSearch {
        rules,
        marks,
        uncovered: marks.iter().map(|&(cell, _)| cell).collect(),
        lengths,
        placed: Vec::new(),
        covers: Vec::new(),
        steps: 0,
    };
    if marks.len() == rules.fleet().iter().sum() {
        let _ = search.extend();
    }

    let layouts = search.covers.iter().map(|ships| Layout::new(rules, ships));
    let remedy = "give each ship that touches another a symbol of its own";
    let layout = sole_reading(layouts.clone().flatten(), Layout::to_string, remedy)?;
    if search.steps > MAX_STEPS {
        return Err(Problem::Tangled);
    }
    layout.ok_or_else(|| match layouts.clone().find_map(Result::err) {
        Some(cause) => Problem::Illegal(cause),
        None => Problem::NotTheFleet {
            cells: marks.len(),
            fleet: fleet_text(rules.fleet()),
        },
    })
}

struct CoverSearch<'a, S> {
    rules: &'a Rules,
    marks: &'a [(Cell, S)],
    uncovered: CellSet,
    /// The lengths of the ships still to place, longest first.
    lengths: Vec<usize>,
    placed: Vec<(S, Ship)>,
    /// The covers found. Two are enough to show that the cells are ambiguous.
    covers: Vec<Vec<Ship>>,
    steps: usize,
}

impl<S: Copy + Ord> CoverSearch<'_, S> {
    /// Tries each remaining ship on the first uncovered cell. Breaks once the answer is known.
    fn extend(&mut self) -> ControlFlow<()> {
        let Some(start) = self.uncovered.iter().next() else {
            return self.record_cover();
        };
        let Some(symbol) = self.symbol_at(start) else {
            return ControlFlow::Break(());
        };
        self.steps += 1;

        for index in 0..self.lengths.len() {
            let length = self.lengths[index];
            if self.lengths[..index].contains(&length) {
                continue;
            }
            // A ship of one cell is the same in both directions.
            for &direction in &[Direction::Across, Direction::Down][..length.min(2)] {
                let ship = Ship::new(self.rules.board(), start, direction, length);
                if let Some(ship) = ship.filter(|&ship| self.is_free_for(ship, symbol)) {
                    self.try_ship(index, symbol, ship)?;
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// Places the ship whose length has this index, searches on, and takes the ship back.
    fn try_ship(&mut self, index: usize, symbol: S, ship: Ship) -> ControlFlow<()> {
        if self.steps > MAX_STEPS {
            return ControlFlow::Break(());
        }
        for cell in ship.cells() {
            self.uncovered.remove(cell);
        }
        self.lengths.remove(index);
        self.placed.push((symbol, ship));

        self.extend()?;

        self.placed.pop();
        self.lengths.insert(index, ship.length());
        self.uncovered.extend(ship.cells());
        ControlFlow::Continue(())
    }

    fn record_cover(&mut self) -> ControlFlow<()> {
        let mut ships = self.placed.clone();
        ships.sort_by_key(|&(symbol, _)| symbol);
        self.covers
            .push(ships.into_iter().map(|(_, ship)| ship).collect());

        // If no ships of one symbol touch, each patch of cells needs a ship of its own, so there is
        // no other cover.
        if self.covers.len() == 2 || !self.ships_of_one_symbol_touch() {
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    }

    fn is_free_for(&self, ship: Ship, symbol: S) -> bool {
        ship.cells()
            .all(|cell| self.uncovered.contains(cell) && self.symbol_at(cell) == Some(symbol))
    }

    fn symbol_at(&self, cell: Cell) -> Option<S> {
        let index = self.marks.binary_search_by_key(&cell, |&(cell, _)| cell);
        Some(self.marks[index.ok()?].1)
    }

    fn ships_of_one_symbol_touch(&self) -> bool {
        for (index, &(symbol, ship)) in self.placed.iter().enumerate() {
            for &(other_symbol, other) in &self.placed[..index] {
                if other_symbol == symbol && conflict(ship, other, Touching::Corners) {
                    return true;
                }
            }
        }
        false
    }
}
