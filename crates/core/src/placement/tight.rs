//! Exactly uniform layouts of a fleet that is seldom legal when it is drawn whole.
//!
//! The longest few ships are drawn together by rejection sampling, as in any fleet. Each later ship
//! draws a number below a proven upper bound on how many placements can be free for it. It takes the
//! free placement with that number, and the whole fleet starts again if there is none. The bounds do not
//! depend on where the earlier ships lie, so every legal layout has the same chance. They are well below
//! the number of all placements, so far fewer draws are rejected.

use super::draw::{FleetTable, SHIPS_PER_DRAW, longest_first};
use crate::board::Board;
use crate::cpu::Cpu;
use crate::layout::Layout;
use crate::mask::{Mask, PlacementTable};
use crate::rng::Rng;
use crate::rules::{Rules, Touching};
use crate::ship::{Direction, Ship};

/// One attempt here costs about as much as this many attempts of plain rejection sampling.
const ATTEMPT_COST: f64 = 4.0;

/// For each ship after the first batch, from the longest: its index in the fleet, and the upper bound
/// on its free placements.
fn bounds(rules: &Rules, touching: Touching) -> Vec<(usize, usize)> {
    // If ships may not touch, grow each of them and the board by one row and one column. The ships
    // then become rectangles that merely must not overlap.
    let margin = usize::from(touching == Touching::None);
    let board = rules.board();
    let mut room = (board.columns() + margin) * (board.rows() + margin);

    let mut bounds = Vec::new();
    for index in longest_first(rules.fleet()) {
        let length = rules.fleet()[index];
        let mut bound = max_starts(room, board.rows(), board.columns(), length, margin);
        if length > 1 {
            bound += max_starts(room, board.columns(), board.rows(), length, margin);
        }
        bounds.push((index, bound));
        room = room.saturating_sub((length + margin) * (1 + margin));
    }
    bounds.into_iter().skip(SHIPS_PER_DRAW).collect()
}

/// An upper bound on the free placements in one direction. The board has `lines` lines of `cells` cells
/// in that direction, and the rectangles of all free placements must lie within `room` cells.
///
/// Suppose that their start cells use `rows` lines and `columns` positions along a line. Then there are
/// at most `rows × columns` of them. Their rectangles cover the start cells, `tail` more cells on each
/// of those lines, and with a margin one more below each column that they reach (as in the
/// Brunn-Minkowski inequality).
fn max_starts(room: usize, lines: usize, cells: usize, length: usize, margin: usize) -> usize {
    let tail = length + margin - 1;
    let mut bound = 0;
    for rows in 1..=lines {
        for columns in 1..=(cells + 1).saturating_sub(length) {
            let starts = room.saturating_sub(tail * rows + margin * (columns + tail));
            bound = bound.max(starts.min(rows * columns));
        }
    }
    bound
}

/// The time that a layout takes with this sampler, as a share of its time with plain rejection.
pub(super) fn relative_cost(rules: &Rules, touching: Touching) -> f64 {
    let mut share = 1.0;
    for (index, bound) in bounds(rules, touching) {
        let placements = Ship::all(rules.board(), rules.fleet()[index]).count();
        share *= bound as f64 / placements as f64;
    }
    share * ATTEMPT_COST
}

/// A ship that is placed after the first batch. In each pair, across comes before down.
struct LaterShip<const WORDS: usize> {
    /// Its index in the fleet.
    index: usize,
    length: usize,
    bound: usize,
    /// The cells on which it can start on an empty board.
    starts: [Mask<WORDS>; 2],
    /// By start cell, the placement and the cells that it leaves free for others.
    placements: [Vec<(Ship, Mask<WORDS>)>; 2],
}

impl<const WORDS: usize> LaterShip<WORDS> {
    fn new(rules: &Rules, touching: Touching, index: usize, bound: usize) -> Self {
        let board = rules.board();
        let length = rules.fleet()[index];

        let unused = vec![(Ship::FILLER, Mask::EMPTY); board.area()];
        let mut placements = [unused.clone(), unused];
        let mut starts = [Mask::EMPTY; 2];
        for (ship, mask) in PlacementTable::new(board, touching, length).iter() {
            let down = usize::from(ship.direction() == Direction::Down);
            let start = board.index(ship.start());
            starts[down].insert(start);
            placements[down][start] = (ship, !mask.zone);
        }
        LaterShip {
            index,
            length,
            bound,
            starts,
            placements,
        }
    }
}

/// The sampler for one fleet.
pub(super) struct TightFleet<const WORDS: usize> {
    board: Board,
    table: FleetTable<WORDS>,
    later_ships: Vec<LaterShip<WORDS>>,
}

impl<const WORDS: usize> TightFleet<WORDS> {
    pub(super) fn new(rules: &Rules, touching: Touching, table: FleetTable<WORDS>) -> Self {
        let later_ships = bounds(rules, touching)
            .into_iter()
            .map(|(index, bound)| LaterShip::new(rules, touching, index, bound))
            .collect();
        TightFleet {
            board: rules.board(),
            table,
            later_ships,
        }
    }

    pub(super) fn draw(&self, rng: &mut Rng) -> Layout {
        let mut layout = Layout::blank(SHIPS_PER_DRAW + self.later_ships.len());
        Cpu::detect().run(
            #[inline(always)]
            || while !self.try_to_place(&mut layout, rng) {},
        );
        layout
    }

    /// Makes one attempt, and returns whether every ship was placed.
    #[inline(always)]
    fn try_to_place(&self, layout: &mut Layout, rng: &mut Rng) -> bool {
        let mut free = !self.table.draw_longest(layout, rng);
        for later in &self.later_ships {
            // Shift-and: keep the starts from which each of the ship's cells is free.
            let mut starts = later.starts;
            let mut ahead = [free; 2];
            for _ in 0..later.length {
                starts = [starts[0] & ahead[0], starts[1] & ahead[1]];
                ahead = [
                    shift_right(ahead[0], 1),
                    shift_right(ahead[1], self.board.columns()),
                ];
            }

            let across = starts[0].count() as usize;
            let number = rng.below(later.bound);
            let free_placements = across + starts[1].count() as usize;
            debug_assert!(free_placements <= later.bound);
            if number >= free_placements {
                return false;
            }

            let down = usize::from(number >= across);
            let start = nth_member(starts[down], (number - down * across) as u32);
            let (ship, left_free) = later.placements[down][start];
            free = free & left_free;
            layout.set(later.index, ship);
        }
        true
    }
}

/// Shifts the mask as one long number, which lowers each member by `by`. That must be from 1 to 63.
#[inline(always)]
fn shift_right<const WORDS: usize>(mut mask: Mask<WORDS>, by: usize) -> Mask<WORDS> {
    for word in 0..WORDS {
        let above = mask.0.get(word + 1).copied().unwrap_or(0);
        mask.0[word] = mask.0[word] >> by | above << (64 - by);
    }
    mask
}

/// The member that has `rank` lower ones. This is the "select" operation on a bit vector, done as a
/// branchless binary search on population counts.
#[inline(always)]
fn nth_member<const WORDS: usize>(mask: Mask<WORDS>, mut rank: u32) -> usize {
    // Returns 1 if the member lies above these bits, and then takes their count off the rank.
    let mut skip = |lower: u64| {
        let is_above = rank >= lower.count_ones();
        rank -= lower.count_ones() * u32::from(is_above);
        usize::from(is_above)
    };

    let mut word = 0;
    for _ in 1..WORDS {
        word += skip(mask.0[word]);
    }
    let mut bit = 0;
    for half in [32, 16, 8, 4, 2, 1] {
        bit += half * skip(mask.0[word] >> bit & ((1 << half) - 1));
    }
    64 * word + bit
}
