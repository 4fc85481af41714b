//! Exactly uniform layouts of a fleet that is seldom legal when it is drawn whole.
//!
//! The longest few are drawn together, as in any fleet. Each later ship draws a number below a proven
//! bound on the places that can be left to it. It takes the free place of that number, and the whole
//! fleet starts again if there is none. So every legal layout has the same chance, and far fewer draws
//! are lost.

use std::cmp::Reverse;

use super::draw::{PlaceTable, SHIPS_TO_A_DRAW};
use crate::board::Board;
use crate::cpu::Cpu;
use crate::layout::Layout;
use crate::mask::{Mask, PlacementMask};
use crate::rng::Rng;
use crate::rules::{Rules, Touching};
use crate::ship::{Direction, Ship};

/// A draw here costs about as much as this many of a whole fleet.
const COST_OF_A_DRAW: f64 = 4.0;

/// Each later ship's index in the fleet with its bound, the longest first.
fn bounds(rules: &Rules, touching: Touching) -> Vec<(usize, usize)> {
    // Ships that may not touch, each grown by a row and a column, are rectangles that do not overlap
    // on a board that is grown likewise.
    let (board, fleet) = (rules.board(), rules.fleet());
    let margin = usize::from(touching == Touching::None);
    let mut room = (board.columns() + margin) * (board.rows() + margin);
    let mut longest_first: Vec<usize> = (0..fleet.len()).collect();
    longest_first.sort_by_key(|&index| Reverse(fleet[index]));
    let bound = |index: usize| {
        let length = fleet[index];
        let most = |lines, cells| most_starts(room, lines, cells, length, margin);
        let down = most(board.columns(), board.rows()) * usize::from(length > 1);
        let bound = most(board.rows(), board.columns()) + down;
        room = room.saturating_sub((length + margin) * (1 + margin));
        (index, bound)
    };
    Vec::from_iter(longest_first.into_iter().map(bound).skip(SHIPS_TO_A_DRAW))
}

/// The most places along so many lines of so many cells, if all their rectangles lie on `room` cells.
///
/// Starts on `rows` lines and at `columns` places along them number at most `rows × columns`. Their
/// rectangles cover the starts, `tail` more cells on each of those lines, and with a margin one more
/// below each column that they reach (as in the Brunn-Minkowski inequality).
fn most_starts(room: usize, lines: usize, cells: usize, length: usize, margin: usize) -> usize {
    let (tail, mut most) = (length + margin - 1, 0);
    for rows in 1..=lines {
        for columns in 1..=(cells + 1).saturating_sub(length) {
            let starts = room.saturating_sub(tail * rows + margin * (columns + tail));
            most = most.max(starts.min(rows * columns));
        }
    }
    most
}

/// The time that a layout takes with the bounds, as a share of its time without them.
pub(super) fn cost(rules: &Rules, touching: Touching) -> f64 {
    let places = |index: usize| Ship::all(rules.board(), rules.fleet()[index]).count();
    let shares = (bounds(rules, touching).into_iter())
        .map(|(index, bound)| bound as f64 / places(index) as f64);
    shares.product::<f64>() * COST_OF_A_DRAW
}

/// One ship's part in a draw.
struct Turn<const WORDS: usize> {
    index: usize,
    length: usize,
    bound: usize,
    /// Across, then down: the cells on which it can start.
    starts: [Mask<WORDS>; 2],
    /// By direction and start cell, the placement and the cells that it leaves to others.
    places: [Vec<(Ship, Mask<WORDS>)>; 2],
}

pub(super) struct TightFleet<const WORDS: usize> {
    board: Board,
    table: PlaceTable<WORDS>,
    turns: Vec<Turn<WORDS>>,
}

impl<const WORDS: usize> TightFleet<WORDS> {
    pub(super) fn new(rules: &Rules, touching: Touching, table: PlaceTable<WORDS>) -> Self {
        let (board, mut turns) = (rules.board(), Vec::new());
        for (index, bound) in bounds(rules, touching) {
            let mut turn = Turn {
                index,
                length: rules.fleet()[index],
                bound,
                starts: [Mask::EMPTY; 2],
                places: [(); 2].map(|()| vec![(Ship::FILLER, Mask::EMPTY); board.area()]),
            };
            for ship in Ship::all(board, turn.length) {
                let down = usize::from(ship.direction() == Direction::Down);
                let zone = PlacementMask::new(board, touching, ship).zone;
                turn.starts[down].insert(board.index(ship.start()));
                turn.places[down][board.index(ship.start())] = (ship, !zone);
            }
            turns.push(turn);
        }
        TightFleet {
            board,
            table,
            turns,
        }
    }

    pub(super) fn draw(&self, rng: &mut Rng) -> Layout {
        let mut layout = Layout::blank(SHIPS_TO_A_DRAW + self.turns.len());
        Cpu::detect().run(
            #[inline(always)]
            || while self.try_to_place(&mut layout, rng).is_none() {},
        );
        layout
    }

    #[inline(always)]
    fn try_to_place(&self, layout: &mut Layout, rng: &mut Rng) -> Option<()> {
        let mut free = !self.table.draw_longest(layout, rng);
        for turn in &self.turns {
            let (mut starts, mut ahead) = (turn.starts, [free; 2]);
            for _ in 0..turn.length {
                starts = [starts[0] & ahead[0], starts[1] & ahead[1]];
                ahead = [
                    lowered(ahead[0], 1),
                    lowered(ahead[1], self.board.columns()),
                ];
            }
            let (across, number) = (starts[0].count() as usize, rng.below(turn.bound));
            let places = across + starts[1].count() as usize;
            debug_assert!(places <= turn.bound);
            if number >= places {
                return None;
            }
            let down = usize::from(number >= across);
            let start = nth_member(starts[down], (number - down * across) as u32);
            let (ship, left) = turn.places[down][start];
            free = free & left;
            layout.set(turn.index, ship);
        }
        Some(())
    }
}

/// Each member less `by`, which is from 1 to 63.
#[inline(always)]
fn lowered<const WORDS: usize>(mut mask: Mask<WORDS>, by: usize) -> Mask<WORDS> {
    for word in 0..WORDS {
        let above = mask.0.get(word + 1).copied().unwrap_or(0);
        mask.0[word] = mask.0[word] >> by | above << (64 - by);
    }
    mask
}

/// The member that has `rank` lower ones, found by halves with no branch.
#[inline(always)]
fn nth_member<const WORDS: usize>(mask: Mask<WORDS>, mut rank: u32) -> usize {
    let mut passes = |lower: u64| {
        let passes = rank >= lower.count_ones();
        rank -= lower.count_ones() * u32::from(passes);
        usize::from(passes)
    };
    let (mut word, mut bit) = (0, 0);
    for _ in 1..WORDS {
        word += passes(mask.0[word]);
    }
    for half in [32, 16, 8, 4, 2, 1] {
        bit += half * passes(mask.0[word] >> bit & ((1 << half) - 1));
    }
    64 * word + bit
}
