//! Counts by backtracking: places ships one by one, first on the hits, until few enough are left to
//! weigh at once.
//!
//! Each recursive method takes `frame`, the index in `groups` at which the unplaced ships begin. It
//! returns the weight of the layouts that it found, and adds each placement's share to `out`. A
//! result of `None` means that the steps ran out or a sum overflowed.

use bship_core::{Mask, Rules, Touching};

use super::counts::{CountedKind, Counts, LAYOUT_WEIGHT};
use super::grid::Grid;
use super::last_ships::{Group, LastShips, ships_in};
use crate::Cpu;
use crate::position::Position;

/// A loop gives up once the rest, at its pace so far, would take this many times the steps left.
const GIVE_UP_FACTOR: u64 = 3;

/// A counter for boards of up to `CELLS` cells, which `WORDS` words hold.
pub(super) struct Backtracker<const WORDS: usize, const CELLS: usize> {
    grid: Grid<WORDS>,
    last_ships: LastShips<CELLS>,
    /// A stack of frames. Each holds the ships still to place after one more has been placed.
    groups: Vec<Group<WORDS>>,
    sinkings: Mask<WORDS>,
    steps_left: u64,
}

/// The weight of the layouts on each placement, by kind, direction and start cell.
type WeightTable<const CELLS: usize> = [[[u64; CELLS]; 2]];

/// Counts positions under one set of rules, whatever the board's size.
pub(super) trait DynBacktracker: Send + Sync {
    /// Fills `counts` and returns the steps that it took, unless they or the count are too large.
    fn count(&mut self, position: &Position, budget: u64, counts: &mut Counts) -> Option<u64>;
}

impl<const WORDS: usize, const CELLS: usize> DynBacktracker for Backtracker<WORDS, CELLS> {
    fn count(&mut self, position: &Position, budget: u64, counts: &mut Counts) -> Option<u64> {
        self.sort_into_kinds(position, &mut counts.kinds);
        counts.weights.clear();
        counts.weights.resize(2 * CELLS * counts.kinds.len(), 0);
        let (by_direction, _) = counts.weights.as_chunks_mut();
        let (weights, _) = by_direction.as_chunks_mut();

        let shots = position.masks();
        self.sinkings = shots.sinkings;
        self.steps_left = budget;
        let total = self.place(0, shots.hits, weights)?;
        counts.finish(total)?;
        Some(budget - self.steps_left)
    }
}

impl<const WORDS: usize, const CELLS: usize> Backtracker<WORDS, CELLS> {
    pub fn new(rules: &Rules, cpu: Cpu) -> Self {
        Backtracker {
            grid: Grid::new(rules.board(), rules.touching()),
            last_ships: LastShips::new(cpu),
            groups: Vec::with_capacity(32),
            sinkings: Mask::EMPTY,
            steps_left: 0,
        }
    }

    /// Lists the kinds, and makes the first frame, in which no ship is placed.
    fn sort_into_kinds(&mut self, position: &Position, kinds: &mut Vec<CountedKind>) {
        self.groups.clear();
        kinds.clear();
        for (index, kind) in position.kinds().enumerate() {
            kinds.push(kind.into());
            self.groups.push(Group {
                starts: self.grid.starts(kind.placements),
                kind: index,
                length: kind.placements.length(),
                ships: kind.ships.count_ones() as usize,
            });
        }
    }

    fn last_ships_at_once(&self) -> usize {
        LastShips::<CELLS>::capacity(self.grid.touching)
    }

    fn spend(&mut self, steps: u64) -> Option<()> {
        self.steps_left = self.steps_left.checked_sub(steps)?;
        Some(())
    }

    /// The weight of the ways to place the top frame's ships so that they cover `hits`.
    fn place(
        &mut self,
        frame: usize,
        hits: Mask<WORDS>,
        out: &mut WeightTable<CELLS>,
    ) -> Option<u64> {
        let groups = &self.groups[frame..];
        let ships = ships_in(groups);
        let cells: usize = groups.iter().map(|group| group.ships * group.length).sum();
        if hits.count() as usize > cells {
            return Some(0);
        }

        // Few placements explain a sinking, so taking it first keeps the tree narrow.
        if let Some(cell) = (hits & self.sinkings).members().next() {
            return self.cover(frame, cell, hits, out);
        }

        let few = ships <= self.last_ships_at_once();
        match hits.members().next() {
            None if ships == 0 => Some(LAYOUT_WEIGHT),
            None if few => self.weigh(frame, false, out),
            None => self.place_free_ship(frame, out),
            Some(cell) if few && self.excluding_is_cheaper(frame, cell, hits) => {
                self.exclude(frame, hits, false, out)
            }
            Some(cell) => self.cover(frame, cell, hits, out),
        }
    }

    /// Tries each ship on each placement through an uncovered hit.
    fn cover(
        &mut self,
        frame: usize,
        cell: usize,
        hits: Mask<WORDS>,
        out: &mut WeightTable<CELLS>,
    ) -> Option<u64> {
        let mut total = 0u64;
        for index in frame..self.groups.len() {
            let Group { starts, length, .. } = self.groups[index];
            let through = starts.within(self.grid.through(cell, length));
            for (direction, starts) in through.0.into_iter().enumerate() {
                for start in starts.members() {
                    let found = self.try_ship(frame, index, (direction, start), hits, out)?;
                    total = total.checked_add(found)?;
                }
            }
        }
        Some(total)
    }

    /// With every hit covered, tries everywhere the ship that has the least choice.
    fn place_free_ship(&mut self, frame: usize, out: &mut WeightTable<CELLS>) -> Option<u64> {
        // Twins that are all tried one by one share their choice.
        let looped = ships_in(&self.groups[frame..]) - self.last_ships_at_once();
        let choice = |group: &Group<WORDS>| group.starts.count() as usize / group.ships.min(looped);
        let index = (frame..self.groups.len()).min_by_key(|&index| choice(&self.groups[index]))?;
        let Group { starts, ships, .. } = self.groups[index];
        // The last placements are left to the ship's twins.
        let to_try = u64::from(starts.count()).saturating_sub(ships as u64 - 1);

        let steps_before = self.steps_left;
        let mut total = 0u64;
        let mut tried = 0;
        for (direction, starts) in starts.0.into_iter().enumerate() {
            for start in starts.members() {
                if tried == to_try {
                    return Some(total);
                }
                // Its twins take later placements only, so each layout is met once.
                self.groups[index].starts.0[direction].remove(start);
                let found = self.try_ship(frame, index, (direction, start), Mask::EMPTY, out)?;
                total = total.checked_add(found)?;

                tried += 1;
                let pace =
                    (steps_before - self.steps_left) / (tried * ships as u64 * GIVE_UP_FACTOR);
                if pace.saturating_mul(to_try - tried) > self.steps_left {
                    return None;
                }
            }
        }
        Some(total)
    }

    /// Places one ship of a group, and then the rest.
    fn try_ship(
        &mut self,
        frame: usize,
        index: usize,
        (direction, start): (usize, usize),
        hits: Mask<WORDS>,
        out: &mut WeightTable<CELLS>,
    ) -> Option<u64> {
        let Group { kind, length, .. } = self.groups[index];
        let next = self.groups.len();
        self.spend(((next - frame + 2) * (WORDS + 4)) as u64)?;

        // The next frame has the other ships, with the placements that this one leaves them.
        let ship = self.grid.patch(length, direction, start);
        for other in frame..next {
            let mut group = self.groups[other];
            group.ships -= usize::from(other == index);
            if group.ships > 0 {
                group.starts = self.grid.beside(group.starts, group.length, ship);
                if group.starts.is_empty() {
                    self.groups.truncate(next);
                    return Some(0);
                }
                self.groups.push(group);
            }
        }

        let found = self.place(next, hits & !self.grid.cells(ship), out)?;
        self.groups.truncate(next);
        let weight = &mut out[kind][direction][start];
        *weight = weight.wrapping_add(found);
        Some(found)
    }

    /// Inclusion and exclusion: the layouts that cover a hit are all of them less those that avoid it.
    fn exclude(
        &mut self,
        frame: usize,
        mut hits: Mask<WORDS>,
        subtract: bool,
        out: &mut WeightTable<CELLS>,
    ) -> Option<u64> {
        let Some(cell) = hits.members().next() else {
            return self.weigh(frame, subtract, out);
        };
        hits.remove(cell);
        let all = self.exclude(frame, hits, subtract, out)?;

        let next = self.groups.len();
        self.groups.extend_from_within(frame..);
        for group in &mut self.groups[next..] {
            group.starts = group.starts.without(self.grid.through(cell, group.length));
        }
        let avoiding = self.exclude(next, hits, !subtract, out)?;
        self.groups.truncate(next);
        Some(all - avoiding)
    }

    /// Whether [`exclude`](Self::exclude) should take fewer steps than trying each placement on `cell`.
    fn excluding_is_cheaper(&self, frame: usize, cell: usize, hits: Mask<WORDS>) -> bool {
        let groups = &self.groups[frame..];
        let hits = hits.count();
        let ships = ships_in(groups);
        if self.grid.touching != Touching::Any || ships < 2 || hits > 4 {
            return false;
        }

        let through = |group: &Group<WORDS>| {
            let through = self.grid.through(cell, group.length);
            group.starts.within(through).count()
        };
        let branches: u32 = groups.iter().map(through).sum();
        let cost = |ships| LastShips::<CELLS>::closed_form_cost(ships, groups[0].length);
        let excluding = cost(ships) << hits;
        let branching = cost(ships - 1) * u64::from(branches * (hits + 1)) / 2;
        excluding < branching
    }

    /// Weighs the top frame's ships all at once. They cover no hit.
    fn weigh(&mut self, frame: usize, subtract: bool, out: &mut WeightTable<CELLS>) -> Option<u64> {
        let groups = &self.groups[frame..];
        let cost = if self.grid.touching == Touching::Any {
            let longest = groups.iter().map(|group| group.length).max()?;
            LastShips::<CELLS>::closed_form_cost(ships_in(groups), longest)
        } else {
            let places: u32 = groups.iter().map(|group| group.starts.count()).sum();
            u64::from(places) * (WORDS + 2) as u64
        };
        self.spend(cost)?;

        Some(
            self.last_ships
                .weigh(&self.grid, &self.groups[frame..], subtract, out),
        )
    }
}
