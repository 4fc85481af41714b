//! Every place for every ship, as bit masks, and the draws made from them.

use std::cmp::Reverse;

use super::Placement;
use crate::board::Board;
use crate::cell::Cell;
use crate::layout::{Layout, conflict};
use crate::rng::Rng;
use crate::rules::{Rules, Touching};
use crate::ship::{Direction, Ship};

/// Under `edges` a place weighs 1 + this × the share of its cells on the border. It puts 39% of
/// the classic fleet's cells there, as in people's fleets.
const BORDER_LIKING_PERCENT: usize = 100;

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
    pub(super) fn meets(&self, other: &Self) -> bool {
        (0..WORDS).fold(0, |shared, word| shared | self.0[word] & other.0[word]) != 0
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
    fn new(board: Board, ship: Ship, touching: Touching, placement: Placement) -> Self {
        let (start, end) = (ship.start(), ship.end());
        let around = (start.row().saturating_sub(1)..=end.row() + 1).flat_map(|row| {
            (start.column().saturating_sub(1)..=end.column() + 1).map(move |c| Cell::new(c, row))
        });
        let denied = around.filter(|&cell| {
            Ship::new(board, cell, Direction::Across, 1)
                .is_some_and(|speck| conflict(ship, speck, touching))
        });
        let weight = if placement == Placement::Edges {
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
    berths: Vec<Berth<WORDS>>,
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
    /// Each ship's index and length. Long ships conflict soonest, so a bad draw ends early.
    longest_first: Vec<(usize, usize)>,
}

impl<const WORDS: usize> Berths<WORDS> {
    pub(super) const CELLS: usize = WORDS * 64;

    pub(super) fn new(rules: &Rules, touching: Touching, placement: Placement) -> Self {
        let (board, fleet) = (rules.board(), rules.fleet().to_vec());
        let kind = |length| {
            if !fleet.contains(&length) {
                return Kind::default();
            }
            let berths: Vec<_> = Ship::all(board, length)
                .map(|ship| Berth::new(board, ship, touching, placement))
                .collect();
            Kind {
                heaviest: berths.iter().map(|berth| berth.weight).max().unwrap_or(1),
                berths,
            }
        };
        let by_length = (0..=board.columns().max(board.rows())).map(kind).collect();
        let mut longest_first: Vec<_> = fleet.iter().copied().enumerate().collect();
        longest_first.sort_by_key(|&(_, length)| Reverse(length));
        Berths {
            by_length,
            fleet,
            longest_first,
        }
    }

    /// Each ship's places, the longest ship's first.
    pub(super) fn longest_first(&self) -> impl Iterator<Item = &[Berth<WORDS>]> {
        self.longest_first
            .iter()
            .map(|&(_, length)| &self.by_length[length].berths[..])
    }

    /// Draws each ship with no regard for the others and starts again at any conflict, so every
    /// legal layout has the same chance.
    pub(super) fn draw_uniform(&self, rng: &mut Rng) -> Layout {
        let mut layout = Layout::blank(self.fleet.len());
        'attempt: loop {
            let mut denied = Mask::EMPTY;
            for &(index, length) in &self.longest_first {
                let berths = &self.by_length[length].berths;
                let berth = &berths[rng.below(berths.len())];
                if berth.body.meets(&denied) {
                    continue 'attempt;
                }
                denied = denied.with(&berth.zone);
                layout.set(index, berth.ship);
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
