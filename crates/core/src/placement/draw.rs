//! The two plain samplers of layouts: rejection sampling, and ship by ship.

use std::cmp::Reverse;
use std::sync::Arc;

use super::RandomPlacement;
use crate::board::{Board, MAX_SIDE};
use crate::layout::Layout;
use crate::mask::{Mask, PlacementMask, PlacementTable};
use crate::rng::Rng;
use crate::rules::{Rules, distinct_lengths};
use crate::ship::Ship;

/// Under `edges`, a placement that lies wholly on the border weighs this many percent more than one
/// with no cell there. That puts 39% of the classic fleet's cells on the border, as people do.
const BORDER_BONUS_PERCENT: usize = 100;

/// How many ships get their placements from one draw of 64 bits. Five fit, since every ship has fewer
/// than 2^11 placements.
pub(super) const SHIPS_PER_DRAW: usize = 5;

/// One placement, with all that the samplers read about it in one piece of memory.
pub(super) struct Candidate<const WORDS: usize> {
    pub(super) mask: PlacementMask<WORDS>,
    ship: Ship,
    weight: usize,
}

pub(super) fn weight(board: Board, ship: Ship, hiding: RandomPlacement) -> usize {
    if hiding != RandomPlacement::Edges {
        return 1;
    }
    let on_border = ship
        .cells()
        .filter(|&cell| board.neighbours(cell).count() < 4)
        .count();
    100 * ship.length() + BORDER_BONUS_PERCENT * on_border
}

/// The placements of one length.
#[derive(Default)]
struct Candidates<const WORDS: usize> {
    all: Arc<[Candidate<WORDS>]>,
    max_weight: usize,
}

impl<const WORDS: usize> Candidates<WORDS> {
    fn new(rules: &Rules, hiding: RandomPlacement, length: usize) -> Self {
        let board = rules.board();
        let all: Arc<[_]> = PlacementTable::new(board, hiding.touching(rules), length)
            .iter()
            .map(|(ship, mask)| Candidate {
                mask,
                ship,
                weight: weight(board, ship, hiding),
            })
            .collect();
        let max_weight = all
            .iter()
            .map(|candidate| candidate.weight)
            .max()
            .unwrap_or(1);
        Candidates { all, max_weight }
    }

    /// Draws by weight among the placements that avoid `denied`. Adds the number of placements that
    /// it looked at to `work`.
    fn draw(
        &self,
        denied: &Mask<WORDS>,
        rng: &mut Rng,
        work: &mut u64,
    ) -> Option<&Candidate<WORDS>> {
        // Rejection sampling is faster while the board has room, so it gets a few tries first.
        const TRIES: u64 = 16;
        for _ in 0..TRIES {
            *work += 1;
            let candidate = &self.all[rng.below(self.all.len())];
            if !candidate.mask.body.meets(denied) && rng.below(self.max_weight) < candidate.weight {
                return Some(candidate);
            }
        }

        // Walking the cumulative weights of the free placements gives the same distribution.
        *work += 2 * self.all.len() as u64;
        let mut free = self
            .all
            .iter()
            .filter(|candidate| !candidate.mask.body.meets(denied));
        let drawn = rng.below(free.clone().map(|candidate| candidate.weight).sum());
        let mut cumulative = 0;
        free.find(|candidate| {
            cumulative += candidate.weight;
            cumulative > drawn
        })
    }
}

/// Ships that share one draw of 64 bits, which is read as a mixed-radix number with a digit for each
/// ship. This is the batched form of Lemire's method.
struct Batch<const WORDS: usize> {
    /// Each ship's index in the fleet, and its placements.
    ships: Vec<(usize, Arc<[Candidate<WORDS>]>)>,
    /// A draw is rejected if less than this is left of it, since it would favour some placements.
    rejection_threshold: u64,
}

impl<const WORDS: usize> Batch<WORDS> {
    fn new(indices: &[usize], fleet: &[usize], by_length: &[Candidates<WORDS>]) -> Self {
        let ships: Vec<_> = indices
            .iter()
            .map(|&index| (index, Arc::clone(&by_length[fleet[index]].all)))
            .collect();
        let combinations: u64 = ships
            .iter()
            .map(|(_, candidates)| candidates.len() as u64)
            .product();
        Batch {
            ships,
            rejection_threshold: combinations.wrapping_neg() % combinations,
        }
    }

    /// Places the batch's ships at random, and returns whether that was legal. One test for the whole
    /// batch costs less than an unpredictable branch for each ship.
    #[inline(always)]
    fn try_to_place(&self, layout: &mut Layout, denied: &mut Mask<WORDS>, rng: &mut Rng) -> bool {
        let mut rest = rng.bits();
        let mut conflicts = Mask::EMPTY;
        for (index, candidates) in &self.ships {
            let scaled = u128::from(rest) * candidates.len() as u128;
            let candidate = &candidates[(scaled >> u64::BITS) as usize];
            rest = scaled as u64;

            conflicts = conflicts | (*denied & candidate.mask.body);
            *denied = *denied | candidate.mask.zone;
            layout.set(*index, candidate.ship);
        }
        conflicts.is_empty() && rest >= self.rejection_threshold
    }
}

/// The fleet's indices, sorted from the longest ship to the shortest.
pub(super) fn longest_first(fleet: &[usize]) -> Vec<usize> {
    let mut indices: Vec<usize> = (0..fleet.len()).collect();
    indices.sort_by_key(|&index| Reverse(fleet[index]));
    indices
}

/// The placements of every ship in a fleet.
pub(super) struct FleetTable<const WORDS: usize> {
    by_length: Vec<Candidates<WORDS>>,
    fleet: Vec<usize>,
    /// The longest ships come first. They are the likeliest to conflict, so a bad draw ends early.
    batches: Vec<Batch<WORDS>>,
}

impl<const WORDS: usize> FleetTable<WORDS> {
    pub(super) fn new(rules: &Rules, hiding: RandomPlacement) -> Self {
        let mut by_length = Vec::new();
        by_length.resize_with(MAX_SIDE + 1, Candidates::default);
        for length in distinct_lengths(rules) {
            by_length[length] = Candidates::new(rules, hiding, length);
        }

        let fleet = rules.fleet().to_vec();
        let batches = longest_first(&fleet)
            .chunks(SHIPS_PER_DRAW)
            .map(|indices| Batch::new(indices, &fleet, &by_length))
            .collect();
        FleetTable {
            by_length,
            fleet,
            batches,
        }
    }

    /// The placements of each ship, from the longest ship to the shortest.
    pub(super) fn ships(&self) -> impl Iterator<Item = &[Candidate<WORDS>]> {
        let ships = self.batches.iter().flat_map(|batch| &batch.ships);
        ships.map(|(_, candidates)| &candidates[..])
    }

    /// Rejection sampling: draws each ship with no regard for the others and starts again at any
    /// conflict, so every legal layout has the same chance.
    pub(super) fn draw_uniform(&self, layout: &mut Layout, rng: &mut Rng) {
        *layout = Layout::blank(self.fleet.len());
        'attempt: loop {
            let mut denied = Mask::EMPTY;
            for batch in &self.batches {
                if !batch.try_to_place(layout, &mut denied, rng) {
                    continue 'attempt;
                }
            }
            return;
        }
    }

    /// Draws only the longest [`SHIPS_PER_DRAW`] ships, by rejection sampling. Returns the cells that
    /// they deny to the others.
    #[inline(always)]
    pub(super) fn draw_longest(&self, layout: &mut Layout, rng: &mut Rng) -> Mask<WORDS> {
        loop {
            let mut denied = Mask::EMPTY;
            if self.batches[0].try_to_place(layout, &mut denied, rng) {
                return denied;
            }
        }
    }

    /// Places the ships in fleet order, and starts again if one finds no room.
    pub(super) fn draw_ship_by_ship(&self, rng: &mut Rng) -> Layout {
        loop {
            if let Some(layout) = self.try_ship_by_ship(rng, &mut 0) {
                return layout;
            }
        }
    }

    /// Places the ships in fleet order, or returns `None` if one finds no room.
    pub(super) fn try_ship_by_ship(&self, rng: &mut Rng, work: &mut u64) -> Option<Layout> {
        let mut layout = Layout::blank(self.fleet.len());
        let mut denied = Mask::EMPTY;
        for (index, &length) in self.fleet.iter().enumerate() {
            let candidate = self.by_length[length].draw(&denied, rng, work)?;
            denied = denied | candidate.mask.zone;
            layout.set(index, candidate.ship);
        }
        Some(layout)
    }
}
