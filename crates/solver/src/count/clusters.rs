//! A closed form for up to four ships that may touch but not overlap.
//!
//! Inclusion and exclusion over the pairs that overlap writes a count as a sum of products over
//! connected clusters of ships (Mayer's expansion). Two facts make each cluster a few shifted sums:
//!
//! - Straight ships that overlap in pairs share a run of cells, and a run's cells less its edges
//!   (pairs of adjacent cells) number exactly 1.
//! - The only other cycle that four ships can form is a ring around a rectangle; see [`Rings`].
//!
//! Take polynomials with one variable for each ship and no squares, so that a coefficient belongs
//! to a set of ships. Let `u(a)` sum the clusters that contain placement `a`, and `P(x)` sum `u`
//! over the placements that cover a cell or an edge `x`. Then, rings aside,
//!
//! ```text
//! u(a) = exp(Σ log(1 − P) over a's cells − Σ log(1 − P) over a's edges)
//! ```
//!
//! and each set's coefficient needs only those of smaller sets.

use super::field::{Field, Lane, Padded, update};
use super::rings::Rings;

pub(super) const MAX_CLUSTER_SHIPS: usize = 4;

/// A set of ships, one bit for each.
type ShipSet = usize;

/// One ship, as the closed form sees it.
#[derive(Clone, Copy, Default)]
pub(super) struct ClusterShip<'a> {
    /// Its length across and down, or 1 in a direction in which it does not fit.
    pub lengths: [usize; 2],
    /// The bits of its start cells, across and down.
    pub starts: [&'a [u64]; 2],
    /// Whether an earlier ship is its twin. Its own weights are then not worked out.
    pub is_twin: bool,
}

/// Values on the cells, on the edges across and on the edges down.
type Faces<T, const CELLS: usize> = [Field<T, CELLS>; 3];
/// Values on the placements across and down, by their start cells.
pub(super) type Placed<T, const CELLS: usize> = [Field<T, CELLS>; 2];

/// Working space. `T` must hold the number of ways to place all ships but one.
pub(super) struct Clusters<T, const CELLS: usize> {
    /// The distance in reading order from one cell of a ship to the next, across and down.
    steps: [isize; 2],
    /// `P`, by set.
    cover: Vec<Faces<T, CELLS>>,
    /// `−log(1 − P)`, by set.
    logs: Vec<Faces<T, CELLS>>,
    /// The exponent in `u`, by `slot`.
    exponents: Vec<Placed<T, CELLS>>,
    /// `u`, by `slot`.
    rooted: Vec<Placed<T, CELLS>>,
    /// Scratch fields that can be read shifted.
    shifting: Box<[Padded<T, CELLS>; 3]>,
    /// The ways to place each set, as far as `T` holds them.
    ways: [T; 1 << MAX_CLUSTER_SHIPS],
    rings: Rings<T, CELLS>,
}

/// Where a ship's term for a set of other ships is kept.
#[inline(always)]
fn slot(ship: usize, others: ShipSet) -> usize {
    // The ship's own bit is always clear, so it is squeezed out.
    let below = (1 << ship) - 1;
    let squeezed = (others & below) | ((others >> 1) & !below);
    squeezed * MAX_CLUSTER_SHIPS + ship
}

/// The subsets of a set that hold its first ship, from the whole set down.
#[inline(always)]
fn leading_parts(set: ShipSet) -> impl Iterator<Item = ShipSet> {
    let first = set & set.wrapping_neg();
    subsets(set ^ first).map(move |part| part | first)
}

/// All subsets of a set, from the whole set down to the empty one.
#[inline(always)]
fn subsets(set: ShipSet) -> impl Iterator<Item = ShipSet> {
    std::iter::successors(Some(set), move |&part| Some(part.checked_sub(1)? & set))
}

impl<T: Lane, const CELLS: usize> Clusters<T, CELLS> {
    pub fn new(columns: usize, ships: usize) -> Self {
        let sets = 1 << ships;
        let slots = MAX_CLUSTER_SHIPS << (ships - 1);
        Clusters {
            steps: [1, columns as isize],
            cover: vec![[Field::zero(); 3]; sets],
            logs: vec![[Field::zero(); 3]; sets],
            exponents: vec![[Field::zero(); 2]; slots],
            rooted: vec![[Field::zero(); 2]; slots],
            shifting: Box::new([Padded::zero(); 3]),
            ways: [T::of(1); 1 << MAX_CLUSTER_SHIPS],
            rings: Rings::new(),
        }
    }

    /// Works out the clusters of these ships, for [`weights`](Self::weights) to read.
    #[inline(always)]
    pub fn expand(&mut self, ships: &[ClusterShip]) {
        let all: ShipSet = (1 << ships.len()) - 1;
        for (ship, member) in ships.iter().enumerate() {
            for direction in 0..2 {
                self.rooted[slot(ship, 0)][direction].spread(member.starts[direction]);
            }
        }

        // For each set, the number of clusters that consist of exactly its ships.
        let mut connected = [T::default(); 1 << MAX_CLUSTER_SHIPS];
        for set in 1..all {
            // The set of all ships but one serves only the weights of that one.
            let outside = all ^ set;
            if outside.is_power_of_two() && ships[outside.trailing_zeros() as usize].is_twin {
                continue;
            }

            let first = set.trailing_zeros() as usize;
            let [across, down] = &self.rooted[slot(first, set ^ (1 << first))];
            connected[set] = across.sum_with(down);
            self.ways[set] = leading_parts(set).fold(T::default(), |sum, part| {
                sum + connected[part] * self.ways[set ^ part]
            });

            self.find_cover(ships, set);
            self.find_log(set);
            for (ship, member) in ships.iter().enumerate() {
                if set & (1 << ship) == 0 {
                    self.find_rooted(ship, member, set);
                }
            }
        }

        if let Ok(four) = ships.try_into() {
            let (alone, rest) = self.rooted.split_at_mut(MAX_CLUSTER_SHIPS);
            let with_all = &mut rest[slot(0, all ^ 1) - MAX_CLUSTER_SHIPS..];
            self.rings.add(four, self.steps, alone, with_all);
        }
    }

    /// Computes a set's coefficient of `P`.
    #[inline(always)]
    fn find_cover(&mut self, ships: &[ClusterShip], set: ShipSet) {
        let [cells, edges @ ..] = &mut self.cover[set];
        for (direction, edges) in edges.iter_mut().enumerate() {
            // Multiplying by 0 for the first ship clears the old values without a pass of its own.
            let mut keep = T::of(0);
            for (ship, member) in ships.iter().enumerate() {
                if set & (1 << ship) == 0 {
                    continue;
                }
                let rooted = &self.rooted[slot(ship, set ^ (1 << ship))][direction];
                let back = -self.steps[direction];
                let inner = member.lengths[direction] - 1;
                let padded = &mut self.shifting[direction];
                padded.update(|cell, _| rooted.0[cell]);
                padded.window(back, inner, &mut edges.0, |_, old, sum| old * keep + sum);

                // Every cell of a ship starts one of its edges, except the last.
                let last = padded.shifted(back * inner as isize);
                let keep_cells = if direction == 0 { keep } else { T::of(1) };
                cells.update(|cell, old| old * keep_cells + last[cell]);
                keep = T::of(1);
            }
        }
        cells.update(|cell, old| old + edges[0].0[cell] + edges[1].0[cell]);
    }

    /// Computes a set's coefficient of `−log(1 − P)`. It leaves in `shifting` what `find_rooted` sums:
    /// the log on the cells less that on the edges across, the same for down, and the log on the cells.
    #[inline(always)]
    fn find_log(&mut self, set: ShipSet) {
        let (smaller, [log, ..]) = self.logs.split_at_mut(set) else {
            unreachable!("each set has a log")
        };
        for (face, log) in log.iter_mut().enumerate() {
            let cover = &self.cover[set][face];
            log.update(|cell, _| cover.0[cell]);
            for part in leading_parts(set).skip(1) {
                log.add_product(&smaller[part][face], &self.cover[set ^ part][face]);
            }
        }

        let [cells, across, down] = &*log;
        self.shifting[0].update(|cell, _| cells.0[cell] - across.0[cell]);
        self.shifting[1].update(|cell, _| cells.0[cell] - down.0[cell]);
        self.shifting[2].update(|cell, _| cells.0[cell]);
    }

    /// Computes a set's coefficient of `u`, for the placements of a ship outside the set.
    #[inline(always)]
    fn find_rooted(&mut self, ship: usize, member: &ClusterShip, set: ShipSet) {
        let (smaller, [rooted, ..]) = self.rooted.split_at_mut(slot(ship, set)) else {
            unreachable!("each slot has a term")
        };
        for (direction, rooted) in rooted.iter_mut().enumerate() {
            let step = self.steps[direction];
            let inner = member.lengths[direction] - 1;
            let last = self.shifting[2].shifted(step * inner as isize);
            let exponent = &mut self.exponents[slot(ship, set)][direction];
            self.shifting[direction].window(step, inner, &mut exponent.0, |cell, _, sum| {
                T::default() - sum - last[cell]
            });

            let alone = &smaller[slot(ship, 0)][direction];
            rooted.update(|cell, _| exponent.0[cell] * alone.0[cell]);
            for part in leading_parts(set).skip(1) {
                let exponent = &self.exponents[slot(ship, part)][direction];
                rooted.add_product(exponent, &smaller[slot(ship, set ^ part)][direction]);
            }
        }
    }

    /// For each placement of one of the expanded ships, the ways to place the others beside it. Of
    /// twins, it must be the first.
    #[inline(always)]
    pub fn weights(&self, ships: usize, ship: usize, direction: usize) -> [T; CELLS] {
        let others: ShipSet = ((1 << ships) - 1) ^ (1 << ship);
        let mut weights = self.rooted[slot(ship, others)][direction].0;
        for cluster in subsets(others).skip(1) {
            let rooted = &self.rooted[slot(ship, cluster)][direction];
            let ways = self.ways[others ^ cluster];
            update(&mut weights, |cell, old| old + rooted.0[cell] * ways);
        }
        weights
    }
}
