//! The ways to put ships on all the hits.

use bship_core::{MAX_SHIPS, Mask, Rng, bits};

use super::ancestry::{Ancestry, Step};
use super::lookahead::{Choice, Lookahead};
use super::masks::{Kind, NO_PLACEMENT, PlacementMasks};

/// Room for this many saves most lists from growing.
const DEFAULT_COVERS: usize = 40;

/// Some of a layout's ships.
#[derive(Clone, Copy)]
pub(super) struct Partial<const WORDS: usize> {
    pub(super) denied: Mask<WORDS>,
    /// A bit for each ship of the fleet that it lacks.
    pub(super) unplaced: u32,
}

pub(super) struct Covers<const WORDS: usize> {
    pub(super) partials: Vec<Partial<WORDS>>,
    /// In proportion to the ways to add each one's free ships, were there no conflicts.
    pub(super) weights: Vec<f64>,
    pub(super) ancestry: Ancestry,
}

/// A cover with one more hit explained.
struct Branch {
    step: Step,
    /// The bit of the ship that was placed, if any.
    ship: u32,
    weight: f64,
}

impl<const WORDS: usize> Covers<WORDS> {
    /// Lists the covers. Whenever they grow to more than `most`, they are resampled if there is a
    /// stream to `draw` from, and otherwise the result is `None`.
    pub(super) fn list(
        masks: &PlacementMasks<WORDS>,
        kinds: &[Kind],
        lookahead: &Lookahead,
        most: usize,
        mut draw: Option<&mut Rng>,
    ) -> Option<Self> {
        let nothing_placed = Partial {
            denied: Mask::EMPTY,
            unplaced: kinds.iter().map(|kind| kind.ships).sum(),
        };
        let mut covers = Covers {
            partials: Vec::with_capacity(DEFAULT_COVERS),
            weights: Vec::with_capacity(DEFAULT_COVERS),
            ancestry: Ancestry::with_capacity(lookahead.hits.len(), 2 * DEFAULT_COVERS),
        };
        covers.partials.push(nothing_placed);
        covers.weights.push(1.0);
        let mut branches = Vec::with_capacity(DEFAULT_COVERS);
        let mut open = lookahead.open_worth(0);
        for (turn, &hit) in lookahead.hits.iter().enumerate() {
            if (covers.partials.iter()).all(|partial| partial.denied.contains(hit)) {
                continue;
            }
            // The lookahead matters only to a draw.
            if draw.is_some() {
                let before = std::mem::replace(&mut open, lookahead.open_worth(turn + 1));
                covers.reweigh(kinds, |kind| open[kind] / before[kind]);
            }
            covers.branch(
                masks,
                kinds,
                hit,
                lookahead.choices_at(turn),
                &open,
                &mut branches,
            );
            if branches.len() > most {
                resample(&mut branches, most, draw.as_mut()?);
            }
            covers.follow(masks, &branches);
        }
        let free = lookahead.open_worth(lookahead.hits.len());
        covers.reweigh(kinds, |kind| match kinds[kind].free.is_empty() {
            true => 0.0,
            false => free[kind] / open[kind],
        });
        Some(covers)
    }

    /// A bit for each ship that some cover of any weight leaves free; `None` if none has weight.
    pub(super) fn free_ships(&self) -> Option<u32> {
        let covers = self.partials.iter().zip(&self.weights);
        let unplaced = covers
            .filter(|&(_, &weight)| weight > 0.0)
            .map(|(it, _)| it.unplaced);
        unplaced.reduce(|all, unplaced| all | unplaced)
    }

    /// Multiplies each weight by a factor for each unplaced ship, which depends on its kind.
    fn reweigh(&mut self, kinds: &[Kind], factor_of: impl Fn(usize) -> f64) {
        let mut factors = [1.0; MAX_SHIPS];
        for (index, kind) in kinds.iter().enumerate() {
            bits(kind.ships).for_each(|ship| factors[ship] = factor_of(index));
        }
        for (partial, weight) in self.partials.iter().zip(&mut self.weights) {
            bits(partial.unplaced).for_each(|ship| *weight *= factors[ship]);
        }
    }

    /// Every way for each cover to explain this hit too. A ship that is placed trades the `open`
    /// worth of its kind for that of its place.
    fn branch(
        &self,
        masks: &PlacementMasks<WORDS>,
        kinds: &[Kind],
        hit: usize,
        choices: &[Choice],
        open: &[f64],
        branches: &mut Vec<Branch>,
    ) {
        branches.clear();
        for (parent, (partial, &weight)) in (0..).zip(self.partials.iter().zip(&self.weights)) {
            let mut add = |placement, ship, weight| {
                let step = Step { parent, placement };
                branches.push(Branch { step, ship, weight });
            };
            // No zone reaches a hit that its ship does not cover.
            if partial.denied.contains(hit) {
                add(NO_PLACEMENT, 0, weight);
                continue;
            }
            for choice in choices {
                let twins = kinds[choice.kind].ships & partial.unplaced;
                if twins != 0 && !masks.get(choice.placement).body.meets(&partial.denied) {
                    // The first of equal ships stands for them all.
                    let first = twins & twins.wrapping_neg();
                    let factor = f64::from(twins.count_ones()) * choice.worth / open[choice.kind];
                    add(choice.placement, first, weight * factor);
                }
            }
        }
    }

    fn follow(&mut self, masks: &PlacementMasks<WORDS>, branches: &[Branch]) {
        let parents = self.partials.len();
        for branch in branches {
            let parent = self.partials[usize::from(branch.step.parent)];
            self.partials.push(Partial {
                denied: parent.denied | masks.get(branch.step.placement).zone,
                unplaced: parent.unplaced & !branch.ship,
            });
        }
        self.partials.drain(..parents);
        self.weights.clear();
        self.weights
            .extend(branches.iter().map(|branch| branch.weight));
        let steps = branches.iter().map(|branch| branch.step);
        self.ancestry.add_generation(steps);
    }
}

/// Leaves about `most` branches, and each one's expected weight as it was (Fearnhead and Clifford's
/// resampling). Those above a threshold stay as they are. The lighter ones get stratified
/// resampling, with one draw for each threshold's worth of weight.
fn resample(branches: &mut Vec<Branch>, most: usize, rng: &mut Rng) {
    // Any threshold is unbiased. Each pass lowers it towards the one that fills all the room.
    const PASSES: usize = 3;
    let mut threshold = f64::INFINITY;
    for _ in 0..PASSES {
        let (mut heavy, mut light_weight) = (0, 0.0);
        for branch in branches.iter() {
            heavy += usize::from(branch.weight >= threshold);
            light_weight += if branch.weight >= threshold {
                0.0
            } else {
                branch.weight
            };
        }
        threshold = light_weight / most.saturating_sub(heavy).max(1) as f64;
    }
    // Stratified, not systematic: one offset for all would take the same branch of every parent.
    threshold = threshold.max(f64::MIN_POSITIVE);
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
