//! Counts rings, the one cluster of four ships that has a hole in it.
//!
//! Two parallel ships, the rails, are joined by two rungs. The four overlap only at the corners of a
//! rectangle, so they share no common run of cells, and the formula in [`clusters`](super::clusters)
//! misses them.
//!
//! ```text
//! R R x R R x R      R: a rail
//!     r     r        r: a rung
//!   R x R R x        x: a rail and a rung overlap
//! ```

use super::clusters::{ClusterShip, MAX_CLUSTER_SHIPS, Placed};
use super::field::{Lane, Padded};

/// Each way to split four ships into two parallel rails and the two rungs that join them.
const SPLITS: [[usize; 4]; 6] = [
    [0, 1, 2, 3],
    [0, 2, 1, 3],
    [0, 3, 1, 2],
    [1, 2, 0, 3],
    [1, 3, 0, 2],
    [2, 3, 0, 1],
];

/// Working space for counting the rings: two ships across and two down, which cross at the four
/// corners of a rectangle.
pub(super) struct Rings<T, const CELLS: usize> {
    /// By `gap − 1`, ship and direction: the placements that cover a cell and the one `gap` on.
    spans: Vec<[[Padded<T, CELLS>; 2]; MAX_CLUSTER_SHIPS]>,
    /// For each ship, the ways to close a ring on one of its spans; then the pairs of rungs.
    sums: Vec<Padded<T, CELLS>>,
}

impl<T: Lane, const CELLS: usize> Rings<T, CELLS> {
    pub fn new() -> Self {
        Rings {
            spans: Vec::new(),
            sums: Vec::new(),
        }
    }

    /// Adds to `out`, for each placement that `possible` has a 1 for, the rings that contain it.
    #[inline(always)]
    pub fn add(
        &mut self,
        ships: &[ClusterShip; MAX_CLUSTER_SHIPS],
        steps: [isize; 2],
        possible: &[Placed<T, CELLS>],
        out: &mut [Placed<T, CELLS>],
    ) {
        // A rectangle's side is spanned by two ships, so the second longest bounds it.
        let mut lengths = ships.map(|ship| ship.lengths[0].max(ship.lengths[1]));
        lengths.sort_unstable();
        let widest = lengths[MAX_CLUSTER_SHIPS - 2] - 1;
        if self.spans.len() < widest || self.sums.is_empty() {
            self.grow(widest);
        }

        for (ship, member) in ships.iter().enumerate() {
            for (direction, length) in member.lengths.into_iter().enumerate() {
                let starts = &mut self.sums[0];
                let back = -steps[direction];
                starts.update(|cell, _| possible[ship][direction].0[cell]);
                for gap in 1..length.min(widest + 1) {
                    let span = self.spans[gap - 1][ship][direction].cells_mut();
                    starts.window(back, length - gap, span, |_, _, sum| sum);
                }
            }
        }

        for direction in 0..2 {
            for gap in 1..=widest {
                self.close(ships, steps, direction, gap);
                for (ship, member) in ships.iter().enumerate() {
                    let possible = &possible[ship][direction].0;
                    let spans = member.lengths[direction].saturating_sub(gap);
                    let out = &mut out[ship][direction].0;
                    self.sums[ship].window(steps[direction], spans, out, |cell, old, rings| {
                        old + rings * possible[cell]
                    });
                }
            }
        }
    }

    #[cold]
    fn grow(&mut self, widest: usize) {
        self.spans
            .resize(widest, [[Padded::zero(); 2]; MAX_CLUSTER_SHIPS]);
        self.sums.resize(MAX_CLUSTER_SHIPS + 1, Padded::zero());
    }

    /// Fills `sums` for rails that run in this direction, with rungs `gap` apart.
    #[inline(always)]
    fn close(
        &mut self,
        ships: &[ClusterShip; MAX_CLUSTER_SHIPS],
        steps: [isize; 2],
        along: usize,
        gap: usize,
    ) {
        let (rungs, closings) = self.sums.split_last_mut().expect("the space was made");
        for closings in closings.iter_mut() {
            closings.update(|_, _| T::default());
        }

        let aside = 1 - along;
        let far = steps[along] * gap as isize;
        let shorter = |one: usize, other: usize, direction: usize| {
            ships[one].lengths[direction].min(ships[other].lengths[direction])
        };
        for [rail, other_rail, rung, other_rung] in SPLITS {
            if gap >= shorter(rail, other_rail, along) {
                continue;
            }
            for apart in 1..shorter(rung, other_rung, aside) {
                let spans = &self.spans[apart - 1];
                let (one, other) = (&spans[rung][aside], &spans[other_rung][aside]);
                let (one_near, one_far) = (one.shifted(0), one.shifted(far));
                let (other_near, other_far) = (other.shifted(0), other.shifted(far));
                rungs.update(|cell, _| {
                    one_near[cell] * other_far[cell] + other_near[cell] * one_far[cell]
                });

                let shift = steps[aside] * apart as isize;
                let (rungs_after, rungs_before) = (rungs.shifted(0), rungs.shifted(-shift));
                for (ship, opposite) in [(rail, other_rail), (other_rail, rail)] {
                    let opposite = &self.spans[gap - 1][opposite][along];
                    let (after, before) = (opposite.shifted(shift), opposite.shifted(-shift));
                    closings[ship].update(|cell, old| {
                        old + after[cell] * rungs_after[cell] + before[cell] * rungs_before[cell]
                    });
                }
            }
        }
    }
}
