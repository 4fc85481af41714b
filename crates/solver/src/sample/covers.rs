//! Lists the ways to put ships on all the hits, breadth first.
//!
//! Each hit in turn extends every partial cover by every placement that explains it. When that gives
//! too many, they are resampled without bias, so the weights still estimate those of the full list.

use bship_core::{MAX_SHIPS, Mask, Rng, bits};

use super::ancestry::{Ancestry, Link};
use super::lookahead::{HitPlacement, Lookahead};
use super::masks::{KindPlacements, NO_PLACEMENT, PlacementMasks};
use crate::position::first_ship;

/// Room for this many covers saves most lists from growing.
const INITIAL_CAPACITY: usize = 40;

/// Some of a layout's ships.
#[derive(Clone, Copy)]
pub(super) struct PartialLayout<const WORDS: usize> {
    /// The union of its ships' zones.
    pub(super) denied: Mask<WORDS>,
    /// A bit for each ship of the fleet that it lacks.
    pub(super) unplaced: u32,
}

/// A weighted list of covers.
pub(super) struct Covers<const WORDS: usize> {
    pub(super) partials: Vec<PartialLayout<WORDS>>,
    /// Each is in proportion to the ways to add the cover's free ships, if conflicts are ignored.
    pub(super) weights: Vec<f64>,
    pub(super) ancestry: Ancestry,
}

/// A cover with one more hit explained.
struct Branch {
    link: Link,
    /// The bit of the ship that was placed, if any.
    ship: u32,
    weight: f64,
}

impl<const WORDS: usize> Covers<WORDS> {
    /// Lists the covers. Whenever they grow to more than `max_covers`, they are resampled if there is
    /// an `rng`, and otherwise the result is `None`.
    pub(super) fn list(
        masks: &PlacementMasks<WORDS>,
        kinds: &[KindPlacements],
        lookahead: &Lookahead,
        max_covers: usize,
        mut rng: Option<&mut Rng>,
    ) -> Option<Self> {
        let nothing_placed = PartialLayout {
            denied: Mask::EMPTY,
            unplaced: kinds.iter().map(|kind| kind.ships).sum(),
        };
        let mut covers = Covers {
            partials: Vec::with_capacity(INITIAL_CAPACITY),
            weights: Vec::with_capacity(INITIAL_CAPACITY),
            ancestry: Ancestry::with_capacity(lookahead.hits.len(), 2 * INITIAL_CAPACITY),
        };
        covers.partials.push(nothing_placed);
        covers.weights.push(1.0);

        let mut branches = Vec::with_capacity(INITIAL_CAPACITY);
        let mut open = lookahead.open_worth(0);
        for (turn, &hit) in lookahead.hits.iter().enumerate() {
            if covers
                .partials
                .iter()
                .all(|partial| partial.denied.contains(hit))
            {
                continue;
            }
            // The lookahead matters only to resampling.
            if rng.is_some() {
                let before = std::mem::replace(&mut open, lookahead.open_worth(turn + 1));
                covers.reweigh(kinds, |kind| open[kind] / before[kind]);
            }
            let choices = lookahead.choices_at(turn);
            covers.branch(masks, kinds, hit, choices, &open, &mut branches);
            if branches.len() > max_covers {
                resample(&mut branches, max_covers, rng.as_mut()?);
            }
            covers.follow(masks, &branches);
        }

        let free = lookahead.open_worth(lookahead.hits.len());
        covers.reweigh(kinds, |kind| {
            if kinds[kind].free.is_empty() {
                0.0
            } else {
                free[kind] / open[kind]
            }
        });
        Some(covers)
    }

    /// A bit for each ship that some cover of any weight leaves free; `None` if none has weight.
    pub(super) fn free_ships(&self) -> Option<u32> {
        self.partials
            .iter()
            .zip(&self.weights)
            .filter(|&(_, &weight)| weight > 0.0)
            .map(|(cover, _)| cover.unplaced)
            .reduce(|all, unplaced| all | unplaced)
    }

    /// Multiplies each weight by a factor for each unplaced ship, which depends on its kind.
    fn reweigh(&mut self, kinds: &[KindPlacements], factor_of: impl Fn(usize) -> f64) {
        let mut factors = [1.0; MAX_SHIPS];
        for (index, kind) in kinds.iter().enumerate() {
            for ship in bits(kind.ships) {
                factors[ship] = factor_of(index);
            }
        }
        for (partial, weight) in self.partials.iter().zip(&mut self.weights) {
            for ship in bits(partial.unplaced) {
                *weight *= factors[ship];
            }
        }
    }

    /// Fills `branches` with every way for each cover to explain this hit too. A ship that is placed
    /// trades the `open` worth of its kind for the worth of its placement.
    fn branch(
        &self,
        masks: &PlacementMasks<WORDS>,
        kinds: &[KindPlacements],
        hit: usize,
        choices: &[HitPlacement],
        open: &[f64],
        branches: &mut Vec<Branch>,
    ) {
        branches.clear();
        for (parent, (partial, &weight)) in (0..).zip(self.partials.iter().zip(&self.weights)) {
            let mut add = |placement, ship, weight| {
                let link = Link { parent, placement };
                branches.push(Branch { link, ship, weight });
            };
            // No zone reaches a hit that its ship does not cover, so this hit is covered already.
            if partial.denied.contains(hit) {
                add(NO_PLACEMENT, 0, weight);
                continue;
            }
            for choice in choices {
                let twins = kinds[choice.kind].ships & partial.unplaced;
                if twins != 0 && !masks.get(choice.placement).body.meets(&partial.denied) {
                    let factor = f64::from(twins.count_ones()) * choice.worth / open[choice.kind];
                    add(choice.placement, first_ship(twins), weight * factor);
                }
            }
        }
    }

    /// Replaces the covers with their branches.
    fn follow(&mut self, masks: &PlacementMasks<WORDS>, branches: &[Branch]) {
        let parents = self.partials.len();
        for branch in branches {
            let parent = self.partials[usize::from(branch.link.parent)];
            self.partials.push(PartialLayout {
                denied: parent.denied | masks.get(branch.link.placement).zone,
                unplaced: parent.unplaced & !branch.ship,
            });
        }
        self.partials.drain(..parents);

        self.weights.clear();
        self.weights
            .extend(branches.iter().map(|branch| branch.weight));
        let links = branches.iter().map(|branch| branch.link);
        self.ancestry.add_generation(links);
    }
}

/// Keeps about `max_covers` branches without changing any branch's expected weight (Fearnhead and
/// Clifford's resampling). Those above a threshold stay as they are. The lighter ones get stratified
/// resampling, with one draw for each threshold's worth of weight.
fn resample(branches: &mut Vec<Branch>, max_covers: usize, rng: &mut Rng) {
    let threshold = resampling_threshold(branches, max_covers);

    // The draws are stratified, not systematic: one offset for all of them would take the same branch
    // of every parent.
    let mut offset = rng.fraction();
    let mut until_next = offset * threshold;
    branches.retain_mut(|branch| {
        if branch.weight < threshold {
            until_next -= std::mem::take(&mut branch.weight);
            while until_next < 0.0 {
                let next_offset = rng.fraction();
                until_next += (1.0 - offset + next_offset) * threshold;
                offset = next_offset;
                branch.weight += threshold;
            }
        }
        branch.weight > 0.0
    });
}

/// The weight above which a branch is kept as it is. Any threshold is unbiased, and each pass lowers
/// it towards the one that keeps exactly `max_covers`.
fn resampling_threshold(branches: &[Branch], max_covers: usize) -> f64 {
    const PASSES: usize = 3;

    let mut threshold = f64::INFINITY;
    for _ in 0..PASSES {
        let mut heavy = 0;
        let mut light_weight = 0.0;
        for branch in branches {
            let is_heavy = branch.weight >= threshold;
            heavy += usize::from(is_heavy);
            light_weight += if is_heavy { 0.0 } else { branch.weight };
        }
        threshold = light_weight / max_covers.saturating_sub(heavy).max(1) as f64;
    }
    threshold.max(f64::MIN_POSITIVE)
}
