//! The chance of a layout under a placer that goes ship by ship.
//!
//! It is a product: for each ship in fleet order, its placement's weight over the sum of the weights
//! that the earlier ships left to it. Starting again at a dead end only scales all chances alike. The
//! weights enter the belief and the sampler's proposals, and the sums, which vary far less, enter by
//! [`room_factor`].

use bship_core::{Mask, Ship};

use super::gibbs::Draws;
use super::tables::FleetTables;

/// The weights of one length's placements.
pub(super) struct PlacementWeights {
    pub(super) each: Vec<f64>,
    total: f64,
    /// For each byte of a mask and each value of it, the sum of those placements' weights.
    by_byte: Vec<[f64; 256]>,
}

impl PlacementWeights {
    /// The weights are scaled to a mean of 1, so that their products stay in range as counts do.
    pub(super) fn new(placements: &[Ship], weight: &dyn Fn(Ship) -> f64) -> PlacementWeights {
        let total = placements.len() as f64;
        let sum: f64 = placements.iter().map(|&ship| weight(ship)).sum();
        let scaled = placements.iter().map(|&ship| weight(ship) * total / sum);
        let each: Vec<f64> = scaled.collect();

        let sums_of_subsets = |weights: &[f64]| {
            std::array::from_fn(|byte| {
                let members = (0..weights.len()).filter(|bit| byte >> bit & 1 == 1);
                members.fold(0.0, |sum, bit| sum + weights[bit])
            })
        };
        PlacementWeights {
            by_byte: each.chunks(8).map(sums_of_subsets).collect(),
            each,
            total,
        }
    }

    /// Whether some placement is preferred to another.
    pub(super) fn are_uneven(&self) -> bool {
        self.each.windows(2).any(|pair| pair[0] != pair[1])
    }

    /// The sum of these placements' weights.
    #[inline(always)]
    pub(super) fn sum<const WORDS: usize>(&self, placements: &Mask<WORDS>) -> f64 {
        let mut sum = 0.0;
        for (word, tables) in placements.0.iter().zip(self.by_byte.chunks(8)) {
            if *word != 0 {
                let bytes = word.to_le_bytes().into_iter().zip(tables);
                sum += bytes.fold(0.0, |sum, (byte, table)| sum + table[usize::from(byte)]);
            }
        }
        sum
    }

    /// Draws one of these placements by weight: first its byte of the mask, and then its bit.
    #[inline(always)]
    pub(super) fn draw<const WORDS: usize>(
        &self,
        placements: &Mask<WORDS>,
        draws: &mut impl Draws,
    ) -> usize {
        let bytes = placements.0.map(u64::to_le_bytes);
        let bytes = bytes.as_flattened();
        let mut sums = [[0.0; 8]; WORDS];
        let sums = &mut sums.as_flattened_mut()[..self.by_byte.len()];
        for ((sum, table), &byte) in sums.iter_mut().zip(&self.by_byte).zip(bytes) {
            *sum = table[usize::from(byte)];
        }
        let index = draws.weighted(sums, sums.iter().sum());

        let weight_of_bit = |bit: usize| self.by_byte[index][usize::from(bytes[index]) & 1 << bit];
        let weights: [f64; 8] = std::array::from_fn(weight_of_bit);
        8 * index + draws.weighted(&weights, weights.iter().sum())
    }
}

/// What a legal layout's chance is in proportion to, apart from its placements' weights: the product
/// over the ships of 1 ÷ the share of its weight that the earlier ships left it.
///
/// `order` has the ships in the order in which they were placed, and `placed` gives each one's
/// placement. `blocked` is working space.
#[inline(always)]
pub(super) fn room_factor<const WORDS: usize>(
    fleet: &FleetTables<WORDS>,
    order: &[usize],
    placed: impl Fn(usize) -> usize,
    blocked: &mut Vec<Mask<WORDS>>,
) -> f64 {
    blocked.clear();
    blocked.resize(fleet.tables.len(), Mask::EMPTY);

    let mut shares_left = 1.0;
    for pair in order.windows(2) {
        let earlier = pair[0];
        let ship = pair[1];
        for cell in fleet.table(earlier).cells(placed(earlier)) {
            for (blocked, table) in blocked.iter_mut().zip(&fleet.tables) {
                *blocked = *blocked | table.near[cell];
            }
        }
        if let Some(weights) = &fleet.table(ship).weights {
            shares_left *= 1.0 - weights.sum(&blocked[fleet.ships[ship].rank]) / weights.total;
        }
    }
    1.0 / shares_left
}
