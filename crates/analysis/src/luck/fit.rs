//! Fits the guess at the shots still to come, by least squares on games of a built-in strategy.
//!
//! From any position, the shots that followed are the guess there plus the luck of the later shots,
//! but for the guess's errors. Both are linear in the features, so each position gives one equation.

use bship_core::{Catalog, Game, Layout, Mask, Placer, Result, Rng, Streams};
use bship_stats::LUCK_COLUMNS;

use super::belief::Belief;
use super::features::{CLASS_BLOCKS, FEATURES, Features, add, features, features_in_use};
use super::tables::FleetTables;
use super::walk::walk;

/// How long a game has to go depends on who plays it, so there is a guess for each of these.
pub(super) const TRAINERS: [&str; LUCK_COLUMNS] = ["density", "parity-hunt", "adjacency-tactics"];
/// Neighbouring positions give nearly the same equation, so a game gives only about this many.
const EQUATIONS_PER_GAME: usize = 8;
/// The whole game's equation is the one that an adjusted mean rests on.
const OPENING_WEIGHT: f64 = 4.0;
/// The pull of a weight towards 0, in games' worth of evidence. A class's own weights are pulled
/// harder, so that a rare class falls back on those that all classes share.
const RIDGE: f64 = 0.003;
const CLASS_RIDGE: f64 = 0.7;
/// The most attempts to draw a layout. A tight fleet is fitted to fewer games, and not for longer.
const MAX_DRAWS: usize = 20_000_000;

/// Fits the weights for each trainer, and returns them one after another. Without a `placer`, the
/// layouts are uniform.
pub(super) fn fit<const WORDS: usize>(
    fleet: &FleetTables<WORDS>,
    placer: Option<&dyn Placer>,
    games: usize,
    catalog: &Catalog,
) -> Result<Vec<f32>> {
    let streams = |purpose| Streams::new(0, &["luck fit", purpose]);
    let player_streams = streams("player");
    let sampler_streams = streams("sample");
    let mut rng = streams("layout").game(0);
    let layouts = match placer {
        Some(placer) => (0..games).map(|_| placer.place(&mut rng)).collect(),
        None => draw_layouts(fleet, games, &mut rng),
    };
    let opening = features(&Belief::new(fleet), &mut Vec::new());

    let mut game = Game::new(&fleet.rules);
    let mut weights = Vec::new();
    for trainer in TRAINERS {
        let player = catalog.choose(trainer)?.prepare(&fleet.rules)?;
        let mut equations = NormalEquations::new();
        for (number, layout) in (0..).zip(&layouts) {
            game.start(layout);
            let is_finished = player
                .play_solo(&mut game, player_streams.game(number))
                .is_ok();
            let trace = GameTrace::of(fleet, &game, is_finished, &mut sampler_streams.game(number));
            trace.add_equations(&mut equations, &opening, number as usize);
        }

        let solution = equations.solve(layouts.len().max(1) as f64);
        let in_use = &solution[..features_in_use(fleet.is_ship_by_ship())];
        weights.extend(in_use.iter().map(|&weight| weight as f32));
    }
    Ok(weights)
}

/// The features and the luck all through one game.
pub(super) struct GameTrace {
    /// For each shot that carries luck: its index, the features after it, and its luck.
    steps: Vec<(usize, Features, Features)>,
    /// The number of shots in the game.
    shots: usize,
    /// The number of shots that the equations cover.
    end: usize,
    /// The features that stand for the shots after `end`.
    rest: Features,
}

impl GameTrace {
    pub(super) fn of<const WORDS: usize>(
        fleet: &FleetTables<WORDS>,
        game: &Game,
        is_finished: bool,
        rng: &mut Rng,
    ) -> GameTrace {
        let shots = game.view().shots();
        let mut steps = Vec::new();
        let walked = walk(fleet, game.layout(), shots, rng, &mut |shot| {
            steps.push((shot.index, *shot.after, *shot.luck));
        });

        // Where the walk stopped short, its last guess stands for the shots that followed.
        let (end, rest) = match steps.last() {
            Some(&(index, after, _)) if is_finished && walked.is_none() => (index + 1, after),
            _ => (shots.len(), [0.0; FEATURES]),
        };
        GameTrace {
            steps,
            shots: shots.len(),
            end,
            rest,
        }
    }

    /// Adds the equations of the opening and of evenly spaced positions. `offset` shifts those
    /// positions from game to game.
    pub(super) fn add_equations(
        self,
        equations: &mut NormalEquations,
        opening: &Features,
        offset: usize,
    ) {
        let stride = self.shots.div_ceil(EQUATIONS_PER_GAME);
        let mut later_luck = [0.0; FEATURES];
        add(&mut later_luck, -1.0, &self.rest);
        for (index, mut after, luck) in self.steps.into_iter().rev() {
            if (index + offset).is_multiple_of(stride) {
                add(&mut after, 1.0, &later_luck);
                equations.add(&after, (self.end - 1 - index) as f64, 1.0);
            }
            add(&mut later_luck, 1.0, &luck);
        }

        add(&mut later_luck, 1.0, opening);
        equations.add(&later_luck, self.end as f64, OPENING_WEIGHT);
    }
}

/// Draws uniform layouts by rejection sampling.
pub(super) fn draw_layouts<const WORDS: usize>(
    fleet: &FleetTables<WORDS>,
    wanted: usize,
    rng: &mut Rng,
) -> Vec<Layout> {
    let mut ships = Vec::new();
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

/// The normal equations of a weighted least-squares problem.
pub(super) struct NormalEquations {
    /// The lower triangle of XᵀX.
    products: Vec<Features>,
    /// Xᵀy.
    targets: Features,
}

impl NormalEquations {
    pub(super) fn new() -> Self {
        NormalEquations {
            products: vec![[0.0; FEATURES]; FEATURES],
            targets: [0.0; FEATURES],
        }
    }

    pub(super) fn add(&mut self, features: &Features, target: f64, weight: f64) {
        for (row, &feature) in features.iter().enumerate() {
            if feature != 0.0 {
                add(&mut self.products[row], weight * feature, &features[..=row]);
            }
        }
        add(&mut self.targets, weight * target, features);
    }

    /// Solves the ridge regression by Cholesky decomposition.
    pub(super) fn solve(self, games: f64) -> Features {
        let dot =
            |one: &[f64], other: &[f64]| one.iter().zip(other).map(|(a, b)| a * b).sum::<f64>();
        let mut lower = self.products;
        let mut weights = self.targets;

        // Decompose row by row, and substitute forwards on the way.
        for row in 0..FEATURES {
            let ridge = if row < CLASS_BLOCKS {
                RIDGE
            } else {
                CLASS_RIDGE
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

        // Substitute backwards.
        for row in (0..FEATURES).rev() {
            weights[row] /= lower[row][row];
            let weight = weights[row];
            add(&mut weights[..row], -weight, &lower[row]);
        }
        weights
    }
}
