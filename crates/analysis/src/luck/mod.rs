//! The shots that chance added to a game. `docs/luck.md` explains the method.
//!
//! A shot's luck is a guess at the shots still to come after its answer, less that guess's mean
//! over the answers that it could have had. Whoever plays and however poor the guess, its mean is
//! zero. This is the advantage sum of poker's AIVAT.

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

use bship_core::{Catalog, Error, Layout, Result, Rng, Rules, Shot, Streams, Touching, printable};
use bship_stats::{LUCK_COLUMNS, LUCK_PER_SHOT, Luck};

use belief::Belief;
use features::{FEATURES, Features, add};
pub use forecast::Forecast;
pub use shipped::shipped_weights;
use tables::Fleet;
use walk::{Step, walk};

/// Rises whenever a game gets other luck than before.
pub const LUCK_REVISION: u32 = 1;

/// The words that hold one length's placements: on a board of up to 128 cells, and on any.
const SMALL: usize = 4;
const LARGE: usize = 22;
/// Rules with no shipped weights are fitted to this many games ÷ (the board's cells × the fleet's),
/// within limits.
const FIT_WORK: usize = 1_400_000;
const MIN_FIT_GAMES: usize = 8;
const MAX_FIT_GAMES: usize = 1000;

/// Most boards fit in a few words, which is several times faster.
#[derive(Clone)]
enum BySize<Small, Large> {
    Small(Small),
    Large(Large),
}

macro_rules! of_any_size {
    ($value:expr, $inner:ident => $body:expr) => {
        match $value {
            BySize::Small($inner) => $body,
            BySize::Large($inner) => $body,
        }
    };
}
use of_any_size;

/// The streams for the luck of a run's games. All strategies share a game's, so two that play alike
/// have the same luck.
pub fn luck_streams(seed: u64) -> Streams {
    Streams::new(seed, &["luck"])
}

/// Tells luck from play under one set of rules. It is a function of the rules and the placer alone.
pub struct LuckModel {
    fleet: BySize<Fleet<SMALL>, Fleet<LARGE>>,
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
                return Err(Error::input(format!(
                    "--luck-adjusted must know each layout's chance, and cannot weigh those of '{}'; \
                 use --placement uniform or spaced, or keep the plain figures",
                    printable(placer)
                )));
            }
        };
        let fleet = match 2 * rules.board().area() <= 64 * SMALL {
            true => BySize::Small(Fleet::new(rules, touching)),
            false => BySize::Large(Fleet::new(rules, touching)),
        };
        let games = FIT_WORK / (rules.board().area() * rules.fleet().iter().sum::<usize>());
        let games = games.clamp(MIN_FIT_GAMES, MAX_FIT_GAMES);
        let weights = match shipped::shipped(rules, touching) {
            Some(weights) => weights,
            None => of_any_size!(&fleet, fleet => fit::fit(fleet, games, catalog))?,
        };
        Ok(LuckModel { fleet, weights })
    }

    /// The luck of a game, finished or not. The stream must be one that the player never had.
    pub fn luck(&self, layout: &Layout, shots: &[Shot], rng: &mut Rng) -> Luck {
        let mut sum = [0.0; FEATURES];
        self.walk(layout, shots, rng, &mut |step| {
            add(&mut sum, 1.0, step.luck)
        });
        // Rounding up or down by lot keeps the mean.
        let round = |luck: f64| (luck * LUCK_PER_SHOT + rng.fraction()).floor() as i32;
        self.columns(&sum).map(round)
    }

    /// The same for each shot, in shots. The first column is that of a strong player, and the
    /// others are those of `parity-hunt` and `adjacency-tactics`.
    pub fn luck_by_shot(
        &self,
        layout: &Layout,
        shots: &[Shot],
        rng: &mut Rng,
    ) -> Vec<[f64; LUCK_COLUMNS]> {
        let mut luck = vec![[0.0; LUCK_COLUMNS]; shots.len()];
        self.walk(layout, shots, rng, &mut |step| {
            luck[step.index] = self.columns(step.luck)
        });
        luck
    }

    /// The position before the first shot.
    pub fn forecast(&self) -> Forecast<'_> {
        Forecast {
            belief: match &self.fleet {
                BySize::Small(fleet) => BySize::Small(Belief::new(fleet)),
                BySize::Large(fleet) => BySize::Large(Belief::new(fleet)),
            },
            weights: &self.weights[..FEATURES],
        }
    }

    fn walk(&self, layout: &Layout, shots: &[Shot], rng: &mut Rng, visit: &mut dyn FnMut(Step)) {
        of_any_size!(&self.fleet, fleet => walk(fleet, layout, shots, rng, visit));
    }

    fn columns(&self, features: &Features) -> [f64; LUCK_COLUMNS] {
        from_fn(|column| dot(&self.weights[column * FEATURES..], features))
    }
}

fn dot(weights: &[f32], features: &Features) -> f64 {
    let terms = weights.iter().zip(features);
    terms
        .map(|(&weight, feature)| f64::from(weight) * feature)
        .sum()
}
