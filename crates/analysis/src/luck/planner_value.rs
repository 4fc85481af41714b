//! Fits a guess at the shots that the planner needs from any position, whoever has led to it.
//!
//! A shot's cost compares two such guesses, and a game's costs add up to the gap only if the guess keeps
//! Bellman's equation in that player's positions: it is 1 more than its own mean after the planner's shot.
//! So beside the planner's own games, the fit has that equation for each position of weaker players'
//! games, and for the sum over each player's games.

use bship_core::{Catalog, Cpu, Game, Player, Result, Rng, Streams};
use bship_run::{Controls, Emit, Stage};

use super::belief::Belief;
use super::cache::FitKey;
use super::features::{FEATURES, Features, HuntCache, add, features, features_in_use};
use super::fit::{Equation, GameTrace, NormalEquations, TRAINERS, draw_layouts};
use super::tables::FleetTables;
use super::walk::{TrueLayout, sweeps, take_shot};

/// The weight of one position's equation, and of a player's sum for each game in it.
const POSITION_WEIGHT: f64 = 4.0;
const SUM_WEIGHT: f64 = 100.0;
/// Noise in the chances would flatten the guess, so they get this many times the usual sweeps.
const SWEEPS_FACTOR: usize = 3;
/// A game is left once its belief has more assignments than this.
const MAX_ASSIGNMENTS: usize = 200;

/// The weights, fitted to this many games of each trainer and of the planner with this label, on
/// uniform layouts. It fits them unless this process has done so before.
pub(super) fn weights<const WORDS: usize>(
    fleet: &FleetTables<WORDS>,
    planner_label: &str,
    games: usize,
    catalog: &Catalog,
    controls: Controls<'_>,
) -> Result<Vec<f32>> {
    let labels = [&TRAINERS[..], &[planner_label]].concat();
    let key = FitKey::new(fleet, "uniform", &labels, games, catalog);
    if let Some(weights) = key.as_ref().and_then(FitKey::recall) {
        return Ok(weights);
    }
    let weights = fit(fleet, planner_label, games, catalog, controls)?;
    if let Some(key) = key {
        key.remember(&weights);
    }
    Ok(weights)
}

/// One player's games share a random stream, so each player has one thread.
pub(super) fn fit<const WORDS: usize>(
    fleet: &FleetTables<WORDS>,
    planner_label: &str,
    games: usize,
    catalog: &Catalog,
    controls: Controls<'_>,
) -> Result<Vec<f32>> {
    let labels = [&TRAINERS[..], &[planner_label]].concat();
    let planner = catalog.choose(planner_label)?.prepare(&fleet.rules)?;
    let opening = features(&Belief::new(fleet), &mut Vec::new());

    let play_all = |task: usize, emit: Emit<'_, Vec<Equation>>| {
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
            if label == planner_label {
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
            if number + 1 == layouts.len() {
                equations.push(sum.clone());
            }
            emit(equations)?;
        }
        Ok(())
    };

    let mut sums = NormalEquations::new();
    let stage = (Stage::FittingCosts, (labels.len() * games) as u64);
    controls.in_parallel(stage, labels.len(), play_all, |equations| {
        sums.add_all(&equations);
    })?;
    let solution = sums.solve(games as f64);
    Ok(solution[..features_in_use(false)]
        .iter()
        .map(|&weight| weight as f32)
        .collect())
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
        let taken = Cpu::detect().run(
            #[inline(always)]
            || take_shot(&belief, &truth, answer, sweeps, &mut hunts, rng),
        )?;

        let mut fall = features(&belief, &mut hunts);
        add(&mut fall, -1.0, &taken.features);
        add(&mut fall, 1.0, &taken.luck);
        visit(&fall);

        belief = belief.after(shot, &belief.answers(shot.cell()))?;
        truth.strike(fleet, shot.cell());
        game.fire(shot.cell()).ok()?;
    }
    Some(())
}
