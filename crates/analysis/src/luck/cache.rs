//! The weights that this process has fitted, so that it fits each set only once.
//!
//! A set takes about a kilobyte, and a good part of a second to fit, so none is ever dropped. No lock
//! is held during a fit: two jobs that begin the same one side by side both finish it, alike.

use std::sync::{Mutex, MutexGuard, PoisonError};

use bship_core::{Catalog, Rules};

use super::tables::FleetTables;

static FITTED: Mutex<Vec<(FitKey, Vec<f32>)>> = Mutex::new(Vec::new());

/// All that a set of weights depends on.
#[derive(Clone, PartialEq)]
pub(super) struct FitKey {
    rules: Rules,
    placer: String,
    placement_weights: Vec<f64>,
    /// The label and the revision of each strategy that plays.
    players: Vec<(String, u32)>,
    games: usize,
}

impl FitKey {
    /// There is no key if a user's strategy has taken a player's name, since its code can be any.
    pub(super) fn new<const WORDS: usize>(
        fleet: &FleetTables<WORDS>,
        placer: &str,
        labels: &[&str],
        games: usize,
        catalog: &Catalog,
    ) -> Option<FitKey> {
        let mut players = Vec::new();
        for &label in labels {
            let choice = catalog.choose(label).ok()?;
            let name = &choice.listing().name;
            if catalog.own_strategies().any(|own| own == name) {
                return None;
            }
            players.push((label.to_owned(), choice.revision(&fleet.rules)));
        }

        let weights = fleet.tables.iter().flat_map(|table| &table.weights);
        Some(FitKey {
            rules: fleet.rules.clone(),
            placer: placer.to_owned(),
            placement_weights: weights.flat_map(|weights| &weights.each).copied().collect(),
            players,
            games,
        })
    }

    /// The weights, if they have been fitted.
    pub(super) fn recall(&self) -> Option<Vec<f32>> {
        let fitted = fitted();
        let (_, weights) = fitted.iter().find(|(key, _)| key == self)?;
        Some(weights.clone())
    }

    pub(super) fn remember(&self, weights: &[f32]) {
        fitted().push((self.clone(), weights.to_vec()));
    }
}

fn fitted() -> MutexGuard<'static, Vec<(FitKey, Vec<f32>)>> {
    FITTED.lock().unwrap_or_else(PoisonError::into_inner)
}
