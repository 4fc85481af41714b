//! Fits the rule of `planner:effort=quick` to the Russian rules, and writes its weights.
//!
//!     cargo run --release -p bship-strategies --example fit_quick -- weights.bin
//!
//! It is the natural actor-critic method of Peters and Schaal. The player draws each shot by its
//! score, and one regression tells both what a position is worth and what each feature of a choice
//! added to that. It is seeded, so it writes the same bytes on any machine.

use std::array::from_fn;
use std::error::Error;

use bship_core::{Cpu, Game, Hiding, RandomPlacer, Rng, RuleSet, Streams};
use bship_strategies::quick::{CONTEXTS, Description, FEATURES, Rule, Scratch, Sea, Tables};

const CELLS: usize = 104;
const ROUNDS: u64 = 80;
const GAMES_EACH_ROUND: u64 = 25_000;
/// A cell that costs 1 ÷ the sharpness more shots is drawn e times less often. Each round adds to it.
const FIRST_SHARPNESS: f32 = 12.0;
const STEP: f32 = 2.0;
/// The λ of TD(λ).
const TRACE: f32 = 0.93;
/// Holds still the weights of which the games say little.
const DAMPING: f64 = 2e-4;

/// A position's terms and then a choice's, each for every context.
const TERMS: usize = 2 * CONTEXTS * FEATURES;
type Terms = [f32; TERMS];

/// The normal equations of one phase, each row with its right side.
type Equations = Vec<[f64; TERMS + 1]>;

struct Step {
    phase: usize,
    terms: Terms,
    misses: f32,
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = (std::env::args_os().nth(1)).ok_or("name the file to write the weights to")?;
    let (rules, streams) = (RuleSet::Russian.rules(), Streams::new(1, &["fit"]));
    let (placer, mut game) = (
        RandomPlacer::new(&rules, Hiding::Uniform)?,
        Game::new(&rules),
    );
    let (tables, mut rule) = (Tables::new(Cpu::detect(), &rules), Rule::greedy());
    let mut fits = rule.0.map(|_| [0.0; TERMS]);
    for round in 0..ROUNDS {
        let sharpness = FIRST_SHARPNESS + STEP * round as f32;
        let (mut equations, mut shots) = (fits.map(|_| vec![[0.0; TERMS + 1]; TERMS]), 0);
        for number in round * GAMES_EACH_ROUND..(round + 1) * GAMES_EACH_ROUND {
            let mut rng = streams.game(number);
            game.start(&placer.draw(&mut rng));
            Cpu::detect().run(
                #[inline(always)]
                || {
                    let steps = play(&tables, &rule, sharpness, &mut game, &mut rng);
                    add(&mut equations, &fits, &steps, number % 8 == 0);
                },
            );
            shots += game.view().shots().len();
        }
        for ((fit, weights), equations) in fits.iter_mut().zip(&mut rule.0).zip(equations) {
            (fit.iter_mut().zip(solve(equations))).for_each(|(it, change)| *it += change);
            // The first rounds only learn what positions are worth.
            let share = f32::from(round > 3) * STEP / (sharpness + STEP);
            for (weight, cost) in weights.as_flattened_mut().iter_mut().zip(&fit[TERMS / 2..]) {
                *weight -= share * (cost + *weight);
            }
        }
        println!(
            "round {round}: {:.2} shots",
            shots as f64 / GAMES_EACH_ROUND as f64
        );
        let weights = rule.0.as_flattened().as_flattened().iter();
        std::fs::write(
            &path,
            Vec::from_iter(weights.flat_map(|it| it.to_le_bytes())),
        )?;
    }
    Ok(())
}

#[inline(always)]
fn play(tables: &Tables, rule: &Rule, sharpness: f32, game: &mut Game, rng: &mut Rng) -> Vec<Step> {
    let (mut sea, mut scratch, mut steps) = (Sea::<CELLS>::new(tables), Scratch::default(), vec![]);
    while !game.is_over() && sea.look(&mut scratch) {
        let seen = Description::of(&sea);
        let scores = match sea.certain_hit() {
            Some(_) => sea.outlook.hit * 1000.0,
            None => rule.scores(&seen),
        };
        let best = scores.max();
        let odds = scores.each(|score| match sharpness * (score - best) {
            ..-6.0 => 0.0,
            lag => libm::expf(lag),
        });
        let (chances, mut left) = (odds / odds.sum(), rng.fraction() as f32);
        let drawn = chances.0.iter().position(|chance| {
            left -= chance;
            left < 0.0
        });
        let cell = drawn.or(scores.best()).expect("a ship is afloat");
        let mut worths = seen.features.map(|it| (it * sea.outlook.open).sum() / 10.0);
        worths[0] = 1.0;
        let choices = seen.features.map(|it| it[cell] - (it * chances).sum());
        let term = |at: usize| [&worths, &choices][at / (TERMS / 2)][at % FEATURES];
        let shot = game
            .fire(game.view().rules().board().cell(cell))
            .expect("the cell is unshot");
        sea.record(shot);
        steps.push(Step {
            phase: seen.phase,
            terms: from_fn(|at| term(at) * seen.context[at / FEATURES % CONTEXTS]),
            misses: f32::from(!shot.is_hit()),
        });
    }
    steps
}

/// Adds how wrong the fits were in a game. The left sides only set the size of the correction, so
/// one game in eight is enough for them.
#[inline(always)]
fn add(equations: &mut [Equations], fits: &[Terms], steps: &[Step], is_eighth: bool) {
    let (mut later_worth, mut later_error) = (0.0, 0.0);
    for Step {
        phase,
        terms,
        misses,
    } in steps.iter().rev()
    {
        let products: Terms = from_fn(|at| terms[at] * fits[*phase][at]);
        let (worth, cost) = products.split_at(TERMS / 2);
        let (worth, cost) = (worth.iter().sum::<f32>(), cost.iter().sum::<f32>());
        let error = misses + later_worth - worth - cost + TRACE * later_error;
        (later_worth, later_error) = (worth, error);
        for (row, term) in equations[*phase].iter_mut().zip(terms) {
            row[TERMS] += f64::from(term * error);
            for (sum, other) in row
                .iter_mut()
                .zip(terms)
                .take(TERMS * usize::from(is_eighth))
            {
                *sum += f64::from(8.0 * term * other);
            }
        }
    }
}

/// Gauss and Jordan's elimination. A positive definite matrix needs no pivoting.
fn solve(mut rows: Equations) -> Terms {
    let damping = DAMPING * rows[0][0];
    (0..TERMS).for_each(|at| rows[at][at] += damping);
    for pivot in 0..TERMS {
        let row = rows[pivot];
        for other in (0..TERMS).filter(|&other| other != pivot) {
            let times = rows[other][pivot] / row[pivot];
            (rows[other].iter_mut().zip(row)).for_each(|(it, own)| *it -= times * own);
        }
    }
    from_fn(|at| (rows[at][TERMS] / rows[at][at]) as f32)
}
