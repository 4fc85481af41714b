//! Adds up sampled layouts, and turns the sums into chances.

use bship_core::{Board, Cell, MAX_SIDE, Rng, Ship};

use super::covers::Covers;
use super::masks::{KindPlacements, NO_PLACEMENT, PlacementMasks};
use super::particles::Particles;
use super::shuffled::ShuffledPlacements;
use crate::placements::{slot, spread};

/// The chance of a ship on each cell, estimated from sampled layouts. Slices are in reading order.
#[derive(Clone, Debug, PartialEq)]
pub struct Estimate {
    board: Board,
    any_ship: Vec<f64>,
    hit_ships: Vec<f64>,
    free_ships: Vec<(usize, Vec<f64>)>,
    sums: WeightSums,
    /// The id of the first placement of each length.
    first: [usize; MAX_SIDE + 1],
}

impl Estimate {
    /// The chance that any ship covers a cell of the board.
    #[inline]
    pub fn at(&self, cell: Cell) -> f64 {
        self.any_ship[self.board.index(cell)]
    }

    /// The chance that a ship lies on this placement, which has one of the fleet's lengths.
    pub fn placement_chance(&self, ship: Ship) -> f64 {
        let id = self.first[ship.length()] + slot(self.board, ship);
        (self.sums.hit_ships[id] + self.sums.free_ships[id]) / self.sums.total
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
        self.free_ships
            .iter()
            .map(|(length, chances)| (*length, &chances[..]))
    }
}

/// The weight of the layouts on each placement, over all runs of particles.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct WeightSums {
    /// By placement id, the weight of the layouts that have a hit ship there.
    hit_ships: Vec<f64>,
    /// The same for free ships.
    free_ships: Vec<f64>,
    total: f64,
    layouts: usize,
    /// What the first layout weighed. Where all weigh the same this unit gives whole numbers, so
    /// that a cell under every layout has a chance of exactly 1.
    unit: Option<f64>,
}

impl WeightSums {
    pub(super) fn new<const WORDS: usize>(masks: &PlacementMasks<WORDS>) -> WeightSums {
        WeightSums {
            hit_ships: vec![0.0; masks.all.len()],
            free_ships: vec![0.0; masks.all.len()],
            total: 0.0,
            layouts: 0,
            unit: None,
        }
    }

    pub(super) fn layouts(&self) -> usize {
        self.layouts
    }

    /// Sums every layout, if no cover leaves two ships free and there are at most `limit` to try. The
    /// layouts weigh the same, since each stands for all orders of its twins.
    pub(super) fn of_all<const WORDS: usize>(
        masks: &PlacementMasks<WORDS>,
        kinds: &[KindPlacements],
        covers: &Covers<WORDS>,
        limit: usize,
    ) -> Option<WeightSums> {
        if covers
            .partials
            .iter()
            .any(|cover| cover.unplaced.count_ones() > 1)
        {
            return None;
        }
        let last_placements =
            |unplaced: u32| match kinds.iter().find(|kind| kind.ships & unplaced != 0) {
                Some(kind) => &kind.free[..],
                None => &[NO_PLACEMENT][..],
            };
        let to_try: usize = covers
            .partials
            .iter()
            .map(|cover| last_placements(cover.unplaced).len())
            .sum();
        if to_try > limit {
            return None;
        }

        let mut sums = WeightSums::new(masks);
        let mut descendants = vec![0; covers.partials.len()];
        for (cover, descendants) in covers.partials.iter().zip(&mut descendants) {
            for &placement in last_placements(cover.unplaced) {
                let fits = !masks.get(placement).body.meets(&cover.denied);
                sums.free_ships[usize::from(placement)] += f64::from(fits);
                *descendants += u32::from(fits);
            }
            sums.layouts += *descendants as usize;
        }

        covers.ancestry.trace(descendants, |placement, layouts| {
            sums.hit_ships[usize::from(placement)] += f64::from(layouts);
        });
        sums.total = sums.layouts as f64;
        Some(sums)
    }

    /// Adds the particles that are whole layouts, up to `limit` layouts in all.
    #[inline(always)]
    pub(super) fn add<const WORDS: usize>(
        &mut self,
        particles: &mut Particles<WORDS>,
        covers: &Covers<WORDS>,
        shuffles: &[ShuffledPlacements],
        limit: usize,
        rng: &mut Rng,
    ) {
        let layouts = particles.survivors.min(limit - self.layouts);
        let each = particles.weight / *self.unit.get_or_insert(particles.weight);

        let hit_ships = &mut self.hit_ships[..];
        let free_ships = &mut self.free_ships[..];
        let descendants =
            particles.take_layouts(layouts, shuffles, rng, move |placement, layouts| {
                free_ships[usize::from(placement)] += each * f64::from(layouts);
            });
        covers
            .ancestry
            .trace(descendants, move |placement, layouts| {
                hit_ships[usize::from(placement)] += each * f64::from(layouts);
            });

        self.total += each * layouts as f64;
        self.layouts += layouts;
    }

    /// Spreads the weights over the cells, and divides them by the total.
    #[inline(always)]
    pub(super) fn finish<const WORDS: usize>(self, masks: &PlacementMasks<WORDS>) -> Estimate {
        let board = masks.board;
        let area = board.area();
        let mut hit_ships = vec![0.0; area];
        let mut free_ships = Vec::new();
        for (length, first) in masks.lengths() {
            let hit = &self.hit_ships[first..][..2 * area];
            if has_any(hit) {
                spread(board, length, hit.split_at(area).into(), &mut hit_ships);
            }
            let free = &self.free_ships[first..][..2 * area];
            if has_any(free) {
                let mut cells = vec![0.0; area];
                spread(board, length, free.split_at(area).into(), &mut cells);
                free_ships.push((length, cells));
            }
        }

        let mut any_ship = hit_ships.clone();
        for (_, cells) in &free_ships {
            for (any, free) in any_ship.iter_mut().zip(cells) {
                *any += free;
            }
        }

        let maps = free_ships.iter_mut().map(|(_, cells)| cells);
        for cells in maps.chain([&mut hit_ships, &mut any_ship]) {
            for weight in cells {
                *weight = (*weight / self.total).min(1.0);
            }
        }

        Estimate {
            board,
            any_ship,
            hit_ships,
            free_ships,
            sums: self,
            first: masks.first,
        }
    }
}

/// Whether any weight is not 0. It has no early exit, so it runs in vectors.
#[inline(always)]
fn has_any(weights: &[f64]) -> bool {
    let bits = weights
        .iter()
        .fold(0, |bits, weight| bits | weight.to_bits());
    bits != 0
}
