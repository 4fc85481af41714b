//! Shoots the cell that the most sampled layouts cover.

use std::sync::Arc;

use bship_core::{Cell, Detail, Entry, Outcome, Rng, Strategy, Turns, View, announce};
use bship_solver::{MOST_SAMPLES, Position, Sampler};

use crate::counting::most_possible;

pub(crate) fn entry() -> Entry {
    Entry::prepared(
        "monte-carlo",
        "the cell under the most sampled layouts that fit everything announced",
        |rules, options| {
            let fresh = MonteCarlo {
                sampler: Arc::new(Sampler::new(rules)),
                samples: options.number("samples") as usize,
                position: Position::new(rules),
                supposed: None,
            };
            Ok(move || fresh.clone())
        },
    )
    .alias("mc")
    .number_option(
        "samples",
        "layouts drawn for each shot",
        1000,
        1..=MOST_SAMPLES,
    )
}

#[derive(Clone)]
struct MonteCarlo {
    sampler: Arc<Sampler>,
    samples: usize,
    position: Position,
    /// Within a salvo, the position if the shots that are likelier to miss do so. Without it a
    /// salvo would be spent on neighbouring cells, which mostly find the same ship.
    supposed: Option<Position>,
}

impl Strategy for MonteCarlo {
    fn shoot(&mut self, view: &View, rng: &mut Rng) -> Cell {
        self.position.catch_up(view);
        if view.pending().is_empty() {
            self.supposed = None;
        }
        let position = self.supposed.as_ref().unwrap_or(&self.position);
        let estimate = self.sampler.estimate(position, self.samples, rng);
        let likeliest = estimate.ok().and_then(|estimate| {
            let chances = view.unshot().iter().map(|&cell| (cell, estimate.at(cell)));
            chances.max_by(|a, b| a.1.total_cmp(&b.1))
        });
        let Some((cell, chance)) = likeliest.filter(|&(_, chance)| chance > 0.0) else {
            let unshot = view.unshot();
            return most_possible(&self.position, unshot.iter().copied()).unwrap_or(unshot[0]);
        };
        if view.rules().turns() == Turns::Salvo && chance < 0.5 {
            let supposed = self.supposed.get_or_insert_with(|| self.position.clone());
            supposed.record(announce(cell, Outcome::Miss, Detail::None));
        }
        cell
    }
}
