//! The chances, split by what a shot could find: a ship already hit, or a free ship of some length.

use bship_core::{CellSet, Rules, Touching};
use bship_solver::{Counts, Cpu, Position};

use super::map::{Map, Placed, Window, pairwise};

/// The chances on the cells that may be shot; the others have none.
#[derive(Clone)]
pub struct Outlook<const N: usize> {
    /// The number of cells on the board.
    pub area: usize,
    /// Whether the rules keep ships apart, so that each one that is found clears the water around it.
    pub is_spaced: bool,
    /// 1 on the cells that may be shot.
    pub open: Map<N>,
    /// The chance that a ship which has been hit covers each cell.
    pub hit: Map<N>,
    /// The lengths that a ship with no hit may have, the shortest first.
    pub free: Vec<Free<N>>,
    /// Where it was counted, the chance of each placement of each ship that is hit but afloat.
    pub struck: Vec<(Window, Placed<N>)>,
}

/// The ships of one length that have no hit.
#[derive(Clone)]
pub struct Free<const N: usize> {
    /// Their length, and its placements.
    pub window: Window,
    /// The chance that one lies on each placement.
    pub placed: Placed<N>,
    /// The chance that one covers each cell.
    pub cover: Map<N>,
}

impl<const N: usize> Outlook<N> {
    #[inline(always)]
    pub(super) fn blank(rules: &Rules, taken: &CellSet) -> Self {
        let board = rules.board();
        let mut open = Map::of(board, taken).mark(|taken| taken == 0.0);
        open.0[board.area()..].fill(0.0);
        Outlook {
            area: board.area(),
            is_spaced: rules.touching() != Touching::Any,
            open,
            hit: Map::ZERO,
            free: Vec::with_capacity(4),
            struck: Vec::new(),
        }
    }

    /// The exact chances.
    #[inline(always)]
    pub fn counted(cpu: Cpu, position: &Position, counts: &Counts, taken: &CellSet) -> Self {
        let board = position.rules().board();
        let mut outlook = Outlook::blank(position.rules(), taken);
        let hits = Map::of(board, position.hits());
        for (length, weights) in counts.placement_weights() {
            let window = Window::new(cpu, board, length);
            let total = counts.total_weight();
            let placed = [shares(weights[0], total), shares(weights[1], total)];
            let free = pairwise(&placed, &window.sums(&hits), |chance, hits| {
                if hits == 0.0 { chance } else { 0.0 }
            });
            let struck = pairwise(&placed, &free, |all, free| all - free);
            let hit = window.cover(&struck) * outlook.open;
            if hit.max() > 0.0 {
                outlook.hit = outlook.hit + hit;
                outlook.struck.push((window, struck));
            }
            if (free[0] + free[1]).max() > 0.0 {
                outlook.add_free(window, free, window.cover(&free) * outlook.open);
            }
        }
        outlook
    }

    #[inline(always)]
    pub(super) fn add_free(&mut self, window: Window, placed: Placed<N>, cover: Map<N>) {
        let shorter = |free: &Free<N>| free.window.length < window.length;
        let place = self.free.partition_point(shorter);
        match self.free.get_mut(place) {
            Some(same) if same.window.length == window.length => {
                same.placed = pairwise(&same.placed, &placed, |one, other| one + other);
                same.cover = same.cover + cover;
            }
            _ => self.free.insert(
                place,
                Free {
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
    pub fn chance(&self) -> Map<N> {
        let mut chance = self.hit;
        for free in &self.free {
            chance = chance + free.cover;
        }
        chance
    }
}

/// Each weight as a share of the total.
#[inline(always)]
fn shares<const N: usize>(weights: &[u64], total: u64) -> Map<N> {
    // Vector instructions turn only 32-bit integers into floats.
    let excess = 33u32.saturating_sub(total.leading_zeros());
    let scale = 1.0 / (total >> excess).max(1) as f32;
    let mut shares = Map::ZERO;
    for (share, weight) in shares.0.iter_mut().zip(weights) {
        *share = (weight >> excess) as i32 as f32 * scale;
    }
    shares
}
