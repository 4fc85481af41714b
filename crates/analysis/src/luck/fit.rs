//! Fits the guess at the shots still to come, by least squares on games of a built-in strategy.
//!
//! From any position, the shots that followed are the guess there plus the luck of the later shots,
//! but for the guess's errors. Both are linear in the features, so each position gives one equation.

use bship_core::{Catalog, Game, Layout, Mask, Result, Streams};
use bship_stats::LUCK_COLUMNS;

use super::belief::Belief;
use super::features::{EACH_CLASS, FEATURES, Features, add, features};
use super::tables::Fleet;
use super::walk::walk;

/// How long a game has to go depends on who plays it, so there is a guess for each of these.
const TRAINERS: [&str; LUCK_COLUMNS] = ["density", "parity-hunt", "adjacency-tactics"];
/// Neighbouring positions give nearly the same equation, so a game lends only about so many.
const EQUATIONS: usize = 8;
/// The whole game's equation is the one that an adjusted mean rests on.
const WEIGHT_OF_THE_OPENING: f64 = 4.0;
/// The pull of a weight towards 0, in games' worth of evidence. A class's own weights are pulled
/// harder, so that a rare class falls back on those that all classes share.
const RIDGE: f64 = 0.003;
const RIDGE_OF_A_CLASS: f64 = 0.7;
/// A tight fleet is fitted to fewer games rather than for longer.
const MAX_DRAWS: usize = 20_000_000;

/// Each trainer's weights, one after another.
pub(super) fn fit<const WORDS: usize>(
    fleet: &Fleet<WORDS>,
    games: usize,
    catalog: &Catalog,
) -> Result<Vec<f32>> {
    let streams = |purpose| Streams::new(0, &["luck fit", purpose]);
    let (players, samples) = (streams("player"), streams("sample"));
    let layouts = draw_layouts(fleet, games, &streams("layout"));
    let opening = features(&Belief::new(fleet), &mut Vec::new());
    let (mut game, mut weights) = (Game::new(&fleet.rules), Vec::new());
    for trainer in TRAINERS {
        let player = catalog.choose(trainer)?.prepare(&fleet.rules)?;
        let mut equations = NormalEquations::new();
        for (number, layout) in (0..).zip(&layouts) {
            game.start(layout);
            let is_played = player.play_solo(&mut game, players.game(number)).is_ok();
            let (shots, mut steps) = (game.view().shots(), Vec::new());
            let walked = walk(
                fleet,
                layout,
                shots,
                &mut samples.game(number),
                &mut |step| {
                    steps.push((step.index, *step.after, *step.luck));
                },
            );
            let (mut later_luck, stride) = ([0.0; FEATURES], shots.len().div_ceil(EQUATIONS));
            // Where the walk stopped short, its last guess stands for the shots that followed.
            let (end, last_guess) = match steps.last() {
                Some(&(index, after, _)) if is_played && walked.is_none() => (index + 1, after),
                _ => (shots.len(), [0.0; FEATURES]),
            };
            add(&mut later_luck, -1.0, &last_guess);
            for (index, mut after, luck) in steps.into_iter().rev() {
                if (index + number as usize).is_multiple_of(stride) {
                    add(&mut after, 1.0, &later_luck);
                    equations.add(&after, (end - 1 - index) as f64, 1.0);
                }
                add(&mut later_luck, 1.0, &luck);
            }
            add(&mut later_luck, 1.0, &opening);
            equations.add(&later_luck, end as f64, WEIGHT_OF_THE_OPENING);
        }
        weights.extend(
            equations
                .solve(layouts.len().max(1) as f64)
                .map(|weight| weight as f32),
        );
    }
    Ok(weights)
}

/// Uniform layouts, by rejection.
fn draw_layouts<const WORDS: usize>(
    fleet: &Fleet<WORDS>,
    wanted: usize,
    streams: &Streams,
) -> Vec<Layout> {
    let (mut rng, mut ships) = (streams.game(0), Vec::new());
    let draw = |_| {
        let mut denied = Mask::EMPTY;
        ships.clear();
        for table in (0..fleet.ships.len()).rev().map(|ship| fleet.table(ship)) {
            let placement = rng.below(table.placements.len());
            if table.masks[placement].body.meets(&denied) {
                return None;
            }
            denied = denied | table.masks[placement].zone;
            ships.push(table.placements[placement]);
        }
        Layout::new(&fleet.rules, &ships).ok()
    };
    (0..MAX_DRAWS).filter_map(draw).take(wanted).collect()
}

/// The lower triangle of XᵀX, and Xᵀy.
struct NormalEquations {
    products: Vec<Features>,
    targets: Features,
}

impl NormalEquations {
    fn new() -> Self {
        NormalEquations {
            products: vec![[0.0; FEATURES]; FEATURES],
            targets: [0.0; FEATURES],
        }
    }

    fn add(&mut self, features: &Features, target: f64, weight: f64) {
        for (row, &feature) in features
            .iter()
            .enumerate()
            .filter(|&(_, &feature)| feature != 0.0)
        {
            add(&mut self.products[row], weight * feature, &features[..=row]);
        }
        add(&mut self.targets, weight * target, features);
    }

    /// Ridge regression, by Cholesky's method.
    fn solve(self, games: f64) -> Features {
        let dot =
            |one: &[f64], other: &[f64]| one.iter().zip(other).map(|(a, b)| a * b).sum::<f64>();
        let (mut lower, mut weights) = (self.products, self.targets);
        for row in 0..FEATURES {
            let ridge = if row < EACH_CLASS {
                RIDGE
            } else {
                RIDGE_OF_A_CLASS
            };
            lower[row][row] += 1.0 + ridge * lower[row][row] / games;
            for column in 0..=row {
                let rest = lower[row][column] - dot(&lower[row][..column], &lower[column]);
                lower[row][column] = if column < row {
                    rest / lower[column][column]
                } else {
                    rest.sqrt()
                };
            }
            weights[row] = (weights[row] - dot(&lower[row][..row], &weights)) / lower[row][row];
        }
        for row in (0..FEATURES).rev() {
            weights[row] /= lower[row][row];
            let weight = weights[row];
            add(&mut weights[..row], -weight, &lower[row]);
        }
        weights
    }
}
