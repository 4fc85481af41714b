//! Estimates the chances from whole layouts that fit the shots, under any rules.
//!
//! Drawing whole fleets until one fits stalls as soon as there are a few hits, or many ships. So a
//! crowd of partial layouts grows here one ship at a time (sequential Monte Carlo):
//!
//! 1. [`covers`] puts ships on the hits in every possible way. Only when the ways are too many are
//!    some dropped by lot, and their weight given to the others.
//! 2. [`crowd`] shares a crowd among the covers by weight, then adds each free ship at random. A
//!    member that meets a conflict drops out; when few are left, copies of them fill the crowd.
//!
//! Neither step favours one layout over another, so the estimate converges to the exact chances,
//! and the work grows with the number of ships, not with the rarity of a legal fleet. Late in a
//! game, fewer layouts may be left than samples are wanted; then each is taken once.

mod berths;
mod covers;
mod crowd;
mod deck;
mod estimate;
mod hit_order;
mod lineage;
mod outlook;

use std::ops::RangeInclusive;

use bship_core::{Rng, Rules};

use crate::Cpu;
use crate::position::Position;
use berths::{Berths, Kind};
use covers::Covers;
use crowd::Crowd;
use deck::{Deck, LANES};
pub use estimate::Estimate;
use estimate::Tally;
use outlook::Outlook;

/// The most samples that an option or flag may ask for.
pub const MOST_SAMPLES: u64 = 10_000_000;

/// A smaller crowd would too often descend from one member. More samples than the largest gives are
/// drawn in several crowds, so that memory stays flat.
const CROWD_SIZES: RangeInclusive<usize> = 64..=4096;
/// While every crowd dies out, the next is four times as large, up to this.
const DESPERATE_CROWD: usize = 32_768;
/// The work ends, with the layouts found so far, after this many members for each sample wanted.
const MOST_MEMBERS_EACH: usize = 32;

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
    let fitted = |size: usize| {
        size.clamp(*CROWD_SIZES.start(), *CROWD_SIZES.end())
            .next_multiple_of(LANES)
    };
    let mut size = fitted(samples);
    let whole_list = Covers::list(berths, &kinds, &outlook, size, None);
    if let Some(covers) = &whole_list
        && let Some(all) = Tally::of_all(berths, &kinds, covers, samples)
    {
        return match all.layouts() {
            0 => Err(NoLayout::Impossible),
            _ => Ok(all.finish(berths)),
        };
    }
    let free_ships = match &whole_list {
        Some(covers) => covers.free_ships().ok_or(NoLayout::Impossible)?,
        None => {
            outlook.fit_prices(berths, &kinds);
            u32::MAX
        }
    };
    let decks: Vec<Deck> = (kinds.iter())
        .filter(|kind| kind.ships & free_ships != 0 && !kind.free.is_empty())
        .map(|kind| Deck::new(berths, kind.ships & free_ships, &kind.free, rng))
        .collect();

    let (mut tally, mut members) = (Tally::new(berths), 0);
    loop {
        let drawn = match whole_list {
            Some(_) => None,
            None => Covers::list(berths, &kinds, &outlook, size / 2, Some(rng)),
        };
        if let Some(covers) = whole_list.as_ref().or(drawn.as_ref()) {
            Cpu::detect().run(
                #[inline(always)]
                || {
                    if let Some(crowd) = Crowd::grow(covers, &decks, size, rng) {
                        tally.add(&crowd, covers, &decks, samples, rng);
                    }
                },
            );
        }
        members += size;
        size = match tally.layouts() {
            0 if size == DESPERATE_CROWD => return Err(NoLayout::NotFound),
            0 => (4 * size).min(DESPERATE_CROWD),
            found if found == samples || members / MOST_MEMBERS_EACH >= samples => {
                return Ok(tally.finish(berths));
            }
            // A little more than the pace so far asks for, so that this crowd is the last.
            found => fitted((samples - found).saturating_mul(members + members / 16) / found),
        };
    }
}
