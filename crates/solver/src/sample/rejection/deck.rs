//! The placements that a free ship may be dealt.

use std::ops::Range;

use bship_core::{Mask, PlacementMask, Rng};

use super::filter;
use super::tables::RejectionTables;
use crate::position::ShotMasks;

/// The placements of one length that cover no shot and lie too near no hit, in the tables' shuffle.
#[derive(Clone, Default)]
pub(super) struct Deck<const WORDS: usize> {
    /// The shots that the deck is up to date with, or `None` before it is first filled.
    shots: Option<ShotMasks<WORDS>>,
    len: usize,
    /// The bodies, twice over, so that a pass may start at any of them. What follows is spare.
    bodies: Vec<[u64; WORDS]>,
    /// The same for the zones. It is empty where ships may touch.
    zones: Vec<[u64; WORDS]>,
}

impl<const WORDS: usize> Deck<WORDS> {
    /// The number of placements.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Takes out the placements that the shots rule out, and keeps the order of the rest.
    #[inline(always)]
    pub fn update(
        &mut self,
        tables: &RejectionTables<WORDS>,
        rank: usize,
        shots: &ShotMasks<WORDS>,
    ) {
        if !self.shots.is_some_and(|before| shots.includes(&before)) {
            self.refill(&tables.lengths[rank].shuffled, tables.may_touch);
        }
        self.shots = Some(*shots);

        if tables.may_touch {
            let bodies = &mut self.bodies[..self.len];
            self.len = filter::retain_in_order(
                bodies,
                #[inline(always)]
                |body| !body.meets(&shots.shot),
            );
        } else {
            self.retain_with_zones(shots);
            self.zones.copy_within(..self.len, self.len);
        }
        self.bodies.copy_within(..self.len, self.len);
    }

    #[inline(always)]
    fn retain_with_zones(&mut self, shots: &ShotMasks<WORDS>) {
        let bodies = &mut self.bodies[..self.len];
        let zones = &mut self.zones[..self.len];
        let mut kept = 0;
        for index in 0..bodies.len() {
            // The next placement overwrites one that is ruled out, which saves a branch.
            let body = bodies[index];
            let zone = zones[index];
            bodies[kept] = body;
            zones[kept] = zone;
            let clashes = (Mask(body) & shots.shot) | (Mask(zone) & shots.hits);
            kept += usize::from(clashes.is_empty());
        }
        self.len = kept;
    }

    fn refill(&mut self, placements: &[PlacementMask<WORDS>], may_touch: bool) {
        self.len = placements.len();
        self.bodies.resize(2 * self.len, [0; WORDS]);
        self.zones
            .resize(if may_touch { 0 } else { 2 * self.len }, [0; WORDS]);
        for (body, placement) in self.bodies.iter_mut().zip(placements) {
            *body = placement.body.0;
        }
        for (zone, placement) in self.zones.iter_mut().zip(placements) {
            *zone = placement.zone.0;
        }
    }

    /// The bodies in a range, which may run on into the deck's second copy.
    #[inline(always)]
    pub fn bodies(&self, range: Range<usize>) -> &[[u64; WORDS]] {
        &self.bodies[range]
    }

    /// The zones in a range, or `None` where ships may touch.
    #[inline(always)]
    pub fn zones(&self, range: Range<usize>) -> Option<&[[u64; WORDS]]> {
        self.zones.get(range)
    }
}

/// One ship's way through its deck. It takes the placements in turn, and starts each pass at random.
/// That gives the chances of independent draws with less noise and less work, as in Latin hypercube
/// sampling.
#[derive(Clone, Copy, Default)]
pub(super) struct Pass {
    next: u16,
    end: u16,
}

impl Pass {
    /// The range of the next placements: at least one, and at most `wanted`.
    #[inline(always)]
    pub fn take(&mut self, wanted: usize, deck_len: usize, rng: &mut Rng) -> Range<usize> {
        if self.next == self.end {
            self.next = rng.below(deck_len) as u16;
            self.end = self.next + deck_len as u16;
        }
        let start = usize::from(self.next);
        let end = usize::from(self.end).min(start + wanted);
        self.next = end as u16;
        start..end
    }
}
