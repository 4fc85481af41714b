//! Counts where that is cheap, and samples otherwise.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use bship_core::{Cpu, Rng, Ship};

use crate::count::{Counter, Counts};
use crate::position::Position;
use crate::sample::{Estimate, NoLayout, Sampler};

/// How the layouts that fit a position are distributed over the placements.
#[derive(Clone, Debug)]
pub enum Weights<'a> {
    /// The layouts were all counted, and there is at least one.
    Counted(Cow<'a, Counts>),
    /// Counting cost too much, so the layouts were sampled.
    Sampled(Box<Estimate>),
}

impl<'a> Weights<'a> {
    fn counted(counts: Cow<'a, Counts>) -> Result<Self, NoLayout> {
        if counts.total_weight() == 0 {
            return Err(NoLayout::Impossible);
        }
        Ok(Weights::Counted(counts))
    }

    /// The counts, unless the layouts were sampled.
    #[inline]
    pub fn counts(&self) -> Option<&Counts> {
        match self {
            Weights::Counted(counts) => Some(counts),
            Weights::Sampled(_) => None,
        }
    }

    /// The chance of a ship on each cell, in reading order.
    pub fn cell_chances(&self) -> Vec<f64> {
        match self {
            Weights::Counted(counts) => {
                let total = counts.total_weight() as f64;
                let weights = counts.cell_weights();
                weights
                    .into_iter()
                    .map(|weight| weight as f64 / total)
                    .collect()
            }
            Weights::Sampled(estimate) => estimate.any_ship().to_vec(),
        }
    }

    /// The chance that a ship lies on this placement, which has one of the fleet's lengths.
    pub fn placement_chance(&self, ship: Ship) -> f64 {
        match self {
            Weights::Counted(counts) => counts.placement_chance(ship),
            Weights::Sampled(estimate) => estimate.placement_chance(ship),
        }
    }

    /// Copies any borrowed counts, so that the counter that made them can be used again.
    pub fn into_owned(self) -> Weights<'static> {
        match self {
            Weights::Counted(counts) => Weights::Counted(Cow::Owned(counts.into_owned())),
            Weights::Sampled(estimate) => Weights::Sampled(estimate),
        }
    }
}

/// Counts or samples positions under one set of rules, with a fixed effort for each. Threads may
/// share it.
#[derive(Clone)]
pub struct Weigher {
    /// The most steps that a count may take.
    pub budget: u64,
    /// The number of layouts to draw when a count would take more.
    pub samples: usize,
    cpu: Cpu,
    /// It is made when first needed, which under the classic rules is seldom.
    sampler: Arc<OnceLock<Sampler>>,
}

impl Weigher {
    /// A weigher whose sampler uses these instructions.
    pub fn new(cpu: Cpu, budget: u64, samples: usize) -> Weigher {
        Weigher {
            budget,
            samples,
            cpu,
            sampler: Arc::default(),
        }
    }

    /// Weighs a position. It draws from `rng` only if it samples.
    pub fn weigh<'a>(
        &self,
        counter: &'a mut Counter,
        position: &Position,
        rng: &mut Rng,
    ) -> Result<Weights<'a>, NoLayout> {
        if let Some(counts) = counter.count(position, self.budget) {
            return Weights::counted(Cow::Borrowed(counts));
        }
        let sampler = self
            .sampler
            .get_or_init(|| Sampler::on(self.cpu, position.rules()));
        let estimate = sampler.estimate(position, self.samples, rng)?;
        Ok(Weights::Sampled(Box::new(estimate)))
    }

    /// Like [`weigh`](Weigher::weigh), but a position that is slow to count gets a
    /// [sweep](Counter::sweep), which may take seconds and hundreds of megabytes.
    pub fn weigh_or_sweep(
        &self,
        position: &Position,
        rng: &mut Rng,
    ) -> Result<Weights<'static>, NoLayout> {
        let mut counter = Counter::new(position.rules());
        if let Some(counts) = counter.count(position, self.budget / 20) {
            return Weights::counted(Cow::Owned(counts.clone()));
        }
        if let Some(counts) = counter.sweep(position) {
            return Weights::counted(Cow::Owned(counts.clone()));
        }
        let weights = self.weigh(&mut counter, position, rng)?;
        Ok(weights.into_owned())
    }
}
