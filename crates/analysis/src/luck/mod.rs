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
//! features' weights come from [`fit`], or from [`shipped`] for the named rule sets, and a
//! [`cache`] keeps those that were fitted. A placer that goes ship by ship adds its [`prior`] to the
//! chances, and its [`tilt`]s to the features. If it prefers some placements, the features also play out
//! the [`search`] for each short ship, as those of the [`planner_value`] do.

mod belief;
mod cache;
mod features;
mod fit;
mod forecast;
mod gibbs;
mod hunt;
mod planner_value;
mod prior;
mod search;
mod shipped;
mod tables;
#[cfg(test)]
mod tests;
mod tilt;
mod walk;

use std::array::from_fn;

use bship_core::{
    Catalog, Error, Layout, Result, Reveal, Rng, Role, Rules, Setting, Ship, Shot, Streams,
    Touching, message, printable,
};
use bship_run::Controls;
use bship_stats::{LUCK_COLUMNS, LUCK_PER_SHOT, Luck};

use features::{FEATURES, Features, add};
use fit::Training;
pub use forecast::{Forecast, ShotChances};
pub(crate) use planner_value::PlannerValue;
pub use shipped::{shipped_planner_weights, shipped_weights};
use tables::FleetTables;
use walk::{ShotLuck, walk};

/// The model's latest revision under these rules. It rises whenever a change gives some game different
/// luck. The second is fitted to strategies that cope with a sinking whose length is not told.
pub fn luck_revision(rules: &Rules) -> u32 {
    if rules.reveal() == Reveal::Sunk { 2 } else { 1 }
}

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

type AnyFleet = BySize<FleetTables<SMALL>, FleetTables<LARGE>>;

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
    fleet: AnyFleet,
    /// Each column's weights of the features, one column after another.
    weights: Vec<f32>,
    revision: u32,
}

/// Which of the trainers' guesses a model needs.
#[derive(Clone, Copy)]
enum Guesses {
    First,
    All,
    /// All of them, fitted to this number of games even if they are shipped.
    FittedTo(usize),
}

impl LuckModel {
    /// The model for fleets that a built-in placer hides, uniformly or ship by ship. Shipped weights
    /// take milliseconds. Others are fitted here on one thread, the first time that they are needed.
    pub fn new(rules: &Rules, placer: &str, catalog: &Catalog) -> Result<LuckModel> {
        let revision = luck_revision(rules);
        LuckModel::of_revision(rules, placer, catalog, revision, Controls::unattended())
    }

    /// The model as it was in some revision, for a stored run. `catalog` must be today's. A revision that
    /// is not known gives the latest.
    pub fn of_revision(
        rules: &Rules,
        placer: &str,
        catalog: &Catalog,
        revision: u32,
        controls: Controls<'_>,
    ) -> Result<LuckModel> {
        let revision = revision.clamp(1, luck_revision(rules));
        LuckModel::build(rules, placer, catalog, revision, Guesses::All, controls)
    }

    /// The model of uniform layouts for a caller that needs only the first column, which is that for a
    /// strong player. The others may be 0.
    pub(crate) fn for_strong_player(
        rules: &Rules,
        catalog: &Catalog,
        controls: Controls<'_>,
    ) -> Result<LuckModel> {
        let revision = luck_revision(rules);
        LuckModel::build(
            rules,
            "uniform",
            catalog,
            revision,
            Guesses::First,
            controls,
        )
    }

    fn build(
        rules: &Rules,
        label: &str,
        catalog: &Catalog,
        revision: u32,
        guesses: Guesses,
        controls: Controls<'_>,
    ) -> Result<LuckModel> {
        let (touching, placer) = match label {
            "uniform" => (rules.touching(), None),
            "spaced" => (Touching::None, None),
            _ => {
                let choice = catalog.choose_as(Role::Placer, label);
                let placer = choice
                    .map_err(|_| cannot_weigh(label))?
                    .prepare_placer(rules)?;
                (rules.touching(), Some(placer))
            }
        };
        let placer = placer.as_deref();
        let weight = placer
            .map(|placer| {
                placer
                    .ship_by_ship_weights()
                    .ok_or_else(|| cannot_weigh(label))
            })
            .transpose()?;
        let fleet = fleet_of_any_size(rules, weight.as_deref(), touching);

        if !matches!(guesses, Guesses::FittedTo(_))
            && revision == luck_revision(rules)
            && let Some(weights) = shipped::shipped(rules, label)
        {
            return Ok(LuckModel {
                fleet,
                weights,
                revision,
            });
        }

        // A revision of the model is fitted to the same revision of each trainer, for good.
        let mut catalog = catalog.clone();
        let trainers = with_any_size!(&fleet, fleet => fit::trainers(fleet));
        for trainer in trainers.concat() {
            catalog.recall(Role::Strategy, trainer, revision);
        }
        let (trainers, games) = match guesses {
            Guesses::First => (&trainers[..1], games_to_fit(rules)),
            Guesses::All => (&trainers[..], games_to_fit(rules)),
            Guesses::FittedTo(games) => (&trainers[..], games),
        };
        let training = Training {
            placer: (label, placer),
            games,
            catalog: &catalog,
        };
        let columns =
            with_any_size!(&fleet, fleet => fit::weights(fleet, trainers, &training, controls))?;
        let mut weights = columns.concat();
        weights.resize(LUCK_COLUMNS * columns[0].len(), 0.0);
        Ok(LuckModel {
            fleet,
            weights,
            revision,
        })
    }

    /// Its revision, which a run records.
    pub fn revision(&self) -> u32 {
        self.revision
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
        Forecast::new(&self.fleet, self.column(0))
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
        from_fn(|column| dot(self.column(column), features))
    }

    fn column(&self, column: usize) -> &[f32] {
        let features = self.weights.len() / LUCK_COLUMNS;
        &self.weights[column * features..][..features]
    }
}

fn fleet_of_any_size(
    rules: &Rules,
    weight: Option<&dyn Fn(Ship) -> f64>,
    touching: Touching,
) -> AnyFleet {
    if 2 * rules.board().area() <= 64 * SMALL {
        BySize::Small(fleet_tables(rules, weight, touching))
    } else {
        BySize::Large(fleet_tables(rules, weight, touching))
    }
}

/// The tables for a fleet that is hidden ship by ship with these weights, or else uniformly with this
/// spacing.
fn fleet_tables<const WORDS: usize>(
    rules: &Rules,
    weight: Option<&dyn Fn(Ship) -> f64>,
    touching: Touching,
) -> FleetTables<WORDS> {
    match weight {
        Some(weight) => FleetTables::ship_by_ship(rules, weight),
        None => FleetTables::new(rules, touching),
    }
}

fn cannot_weigh(placer: &str) -> Error {
    let placer = printable(placer);
    Error::input(message!(
        Setting::LuckAdjusted,
        " needs the probability of each layout, which is unknown for '{placer}' under these rules; \
         use ",
        Setting::Placement,
        " uniform, spaced, sequential or edges, or keep the plain figures"
    ))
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
