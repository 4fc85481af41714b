//! Plays a batch of games as one tree, with the luck taken out.
//!
//! No fleet is hidden. After each shot, every possible answer is counted and judged by the critic,
//! and the games are shared among the answers by their exact chances. What the games then show is
//! only how wrong the critic was, which varies far less than their lengths do.

use bship_core::{Board, Cell, Detail, Outcome, Rng, RuleSet, announce};
use bship_solver::{Counter, Counts, Cpu, Position};
use bship_strategies::deep::{self, Features, Network, PHASES, Survey};

use crate::critic::{self, MISSES_PER_OUTPUT};

/// Candidates that are less likely than this to be chosen are left out of a sample.
const LEAST_CHANCE: f32 = 0.01;
/// The share of a later surprise that counts against the choice before it: the λ of TD(λ). A
/// higher one leans less on the critic, and is noisier.
const TRACE: f32 = 0.92;

/// A choice, and how many more misses followed than the critic expected.
pub struct Choice {
    /// Each candidate with the chance that it had of being chosen.
    pub candidates: Vec<(Features, f32)>,
    pub chosen: usize,
    pub excess: f32,
    pub weight: f32,
}

/// A position, and the misses that followed.
pub struct Value {
    pub inputs: critic::Inputs,
    pub misses: f32,
    pub weight: f32,
}

/// The training samples of a batch, by phase.
#[derive(Default)]
pub struct Samples {
    pub choices: [Vec<Choice>; PHASES],
    pub values: [Vec<Value>; PHASES],
}

pub struct Tree<'a> {
    pub players: [&'a Network; PHASES],
    pub critics: [&'a Network; PHASES],
    /// A cell that costs this many shots more is chosen e times less often; 0 always takes the best.
    pub temperature: f32,
    pub rng: &'a mut Rng,
    pub samples: Samples,
    pub cpu: Cpu,
    pub counter: Counter,
}

struct Node {
    position: Position,
    counts: Counts,
    survey: Survey,
    inputs: critic::Inputs,
    /// The critic's guess.
    misses: f32,
}

/// How many more misses followed than the critic expected.
#[derive(Clone, Copy, Default)]
struct Surprise {
    /// Unbiased.
    full: f32,
    /// With later surprises faded by the trace.
    faded: f32,
}

impl Tree<'_> {
    /// An unbiased estimate of the mean shots.
    pub fn play(&mut self, games: usize) -> f32 {
        let rules = RuleSet::Classic.rules();
        let start = Position::new(&rules);
        let counts = self.counter.count(&start, u64::MAX).cloned();
        let root = self.node(start, counts.expect("the classic fleet can be counted"));
        let hits: usize = rules.fleet().iter().sum();
        hits as f32 + root.misses + self.grow(root, games).full
    }

    fn node(&self, position: Position, counts: Counts) -> Node {
        let survey = Survey::new(self.cpu, &position, &counts, position.shot());
        let inputs = self.cpu.run(
            #[inline(always)]
            || critic::describe(&survey, counts.layouts()),
        );
        let activations = self.critics[survey.phase].activations(self.cpu, &inputs);
        let misses = match is_settled(&survey) {
            true => 0.0,
            false => MISSES_PER_OUTPUT * Network::output(&activations),
        };
        Node {
            position,
            counts,
            survey,
            inputs,
            misses,
        }
    }

    /// The position after each answer that a shot can get, and whether it is a miss.
    fn answers(&mut self, before: &Position, mut counts: Counts, cell: Cell) -> Vec<(Node, bool)> {
        let after = |outcome, detail| {
            let mut position = before.clone();
            position.record(announce(cell, outcome, detail));
            position
        };
        let is_hit_but_for_it = |other| other == cell || before.hits().contains(other);
        let mut others = vec![(after(Outcome::Miss, Detail::None), true)];
        if (before.rules().board().neighbours(cell)).any(is_hit_but_for_it) {
            for length in 2..=5 {
                let ships = before.ships().iter().find(|ship| ship.length() == length);
                if ships.is_some_and(|ships| {
                    ships
                        .through(cell)
                        .any(|ship| ship.cells().all(is_hit_but_for_it))
                }) {
                    others.push((after(Outcome::Sunk, Detail::Length(length as u8)), false));
                }
            }
        }
        let mut answers = Vec::with_capacity(3);
        for (position, is_miss) in others {
            let later = self.counter.count(&position, u64::MAX);
            if let Some(later) = later.filter(|later| later.layouts() > 0).cloned() {
                counts.subtract(&later);
                answers.push((self.node(position, later), is_miss));
            }
        }
        // A plain hit is the costliest to count, so it gets what is left.
        if counts.layouts() > 0 {
            answers.push((self.node(after(Outcome::Hit, Detail::None), counts), false));
        }
        answers
    }

    /// Plays so many games on from a position, and keeps their samples.
    fn grow(&mut self, node: Node, games: usize) -> Surprise {
        if is_settled(&node.survey) {
            return Surprise::default();
        }
        let (cell, choice, luck) = self.choose(node.position.rules().board(), &node.survey);
        let (mut expected, mut later) = (-node.misses, Surprise::default());
        let (layouts, mut layouts_before, mut games_before) =
            (node.counts.layouts() as f64, 0.0, 0);
        let offset = self.rng.fraction();
        for (child, is_miss) in self.answers(&node.position, node.counts, cell) {
            let layouts_here = child.counts.layouts() as f64;
            expected += (layouts_here / layouts) as f32 * (child.misses + f32::from(is_miss));
            // Evenly spaced games with one random offset give each answer its share on average.
            layouts_before += layouts_here;
            let games_here = ((layouts_before / layouts * games as f64 + offset) as usize)
                .min(games)
                - games_before;
            games_before += games_here;
            if games_here > 0 {
                let (surprise, share) = (
                    self.grow(child, games_here),
                    games_here as f32 / games as f32,
                );
                later.full += share * surprise.full;
                later.faded += share * surprise.faded;
            }
        }
        let faded = expected + TRACE * later.faded;
        // Games that share a position share its errors too, so they count for less than their number.
        let (phase, weight) = (node.survey.phase, (games as f32).sqrt());
        self.samples.values[phase].push(Value {
            inputs: node.inputs,
            misses: node.misses + faded - luck,
            weight,
        });
        self.samples.choices[phase].extend(choice.map(|choice| Choice {
            excess: faded,
            weight,
            ..choice
        }));
        Surprise {
            full: expected + later.full - luck,
            faded: faded - luck,
        }
    }

    /// The cell, the sample if there was a choice, and the luck: how much worse the players think
    /// this cell than their average choice.
    fn choose(&mut self, board: Board, survey: &Survey) -> (Cell, Option<Choice>, f32) {
        let cells = survey.candidates();
        let cell = |index: usize| board.cell(cells[index]);
        if cells.len() == 1 {
            return (cell(0), None, 0.0);
        }
        let features = deep::describe(self.cpu, survey, &cells);
        let regrets = deep::regrets(self.cpu, self.players[survey.phase], &features);
        let least = regrets.iter().copied().fold(f32::MAX, f32::min);
        if self.temperature == 0.0 {
            let best = regrets.iter().position(|&regret| regret == least);
            return (cell(best.expect("the regrets are numbers")), None, 0.0);
        }
        let odds = regrets
            .iter()
            .map(|regret| libm::expf((least - regret) / self.temperature));
        let likely: Vec<_> = odds
            .enumerate()
            .filter(|&(_, odds)| odds > LEAST_CHANCE)
            .collect();
        let total: f32 = likely.iter().map(|(_, odds)| odds).sum();
        let mut left = self.rng.fraction() as f32 * total;
        let chosen = likely.iter().position(|(_, odds)| {
            left -= odds;
            left < 0.0
        });
        let chosen = chosen.unwrap_or(0);
        let candidates = likely
            .iter()
            .map(|&(index, odds)| (features[index], odds / total));
        let choice = (likely.len() > 1).then(|| Choice {
            candidates: candidates.collect(),
            chosen,
            excess: 0.0,
            weight: 0.0,
        });
        let usual: f32 = likely
            .iter()
            .map(|&(index, odds)| regrets[index] * odds / total)
            .sum();
        (
            cell(likely[chosen].0),
            choice,
            regrets[likely[chosen].0] - usual,
        )
    }
}

/// Whether only certain hits are left.
fn is_settled(survey: &Survey) -> bool {
    (survey.chance - survey.chance * survey.chance).max() < 1e-5
}
