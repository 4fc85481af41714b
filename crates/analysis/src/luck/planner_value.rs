//! Fits a guess at the shots that the planner needs from any position, whoever has led to it.
//!
//! A shot's cost compares two such guesses, and a game's costs add up to the gap only if the guess keeps
//! Bellman's equation in that player's positions: it is 1 more than its own mean after the planner's shot.
//! So beside the planner's own games, the fit has that equation for each position of other players' games,
//! and for the sum over each player's games.
//!
//! Strong players differ from the planner mostly in the search that they leave for the last ship. A guess
//! that is blind to that overrates the planner's cell, so this one plays out the [`search`](super::search).

use bship_core::{Catalog, Game, Player, Result, Rng, Rules, Streams};
use bship_run::{Controls, Emit, Stage};

use super::belief::Belief;
use super::cache::FitKey;
use super::features::{FEATURES, Features, HuntCache, add, features, features_in_use};
use super::fit::{Equation, GameTrace, NormalEquations, TRAINERS, draw_layouts};
use super::tables::FleetTables;
use super::walk::{TrueLayout, sweeps, take_shot};
use super::{AnyFleet, BySize, Forecast, fleet_of_any_size, games_to_fit, shipped, with_any_size};
use crate::review::QUICK_PLANNER;

/// The weight of one position's equation, and of a player's sum for each game in it.
const POSITION_WEIGHT: f64 = 4.0;
const SUM_WEIGHT: f64 = 300.0;
/// Every position gives an equation, so the classes' weights need little pull towards 0.
const CLASS_RIDGE: f64 = 0.01;
/// Noise in the chances would flatten the guess, so they get this many times the usual sweeps.
const SWEEPS_FACTOR: usize = 3;
/// A game is left once its belief has more assignments than this.
const MAX_ASSIGNMENTS: usize = 200;
/// Where no weights are shipped, each player has this many times fewer games than a trainer of luck.
const FEWER_GAMES: usize = 10;

/// The guess at the shots that the planner needs, against uniform layouts.
pub(crate) struct PlannerValue {
    fleet: AnyFleet,
    weights: Vec<f32>,
}

/// The games that the guess is fitted to, beside those of the luck's trainers.
pub(super) struct CostTraining {
    /// The label of the planner.
    pub(super) planner: &'static str,
    /// The labels of other strong players.
    pub(super) rivals: &'static [&'static str],
    /// The number of games of each player.
    pub(super) games: usize,
}

impl CostTraining {
    fn labels(&self) -> Vec<&'static str> {
        [&TRAINERS, self.rivals, &[self.planner]].concat()
    }
}

impl PlannerValue {
    /// Takes the shipped weights, or else fits them unless this process has done so before.
    pub(crate) fn new(
        rules: &Rules,
        catalog: &Catalog,
        controls: Controls<'_>,
    ) -> Result<PlannerValue> {
        let fleet = tables(rules);
        // Somebody is waiting, and the quick planner plays nearly as the planner does.
        let training = CostTraining {
            planner: QUICK_PLANNER,
            rivals: &["guarded"],
            games: games_to_fit(rules).div_ceil(FEWER_GAMES),
        };
        let weights = match shipped::planner_weights(rules) {
            Some(weights) => weights,
            None => with_any_size!(&fleet, fleet => weights(fleet, &training, catalog, controls))?,
        };
        Ok(PlannerValue { fleet, weights })
    }

    /// The forecast before the first shot.
    pub(crate) fn forecast(&self) -> Forecast<'_> {
        Forecast::new(&self.fleet, &self.weights)
    }
}

fn tables(rules: &Rules) -> AnyFleet {
    match fleet_of_any_size(rules, None, rules.touching()) {
        BySize::Small(fleet) => BySize::Small(fleet.with_searches()),
        BySize::Large(fleet) => BySize::Large(fleet.with_searches()),
    }
}

/// Fits the weights for these rules, even if they are shipped.
pub(super) fn fit_afresh(
    rules: &Rules,
    training: &CostTraining,
    catalog: &Catalog,
) -> Result<Vec<f32>> {
    let controls = Controls::unattended();
    with_any_size!(&tables(rules), fleet => fit(fleet, training, catalog, controls))
}

fn weights<const WORDS: usize>(
    fleet: &FleetTables<WORDS>,
    training: &CostTraining,
    catalog: &Catalog,
    controls: Controls<'_>,
) -> Result<Vec<f32>> {
    let key = FitKey::new(
        fleet,
        "uniform",
        &training.labels(),
        training.games,
        catalog,
    );
    if let Some(weights) = key.as_ref().and_then(FitKey::recall) {
        return Ok(weights);
    }
    let weights = fit(fleet, training, catalog, controls)?;
    if let Some(key) = key {
        key.remember(&weights);
    }
    Ok(weights)
}

/// One player's games share a random stream, so each player has one thread.
pub(super) fn fit<const WORDS: usize>(
    fleet: &FleetTables<WORDS>,
    training: &CostTraining,
    catalog: &Catalog,
    controls: Controls<'_>,
) -> Result<Vec<f32>> {
    let labels = training.labels();
    let games = training.games;
    let planner = catalog.choose(training.planner)?.prepare(&fleet.rules)?;
    let opening = features(&Belief::new(fleet), &mut Vec::new());

    let play_all = |task: usize, emit: Emit<'_, (Vec<Equation>, Option<Equation>)>| {
        let label = labels[task];
        let player = catalog.choose(label)?.prepare(&fleet.rules)?;
        let mut rng = Streams::new(0, &["cost fit", label]).game(0);
        let layouts = draw_layouts(fleet, games, &mut rng);
        let mut game = Game::new(&fleet.rules);
        let mut sum = Equation {
            features: [0.0; FEATURES],
            target: 0.0,
            weight: SUM_WEIGHT / layouts.len().max(1) as f64,
        };
        for (number, layout) in layouts.iter().enumerate() {
            game.start(layout);
            let is_finished = player.play_solo(&mut game, Rng::seeded(rng.bits())).is_ok();
            let mut equations = Vec::new();
            if label == training.planner {
                let trace = GameTrace::of(fleet, &game, is_finished, number, &mut rng);
                equations = trace.equations(&opening);
            }
            for_each_position(fleet, &game, &planner, &mut rng, |fall| {
                equations.push(Equation {
                    features: *fall,
                    target: 1.0,
                    weight: POSITION_WEIGHT,
                });
                add(&mut sum.features, 1.0, fall);
                sum.target += 1.0;
            });
            let is_last = number + 1 == layouts.len();
            emit((equations, is_last.then(|| sum.clone())))?;
        }
        Ok(())
    };

    let mut sums = NormalEquations::new();
    let mut totals = Vec::new();
    let stage = (Stage::FittingCosts, (labels.len() * games) as u64);
    controls.in_parallel(stage, labels.len(), play_all, |(equations, total)| {
        sums.add_all(&equations);
        totals.extend(total);
    })?;
    // The players' totals weigh so much that they would swell the ridge.
    sums.add_ridge(CLASS_RIDGE, games);
    sums.add_all(&totals);
    Ok(sums.solve(features_in_use(fleet)))
}

/// Visits each position of a game, with its features less their mean after the planner's shot there.
fn for_each_position<const WORDS: usize>(
    fleet: &FleetTables<WORDS>,
    played: &Game,
    planner: &Player,
    rng: &mut Rng,
    mut visit: impl FnMut(&Features),
) -> Option<()> {
    let layout = played.layout();
    let mut planner = planner.shooter(Rng::seeded(rng.bits())).ok()?;
    let mut truth = TrueLayout::new(fleet, layout)?;
    let mut belief = Belief::new(fleet);
    let mut hunts = HuntCache::new();
    let mut game = Game::new(&fleet.rules);
    game.start(layout);

    for &shot in played.view().shots() {
        if belief.assignments.len() > MAX_ASSIGNMENTS {
            return None;
        }
        let cell = planner.shoot(game.view()).ok()?;
        let answer = game.clone().fire(cell).ok()?;
        let sweeps = SWEEPS_FACTOR * sweeps(&belief);
        let mut fall = features(&belief, &mut hunts);
        let taken = take_shot(&belief, &truth, answer, sweeps, &mut hunts, rng)?;
        add(&mut fall, -1.0, &taken.features);
        add(&mut fall, 1.0, &taken.luck);
        visit(&fall);

        belief = belief.after(shot, &belief.answers(shot.cell()))?;
        truth.strike(fleet, shot.cell());
        game.fire(shot.cell()).ok()?;
    }
    Some(())
}
