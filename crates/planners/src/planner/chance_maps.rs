//! The chances, split by what a shot could find: a ship already hit, or a free ship of some length.

use bship_core::{CellSet, Rules, Touching};
use bship_solver::{Counts, Cpu, Position};

use super::cell_map::{ByPlacement, CellMap, Window, zip_placements};

/// The chances on the cells that may be shot; the others have none.
#[derive(Clone)]
pub struct ChanceMaps<const N: usize> {
    /// The number of cells on the board.
    pub area: usize,
    /// Whether the rules keep ships apart, so that each one that is found clears the water around it.
    pub is_spaced: bool,
    /// 1 on the cells that may be shot.
    pub open: CellMap<N>,
    /// The chance that a ship which has been hit covers each cell.
    pub hit: CellMap<N>,
    /// The lengths that a ship with no hit may have, the shortest first.
    pub free: Vec<FreeShips<N>>,
    /// Where it was counted, the chance of each placement of each ship that is hit but afloat.
    pub hit_ships: Vec<(Window, ByPlacement<N>)>,
}

/// The ships of one length that have no hit.
#[derive(Clone)]
pub struct FreeShips<const N: usize> {
    /// Their length, and its placements.
    pub window: Window,
    /// The chance that one lies on each placement.
    pub placed: ByPlacement<N>,
    /// The chance that one covers each cell.
    pub cover: CellMap<N>,
}

impl<const N: usize> ChanceMaps<N> {
    /// Maps with no chance anywhere.
    #[inline(always)]
    pub(super) fn blank(rules: &Rules, taken: &CellSet) -> Self {
        let board = rules.board();
        let mut open = CellMap::of(board, taken).indicator(|taken| taken == 0.0);
        open.0[board.area()..].fill(0.0);
        ChanceMaps {
            area: board.area(),
            is_spaced: rules.touching() != Touching::Any,
            open,
            hit: CellMap::ZERO,
            free: Vec::with_capacity(4),
            hit_ships: Vec::new(),
        }
    }

    /// The exact chances.
    #[inline(always)]
    pub fn counted(cpu: Cpu, position: &Position, counts: &Counts, taken: &CellSet) -> Self {
        let board = position.rules().board();
        let mut maps = ChanceMaps::blank(position.rules(), taken);
        let hits = CellMap::of(board, position.hits());
        for (length, weights) in counts.placement_weights() {
            if position.are_all_sunk(length) {
                continue;
            }
            let window = Window::new(cpu, board, length);
            let total = counts.total_weight();
            let placed = [shares(weights[0], total), shares(weights[1], total)];
            let free = zip_placements(&placed, &window.sums(&hits), |chance, hits| {
                if hits == 0.0 { chance } else { 0.0 }
            });

            let on_hits = zip_placements(&placed, &free, |all, free| all - free);
            if (on_hits[0] + on_hits[1]).max() > 0.0 {
                let hit = window.cover(&on_hits) * maps.open;
                if hit.max() > 0.0 {
                    maps.hit = maps.hit + hit;
                    maps.hit_ships.push((window, on_hits));
                }
            }
            if (free[0] + free[1]).max() > 0.0 {
                maps.add_free(window, free, window.cover(&free) * maps.open);
            }
        }
        maps
    }

    /// Adds the chances of free ships, keeping one entry for each length, in order.
    #[inline(always)]
    pub(super) fn add_free(&mut self, window: Window, placed: ByPlacement<N>, cover: CellMap<N>) {
        let shorter = |free: &FreeShips<N>| free.window.length < window.length;
        let place = self.free.partition_point(shorter);
        match self.free.get_mut(place) {
            Some(same) if same.window.length == window.length => {
                same.placed = zip_placements(&same.placed, &placed, |one, other| one + other);
                same.cover = same.cover + cover;
            }
            _ => self.free.insert(
                place,
                FreeShips {
                    window,
                    placed,
                    cover,
                },
            ),
        }
    }

    /// Whether every ship that has been hit is known to be sunk.
    #[inline(always)]
    pub fn is_hunting(&self) -> bool {
        self.hit.max() == 0.0
    }

    /// The chance of a hit on each cell.
    #[inline(always)]
    pub fn chance(&self) -> CellMap<N> {
        let mut chance = self.hit;
        for free in &self.free {
            chance = chance + free.cover;
        }
        chance
    }
}

/// Each weight as a share of the total.
#[inline(always)]
fn shares<const N: usize>(weights: &[u64], total: u64) -> CellMap<N> {
    // Vector instructions turn only 32-bit integers into floats.
    let excess = 33u32.saturating_sub(total.leading_zeros());
    let scale = 1.0 / (total >> excess).max(1) as f32;
    let mut shares = CellMap::ZERO;
    for (share, weight) in shares.0.iter_mut().zip(weights) {
        *share = (weight >> excess) as i32 as f32 * scale;
    }
    shares
}
