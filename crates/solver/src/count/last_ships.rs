//! Weighs the last few ships of a layout all at once.

use std::num::Wrapping;

use bship_core::Touching;

use super::clusters::{Clusters, MAX_CLUSTER_SHIPS, Member};
use super::counts::UNIT;
use super::field::{Lane, update};
use super::grid::{Grid, Starts};
use crate::Cpu;

/// Interchangeable ships that have not been placed yet.
#[derive(Clone, Copy)]
pub(super) struct Group<const WORDS: usize> {
    pub starts: Starts<WORDS>,
    pub kind: usize,
    pub length: usize,
    pub ships: usize,
}

/// Up to this many cells, the ways to place two ships fit in 16 bits, which doubles the lanes.
const NARROW_CELLS: usize = 128;

pub(super) struct LastShips<const CELLS: usize> {
    cpu: Cpu,
    /// Both are made when first needed, since a game whose costly positions are cached needs less.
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

    /// The steps that the closed form takes for so many ships of about this length.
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

    /// Finds the weight of the ways to place the groups, and adds each placement's to `weights`, or
    /// takes it away. `weights` wraps, so only the end result has to be positive.
    pub fn weigh<const WORDS: usize>(
        &mut self,
        grid: &Grid<WORDS>,
        groups: &[Group<WORDS>],
        subtract: bool,
        weights: &mut [[[u64; CELLS]; 2]],
    ) -> u64 {
        let orders = |group: &Group<WORDS>| [1, 1, 2, 6, 24][group.ships];
        let unit = UNIT / groups.iter().map(orders).product::<u64>();
        let (columns, ships) = (grid.board.columns(), ships_in(groups));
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

pub(super) fn ships_in<const WORDS: usize>(groups: &[Group<WORDS>]) -> usize {
    groups.iter().map(|group| group.ships).sum()
}

/// One call's arguments. Its methods return the ways to place the ships, told apart.
struct Weighing<'a, const WORDS: usize, const CELLS: usize> {
    grid: &'a Grid<WORDS>,
    groups: &'a [Group<WORDS>],
    unit: u64,
    subtract: bool,
    weights: &'a mut [[[u64; CELLS]; 2]],
}

impl<const WORDS: usize, const CELLS: usize> Weighing<'_, WORDS, CELLS> {
    fn by_closed_form<T: Lane>(self, cpu: Cpu, clusters: &mut Clusters<T, CELLS>) -> u64 {
        let mut members = [Member::default(); MAX_CLUSTER_SHIPS];
        let (board, mut ships) = (self.grid.board, 0);
        for group in self.groups {
            let fitted = |side| {
                if group.length <= side {
                    group.length
                } else {
                    1
                }
            };
            members[ships..][..group.ships].fill(Member {
                lengths: [fitted(board.columns()), fitted(board.rows())],
                starts: [&group.starts.0[0].0, &group.starts.0[1].0],
            });
            ships += group.ships;
        }
        cpu.run(
            #[inline(always)]
            || {
                clusters.expand(&members[..ships]);
                let (mut ship, mut ways) = (0, 0u64);
                for group in self.groups {
                    let times = u64::from((self.unit * group.ships as u64) as u32);
                    for (direction, weights) in self.weights[group.kind].iter_mut().enumerate() {
                        let found = clusters.weights(ships, ship, direction);
                        let at = |cell: usize| u64::from(found[cell].widen());
                        if self.subtract {
                            update(weights, |cell, old| old.wrapping_sub(at(cell) * times));
                        } else {
                            update(weights, |cell, old| old.wrapping_add(at(cell) * times));
                        }
                        if ship == 0 {
                            ways += (0..CELLS).map(at).fold(0, u64::wrapping_add);
                        }
                    }
                    ship += group.ships;
                }
                ways
            },
        )
    }

    /// For one or two ships, under any touching rule.
    #[inline(always)]
    fn by_popcount(self) -> u64 {
        let mut ways = 0;
        for (group, other) in self.groups.iter().zip(self.groups.iter().rev()) {
            let alone = self.groups.len() == 1 && group.ships == 1;
            let times = self.unit * group.ships as u64;
            ways = 0;
            for (direction, weights) in self.weights[group.kind].iter_mut().enumerate() {
                for start in group.starts.0[direction].members() {
                    let ship = self.grid.patch(group.length, direction, start);
                    let room = self.grid.beside(other.starts, other.length, ship);
                    let found = if alone { 1 } else { u64::from(room.count()) };
                    weights[start] = weights[start].wrapping_add(found * times);
                    ways += found;
                }
            }
        }
        ways
    }
}
