//! Plays a batch of games as one tree, with the randomness of the layouts taken out.
//!
//! No fleet is hidden. After each shot, every possible answer is counted and judged by the critic,
//! and the games are shared among the answers by their exact chances. What the games then show is
//! only how wrong the critic was, which varies far less than their lengths do.

use bship_core::{Board, Cell, Rng, RuleSet};
use bship_planners::planner::deep::critic::{self, Critic, Node};
use bship_planners::planner::deep::{self, Features, Network, PHASES, Summary};
use bship_solver::Position;

/// Candidates that are less likely than this to be chosen are left out of a sample.
const MIN_CHANCE: f32 = 0.01;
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
    pub critic: Critic<'a>,
    /// A cell that costs this many shots more is chosen e times less often; 0 always takes the best.
    pub temperature: f32,
    pub rng: &'a mut Rng,
    pub samples: Samples,
}

/// How many more misses followed than the critic expected.
#[derive(Clone, Copy, Default)]
struct Surprise {
    /// The unbiased figure.
    full: f32,
    /// The figure with later surprises faded by the trace.
    faded: f32,
}

impl Tree<'_> {
    /// An unbiased estimate of the mean shots.
    pub fn play(&mut self, games: usize) -> f32 {
        let rules = RuleSet::Classic.rules();
        let start = Position::new(&rules);
        let counts = self.critic.counter.count(&start, u64::MAX).cloned();
        let root = self
            .critic
            .node(start, counts.expect("the classic fleet can be counted"));
        let hits: usize = rules.fleet().iter().sum();
        hits as f32 + root.misses + self.grow(root, games).full
    }

    /// Plays this many games on from a position, and keeps their samples.
    fn grow(&mut self, node: Node, games: usize) -> Surprise {
        if node.summary.is_settled() {
            return Surprise::default();
        }
        let (cell, choice, exploration_cost) =
            self.choose(node.position.rules().board(), &node.summary);

        let layouts = node.counts.layouts() as f64;
        let mut expected = -node.misses;
        let mut later = Surprise::default();
        let mut layouts_before = 0.0;
        let mut games_before = 0;
        let offset = self.rng.fraction();
        for (child, is_miss) in self.critic.answers(&node, cell) {
            let layouts_here = child.counts.layouts() as f64;
            expected += (layouts_here / layouts) as f32 * (child.misses + f32::from(is_miss));

            // Evenly spaced games with one random offset give each answer its share on average
            // (systematic sampling).
            layouts_before += layouts_here;
            let games_so_far = (layouts_before / layouts * games as f64 + offset) as usize;
            let games_here = games_so_far.min(games) - games_before;
            games_before += games_here;
            if games_here > 0 {
                let surprise = self.grow(child, games_here);
                let share = games_here as f32 / games as f32;
                later.full += share * surprise.full;
                later.faded += share * surprise.faded;
            }
        }

        let faded = expected + TRACE * later.faded;
        // Games that share a position share its errors too, so they count for less than their number.
        let weight = (games as f32).sqrt();
        let phase = node.summary.phase;
        self.samples.values[phase].push(Value {
            inputs: node.inputs,
            misses: node.misses + faded - exploration_cost,
            weight,
        });
        if let Some(choice) = choice {
            self.samples.choices[phase].push(Choice {
                excess: faded,
                weight,
                ..choice
            });
        }
        Surprise {
            full: expected + later.full - exploration_cost,
            faded: faded - exploration_cost,
        }
    }

    /// The cell, the sample if there was a choice, and how much worse the players think this cell
    /// than their average choice. That has a mean of 0, so it serves as a control variate.
    fn choose(&mut self, board: Board, summary: &Summary) -> (Cell, Option<Choice>, f32) {
        let cells = summary.candidates();
        let cell = |index: usize| board.cell(cells[index]);
        if cells.len() == 1 {
            return (cell(0), None, 0.0);
        }

        let features = deep::describe(self.critic.cpu, summary, &cells);
        let regrets = deep::regrets(self.critic.cpu, self.players[summary.phase], &features);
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
            .filter(|&(_, odds)| odds > MIN_CHANCE)
            .collect();
        let total: f32 = likely.iter().map(|(_, odds)| odds).sum();
        let mut left = self.rng.fraction() as f32 * total;
        let chosen = likely.iter().position(|(_, odds)| {
            left -= odds;
            left < 0.0
        });
        let chosen = chosen.unwrap_or(0);
        let (index, _) = likely[chosen];

        let mut choice = None;
        if likely.len() > 1 {
            let candidates = likely
                .iter()
                .map(|&(index, odds)| (features[index], odds / total));
            choice = Some(Choice {
                candidates: candidates.collect(),
                chosen,
                excess: 0.0,
                weight: 0.0,
            });
        }
        let mean_regret: f32 = likely
            .iter()
            .map(|&(index, odds)| regrets[index] * odds / total)
            .sum();
        (cell(index), choice, regrets[index] - mean_regret)
    }
}
