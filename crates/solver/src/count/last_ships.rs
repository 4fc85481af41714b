//! Weighs the last few ships of a layout all at once.

use std::num::Wrapping;

use bship_core::Touching;

use super::clusters::{ClusterShip, Clusters, MAX_CLUSTER_SHIPS};
use super::counts::LAYOUT_WEIGHT;
use super::field::{Lane, update};
use super::grid::{Grid, Starts};
use crate::Cpu;

/// The ships of one kind that have not been placed yet.
#[derive(Clone, Copy)]
pub(super) struct Group<const WORDS: usize> {
    /// The placements that are left to them.
    pub starts: Starts<WORDS>,
    pub kind: usize,
    pub length: usize,
    /// How many they are.
    pub ships: usize,
}

/// Up to this many cells, the ways to place two ships fit in 16 bits, which doubles the lanes.
const NARROW_CELLS: usize = 128;

/// Working space for weighing.
pub(super) struct LastShips<const CELLS: usize> {
    cpu: Cpu,
    /// The closed form on 16-bit and on 32-bit lanes. Each is made when first needed, since a game
    /// whose costly positions are cached may never need it.
    narrow: Option<Clusters<Wrapping<u16>, CELLS>>,
    wide: Option<Clusters<Wrapping<u32>, CELLS>>,
}

impl<const CELLS: usize> LastShips<CELLS> {
    pub fn new(cpu: Cpu) -> Self {
        LastShips {
            cpu,
            narrow: None,
            wide: None,
        }
    }

    /// The most ships that can be weighed at once.
    pub fn capacity(touching: Touching) -> usize {
        match touching {
            Touching::Any => MAX_CLUSTER_SHIPS,
            _ => 2,
        }
    }

    /// The steps that the closed form takes for this number of ships of about this length.
    pub fn closed_form_cost(ships: usize, length: usize) -> u64 {
        let per_16_cells = match ships {
            0 | 1 => 8,
            2 => 24 + 2 * length,
            3 => 80 + 10 * length,
            _ => 500 + 60 * length + 20 * length * length,
        };
        let lanes = 1 + usize::from(CELLS > NARROW_CELLS && ships < MAX_CLUSTER_SHIPS);
        (per_16_cells * lanes * CELLS / 16) as u64
    }

    /// Returns the weight of the ways to place the groups. Adds each placement's share to `weights`, or
    /// subtracts it. The sums in `weights` wrap, so only their final values have to be positive.
    pub fn weigh<const WORDS: usize>(
        &mut self,
        grid: &Grid<WORDS>,
        groups: &[Group<WORDS>],
        subtract: bool,
        weights: &mut [[[u64; CELLS]; 2]],
    ) -> u64 {
        const FACTORIALS: [u64; MAX_CLUSTER_SHIPS + 1] = [1, 1, 2, 6, 24];

        let orders = |group: &Group<WORDS>| FACTORIALS[group.ships];
        let unit = LAYOUT_WEIGHT / groups.iter().map(orders).product::<u64>();
        let columns = grid.board.columns();
        let ships = ships_in(groups);
        let weighing = Weighing {
            grid,
            groups,
            unit,
            subtract,
            weights,
        };

        let ways = if grid.touching != Touching::Any {
            self.cpu.run(
                #[inline(always)]
                || weighing.by_popcount(),
            )
        } else if const { CELLS <= NARROW_CELLS } && ships < MAX_CLUSTER_SHIPS {
            let make = || Clusters::new(columns, MAX_CLUSTER_SHIPS - 1);
            weighing.by_closed_form(self.cpu, self.narrow.get_or_insert_with(make))
        } else {
            let make = || Clusters::new(columns, MAX_CLUSTER_SHIPS);
            weighing.by_closed_form(self.cpu, self.wide.get_or_insert_with(make))
        };
        ways * unit
    }
}

/// The number of ships in the groups.
pub(super) fn ships_in<const WORDS: usize>(groups: &[Group<WORDS>]) -> usize {
    groups.iter().map(|group| group.ships).sum()
}

/// The arguments of one weighing. Its methods return the number of ways to place the ships, with
/// twins told apart.
struct Weighing<'a, const WORDS: usize, const CELLS: usize> {
    grid: &'a Grid<WORDS>,
    groups: &'a [Group<WORDS>],
    /// The weight of one of those ways.
    unit: u64,
    subtract: bool,
    weights: &'a mut [[[u64; CELLS]; 2]],
}

impl<const WORDS: usize, const CELLS: usize> Weighing<'_, WORDS, CELLS> {
    /// Weighs up to four ships that may touch.
    fn by_closed_form<T: Lane>(self, cpu: Cpu, clusters: &mut Clusters<T, CELLS>) -> u64 {
        let board = self.grid.board;
        let mut members = [ClusterShip::default(); MAX_CLUSTER_SHIPS];
        let mut ships = 0;
        for group in self.groups {
            let length = group.length;
            let fitted = |side| if length <= side { length } else { 1 };
            members[ships..][..group.ships].fill(ClusterShip {
                lengths: [fitted(board.columns()), fitted(board.rows())],
                starts: [&group.starts.0[0].0, &group.starts.0[1].0],
                is_twin: true,
            });
            members[ships].is_twin = false;
            ships += group.ships;
        }

        cpu.run(
            #[inline(always)]
            || {
                clusters.expand(&members[..ships]);

                let mut ship = 0;
                let mut ways = 0u64;
                for group in self.groups {
                    // A product of two 32-bit numbers is one vector instruction.
                    let times = u64::from((self.unit * group.ships as u64) as u32);
                    for (direction, weights) in self.weights[group.kind].iter_mut().enumerate() {
                        let found = clusters.weights(ships, ship, direction);
                        let at = |cell: usize| u64::from(found[cell].widen());
                        if self.subtract {
                            update(weights, |cell, old| old.wrapping_sub(at(cell) * times));
                        } else {
                            update(weights, |cell, old| old.wrapping_add(at(cell) * times));
                        }
                        // Each way has the first ship on exactly one placement.
                        if ship == 0 {
                            ways += T::total(&found);
                        }
                    }
                    ship += group.ships;
                }
                ways
            },
        )
    }

    /// Weighs one or two ships that may not touch: for each placement of one, it counts the
    /// placements that are left to the other.
    #[inline(always)]
    fn by_popcount(self) -> u64 {
        let mut ways = 0;
        for (group, other) in self.groups.iter().zip(self.groups.iter().rev()) {
            let alone = self.groups.len() == 1 && group.ships == 1;
            let times = self.unit * group.ships as u64;
            let room_table = self.grid.room_table(group.length, other.length);
            // Either group gives the same total.
            ways = 0;
            for (direction, weights) in self.weights[group.kind].iter_mut().enumerate() {
                let rooms = &room_table[direction][..];
                let other_starts = other.starts;
                for start in group.starts.0[direction].members() {
                    let room = other_starts.within(rooms[start]);
                    let found = if alone { 1 } else { u64::from(room.count()) };
                    weights[start] = weights[start].wrapping_add(found * times);
                    ways += found;
                }
            }
        }
        ways
    }
}
