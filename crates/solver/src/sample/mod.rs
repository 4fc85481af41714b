//! Estimates the chances from whole layouts that fit the shots, under any rules.
//!
//! Rejection sampling stalls as soon as there are a few hits, or many ships. So many partial
//! layouts grow here together, one ship at a time (sequential Monte Carlo):
//!
//! 1. [`covers`] puts ships on the hits in every possible way, and resamples the ways only when
//!    they are too many.
//! 2. [`particles`] shares the particles among the covers by weight, then adds each free ship at
//!    random. One that meets a conflict drops out; when few are left, they are resampled.
//!
//! Neither step favours one layout over another, so the estimate converges to the exact chances,
//! and the work grows with the number of ships, not with the rarity of a legal fleet. Late in a
//! game, fewer layouts may be left than samples are wanted; then each is taken once.
//!
//! [`rejection`] is a separate and simpler sampler, for the positions in which it does not stall.

mod ancestry;
mod covers;
mod estimate;
mod hit_order;
mod lookahead;
mod masks;
mod parents;
mod particles;
mod rejection;
mod resampling;
mod shuffled;

use std::ops::RangeInclusive;
use std::panic::{RefUnwindSafe, UnwindSafe};

use bship_core::{Rng, Rules};

use crate::Cpu;
use crate::pool::Pool;
use crate::position::Position;
use covers::Covers;
pub use estimate::Estimate;
use estimate::WeightSums;
use lookahead::Lookahead;
use masks::{KindPlacements, PlacementMasks};
use particles::Particles;
pub use rejection::{CellCounts, RejectionSampler};
use shuffled::{LANES, ShuffledPlacements};

/// The most samples that an option or flag may ask for.
pub const MAX_SAMPLES: u64 = 10_000_000;

/// The particles in one run. Fewer would too often all descend from one. Where more samples are
/// wanted, they are drawn in several runs, so that memory stays flat.
const PARTICLES: RangeInclusive<usize> = 64..=4096;
/// While no run finds a layout, the next has four times the particles, up to this.
const MAX_PARTICLES: usize = 32_768;
/// The work ends, with the layouts found so far, after this many particles for each sample wanted.
const MAX_PARTICLES_PER_SAMPLE: usize = 32;

/// Why there is no estimate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoLayout {
    /// No layout fits the shots.
    Impossible,
    /// None was found in bounded work: there are none, or they are very rare.
    NotFound,
}

/// Draws layouts for one set of rules. Threads may share it.
pub struct Sampler(Box<Estimator>);

/// A closure that holds the tables and estimates a position, whatever the board's size.
type Estimator = dyn Fn(&Position, usize, &mut Rng) -> Result<Estimate, NoLayout>
    + Send
    + Sync
    + UnwindSafe
    + RefUnwindSafe;

impl Sampler {
    /// A sampler that uses the best instructions that the processor has.
    pub fn new(rules: &Rules) -> Sampler {
        Sampler::on(Cpu::detect(), rules)
    }

    /// A sampler that uses these instructions. Its estimates are the same with any.
    pub fn on(cpu: Cpu, rules: &Rules) -> Sampler {
        // The work is in proportion to the words that a set of cells takes.
        match rules.board().area().div_ceil(u64::BITS as usize) {
            ..=2 => Sampler::sized::<2>(cpu, rules),
            3..=4 => Sampler::sized::<4>(cpu, rules),
            5..=7 => Sampler::sized::<7>(cpu, rules),
            _ => Sampler::sized::<11>(cpu, rules),
        }
    }

    fn sized<const WORDS: usize>(cpu: Cpu, rules: &Rules) -> Sampler {
        let masks = PlacementMasks::<WORDS>::new(rules);
        let pool = Pool::default();
        Sampler(Box::new(move |position, samples, rng| {
            let mut particles = pool.borrow_or(Particles::new);
            let sums = sample(cpu, &masks, &mut particles, position, samples, rng)?;
            Ok(cpu.run(
                #[inline(always)]
                || sums.finish(&masks),
            ))
        }))
    }

    /// Estimates the chances from `samples` layouts, or from one if that is 0. The position must be
    /// under the sampler's rules.
    pub fn estimate(
        &self,
        position: &Position,
        samples: usize,
        rng: &mut Rng,
    ) -> Result<Estimate, NoLayout> {
        self.0(position, samples.max(1), rng)
    }
}

/// The number of particles for a run that should have about `wanted`.
fn run_size(wanted: usize) -> usize {
    wanted
        .clamp(*PARTICLES.start(), *PARTICLES.end())
        .next_multiple_of(LANES)
}

/// Sums the weight of the sampled layouts on each placement.
fn sample<const WORDS: usize>(
    cpu: Cpu,
    masks: &PlacementMasks<WORDS>,
    particles: &mut Particles<WORDS>,
    position: &Position,
    samples: usize,
    rng: &mut Rng,
) -> Result<WeightSums, NoLayout> {
    let kinds = KindPlacements::all(masks, position);
    let mut lookahead = Lookahead::plain(masks, &kinds, &hit_order::most_telling_first(position));
    let mut size = run_size(samples);

    // A complete list of covers serves every run. Without one, each run draws covers of its own.
    let all_covers = Covers::list(masks, &kinds, &lookahead, size, None);
    let free_ships = if let Some(covers) = &all_covers {
        if let Some(sums) = WeightSums::of_all(masks, &kinds, covers, samples) {
            if sums.layouts() == 0 {
                return Err(NoLayout::Impossible);
            }
            return Ok(sums);
        }
        covers.free_ships().ok_or(NoLayout::Impossible)?
    } else {
        lookahead.fit_factors(masks, &kinds);
        u32::MAX
    };
    let shuffles: Vec<ShuffledPlacements> = kinds
        .iter()
        .filter(|kind| kind.ships & free_ships != 0 && !kind.free.is_empty())
        .map(|kind| ShuffledPlacements::new(masks, kind.ships & free_ships, &kind.free, rng))
        .collect();

    let mut sums = WeightSums::new(masks);
    let mut spent = 0;
    loop {
        let drawn_covers = match all_covers {
            Some(_) => None,
            None => Covers::list(masks, &kinds, &lookahead, size / 2, Some(rng)),
        };
        if let Some(covers) = all_covers.as_ref().or(drawn_covers.as_ref()) {
            cpu.run(
                #[inline(always)]
                || {
                    if particles.grow(covers, &shuffles, size, rng).is_some() {
                        sums.add(particles, covers, &shuffles, samples, rng);
                    }
                },
            );
        }
        spent += size;

        let found = sums.layouts();
        if found == 0 {
            if size == MAX_PARTICLES {
                return Err(NoLayout::NotFound);
            }
            size = (4 * size).min(MAX_PARTICLES);
        } else if found == samples || spent / MAX_PARTICLES_PER_SAMPLE >= samples {
            return Ok(sums);
        } else {
            // The next run is a little larger than the yield so far asks for, so that it is the last.
            size = run_size((samples - found).saturating_mul(spent + spent / 16) / found);
        }
    }
}
