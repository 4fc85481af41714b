//! From marked cells to ships: an exact cover of the cells by the fleet, found by backtracking.

use bship_core::{Cell, CellSet, Direction, Layout, Rules, Ship, Touching, conflict, fleet_text};

use crate::error::{Problem, sole};

/// Keeps the time for a file in step with its size.
const MAX_STEPS: usize = 5000;

/// The one layout that covers just these cells, each ship on cells of one symbol. The cells are in
/// reading order, and the symbols' order numbers the ships of equal length.
pub(crate) fn layout_of<S: Copy + Ord>(
    rules: &Rules,
    marks: &[(Cell, S)],
) -> Result<Layout, Problem> {
    let mut search = Search {
        rules,
        marks,
        open: marks.iter().map(|&(cell, _)| cell).collect(),
        lengths: rules.fleet().to_vec(),
        placed: Vec::new(),
        covers: Vec::new(),
        steps: 0,
    };
    search.lengths.sort_unstable_by(|a, b| b.cmp(a));
    if marks.len() == rules.fleet().iter().sum() {
        search.extend();
    }
    let remedy = "give each ship that touches another a symbol of its own";
    let layouts = || search.covers.iter().map(|ships| Layout::new(rules, ships));
    match sole(layouts().flatten(), Layout::to_string, remedy)? {
        _ if search.steps > MAX_STEPS => Err(Problem::Tangled),
        Some(layout) => Ok(layout),
        None => Err(match layouts().find_map(Result::err) {
            Some(illegal) => illegal.into(),
            None => Problem::NotTheFleet {
                cells: marks.len(),
                fleet: fleet_text(rules.fleet()),
            },
        }),
    }
}

struct Search<'a, S> {
    rules: &'a Rules,
    marks: &'a [(Cell, S)],
    /// The cells that no placed ship covers.
    open: CellSet,
    /// Of the ships still to place, the longest first.
    lengths: Vec<usize>,
    placed: Vec<(S, Ship)>,
    covers: Vec<Vec<Ship>>,
    steps: usize,
}

impl<S: Copy + Ord> Search<'_, S> {
    /// Tries each ship on the first open cell. Returns true once there is no need to go on.
    fn extend(&mut self) -> bool {
        let Some(start) = self.open.iter().next() else {
            let mut ships = self.placed.clone();
            ships.sort_by_key(|&(symbol, _)| symbol);
            (self.covers).push(ships.into_iter().map(|(_, ship)| ship).collect());
            return self.covers.len() == 2 || self.ships_stand_apart();
        };
        let Some(symbol) = self.symbol_at(start) else {
            return true;
        };
        self.steps += 1;
        for index in 0..self.lengths.len() {
            let length = self.lengths[index];
            if self.lengths[..index].contains(&length) {
                continue;
            }
            for direction in [Direction::Across, Direction::Down]
                .into_iter()
                .take(length)
            {
                let is_free =
                    |cell| self.open.contains(cell) && self.symbol_at(cell) == Some(symbol);
                let ship = Ship::new(self.rules.board(), start, direction, length);
                let Some(ship) = ship.filter(|ship| ship.cells().all(is_free)) else {
                    continue;
                };
                ship.cells().for_each(|cell| self.open.remove(cell));
                self.lengths.remove(index);
                self.placed.push((symbol, ship));
                if self.steps > MAX_STEPS || self.extend() {
                    return true;
                }
                self.placed.pop();
                self.lengths.insert(index, length);
                self.open.extend(ship.cells());
            }
        }
        false
    }

    fn symbol_at(&self, cell: Cell) -> Option<S> {
        let index = self.marks.binary_search_by_key(&cell, |&(cell, _)| cell);
        Some(self.marks[index.ok()?].1)
    }

    /// If no ships of one symbol touch, each patch needs a ship of its own, and no other cover exists.
    fn ships_stand_apart(&self) -> bool {
        self.placed
            .iter()
            .enumerate()
            .all(|(index, &(symbol, ship))| {
                let touches = |&(its, other): &(S, Ship)| {
                    its == symbol && conflict(ship, other, Touching::Corners)
                };
                !self.placed[..index].iter().any(touches)
            })
    }
}
