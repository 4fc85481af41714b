//! Sampled layouts, each held as the mask of its cells, and the loops that make and filter them.
//!
//! A draw is not tested as it is dealt. It is legal if in the end it has exactly as many cells as the
//! fleet: ships that overlap leave too few, and a ship in another's zone marks the draw with too many.

use bship_core::{Cpu, Mask, Rng, Rules};

use super::counts::{self, CellCounts};
use super::deck::{Deck, Pass};
use super::filter;
use crate::sample::resampling::{COPIES_AT_ONCE, write_copies};

/// The word that marks a draw in which a ship lies too near another.
const SPOILT: u64 = u64::MAX;
/// A larger fleet could not be told from a spoilt draw.
pub(super) const MAX_FLEET_CELLS: usize = SPOILT.count_ones() as usize - 1;

/// A list of layouts.
#[derive(Clone)]
pub(super) struct Layouts<const WORDS: usize> {
    /// The first `len` are the layouts. The rest is spare room, which loops may run over into.
    slots: Vec<[u64; WORDS]>,
    len: usize,
    fleet_cells: u32,
}

impl<const WORDS: usize> Layouts<WORDS> {
    pub fn new(rules: &Rules) -> Self {
        Layouts {
            slots: Vec::new(),
            len: 0,
            fleet_cells: rules.fleet().iter().sum::<usize>() as u32,
        }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn clear(&mut self) {
        self.len = 0;
    }

    pub fn truncate(&mut self, len: usize) {
        self.len = len.min(self.len);
    }

    /// The `count` slots after the last layout.
    #[inline(always)]
    fn spare(&mut self, count: usize) -> &mut [[u64; WORDS]] {
        if self.slots.len() < self.len + count {
            self.grow(self.len + count);
        }
        &mut self.slots[self.len..][..count]
    }

    #[cold]
    fn grow(&mut self, slots: usize) {
        self.slots.resize(slots.next_power_of_two(), [0; WORDS]);
    }

    /// Puts empty masks after the layouts, up to a multiple of `unit`, and returns that multiple.
    fn pad_to_multiple_of(&mut self, unit: usize) -> usize {
        let padded = self.len.next_multiple_of(unit);
        self.spare(padded - self.len).fill([0; WORDS]);
        padded
    }

    pub fn push(&mut self, cells: Mask<WORDS>) {
        self.spare(1)[0] = cells.0;
        self.len += 1;
    }

    /// Makes room for [`push_runs`](Self::push_runs) to add `count` layouts.
    pub fn reserve(&mut self, count: usize) {
        self.spare(count + COPIES_AT_ONCE);
    }

    /// Adds each mask as many times as the number beside it says.
    #[inline(always)]
    pub fn push_runs<'a>(&mut self, runs: impl Iterator<Item = (&'a Mask<WORDS>, usize)>) {
        let slots = &mut self.slots[..];
        let mut next = self.len;
        for (cells, copies) in runs {
            write_copies(slots, next..next + copies, cells.0);
            next += copies;
        }
        self.len = next;
    }

    /// Adds a layout for each placement of the deck that does not conflict with `cells`.
    pub fn push_each_completion(&mut self, cells: Mask<WORDS>, deck: &Deck<WORDS>) {
        let bodies = deck.bodies(0..deck.len());
        let zones = deck.zones(0..deck.len()).unwrap_or(bodies);
        let room = self.spare(deck.len());
        let mut added = 0;
        for (&body, &zone) in bodies.iter().zip(zones) {
            room[added] = (cells | Mask(body)).0;
            added += usize::from(!cells.meets(&Mask(zone)));
        }
        self.len += added;
    }

    /// Adds one ship to each layout from `first` on.
    #[inline(always)]
    pub fn deal(&mut self, first: usize, deck: &Deck<WORDS>, pass: &mut Pass, rng: &mut Rng) {
        let mut waiting = &mut self.slots[first..self.len];
        while !waiting.is_empty() {
            let range = pass.take(waiting.len(), deck.len(), rng);
            let (layouts, rest) = waiting.split_at_mut(range.len());
            let cells = layouts.as_flattened_mut();
            let bodies = deck.bodies(range.clone()).as_flattened();
            match deck.zones(range) {
                None => add_bodies(cells, bodies),
                Some(zones) => add_bodies_or_spoil(cells, bodies, zones.as_flattened()),
            }
            waiting = rest;
        }
    }

    /// Drops the draws from `first` on in which two ships conflict, and keeps the order of the rest.
    #[inline(always)]
    pub fn retain_legal(&mut self, first: usize) {
        let fleet_cells = self.fleet_cells;
        let draws = &mut self.slots[first..self.len];
        let legal = filter::retain_in_order(
            draws,
            #[inline(always)]
            |cells| cells.count() == fleet_cells,
        );
        self.len = first + legal;
    }

    /// Drops the layouts that have a ship on a miss.
    pub fn retain_clear_of(&mut self, cpu: Cpu, misses: Mask<WORDS>) {
        self.pad_to_multiple_of(filter::BATCH);
        self.len = cpu.run(
            #[inline(always)]
            || filter::retain_clear_of(&mut self.slots, self.len, misses),
        );
    }

    /// Leaves at most `wanted` of the layouts from `first` on. Those that go are evenly spaced, and
    /// each has the same chance.
    pub fn thin_evenly(&mut self, first: usize, wanted: usize, rng: &mut Rng) {
        let layouts = &mut self.slots[first..self.len];
        let excess = layouts.len().saturating_sub(wanted);
        if excess == 0 {
            return;
        }

        let offset = rng.fraction();
        let stride = layouts.len() as f64 / excess as f64;
        for index in (0..excess).rev() {
            let dropped = ((f64::from(index as u32) + offset) * stride) as u32 as usize;
            let last = wanted + index;
            layouts[dropped.min(last)] = layouts[last];
        }
        self.len = first + wanted;
    }

    /// Adds the layouts to the counts.
    pub fn count(&mut self, cpu: Cpu, counts: &mut CellCounts) {
        let padded = self.pad_to_multiple_of(counts::BLOCK);
        counts.add(cpu, self.slots[..padded].as_chunks().0, self.len);
    }
}

/// Adds a ship to each layout, word by word, where ships may touch.
#[inline(always)]
fn add_bodies(cells: &mut [u64], bodies: &[u64]) {
    for (cells, body) in cells.iter_mut().zip(bodies) {
        *cells |= body;
    }
}

/// The same where they may not. A word in which a zone meets an earlier ship becomes [`SPOILT`].
#[inline(always)]
fn add_bodies_or_spoil(cells: &mut [u64], bodies: &[u64], zones: &[u64]) {
    for (cells, (body, zone)) in cells.iter_mut().zip(bodies.iter().zip(zones)) {
        *cells |= if *cells & zone == 0 { *body } else { SPOILT };
    }
}
