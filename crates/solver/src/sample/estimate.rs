use bship_core::{Board, Cell};

use super::berths::{Berths, index_of};
use super::crowd::Crowd;

/// The chance of a ship on each cell, by sampled layouts. Slices are in reading order.
#[derive(Clone, Debug)]
pub struct Estimate {
    board: Board,
    any_ship: Vec<f64>,
    hit_ships: Vec<f64>,
    free_ships: Vec<(usize, Vec<f64>)>,
}

impl Estimate {
    /// The chance that any ship covers a cell of the board.
    #[inline]
    pub fn at(&self, cell: Cell) -> f64 {
        self.any_ship[index_of(self.board, cell)]
    }

    /// The chance that any ship covers each cell.
    pub fn any_ship(&self) -> &[f64] {
        &self.any_ship
    }

    /// The chance that a ship which has been hit covers each cell.
    pub fn hit_ships(&self) -> &[f64] {
        &self.hit_ships
    }

    /// For each length that is free (not hit) in some sample, the shortest first, the chance that
    /// a free ship of that length covers each cell.
    pub fn free_ships(&self) -> impl Iterator<Item = (usize, &[f64])> + Clone {
        (self.free_ships.iter()).map(|(length, chances)| (*length, &chances[..]))
    }
}

/// The weight of the layouts on each berth, over all batches.
pub(super) struct Tally {
    /// For hit ships, and for free ones.
    weights: [Vec<f64>; 2],
    total: f64,
    /// What a layout of the first batch weighed. In this unit one batch gives whole numbers, so
    /// that a cell under every layout has a chance of exactly 1.
    unit: Option<f64>,
}

impl Tally {
    pub(super) fn new<const WORDS: usize>(berths: &Berths<WORDS>) -> Tally {
        Tally {
            weights: [vec![0.0; berths.all.len()], vec![0.0; berths.all.len()]],
            total: 0.0,
            unit: None,
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.unit.is_none()
    }

    /// Adds at most so many of a crowd's layouts, which share its weight.
    pub(super) fn add(&mut self, crowd: &Crowd, most: usize) {
        let layouts = crowd.size.min(most);
        let each = crowd.weight / layouts as f64;
        let each = each / *self.unit.get_or_insert(each);
        let uses = crowd.lineage.uses(layouts, self.weights[0].len());
        for (weights, uses) in self.weights.iter_mut().zip(uses) {
            for (weight, uses) in weights.iter_mut().zip(uses) {
                *weight += each * f64::from(uses);
            }
        }
        self.total += each * layouts as f64;
    }

    pub(super) fn finish<const WORDS: usize>(self, berths: &Berths<WORDS>) -> Estimate {
        let board = berths.board;
        let mut hit_ships = vec![0.0; board.area()];
        let mut free_ships: Vec<(usize, Vec<f64>)> = Vec::new();
        let [hit, free] = (self.weights.each_ref()).map(|weights| {
            let ships = berths.ships.iter().zip(&weights[1..]);
            ships.filter(|&(_, &weight)| weight > 0.0)
        });
        for (ship, weight) in hit {
            (ship.cells()).for_each(|cell| hit_ships[index_of(board, cell)] += weight);
        }
        for (ship, weight) in free {
            if free_ships
                .last()
                .is_none_or(|(length, _)| *length != ship.length())
            {
                free_ships.push((ship.length(), vec![0.0; board.area()]));
            }
            if let Some((_, cells)) = free_ships.last_mut() {
                (ship.cells()).for_each(|cell| cells[index_of(board, cell)] += weight);
            }
        }
        let mut any_ship = hit_ships.clone();
        for (_, cells) in &free_ships {
            any_ship
                .iter_mut()
                .zip(cells)
                .for_each(|(any, free)| *any += free);
        }
        let maps = free_ships.iter_mut().map(|(_, cells)| cells);
        for cells in maps.chain([&mut hit_ships, &mut any_ship]) {
            cells
                .iter_mut()
                .for_each(|weight| *weight = (*weight / self.total).min(1.0));
        }
        Estimate {
            board,
            any_ship,
            hit_ships,
            free_ships,
        }
    }
}
