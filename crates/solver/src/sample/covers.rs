//! The ways to put ships on all the hits.

use bship_core::{Cell, Rng};

use super::NoLayout;
use super::berths::{Berths, Kind, Mask, NO_BERTH, index_of};
use super::lineage::{Generation, Lineage, Step};

/// A weight is multiplied by this for each hit that is covered. That favours the ways that have
/// less left to explain, and cancels in the end, when each has covered them all.
const CREDIT_FOR_A_HIT: f64 = 2.0;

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
}

/// A cover with one more hit explained.
struct Branch {
    step: Step,
    /// The bit of the ship that was placed, if any.
    ship: u32,
    weight: f64,
}

impl<const WORDS: usize> Covers<WORDS> {
    /// Lists the covers, or a fair draw of about `most` of them. A draw may come out empty.
    pub(super) fn list(
        berths: &Berths<WORDS>,
        kinds: &[Kind],
        hits: &[Cell],
        most: usize,
        lineage: &mut Lineage,
        rng: &mut Rng,
    ) -> Result<Self, NoLayout> {
        let nothing_placed = Partial {
            denied: Mask::EMPTY,
            unplaced: kinds.iter().map(|kind| kind.ships).sum(),
        };
        let mut covers = Covers {
            partials: vec![nothing_placed],
            weights: vec![1.0],
        };
        let (mut branches, mut is_whole_list) = (Vec::new(), true);
        for hit in hits.iter().map(|&hit| index_of(berths.board, hit)) {
            if (covers.partials.iter()).all(|partial| partial.denied.contains(hit)) {
                continue;
            }
            covers.branch(berths, kinds, hit, &mut branches);
            if branches.len() > most {
                thin(&mut branches, most, rng);
                is_whole_list = false;
            }
            covers = covers.follow(berths, &branches);
            lineage.push(Generation {
                steps: branches.iter().map(|branch| branch.step).collect(),
                is_free: false,
            });
        }
        let never_free = kinds.iter().filter(|kind| kind.free.is_empty());
        let never_free: u32 = never_free.map(|kind| kind.ships).sum();
        for (partial, weight) in covers.partials.iter().zip(&mut covers.weights) {
            if partial.unplaced & never_free != 0 {
                *weight = 0.0;
            }
        }
        if is_whole_list && covers.weights.iter().all(|&weight| weight == 0.0) {
            return Err(NoLayout::Impossible);
        }
        Ok(covers)
    }

    /// Every way for each cover to explain this hit too.
    fn branch(&self, berths: &Berths<WORDS>, kinds: &[Kind], hit: usize, all: &mut Vec<Branch>) {
        let mut choices = Vec::new();
        for kind in kinds {
            for &(berth, hits) in &kind.on_hits {
                if berths.get(berth).body.contains(hit) {
                    let credit = (0..hits).fold(1.0, |credit, _| credit * CREDIT_FOR_A_HIT);
                    // A ship that is placed here no longer has its free places to choose from.
                    choices.push((kind.ships, berth, credit / kind.free.len().max(1) as f64));
                }
            }
        }
        all.clear();
        for (parent, (partial, &weight)) in (0..).zip(self.partials.iter().zip(&self.weights)) {
            let mut add = |berth, ship, weight| {
                let step = Step { parent, berth };
                all.push(Branch { step, ship, weight });
            };
            // No zone reaches a hit that its ship does not cover.
            if partial.denied.contains(hit) {
                add(NO_BERTH, 0, weight);
                continue;
            }
            for &(ships, berth, factor) in &choices {
                let twins = ships & partial.unplaced;
                if twins != 0 && !berths.get(berth).body.meets(&partial.denied) {
                    // The first of equal ships stands for them all.
                    let first = twins & twins.wrapping_neg();
                    add(
                        berth,
                        first,
                        weight * factor * f64::from(twins.count_ones()),
                    );
                }
            }
        }
    }

    fn follow(&self, berths: &Berths<WORDS>, branches: &[Branch]) -> Self {
        let child = |branch: &Branch| {
            let parent = &self.partials[usize::from(branch.step.parent)];
            Partial {
                denied: parent.denied.with(&berths.get(branch.step.berth).zone),
                unplaced: parent.unplaced & !branch.ship,
            }
        };
        Covers {
            partials: branches.iter().map(child).collect(),
            weights: branches.iter().map(|branch| branch.weight).collect(),
        }
    }
}

/// Leaves about `most` branches, and each one's expected weight as it was. Those above a bar stay
/// as they are; a lighter one is raised to the bar or dropped, by lot.
fn thin(branches: &mut Vec<Branch>, most: usize, rng: &mut Rng) {
    // Any bar is fair. Each pass lowers it towards the one that fills all the room.
    const PASSES: usize = 3;
    let mut bar = f64::INFINITY;
    for _ in 0..PASSES {
        let (mut heavy, mut light_weight) = (0, 0.0);
        for branch in branches.iter() {
            heavy += usize::from(branch.weight >= bar);
            light_weight += if branch.weight >= bar {
                0.0
            } else {
                branch.weight
            };
        }
        bar = light_weight / most.saturating_sub(heavy).max(1) as f64;
    }
    let mut until_next = rng.fraction() * bar;
    branches.retain_mut(|branch| {
        if branch.weight >= bar {
            return true;
        }
        until_next -= branch.weight;
        let is_drawn = until_next < 0.0;
        if is_drawn {
            until_next += bar;
            branch.weight = bar;
        }
        is_drawn
    });
}
