//! Every place for every ship, as bit masks, and the draws made from them.

use std::cmp::Reverse;
use std::sync::Arc;

use super::Hiding;
use crate::board::Board;
use crate::cell::Cell;
use crate::layout::{Layout, conflict};
use crate::rng::Rng;
use crate::rules::{Rules, Touching};
use crate::ship::{Direction, Ship};

/// Under `edges` a place weighs 1 + this × the share of its cells on the border. It puts 39% of
/// the classic fleet's cells there, as in people's fleets.
const BORDER_LIKING_PERCENT: usize = 100;

/// So many ships take their places from one draw of 64 bits. No ship has 2^11 places.
const SHIPS_TO_A_DRAW: usize = 5;

/// A set of cells in reading order.
#[derive(Clone, Copy)]
pub(super) struct Mask<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Mask<WORDS> {
    pub(super) const EMPTY: Self = Mask([0; WORDS]);

    fn of(board: Board, cells: impl Iterator<Item = Cell>) -> Self {
        let mut mask = Self::EMPTY;
        for bit in cells.map(|cell| cell.row() * board.columns() + cell.column()) {
            mask.0[bit / 64] |= 1 << (bit % 64);
        }
        mask
    }

    #[inline]
    pub(super) fn with(self, other: &Self) -> Self {
        Mask(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }

    #[inline]
    fn within(self, other: &Self) -> Self {
        Mask(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }

    #[inline]
    fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) == 0
    }

    #[inline]
    pub(super) fn meets(&self, other: &Self) -> bool {
        !self.within(other).is_empty()
    }
}

/// One place for a ship.
pub(super) struct Berth<const WORDS: usize> {
    pub(super) body: Mask<WORDS>,
    /// The cells that it denies to other ships.
    pub(super) zone: Mask<WORDS>,
    ship: Ship,
    weight: usize,
}

impl<const WORDS: usize> Berth<WORDS> {
    fn new(board: Board, ship: Ship, touching: Touching, placement: Hiding) -> Self {
        let (start, end) = (ship.start(), ship.end());
        let around = (start.row().saturating_sub(1)..=end.row() + 1).flat_map(|row| {
            (start.column().saturating_sub(1)..=end.column() + 1).map(move |c| Cell::new(c, row))
        });
        let denied = around.filter(|&cell| {
            Ship::new(board, cell, Direction::Across, 1)
                .is_some_and(|speck| conflict(ship, speck, touching))
        });
        let weight = if placement == Hiding::Edges {
            let on_border = ship
                .cells()
                .filter(|&cell| board.neighbours(cell).count() < 4)
                .count();
            100 * ship.length() + BORDER_LIKING_PERCENT * on_border
        } else {
            1
        };
        Berth {
            body: Mask::of(board, ship.cells()),
            zone: Mask::of(board, denied),
            ship,
            weight,
        }
    }
}

/// The places for ships of one length.
#[derive(Default)]
struct Kind<const WORDS: usize> {
    berths: Arc<[Berth<WORDS>]>,
    heaviest: usize,
}

impl<const WORDS: usize> Kind<WORDS> {
    /// Draws by weight among the places that avoid `denied`. Adds the places looked at to `work`.
    fn draw(&self, denied: &Mask<WORDS>, rng: &mut Rng, work: &mut u64) -> Option<&Berth<WORDS>> {
        // Guessing and listing give the same chances; guessing is faster while there is room.
        const GUESSES: u64 = 16;
        for _ in 0..GUESSES {
            *work += 1;
            let berth = &self.berths[rng.below(self.berths.len())];
            if !berth.body.meets(denied) && rng.below(self.heaviest) < berth.weight {
                return Some(berth);
            }
        }
        *work += 2 * self.berths.len() as u64;
        let mut free = self.berths.iter().filter(|berth| !berth.body.meets(denied));
        let (drawn, mut passed) = (rng.below(free.clone().map(|berth| berth.weight).sum()), 0);
        free.find(|berth| {
            passed += berth.weight;
            passed > drawn
        })
    }
}

/// The places for a whole fleet.
pub(super) struct Berths<const WORDS: usize> {
    by_length: Vec<Kind<WORDS>>,
    fleet: Vec<usize>,
    /// The longest ships first: they conflict soonest, so a bad draw ends early.
    squads: Vec<Squad<WORDS>>,
}

/// Ships that take their places from one draw, read as a number with a digit for each.
struct Squad<const WORDS: usize> {
    /// Each one's index in the fleet, and its places.
    ships: Vec<(usize, Arc<[Berth<WORDS>]>)>,
    /// Draws that leave less than this would favour some places (Lemire's method).
    least_fair_rest: u64,
}

impl<const WORDS: usize> Berths<WORDS> {
    pub(super) const CELLS: usize = WORDS * 64;

    pub(super) fn new(rules: &Rules, touching: Touching, placement: Hiding) -> Self {
        let (board, fleet) = (rules.board(), rules.fleet().to_vec());
        let kind = |length| {
            if !fleet.contains(&length) {
                return Kind::default();
            }
            let berths: Arc<[_]> = Ship::all(board, length)
                .map(|ship| Berth::new(board, ship, touching, placement))
                .collect();
            Kind {
                heaviest: berths.iter().map(|berth| berth.weight).max().unwrap_or(1),
                berths,
            }
        };
        let by_length: Vec<_> = (0..=board.columns().max(board.rows())).map(kind).collect();
        let mut longest_first: Vec<usize> = (0..fleet.len()).collect();
        longest_first.sort_by_key(|&index| Reverse(fleet[index]));
        let squad = |indices: &[usize]| {
            let ship = |&index: &usize| (index, Arc::clone(&by_length[fleet[index]].berths));
            let ships: Vec<_> = indices.iter().map(ship).collect();
            let ways: u64 = ships
                .iter()
                .map(|(_, places)| places.len() as u64)
                .product();
            Squad {
                ships,
                least_fair_rest: ways.wrapping_neg() % ways,
            }
        };
        Berths {
            squads: longest_first.chunks(SHIPS_TO_A_DRAW).map(squad).collect(),
            by_length,
            fleet,
        }
    }

    /// Each ship's places, the longest ship's first.
    pub(super) fn longest_first(&self) -> impl Iterator<Item = &[Berth<WORDS>]> {
        let ships = self.squads.iter().flat_map(|squad| &squad.ships);
        ships.map(|(_, places)| &places[..])
    }

    /// Draws each ship with no regard for the others and starts again at any conflict, so every
    /// legal layout has the same chance.
    pub(super) fn draw_uniform(&self, rng: &mut Rng) -> Layout {
        let mut layout = Layout::blank(self.fleet.len());
        'attempt: loop {
            let mut denied = Mask::EMPTY;
            for squad in &self.squads {
                // One test for a whole squad costs less than a guessed branch for each ship.
                let (mut rest, mut contested) = (rng.bits(), Mask::EMPTY);
                for (index, places) in &squad.ships {
                    let scaled = u128::from(rest) * places.len() as u128;
                    let berth = &places[(scaled >> u64::BITS) as usize];
                    rest = scaled as u64;
                    contested = contested.with(&denied.within(&berth.body));
                    denied = denied.with(&berth.zone);
                    layout.set(*index, berth.ship);
                }
                if !contested.is_empty() || rest < squad.least_fair_rest {
                    continue 'attempt;
                }
            }
            return layout;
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
            let berth = self.by_length[length].draw(&denied, rng, work)?;
            denied = denied.with(&berth.zone);
            layout.set(index, berth.ship);
        }
        Some(layout)
    }
}
