//! The best play in a small position, by branch and bound over all the layouts that fit it.
//!
//! Every layout needs the same number of hits, so the best play has the fewest misses, summed over
//! the layouts. A shot splits the layouts by their answers, and each part is solved in turn. A
//! transposition table keeps the parts that have been solved or bounded.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use bship_core::{Cell, Reveal, Ship, Shot, answer, bits, conflict};
use bship_solver::{Counts, Position};

/// A position with more cells that have a chance, or with more layouts, is not tried.
const MAX_CELLS: usize = 20;
const MAX_LAYOUTS: usize = 320;
/// The number of layouts that may be looked at, in listing them and in the search.
const BUDGET: usize = 100_000;
/// On a board that is small from the start, the same few positions recur in every game.
const SMALL_BOARD_BUDGET: usize = 20_000_000;

/// A set of the unshot cells that have a chance, with a bit for each.
type Cells = u32;

/// A layout, as far as it is still hidden.
struct HiddenLayout {
    cells: Cells,
    /// For each cell with a ship: that ship's cells, and the answers for a hit and a sinking there.
    ships: Vec<Option<(Cells, [Shot; 2])>>,
}

/// The layouts that give one answer to a shot.
struct Part {
    /// The hits after the shot.
    hits: Cells,
    layouts: Vec<u16>,
}

/// A lower bound on the misses, summed over some layouts.
#[derive(Clone, Copy)]
struct Bound {
    misses: u32,
    is_exact: bool,
}

struct EndgameSolver {
    layouts: Vec<HiddenLayout>,
    /// The transposition table, by hits and layouts.
    known: BTreeMap<(Cells, Vec<u16>), Bound>,
    budget: usize,
}

/// The shot that leads to the fewest misses, if the position is small enough to tell.
pub(super) fn best_shot(position: &Position, counts: &Counts) -> Option<Cell> {
    let board = position.rules().board();
    let open: Vec<Cell> = board
        .cells()
        .zip(counts.cell_weights())
        .filter(|&(cell, weight)| weight > 0 && !position.shot().contains(cell))
        .map(|(cell, _)| cell)
        .collect();
    if open.len() > MAX_CELLS {
        return None;
    }

    let mut solver = EndgameSolver {
        layouts: Vec::new(),
        known: BTreeMap::new(),
        budget: if board.area() <= MAX_CELLS {
            SMALL_BOARD_BUDGET
        } else {
            BUDGET
        },
    };
    let is_possible = |ship: &Ship| counts.placement_chance(*ship) > 0.0;
    let placements: Vec<Vec<Ship>> = position
        .ships()
        .iter()
        .map(|placements| placements.iter().filter(is_possible).collect())
        .collect();
    solver.list_layouts(position, &open, &placements, &mut Vec::new())?;

    let all: Vec<u16> = (0..solver.layouts.len() as u16).collect();
    let (_, cell) = solver.solve(&all, 0, u32::MAX)?;
    Some(open[cell?])
}

impl EndgameSolver {
    /// Adds the layouts that begin with `ships`. Ships that the shots do not tell apart are taken in
    /// one order only. Returns `None` if there are too many layouts, or the budget is spent.
    fn list_layouts(
        &mut self,
        position: &Position,
        open: &[Cell],
        placements: &[Vec<Ship>],
        ships: &mut Vec<Ship>,
    ) -> Option<()> {
        let rules = position.rules();
        let index = ships.len();
        let Some(own) = placements.get(index) else {
            let is_covered = |hit| ships.iter().any(|ship| ship.covers(hit));
            if position.hits().iter().all(is_covered) {
                self.layouts
                    .push(HiddenLayout::new(rules.reveal(), open, ships));
            }
            if self.layouts.len() > MAX_LAYOUTS {
                return None;
            }
            return Some(());
        };

        self.budget = self.budget.checked_sub(own.len() * placements.len())?;
        let twin = match rules.reveal() {
            Reveal::EveryHit => None,
            _ => placements[..index].iter().rposition(|other| other == own),
        };
        for &ship in own {
            let is_in_order = twin.is_none_or(|twin| ships[twin] < ship);
            if is_in_order
                && !ships
                    .iter()
                    .any(|&other| conflict(other, ship, rules.touching()))
            {
                ships.push(ship);
                self.list_layouts(position, open, placements, ships)?;
                ships.pop();
            }
        }
        Some(())
    }

    /// The fewest misses summed over these layouts, and the first shot of that play. If that is not
    /// below `limit`, it gives the limit and no shot. It gives `None` when the budget is spent.
    fn solve(&mut self, layouts: &[u16], hits: Cells, limit: u32) -> Option<(u32, Option<usize>)> {
        self.budget = self.budget.checked_sub(layouts.len())?;
        let size = layouts.len() as u32;
        let mut ranked = self.ranked_cells(layouts, hits);
        // A certain hit must be shot some time, and costs nothing, so no other cell is tried.
        if ranked.first()?.1 == size {
            ranked.truncate(1);
        }

        let mut fewest = limit;
        let mut choice = None;
        for (cell, covering) in ranked {
            let parts = self.split(layouts, hits, cell);
            let bounds: Vec<Bound> = parts.iter().map(|part| self.bound(part)).collect();
            let mut misses = size - covering + bounds.iter().map(|bound| bound.misses).sum::<u32>();

            // Each bound is replaced by its true value for as long as this cell may still be best.
            for (part, bound) in parts.into_iter().zip(bounds) {
                if misses < fewest && !bound.is_exact {
                    let part_limit = fewest - (misses - bound.misses);
                    let (later, shot) = self.solve(&part.layouts, part.hits, part_limit)?;
                    let solved = Bound {
                        misses: later,
                        is_exact: shot.is_some(),
                    };
                    self.known.insert((part.hits, part.layouts), solved);
                    misses += later - bound.misses;
                }
            }
            if misses < fewest {
                fewest = misses;
                choice = Some(cell);
            }
        }
        Some((fewest, choice))
    }

    /// Groups the layouts by their answers to a shot.
    fn split(&mut self, layouts: &[u16], hits: Cells, cell: usize) -> Vec<Part> {
        self.budget = self.budget.saturating_sub(layouts.len());
        let with_cell = hits | 1 << cell;

        // A miss has the answer `None`.
        let mut groups: Vec<(Option<Shot>, Vec<u16>)> = Vec::new();
        for &index in layouts {
            let ship = self.layouts[usize::from(index)].ships[cell];
            let shot = ship.map(|(cells, answers)| answers[usize::from(cells & !with_cell == 0)]);
            match groups.iter_mut().find(|(known, _)| *known == shot) {
                Some((_, group)) => group.push(index),
                None => groups.push((shot, vec![index])),
            }
        }

        groups
            .into_iter()
            .map(|(shot, layouts)| Part {
                hits: if shot.is_some() { with_cell } else { hits },
                layouts,
            })
            .collect()
    }

    /// The unshot cells, each with the number of these layouts that cover it, the likeliest first.
    fn ranked_cells(&self, layouts: &[u16], hits: Cells) -> Vec<(usize, u32)> {
        let mut covering = [0; Cells::BITS as usize];
        for &index in layouts {
            for cell in bits(self.layouts[usize::from(index)].cells & !hits) {
                covering[cell] += 1;
            }
        }

        let mut ranked: Vec<_> = covering
            .into_iter()
            .enumerate()
            .filter(|&(_, count)| count > 0)
            .collect();
        ranked.sort_by_key(|&(_, count)| Reverse(count));
        ranked
    }

    /// No run of misses can rule out layouts faster than the likeliest cells would if they shared
    /// none, which gives a lower bound.
    fn bound(&self, part: &Part) -> Bound {
        if let Some(&known) = self.known.get(&(part.hits, part.layouts.clone())) {
            return known;
        }

        let size = part.layouts.len() as u32;
        let ranked = self.ranked_cells(&part.layouts, part.hits);
        let mut left = size;
        let mut misses = 0;
        for &(_, covering) in &ranked {
            left = left.saturating_sub(covering);
            misses += left;
        }
        let is_exact = ranked.iter().all(|&(_, covering)| covering == size);
        Bound { misses, is_exact }
    }
}

impl HiddenLayout {
    fn new(reveal: Reveal, open: &[Cell], fleet: &[Ship]) -> HiddenLayout {
        let mut cells = 0;
        let mut ships = vec![None; open.len()];
        for (index, &ship) in fleet.iter().enumerate() {
            let own: Cells = (0..open.len())
                .filter(|&cell| ship.covers(open[cell]))
                .map(|cell| 1 << cell)
                .sum();
            for cell in bits(own) {
                let answers =
                    [false, true].map(|sinks| answer(reveal, index, ship, open[cell], sinks));
                ships[cell] = Some((own, answers));
            }
            cells |= own;
        }
        HiddenLayout { cells, ships }
    }
}
