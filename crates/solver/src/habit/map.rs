//! A number for each placement of one length.

use std::ops::{Index, IndexMut};

use bship_core::{Board, Rng, Ship};

use super::Contact;
use crate::placements::{DIRECTIONS, Placements, slot, spread};

/// Sums are taken in this many fixed lanes, so they are the same with vectors and without.
const LANES: usize = 16;

/// A weight or a chance for each placement of one length.
#[derive(Clone, Debug)]
pub struct PlacementMap {
    board: Board,
    length: usize,
    /// The numbers by direction and start cell, padded to whole lanes. They are 0 where the ship would
    /// leave the board.
    values: Vec<f32>,
}

impl PlacementMap {
    /// The map that has `value` of each placement.
    pub fn new(board: Board, length: usize, mut value: impl FnMut(Ship) -> f32) -> PlacementMap {
        let mut map = PlacementMap::zero(board, length);
        for ship in Ship::all(board, length) {
            map[ship] = value(ship);
        }
        map
    }

    /// The map that has 0 for every placement.
    pub fn zero(board: Board, length: usize) -> PlacementMap {
        let values = vec![0.0; (2 * board.area()).next_multiple_of(LANES)];
        PlacementMap {
            board,
            length,
            values,
        }
    }

    /// The ships' length.
    pub fn length(&self) -> usize {
        self.length
    }

    /// The placements.
    pub fn ships(&self) -> impl Iterator<Item = Ship> + Clone + use<> {
        Ship::all(self.board, self.length)
    }

    /// The numbers across and then down, by start cell in reading order.
    pub fn by_direction(&self) -> [&[f32]; 2] {
        let area = self.board.area();
        [&self.values[..area], &self.values[area..2 * area]]
    }

    /// The sum of all numbers.
    #[inline]
    pub fn sum(&self) -> f32 {
        let mut lanes = [0.0; LANES];
        for chunk in self.values.as_chunks::<LANES>().0 {
            for (lane, value) in lanes.iter_mut().zip(chunk) {
                *lane += value;
            }
        }
        lanes.iter().sum()
    }

    /// Scales the numbers so that they add up to `total`, unless all are 0.
    pub fn scale_to(&mut self, total: f32) {
        let sum = self.sum().max(f32::MIN_POSITIVE);
        for value in &mut self.values {
            *value = *value / sum * total;
        }
    }

    /// Multiplies all numbers.
    #[inline]
    pub(super) fn scale(&mut self, factor: f32) {
        for value in &mut self.values {
            *value *= factor;
        }
    }

    /// Adds another map of this length, multiplied by `times`.
    #[inline]
    pub fn add_scaled(&mut self, times: f32, other: &PlacementMap) {
        for (value, other) in self.values.iter_mut().zip(&other.values) {
            *value += times * other;
        }
    }

    /// Adds each placement's number to the cells that it covers, which are in reading order.
    pub fn spread(&self, cells: &mut [f32]) {
        spread(self.board, self.length, self.by_direction(), cells);
    }

    /// Sets the weights to those of `base`, given that `others` lie where they do.
    #[inline]
    pub fn set_beside(&mut self, base: &PlacementMap, others: &[Ship], contact: Contact) {
        self.values.copy_from_slice(&base.values);
        let factors = contact.factors();
        for &other in others {
            self.for_each_near(other, |weight, separation| *weight *= factors[separation]);
        }
    }

    /// Visits the placements that overlap a ship (0), lie along its side (1) or meet its corner (2).
    /// Their starts fill a rectangle: its inside, its sides and its corners.
    #[inline(always)]
    pub fn for_each_near(&mut self, ship: Ship, mut visit: impl FnMut(&mut f32, usize)) {
        let (start, end) = (ship.start(), ship.end());
        let columns = self.board.columns();
        let directions = self.values.chunks_exact_mut(self.board.area());
        for (starts, (width, height)) in directions.zip([(self.length, 1), (1, self.length)]) {
            let left = (start.column() + 1).saturating_sub(width);
            for row in start.row().saturating_sub(height)..self.board.rows().min(end.row() + 2) {
                let separation = usize::from(row + height == start.row() || row > end.row());
                let line = &mut starts[row * columns..][..columns];
                for value in &mut line[left..=end.column()] {
                    visit(value, separation);
                }
                for column in [left.wrapping_sub(1), end.column() + 1] {
                    if let Some(value) = line.get_mut(column) {
                        visit(value, separation + 1);
                    }
                }
            }
        }
    }

    /// Draws a placement in proportion to the weights. Returns `None` if all are 0.
    pub fn draw(&self, rng: &mut Rng) -> Option<Ship> {
        let mut left = rng.fraction() * f64::from(self.sum());
        let passed = self.values.iter().position(|&weight| {
            left -= f64::from(weight);
            left < 0.0
        });
        // Rounding may leave a little over, which goes to the last placement that has a weight.
        let index = passed.or_else(|| self.values.iter().rposition(|&weight| weight > 0.0))?;

        let area = self.board.area();
        let start = self.board.cell(index % area);
        let direction = DIRECTIONS[index / area];
        Ship::new(self.board, start, direction, self.length)
    }

    /// The map with 0 on all but these placements.
    pub(super) fn only(&self, possible: &Placements) -> PlacementMap {
        let mut map = self.clone();
        let starts = DIRECTIONS.map(|direction| &possible.starts(direction)[..self.board.rows()]);
        let lines = map.values.chunks_exact_mut(self.board.columns());
        for (line, starts) in lines.zip(starts.into_iter().flatten()) {
            for (column, value) in line.iter_mut().enumerate() {
                // Multiplying the bits by 0 or 1 needs no branch.
                *value = f32::from_bits(value.to_bits() * ((starts >> column) & 1));
            }
        }
        map
    }
}

impl Index<Ship> for PlacementMap {
    type Output = f32;
    #[inline]
    fn index(&self, ship: Ship) -> &f32 {
        &self.values[slot(self.board, ship)]
    }
}

impl IndexMut<Ship> for PlacementMap {
    #[inline]
    fn index_mut(&mut self, ship: Ship) -> &mut f32 {
        &mut self.values[slot(self.board, ship)]
    }
}
