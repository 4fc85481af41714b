//! Shoots the cell that the most sampled layouts cover.
//!
//! It tries rejection sampling first, which is fast. Where too few draws fit the shots, it falls
//! back on sequential Monte Carlo.

use std::sync::Arc;

use bship_core::{Cell, Entry, Rng, Strategy, View};
use bship_solver::{Cpu, MAX_SAMPLES, Position, RejectionSampler, Sampler};

use crate::counting::most_possible;
use crate::salvo::supposed_miss;

const DEFAULT_SAMPLES: u64 = 1000;
/// A classic run takes about a minute on one core when its games times `samples` reach this.
const SAMPLES_A_MINUTE: u64 = 100_000_000;

/// The strategy `monte-carlo`.
pub fn entry() -> Entry {
    entry_with(true).replacing(entry_with(false), |_| true)
}

/// The first revision does not try rejection sampling.
fn entry_with(tries_rejection: bool) -> Entry {
    Entry::prepared(
        "monte-carlo",
        "the likeliest cell, estimated by sampling layouts that fit the shots",
        move |rules, options| {
            let samples = options.number("samples") as usize;
            let rejection = if tries_rejection {
                RejectionSampler::on(Cpu::detect(), rules, samples)
            } else {
                None
            };
            let fresh = MonteCarlo {
                rejection,
                sampler: Arc::new(Sampler::new(rules)),
                samples,
                position: Position::new(rules),
                supposed: None,
            };
            Ok(move || fresh.clone())
        },
    )
    .warn_if_slow(|_, options, games| {
        let samples = options.number("samples");
        if samples > DEFAULT_SAMPLES && samples.saturating_mul(games) > SAMPLES_A_MINUTE {
            Some("its time grows with its samples; planner is both quicker and stronger")
        } else {
            None
        }
    })
    .alias("mc")
    .number_option(
        "samples",
        "layouts drawn for each shot",
        DEFAULT_SAMPLES,
        1..=MAX_SAMPLES,
    )
}

#[derive(Clone)]
struct MonteCarlo {
    /// It is `None` in the first revision, and for a fleet that is too large for it.
    rejection: Option<RejectionSampler>,
    sampler: Arc<Sampler>,
    samples: usize,
    position: Position,
    /// Within a salvo, the position with its supposed misses.
    supposed: Option<Position>,
}

impl Strategy for MonteCarlo {
    fn shoot(&mut self, view: &View, rng: &mut Rng) -> Cell {
        self.position.catch_up(view);
        if view.pending().is_empty() {
            self.supposed = None;
        }

        let likeliest = self.likeliest(view, rng);
        let Some((cell, chance)) = likeliest.filter(|&(_, chance)| chance > 0.0) else {
            let unshot = view.unshot();
            return most_possible(&self.position, unshot.iter().copied()).unwrap_or(unshot[0]);
        };

        if let Some(miss) = supposed_miss(view, cell, || chance) {
            let supposed = self.supposed.get_or_insert_with(|| self.position.clone());
            supposed.record(miss);
        }
        cell
    }
}

impl MonteCarlo {
    /// The unshot cell that the most samples cover, and their share. `None` if no layout was found.
    fn likeliest(&mut self, view: &View, rng: &mut Rng) -> Option<(Cell, f64)> {
        let position = self.supposed.as_ref().unwrap_or(&self.position);
        if let Some(rejection) = &mut self.rejection
            && let Some(counts) = rejection.count(position, rng)
        {
            let cell = counts.most_covered(view.unshot())?;
            return Some((cell, f64::from(counts.at(cell)) / counts.layouts() as f64));
        }

        let estimate = self.sampler.estimate(position, self.samples, rng).ok()?;
        view.unshot()
            .iter()
            .map(|&cell| (cell, estimate.at(cell)))
            .max_by(|(_, one), (_, other)| one.total_cmp(other))
    }
}
