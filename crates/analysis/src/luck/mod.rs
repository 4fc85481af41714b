//! The shots that chance added to a game. `docs/luck.md` explains the method.
//!
//! A shot's luck is a guess at the shots still to come after its answer, less that guess's mean over
//! the answers that it could have had. A game's luck is the sum over its shots. It is a *control
//! variate*: its mean is zero whoever plays and however poor the guess, and it follows the game's
//! length closely. So subtracting it leaves the mean score as it is, and removes most of the variance.
//! This is the advantage sum of poker's AIVAT.
//!
//! [`walk`] goes through a game shot by shot, and keeps a [`belief`] of what the answers leave open.
//! The guess is linear in that belief's [`features`], and [`gibbs`] estimates each answer's chance. The
//! features' weights come from [`fit`], or from [`shipped`] for the named rule sets.

mod belief;
mod features;
mod fit;
mod forecast;
mod gibbs;
mod shipped;
mod tables;
#[cfg(test)]
mod tests;
mod walk;

use std::array::from_fn;

use bship_core::{
    Catalog, Error, Layout, Result, Rng, Rules, Setting, Shot, Streams, Touching, message,
    printable,
};
use bship_stats::{LUCK_COLUMNS, LUCK_PER_SHOT, Luck};

use belief::Belief;
use features::{FEATURES, Features, add};
pub use forecast::Forecast;
pub use shipped::shipped_weights;
use tables::FleetTables;
use walk::{ShotLuck, walk};

/// The model's revision. It rises whenever a change gives some game different luck.
pub const LUCK_REVISION: u32 = 1;

/// The words that hold one length's placements: on a board of up to 128 cells, and on any.
const SMALL: usize = 4;
const LARGE: usize = 22;

/// Rules with no shipped weights are fitted to this many games ÷ (the board's cells × the fleet's),
/// within limits.
const FIT_WORK: usize = 1_400_000;
const MIN_FIT_GAMES: usize = 8;
const MAX_FIT_GAMES: usize = 1000;

/// A value for one of the two sizes of mask. Most boards fit the small one, which is several times
/// faster.
#[derive(Clone)]
enum BySize<Small, Large> {
    Small(Small),
    Large(Large),
}

/// Evaluates `$body` with `$inner` bound to the value in a [`BySize`], whichever its size.
macro_rules! with_any_size {
    ($value:expr, $inner:ident => $body:expr) => {
        match $value {
            BySize::Small($inner) => $body,
            BySize::Large($inner) => $body,
        }
    };
}
use with_any_size;

/// The random streams for estimating the luck of a run's games. All strategies share a game's stream,
/// so two that play alike have the same luck.
pub fn luck_streams(seed: u64) -> Streams {
    Streams::new(seed, &["luck"])
}

/// Estimates the luck of games under one set of rules. It depends only on the rules and the placer.
pub struct LuckModel {
    fleet: BySize<FleetTables<SMALL>, FleetTables<LARGE>>,
    /// Each column's weights of the features, one column after another.
    weights: Vec<f32>,
}

impl LuckModel {
    /// The model for fleets that the built-in placer `uniform` or `spaced` hides. The named rule
    /// sets take milliseconds; other rules are fitted here, in a few seconds.
    pub fn new(rules: &Rules, placer: &str, catalog: &Catalog) -> Result<LuckModel> {
        let touching = match placer {
            "uniform" => rules.touching(),
            "spaced" => Touching::None,
            _ => {
                let placer = printable(placer);
                return Err(Error::input(message!(
                    Setting::LuckAdjusted,
                    " must know each layout's chance, and cannot weigh those of '{placer}'; use ",
                    Setting::Placement,
                    " uniform or spaced, or keep the plain figures"
                )));
            }
        };

        let fleet = if 2 * rules.board().area() <= 64 * SMALL {
            BySize::Small(FleetTables::new(rules, touching))
        } else {
            BySize::Large(FleetTables::new(rules, touching))
        };
        let weights = match shipped::shipped(rules, touching) {
            Some(weights) => weights,
            None => {
                let trainers = fit::first_trainers(catalog);
                with_any_size!(&fleet, fleet => fit::fit(fleet, games_to_fit(rules), &trainers))?
            }
        };
        Ok(LuckModel { fleet, weights })
    }

    /// The luck of a game, finished or not. The stream must be one that the player never had.
    pub fn luck(&self, layout: &Layout, shots: &[Shot], rng: &mut Rng) -> Luck {
        let mut sum = [0.0; FEATURES];
        self.walk(layout, shots, rng, &mut |shot| {
            add(&mut sum, 1.0, shot.luck);
        });

        // Stochastic rounding keeps the mean.
        let round = |luck: f64| (luck * LUCK_PER_SHOT + rng.fraction()).floor() as i32;
        self.columns(&sum).map(round)
    }

    /// The luck of each shot, measured in shots. The first column is that for a strong player, and the
    /// others are those for `parity-hunt` and `adjacency-tactics`.
    pub fn luck_by_shot(
        &self,
        layout: &Layout,
        shots: &[Shot],
        rng: &mut Rng,
    ) -> Vec<[f64; LUCK_COLUMNS]> {
        let mut luck = vec![[0.0; LUCK_COLUMNS]; shots.len()];
        self.walk(layout, shots, rng, &mut |shot| {
            luck[shot.index] = self.columns(shot.luck);
        });
        luck
    }

    /// The forecast before the first shot.
    pub fn forecast(&self) -> Forecast<'_> {
        Forecast {
            belief: match &self.fleet {
                BySize::Small(fleet) => BySize::Small(Belief::new(fleet)),
                BySize::Large(fleet) => BySize::Large(Belief::new(fleet)),
            },
            weights: &self.weights[..FEATURES],
        }
    }

    fn walk(
        &self,
        layout: &Layout,
        shots: &[Shot],
        rng: &mut Rng,
        visit: &mut dyn FnMut(ShotLuck),
    ) {
        with_any_size!(&self.fleet, fleet => walk(fleet, layout, shots, rng, visit));
    }

    /// Applies each column's weights to the features.
    fn columns(&self, features: &Features) -> [f64; LUCK_COLUMNS] {
        from_fn(|column| dot(&self.weights[column * FEATURES..], features))
    }
}

/// The number of games to fit weights to, where none are shipped.
fn games_to_fit(rules: &Rules) -> usize {
    let fleet_cells: usize = rules.fleet().iter().sum();
    let games = FIT_WORK / (rules.board().area() * fleet_cells);
    games.clamp(MIN_FIT_GAMES, MAX_FIT_GAMES)
}

fn dot(weights: &[f32], features: &Features) -> f64 {
    let terms = weights.iter().zip(features);
    terms
        .map(|(&weight, feature)| f64::from(weight) * feature)
        .sum()
}
