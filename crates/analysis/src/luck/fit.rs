//! Fits the guess at the shots still to come, by least squares on games of a built-in strategy.
//!
//! From any position, the shots that followed are the guess there plus the luck of the later shots,
//! but for the guess's errors. Both are linear in the features, so each position gives one equation.

use bship_core::{Catalog, Cpu, Game, Layout, Mask, Placer, Result, Rng, Streams};
use bship_run::{Controls, Emit, Stage};
use bship_stats::LUCK_COLUMNS;

use super::belief::Belief;
use super::cache::FitKey;
use super::features::{CLASS_BLOCKS, FEATURES, Features, add, features, features_in_use};
use super::tables::FleetTables;
use super::walk::walk;
use crate::review::QUICK_PLANNER;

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

/// The games that a guess is fitted to.
pub(super) struct Training<'a> {
    /// The label of the placer, and the placer itself unless the layouts are uniform.
    pub(super) placer: (&'a str, Option<&'a dyn Placer>),
    /// The number of games of each trainer.
    pub(super) games: usize,
    /// It has the trainers, in the revisions that are to play.
    pub(super) catalog: &'a Catalog,
}

/// For each column, the strategies that take turns to play its games.
pub(super) fn trainers<const WORDS: usize>(
    fleet: &FleetTables<WORDS>,
) -> [Vec<&'static str>; LUCK_COLUMNS] {
    let mut trainers = TRAINERS.map(|trainer| vec![trainer]);
    // Strong players differ in which placements they meet late, and uneven weights make that matter.
    if fleet.has_searches() {
        trainers[0].push(QUICK_PLANNER);
    }
    trainers
}

/// The weights for each of these trainers. It fits those that this process has not fitted before.
pub(super) fn weights<const WORDS: usize>(
    fleet: &FleetTables<WORDS>,
    trainers: &[Vec<&str>],
    training: &Training<'_>,
    controls: Controls<'_>,
) -> Result<Vec<Vec<f32>>> {
    let (label, _) = training.placer;
    let key = |team: &[&str]| FitKey::new(fleet, label, team, training.games, training.catalog);
    let mut columns = Vec::new();
    let mut missing = Vec::new();
    for (column, trainer) in trainers.iter().enumerate() {
        let known = key(trainer).and_then(|key| key.recall());
        if known.is_none() {
            missing.push(column);
        }
        columns.push(known.unwrap_or_default());
    }
    if missing.is_empty() {
        return Ok(columns);
    }

    let labels: Vec<_> = missing
        .iter()
        .map(|&column| trainers[column].clone())
        .collect();
    for (column, weights) in missing
        .into_iter()
        .zip(fit(fleet, &labels, training, controls)?)
    {
        if let Some(key) = key(&trainers[column]) {
            key.remember(&weights);
        }
        columns[column] = weights;
    }
    Ok(columns)
}

/// Fits the weights for each of these trainers. The games are played in parallel, and their
/// equations are added in order, so the number of threads changes no bit.
pub(super) fn fit<const WORDS: usize>(
    fleet: &FleetTables<WORDS>,
    trainers: &[Vec<&str>],
    training: &Training<'_>,
    controls: Controls<'_>,
) -> Result<Vec<Vec<f32>>> {
    let streams = |purpose| Streams::new(0, &["luck fit", purpose]);
    let player_streams = streams("player");
    let sampler_streams = streams("sample");
    let mut rng = streams("layout").game(0);
    let layouts = match training.placer {
        (_, Some(placer)) => (0..training.games)
            .map(|_| placer.place(&mut rng))
            .collect(),
        (_, None) => draw_layouts(fleet, training.games, &mut rng),
    };
    let opening = features(&Belief::new(fleet), &mut Vec::new());
    let mut players = Vec::new();
    let mut sums = Vec::new();
    for team in trainers {
        let prepare = |label: &&str| training.catalog.choose(label)?.prepare(&fleet.rules);
        players.push(team.iter().map(prepare).collect::<Result<Vec<_>>>()?);
        sums.push(NormalEquations::new());
    }

    // The trainers take turns, which keeps the pace even.
    let play = |task: usize, emit: Emit<'_, (usize, Vec<Equation>)>| {
        let trainer = task % players.len();
        let number = task / players.len();
        let mut game = Game::new(&fleet.rules);
        game.start(&layouts[number]);
        let team = &players[trainer];
        let played =
            team[number % team.len()].play_solo(&mut game, player_streams.game(number as u64));
        let mut rng = sampler_streams.game(number as u64);
        let trace = GameTrace::of(fleet, &game, played.is_ok(), number, &mut rng);
        emit((trainer, trace.equations(&opening)))
    };
    let tasks = layouts.len() * players.len();
    let stage = (Stage::FittingLuck, tasks as u64);
    controls.in_parallel(stage, tasks, play, |(trainer, equations)| {
        sums[trainer].add_all(&equations);
    })?;

    let solve = |mut sums: NormalEquations| {
        sums.add_ridge(CLASS_RIDGE, layouts.len());
        sums.solve(features_in_use(fleet))
    };
    Ok(sums.into_iter().map(solve).collect())
}

/// One row of a weighted least-squares problem.
#[derive(Clone)]
pub(super) struct Equation {
    pub(super) features: Features,
    pub(super) target: f64,
    pub(super) weight: f64,
}

/// The features and the luck all through one game.
pub(super) struct GameTrace {
    /// For each shot that carries luck: its index and its luck.
    lucks: Vec<(usize, Features)>,
    /// For those of these shots that give an equation: the index, and the features after it.
    positions: Vec<(usize, Features)>,
    /// The number of shots that the equations cover.
    end: usize,
    /// The features that stand for the shots after `end`.
    rest: Features,
}

impl GameTrace {
    /// Evenly spaced positions give an equation. `offset` shifts them from game to game.
    pub(super) fn of<const WORDS: usize>(
        fleet: &FleetTables<WORDS>,
        game: &Game,
        is_finished: bool,
        offset: usize,
        rng: &mut Rng,
    ) -> GameTrace {
        let shots = game.view().shots();
        let stride = shots.len().div_ceil(EQUATIONS_PER_GAME);
        let mut lucks = Vec::with_capacity(shots.len());
        let mut positions = Vec::with_capacity(EQUATIONS_PER_GAME);
        let mut last_guess = [0.0; FEATURES];
        let walked = walk(fleet, game.layout(), shots, rng, &mut |shot| {
            lucks.push((shot.index, *shot.luck));
            if (shot.index + offset).is_multiple_of(stride) {
                positions.push((shot.index, *shot.after));
            }
            last_guess = *shot.after;
        });

        // Where the walk stopped short, its last guess stands for the shots that followed.
        let (end, rest) = match lucks.last() {
            Some(&(index, _)) if is_finished && walked.is_none() => (index + 1, last_guess),
            _ => (shots.len(), [0.0; FEATURES]),
        };
        GameTrace {
            lucks,
            positions,
            end,
            rest,
        }
    }

    /// The equations of its positions, from the last, and then that of the opening.
    pub(super) fn equations(mut self, opening: &Features) -> Vec<Equation> {
        let mut equations = Vec::with_capacity(self.positions.len() + 1);
        let mut later_luck = [0.0; FEATURES];
        add(&mut later_luck, -1.0, &self.rest);
        for (index, luck) in self.lucks.iter().rev() {
            if let Some((_, mut after)) = self.positions.pop_if(|(shot, _)| shot == index) {
                add(&mut after, 1.0, &later_luck);
                equations.push(Equation {
                    features: after,
                    target: (self.end - 1 - index) as f64,
                    weight: 1.0,
                });
            }
            add(&mut later_luck, 1.0, luck);
        }

        add(&mut later_luck, 1.0, opening);
        equations.push(Equation {
            features: later_luck,
            target: self.end as f64,
            weight: OPENING_WEIGHT,
        });
        equations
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

    pub(super) fn add_all(&mut self, equations: &[Equation]) {
        Cpu::detect().run(
            #[inline(always)]
            || {
                for equation in equations {
                    self.add(&equation.features, equation.target, equation.weight);
                }
            },
        );
    }

    #[inline(always)]
    fn add(&mut self, features: &Features, target: f64, weight: f64) {
        for (row, &feature) in features.iter().enumerate() {
            if feature != 0.0 {
                add(&mut self.products[row], weight * feature, &features[..=row]);
            }
        }
        add(&mut self.targets, weight * target, features);
    }

    /// Pulls each weight towards 0, in proportion to the equations so far. `games` is the number of
    /// games that they came from.
    pub(super) fn add_ridge(&mut self, class_ridge: f64, games: usize) {
        for (row, products) in self.products.iter_mut().enumerate() {
            let ridge = if row < CLASS_BLOCKS {
                RIDGE
            } else {
                class_ridge
            };
            products[row] += 1.0 + ridge * products[row] / games.max(1) as f64;
        }
    }

    /// The weights of the first `count` features, by Cholesky decomposition. It needs a ridge.
    pub(super) fn solve(self, count: usize) -> Vec<f32> {
        let dot =
            |one: &[f64], other: &[f64]| one.iter().zip(other).map(|(a, b)| a * b).sum::<f64>();
        let mut lower = self.products;
        let mut weights = self.targets;

        // Decompose row by row, and substitute forwards on the way.
        for row in 0..count {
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
        for row in (0..count).rev() {
            weights[row] /= lower[row][row];
            let weight = weights[row];
            add(&mut weights[..row], -weight, &lower[row]);
        }
        weights[..count]
            .iter()
            .map(|&weight| weight as f32)
            .collect()
    }
}
