//! The result of a count: the weight of the layouts on each placement.

use bship_core::{Board, Cell, Direction, Ship, ships_through};

use super::padded_area;
use crate::Cpu;
use crate::placements::spread;
use crate::position::ShipKind;

/// The weight of one layout, in which twins are not told apart. The closed form does tell its up to
/// four ships apart, and with a weight of 4! the division by their orders is always exact.
pub(super) const LAYOUT_WEIGHT: u64 = 24;

/// How many layouts fit a position. Ships of equal length are told apart.
#[derive(Clone, Debug)]
pub struct Counts {
    pub(super) board: Board,
    pub(super) cpu: Cpu,
    /// The weight of all layouts.
    pub(super) total: u64,
    /// The number of ways to number the twins of a layout.
    pub(super) orders: u128,
    pub(super) kinds: Vec<CountedKind>,
    /// By kind, direction and start cell: the weight of the layouts that have a ship there.
    pub(super) weights: Vec<u64>,
}

/// What the counts remember of one kind of ship.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct CountedKind {
    pub length: usize,
    /// A bit for each of the ships, by its index in the fleet.
    pub ships: u32,
}

impl From<ShipKind<'_>> for CountedKind {
    fn from(kind: ShipKind<'_>) -> CountedKind {
        CountedKind {
            length: kind.placements.length(),
            ships: kind.ships,
        }
    }
}

impl Counts {
    /// The number of layouts that fit; 0 if the shots contradict each other.
    pub fn layouts(&self) -> u128 {
        self.told_apart(self.total)
    }

    /// How many of the layouts have a ship on the cell.
    pub fn at(&self, cell: Cell) -> u128 {
        let weights = self.kinds.iter().enumerate().flat_map(|(index, kind)| {
            ships_through(self.board, kind.length, cell)
                .map(move |ship| self.weight_of(index, ship))
        });
        self.told_apart(weights.sum())
    }

    /// The share of the layouts that have a ship on this placement.
    pub fn placement_chance(&self, ship: Ship) -> f64 {
        let kinds = (0..self.kinds.len()).filter(|&kind| self.kinds[kind].length == ship.length());
        let weight: u64 = kinds.map(|kind| self.weight_of(kind, ship)).sum();
        weight as f64 / self.total as f64
    }

    /// A number in proportion to [`layouts`](Counts::layouts): the scale of the other weights.
    pub fn total_weight(&self) -> u64 {
        self.total
    }

    /// For each cell in reading order, a weight in exact proportion to [`at`](Counts::at).
    pub fn cell_weights(&self) -> Vec<u64> {
        let mut cells = vec![0u64; self.board.area()];
        self.cpu.run(
            #[inline(always)]
            || {
                for (length, weights) in self.placement_weights() {
                    spread(self.board, length, weights, &mut cells);
                }
            },
        );
        cells
    }

    /// For each set of interchangeable ships: their length, and the weight of the layouts that have
    /// one of them on each placement, across and then down, by start cell in reading order.
    #[inline]
    pub fn placement_weights(&self) -> impl Iterator<Item = (usize, [&[u64]; 2])> {
        (0..self.kinds.len()).map(|kind| {
            let weights = [self.weights_of(kind, 0), self.weights_of(kind, 1)];
            (self.kinds[kind].length, weights)
        })
    }

    /// Takes out the layouts of a later position of the same game, which leaves those that give
    /// other answers. That is quicker than counting them.
    ///
    /// # Panics
    ///
    /// If the later shots have told equal ships apart, as only reveal `every-hit` does.
    pub fn subtract(&mut self, later: &Counts) {
        assert_eq!(self.kinds, later.kinds, "other ships are interchangeable");
        self.total -= later.total;
        for (weight, later) in self.weights.iter_mut().zip(&later.weights) {
            *weight -= later;
        }
    }

    /// Sets the total and the orders. Returns `None` if the number of layouts overflows. No weight is
    /// above the total, so no count that can be read overflows either.
    pub(super) fn finish(&mut self, total: u64) -> Option<()> {
        let mut orders = 1u128;
        for kind in &self.kinds {
            for factor in 2..=kind.ships.count_ones() {
                orders = orders.checked_mul(factor.into())?;
            }
        }
        self.total = total;
        self.orders = orders;

        orders.checked_mul((total / LAYOUT_WEIGHT).into())?;
        Some(())
    }

    #[inline]
    fn weights_of(&self, kind: usize, direction: usize) -> &[u64] {
        let first = (2 * kind + direction) * padded_area(self.board);
        &self.weights[first..][..self.board.area()]
    }

    fn weight_of(&self, kind: usize, ship: Ship) -> u64 {
        let down = ship.direction() == Direction::Down;
        self.weights_of(kind, down.into())[self.board.index(ship.start())]
    }

    /// The number of layouts that a weight stands for, with twins told apart.
    fn told_apart(&self, weight: u64) -> u128 {
        u128::from(weight / LAYOUT_WEIGHT) * self.orders
    }
}
