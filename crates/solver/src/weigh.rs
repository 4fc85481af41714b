//! Counts where that is cheap, and samples otherwise.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use bship_core::{Cpu, Rng, Ship};

use crate::count::{Counter, Counts};
use crate::position::Position;
use crate::sample::{Estimate, NoLayout, Sampler};

/// How the layouts that fit a position lie.
#[derive(Clone, Debug)]
pub enum Weights<'a> {
    /// All were counted, and there is at least one.
    Counted(Cow<'a, Counts>),
    /// Counting cost too much.
    Sampled(Box<Estimate>),
}

impl<'a> Weights<'a> {
    fn counted(counts: Cow<'a, Counts>) -> Result<Self, NoLayout> {
        match counts.total_weight() {
            0 => Err(NoLayout::Impossible),
            _ => Ok(Weights::Counted(counts)),
        }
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
                let (weights, total) = (counts.cell_weights(), counts.total_weight() as f64);
                weights.into_iter().map(|it| it as f64 / total).collect()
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

    /// Frees the counter that made the counts.
    pub fn into_owned(self) -> Weights<'static> {
        match self {
            Weights::Counted(counts) => Weights::Counted(Cow::Owned(counts.into_owned())),
            Weights::Sampled(estimate) => Weights::Sampled(estimate),
        }
    }
}

/// The effort to spend on each position of one set of rules. Threads may share it.
#[derive(Clone)]
pub struct Weigher {
    /// The most steps that a count may take.
    pub budget: u64,
    /// The layouts to draw if that is not enough.
    pub samples: usize,
    cpu: Cpu,
    /// Made when first needed, which under the classic rules is seldom.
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
        match counter.count(position, self.budget) {
            Some(counts) => Weights::counted(Cow::Borrowed(counts)),
            None => {
                let sampler =
                    (self.sampler).get_or_init(|| Sampler::on(self.cpu, position.rules()));
                let estimate = sampler.estimate(position, self.samples, rng)?;
                Ok(Weights::Sampled(Box::new(estimate)))
            }
        }
    }

    /// The same, but a position that is slow to count gets a [sweep](Counter::sweep), which may take
    /// seconds and hundreds of megabytes.
    pub fn weigh_or_sweep(
        &self,
        position: &Position,
        rng: &mut Rng,
    ) -> Result<Weights<'static>, NoLayout> {
        let mut counter = Counter::new(position.rules());
        let counted = counter.count(position, self.budget / 20).cloned();
        match counted.or_else(|| counter.sweep(position).cloned()) {
            Some(counts) => Weights::counted(Cow::Owned(counts)),
            None => self
                .weigh(&mut counter, position, rng)
                .map(Weights::into_owned),
        }
    }
}
