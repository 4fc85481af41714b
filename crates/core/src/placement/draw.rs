//! Draws layouts from a table of every place for every ship.

use std::cmp::Reverse;
use std::sync::Arc;

use super::Hiding;
use crate::board::Board;
use crate::layout::Layout;
use crate::mask::{Mask, PlacementMask};
use crate::rng::Rng;
use crate::rules::{Rules, Touching};
use crate::ship::Ship;

/// Under `edges` a place weighs 1 + this × the share of its cells on the border. It puts 39% of
/// the classic fleet's cells there, as in people's fleets.
const BORDER_LIKING_PERCENT: usize = 100;

/// So many ships take their places from one draw of 64 bits. No ship has 2^11 places.
pub(super) const SHIPS_TO_A_DRAW: usize = 5;

/// One place for a ship.
pub(super) struct Place<const WORDS: usize> {
    pub(super) mask: PlacementMask<WORDS>,
    ship: Ship,
    weight: usize,
}

impl<const WORDS: usize> Place<WORDS> {
    fn new(board: Board, ship: Ship, touching: Touching, placement: Hiding) -> Self {
        let weight = if placement == Hiding::Edges {
            let on_border = ship
                .cells()
                .filter(|&cell| board.neighbours(cell).count() < 4)
                .count();
            100 * ship.length() + BORDER_LIKING_PERCENT * on_border
        } else {
            1
        };
        Place {
            mask: PlacementMask::new(board, touching, ship),
            ship,
            weight,
        }
    }
}

/// The places for ships of one length.
#[derive(Default)]
struct Kind<const WORDS: usize> {
    places: Arc<[Place<WORDS>]>,
    heaviest: usize,
}

impl<const WORDS: usize> Kind<WORDS> {
    /// Draws by weight among the places that avoid `denied`. Adds the places looked at to `work`.
    fn draw(&self, denied: &Mask<WORDS>, rng: &mut Rng, work: &mut u64) -> Option<&Place<WORDS>> {
        // Guessing and listing give the same chances; guessing is faster while there is room.
        const GUESSES: u64 = 16;
        for _ in 0..GUESSES {
            *work += 1;
            let place = &self.places[rng.below(self.places.len())];
            if !place.mask.body.meets(denied) && rng.below(self.heaviest) < place.weight {
                return Some(place);
            }
        }
        *work += 2 * self.places.len() as u64;
        let mut free = self
            .places
            .iter()
            .filter(|place| !place.mask.body.meets(denied));
        let (drawn, mut passed) = (rng.below(free.clone().map(|place| place.weight).sum()), 0);
        free.find(|place| {
            passed += place.weight;
            passed > drawn
        })
    }
}

/// The places for a whole fleet.
pub(super) struct PlaceTable<const WORDS: usize> {
    by_length: Vec<Kind<WORDS>>,
    fleet: Vec<usize>,
    /// The longest ships first: they conflict soonest, so a bad draw ends early.
    batches: Vec<Batch<WORDS>>,
}

/// Ships that take their places from one draw, read as a number with a digit for each.
struct Batch<const WORDS: usize> {
    /// Each one's index in the fleet, and its places.
    ships: Vec<(usize, Arc<[Place<WORDS>]>)>,
    /// Draws that leave less than this would favour some places (Lemire's method).
    least_fair_rest: u64,
}

impl<const WORDS: usize> Batch<WORDS> {
    /// One test for a whole batch costs less than a guessed branch for each ship.
    #[inline(always)]
    fn try_to_place(&self, layout: &mut Layout, denied: &mut Mask<WORDS>, rng: &mut Rng) -> bool {
        let (mut rest, mut contested) = (rng.bits(), Mask::EMPTY);
        for (index, places) in &self.ships {
            let scaled = u128::from(rest) * places.len() as u128;
            let place = &places[(scaled >> u64::BITS) as usize];
            rest = scaled as u64;
            contested = contested | *denied & place.mask.body;
            *denied = *denied | place.mask.zone;
            layout.set(*index, place.ship);
        }
        contested.is_empty() && rest >= self.least_fair_rest
    }
}

impl<const WORDS: usize> PlaceTable<WORDS> {
    pub(super) const CELLS: usize = WORDS * 64;

    pub(super) fn new(rules: &Rules, touching: Touching, placement: Hiding) -> Self {
        let (board, fleet) = (rules.board(), rules.fleet().to_vec());
        let kind = |length| {
            if !fleet.contains(&length) {
                return Kind::default();
            }
            let places: Arc<[_]> = Ship::all(board, length)
                .map(|ship| Place::new(board, ship, touching, placement))
                .collect();
            Kind {
                heaviest: places.iter().map(|place| place.weight).max().unwrap_or(1),
                places,
            }
        };
        let by_length: Vec<_> = (0..=board.columns().max(board.rows())).map(kind).collect();
        let mut longest_first: Vec<usize> = (0..fleet.len()).collect();
        longest_first.sort_by_key(|&index| Reverse(fleet[index]));
        let batch = |indices: &[usize]| {
            let ship = |&index: &usize| (index, Arc::clone(&by_length[fleet[index]].places));
            let ships: Vec<_> = indices.iter().map(ship).collect();
            let ways: u64 = ships
                .iter()
                .map(|(_, places)| places.len() as u64)
                .product();
            Batch {
                ships,
                least_fair_rest: ways.wrapping_neg() % ways,
            }
        };
        PlaceTable {
            batches: longest_first.chunks(SHIPS_TO_A_DRAW).map(batch).collect(),
            by_length,
            fleet,
        }
    }

    /// Each ship's places, the longest ship's first.
    pub(super) fn longest_first(&self) -> impl Iterator<Item = &[Place<WORDS>]> {
        let ships = self.batches.iter().flat_map(|batch| &batch.ships);
        ships.map(|(_, places)| &places[..])
    }

    /// Rejection sampling: draws each ship with no regard for the others and starts again at any
    /// conflict, so every legal layout has the same chance.
    pub(super) fn draw_uniform(&self, rng: &mut Rng) -> Layout {
        let mut layout = Layout::blank(self.fleet.len());
        'attempt: loop {
            let mut denied = Mask::EMPTY;
            for batch in &self.batches {
                if !batch.try_to_place(&mut layout, &mut denied, rng) {
                    continue 'attempt;
                }
            }
            return layout;
        }
    }

    /// The same for the longest [`SHIPS_TO_A_DRAW`] ships alone. Returns the cells that they deny.
    #[inline(always)]
    pub(super) fn draw_longest(&self, layout: &mut Layout, rng: &mut Rng) -> Mask<WORDS> {
        loop {
            let mut denied = Mask::EMPTY;
            if self.batches[0].try_to_place(layout, &mut denied, rng) {
                return denied;
            }
        }
    }

    pub(super) fn draw_ship_by_ship(&self, rng: &mut Rng) -> Layout {
        loop {
            if let Some(layout) = self.try_ship_by_ship(rng, &mut 0) {
                return layout;
            }
        }
    }

    /// Places the ships in fleet order; `None` if one finds no room.
    pub(super) fn try_ship_by_ship(&self, rng: &mut Rng, work: &mut u64) -> Option<Layout> {
        let (mut layout, mut denied) = (Layout::blank(self.fleet.len()), Mask::EMPTY);
        for (index, &length) in self.fleet.iter().enumerate() {
            let place = self.by_length[length].draw(&denied, rng, work)?;
            denied = denied | place.mask.zone;
            layout.set(index, place.ship);
        }
        Some(layout)
    }
}
