//! Estimates the chances from whole layouts that fit the shots, under any rules.
//!
//! Drawing whole fleets until one fits stalls as soon as there are a few hits, or many ships. So a
//! crowd of partial layouts grows here one ship at a time (sequential Monte Carlo):
//!
//! 1. [`covers`] puts ships on the hits in every possible way. Only when the ways outnumber the
//!    crowd are some dropped by lot, and their weight given to the others.
//! 2. [`crowd`] shares the crowd among the covers by weight, then adds each free ship at random.
//!    A partial layout that meets a conflict drops out, and others are tried again in its stead.
//!
//! Neither step favours one layout over another, so the estimate converges to the exact chances,
//! and the work grows with the number of ships, not with the rarity of a legal fleet.

mod berths;
mod covers;
mod crowd;
mod estimate;
mod hit_order;
mod lineage;
mod outlook;

use bship_core::{Rng, Rules};

use crate::position::Position;
use berths::{Berths, Kind};
use covers::Covers;
use crowd::Crowd;
pub use estimate::Estimate;
use outlook::Outlook;

/// The most samples that an option or flag may ask for.
pub const MOST_SAMPLES: u64 = 10_000_000;

/// More samples than this are drawn in batches, so that memory stays flat.
const LARGEST_BATCH: usize = 4096;
/// A smaller crowd than this would too often die out, or descend from one partial layout.
const SMALLEST_CROWD: usize = 64;
/// A crowd that dies out is tried again at four times the size, up to this.
const LARGEST_CROWD: usize = 16_384;

/// Why there is no estimate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoLayout {
    /// No layout fits the shots.
    Impossible,
    /// None was found in bounded work: there are none, or they are very rare.
    NotFound,
}

/// Draws layouts for one set of rules. It never changes, so threads may share it.
pub struct Sampler(AnyBerths);

/// The work is in proportion to the words that a set of cells takes.
enum AnyBerths {
    Small(Berths<2>),
    Medium(Berths<4>),
    Large(Berths<7>),
    Largest(Berths<11>),
}

impl Sampler {
    /// Makes the tables for these rules.
    pub fn new(rules: &Rules) -> Sampler {
        Sampler(match rules.board().area().div_ceil(u64::BITS as usize) {
            ..=2 => AnyBerths::Small(Berths::new(rules)),
            3..=4 => AnyBerths::Medium(Berths::new(rules)),
            5..=7 => AnyBerths::Large(Berths::new(rules)),
            _ => AnyBerths::Largest(Berths::new(rules)),
        })
    }

    /// The chances by so many layouts (at least one), for a position under the sampler's rules.
    pub fn estimate(
        &self,
        position: &Position,
        samples: usize,
        rng: &mut Rng,
    ) -> Result<Estimate, NoLayout> {
        let samples = samples.max(1);
        match &self.0 {
            AnyBerths::Small(berths) => estimate(berths, position, samples, rng),
            AnyBerths::Medium(berths) => estimate(berths, position, samples, rng),
            AnyBerths::Large(berths) => estimate(berths, position, samples, rng),
            AnyBerths::Largest(berths) => estimate(berths, position, samples, rng),
        }
    }
}

fn estimate<const WORDS: usize>(
    berths: &Berths<WORDS>,
    position: &Position,
    samples: usize,
    rng: &mut Rng,
) -> Result<Estimate, NoLayout> {
    let kinds = Kind::all(berths, position);
    let mut outlook = Outlook::plain(berths, &kinds, &hit_order::most_telling_first(position));
    let batches = samples.div_ceil(LARGEST_BATCH);
    let mut size = samples.div_ceil(batches).max(SMALLEST_CROWD);
    let whole_list = Covers::list(berths, &kinds, &outlook, size, None);
    match &whole_list {
        Some(covers) if covers.weights.iter().all(|&weight| weight == 0.0) => {
            return Err(NoLayout::Impossible);
        }
        Some(_) => {}
        None => outlook.fit_prices(berths, &kinds),
    }

    let (mut tally, mut batch) = (estimate::Tally::new(berths), 0);
    while batch < batches {
        let covers = whole_list
            .clone()
            .or_else(|| Covers::list(berths, &kinds, &outlook, size, Some(rng)));
        match covers.and_then(|covers| Crowd::grow(berths, &kinds, covers, size, rng)) {
            Some(crowd) => tally.add(&crowd, (samples + batch) / batches),
            // A crowd that dies out counts as a batch of no weight.
            None if !tally.is_empty() => {}
            None if size < LARGEST_CROWD => {
                size = (4 * size).min(LARGEST_CROWD);
                continue;
            }
            None => return Err(NoLayout::NotFound),
        }
        batch += 1;
    }
    Ok(tally.finish(berths))
}
