//! Fits the rule of `planner:effort=quick` to the Russian rules, and writes its weights.
//!
//!     cargo run --release -p bship-planners --example fit_quick -- weights.bin
//!
//! It is the natural actor-critic method of Peters and Schaal. The player draws each shot by its
//! score, and one regression tells both what a position is worth and what each feature of a choice
//! added to that. It is seeded, so it writes the same bytes on any machine.

use std::array::from_fn;
use std::error::Error;

use bship_core::{Cpu, Game, RandomPlacement, RandomPlacer, Rng, RuleSet, Streams};
use bship_planners::planner::quick::{
    Belief, CONTEXTS, FEATURES, LinearRule, PhaseWeights, QuickTables, RuleInputs, Scratch,
};

const CELLS: usize = 104;
const ROUNDS: u64 = 80;
const GAMES_EACH_ROUND: u64 = 25_000;
/// A cell that costs 1 ÷ the sharpness more shots is drawn e times less often. Each round adds to it.
const FIRST_SHARPNESS: f32 = 12.0;
const SHARPNESS_STEP: f32 = 2.0;
/// The λ of TD(λ).
const TRACE: f32 = 0.93;
/// Ridge regularisation, which holds still the weights of which the games say little.
const DAMPING: f64 = 2e-4;

/// A position's terms and then a choice's, each for every context.
const TERMS: usize = 2 * CONTEXTS * FEATURES;
type Terms = [f32; TERMS];

/// The normal equations of one phase, each row with its right side.
type Equations = Vec<[f64; TERMS + 1]>;

/// One shot of a game.
struct Step {
    phase: usize,
    terms: Terms,
    misses: f32,
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os()
        .nth(1)
        .ok_or("name the file to write the weights to")?;
    let rules = RuleSet::Russian.rules();
    let streams = Streams::new(1, &["fit"]);
    let placer = RandomPlacer::new(&rules, RandomPlacement::Uniform)?;
    let tables = QuickTables::new(Cpu::detect(), &rules);
    let mut game = Game::new(&rules);
    let mut rule = LinearRule::greedy();
    let mut fits = rule.0.map(|_| [0.0; TERMS]);

    for round in 0..ROUNDS {
        let sharpness = FIRST_SHARPNESS + SHARPNESS_STEP * round as f32;
        let mut equations = fits.map(|_| vec![[0.0; TERMS + 1]; TERMS]);
        let mut shots = 0;
        for number in round * GAMES_EACH_ROUND..(round + 1) * GAMES_EACH_ROUND {
            let mut rng = streams.game(number);
            game.start(&placer.draw(&mut rng));
            Cpu::detect().run(
                #[inline(always)]
                || {
                    let steps = play(&tables, &rule, sharpness, &mut game, &mut rng);
                    add_errors(&mut equations, &fits, &steps, number % 8 == 0);
                },
            );
            shots += game.view().shots().len();
        }

        // The first rounds only learn what positions are worth.
        let share = f32::from(round > 3) * SHARPNESS_STEP / (sharpness + SHARPNESS_STEP);
        for ((fit, weights), equations) in fits.iter_mut().zip(&mut rule.0).zip(equations) {
            improve(fit, weights, equations, share);
        }

        let mean = shots as f64 / GAMES_EACH_ROUND as f64;
        println!("round {round}: {mean:.2} shots");
        let weights = rule.0.as_flattened().as_flattened().iter();
        let bytes: Vec<u8> = weights.flat_map(|weight| weight.to_le_bytes()).collect();
        std::fs::write(&path, bytes)?;
    }
    Ok(())
}

/// Corrects one phase's regression, and moves its weights by `share` of the way to what that says
/// each feature saves.
fn improve(fit: &mut Terms, weights: &mut PhaseWeights, equations: Equations, share: f32) {
    for (coefficient, change) in fit.iter_mut().zip(solve(equations)) {
        *coefficient += change;
    }
    for (weight, cost) in weights.as_flattened_mut().iter_mut().zip(&fit[TERMS / 2..]) {
        *weight -= share * (cost + *weight);
    }
}

/// Plays a game, drawing each shot by the softmax of the rule's scores.
#[inline(always)]
fn play(
    tables: &QuickTables,
    rule: &LinearRule,
    sharpness: f32,
    game: &mut Game,
    rng: &mut Rng,
) -> Vec<Step> {
    let board = game.view().rules().board();
    let mut belief = Belief::<CELLS>::new(tables);
    let mut scratch = Scratch::default();
    let mut steps = Vec::new();
    while !game.is_over() && belief.update_chances(&mut scratch) {
        let inputs = RuleInputs::of(&belief);
        let scores = match belief.certain_hit() {
            Some(_) => belief.maps.hit * 1000.0,
            None => rule.scores(&inputs),
        };

        let best = scores.max();
        let odds = scores.map(|score| {
            let log_odds = sharpness * (score - best);
            if log_odds < -6.0 {
                0.0
            } else {
                libm::expf(log_odds)
            }
        });
        let chances = odds / odds.sum();
        let mut left = rng.fraction() as f32;
        let drawn = chances.0.iter().position(|chance| {
            left -= chance;
            left < 0.0
        });
        let cell = drawn.or(scores.argmax()).expect("a ship is afloat");

        // A position's terms are the features' sums, and a choice's are how it differs from the mean.
        let mut worths = inputs
            .features
            .map(|feature| (feature * belief.maps.open).sum() / 10.0);
        worths[0] = 1.0;
        let choices = inputs
            .features
            .map(|feature| feature[cell] - (feature * chances).sum());
        let terms = from_fn(|index| {
            let half = if index < TERMS / 2 { &worths } else { &choices };
            half[index % FEATURES] * inputs.context[index / FEATURES % CONTEXTS]
        });

        let shot = game.fire(board.cell(cell)).expect("the cell is unshot");
        belief.record(shot);
        steps.push(Step {
            phase: inputs.phase,
            terms,
            misses: f32::from(!shot.is_hit()),
        });
    }
    steps
}

/// Adds how wrong the fits were in a game. The left sides only set the size of the correction, so
/// one game in eight is enough for them.
#[inline(always)]
fn add_errors(equations: &mut [Equations], fits: &[Terms], steps: &[Step], is_eighth: bool) {
    let mut later_worth = 0.0;
    let mut later_error = 0.0;
    for step in steps.iter().rev() {
        let products: Terms = from_fn(|index| step.terms[index] * fits[step.phase][index]);
        let worth: f32 = products[..TERMS / 2].iter().sum();
        let cost: f32 = products[TERMS / 2..].iter().sum();
        let error = step.misses + later_worth - worth - cost + TRACE * later_error;
        later_worth = worth;
        later_error = error;

        for (row, term) in equations[step.phase].iter_mut().zip(&step.terms) {
            row[TERMS] += f64::from(term * error);
            if is_eighth {
                for (sum, other) in row.iter_mut().zip(&step.terms) {
                    *sum += f64::from(8.0 * term * other);
                }
            }
        }
    }
}

/// Solves the equations by Gauss-Jordan elimination. A positive definite matrix needs no pivoting.
fn solve(mut rows: Equations) -> Terms {
    let damping = DAMPING * rows[0][0];
    for (index, row) in rows.iter_mut().enumerate() {
        row[index] += damping;
    }

    for pivot in 0..TERMS {
        let row = rows[pivot];
        for other in (0..TERMS).filter(|&other| other != pivot) {
            let factor = rows[other][pivot] / row[pivot];
            for (entry, pivot_entry) in rows[other].iter_mut().zip(row) {
                *entry -= factor * pivot_entry;
            }
        }
    }
    from_fn(|index| (rows[index][TERMS] / rows[index][index]) as f32)
}
