//! Shoots the cell that the most sampled layouts cover.

use std::sync::Arc;

use bship_core::{Cell, Entry, Rng, Strategy, View};
use bship_solver::{CellCounts, Cpu, MAX_SAMPLES, Position, RejectionSampler, Sampler};

use crate::counting::most_possible;
use crate::salvo::supposed_miss;

const SAMPLES: u64 = 1000;
/// Roughly, for each shot of a classic game on one core.
const SAMPLES_A_MINUTE: u64 = 100_000_000;

pub(crate) fn entry() -> Entry {
    entry_with(true).replacing(entry_with(false), |_| true)
}

/// The first revision grew particles for every shot.
fn entry_with(tries_rejection: bool) -> Entry {
    Entry::prepared(
        "monte-carlo",
        "the cell under the most sampled layouts that fit everything announced",
        move |rules, options| {
            let rejection = || Arc::new(RejectionSampler::on(Cpu::detect(), rules));
            let fresh = MonteCarlo {
                rejection: tries_rejection.then(rejection),
                counts: CellCounts::default(),
                sampler: Arc::new(Sampler::new(rules)),
                samples: options.number("samples") as usize,
                position: Position::new(rules),
                supposed: None,
            };
            Ok(move || fresh.clone())
        },
    )
    .slow_where(|_, options, games| {
        let samples = options.number("samples");
        (samples > SAMPLES && samples.saturating_mul(games) > SAMPLES_A_MINUTE)
            .then_some("its time grows with its samples; planner is both quicker and stronger")
    })
    .alias("mc")
    .number_option(
        "samples",
        "layouts drawn for each shot",
        SAMPLES,
        1..=MAX_SAMPLES,
    )
}

#[derive(Clone)]
struct MonteCarlo {
    rejection: Option<Arc<RejectionSampler>>,
    counts: CellCounts,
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
    fn likeliest(&mut self, view: &View, rng: &mut Rng) -> Option<(Cell, f64)> {
        let position = self.supposed.as_ref().unwrap_or(&self.position);
        let (board, unshot) = (view.rules().board(), view.unshot().iter().copied());
        let (rejection, counts) = (self.rejection.as_ref(), &mut self.counts);
        if rejection.is_some_and(|it| it.count(position, self.samples, counts, rng).is_some()) {
            let count = |cell| counts.cells[board.index(cell)];
            let cell = unshot.max_by_key(|&cell| count(cell))?;
            return Some((cell, f64::from(count(cell)) / counts.layouts as f64));
        }
        let estimate = self.sampler.estimate(position, self.samples, rng).ok()?;
        let chances = unshot.map(|cell| (cell, estimate.at(cell)));
        chances.max_by(|a, b| a.1.total_cmp(&b.1))
    }
}
