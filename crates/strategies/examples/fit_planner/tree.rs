//! Plays a batch of games as one tree, with the luck taken out.
//!
//! No fleet is hidden. After each shot, every possible answer is counted and judged by the critic,
//! and the games are shared among the answers by their exact chances. What the games then show is
//! only how wrong the critic was, which varies far less than their lengths do.

use bship_core::{Board, Cell, Rng, RuleSet};
use bship_solver::Position;
use bship_strategies::deep::critic::{self, Critic, Node};
use bship_strategies::deep::{self, Features, Network, PHASES, Survey};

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
        let counts = self.critic.counter.count(&start, u64::MAX).cloned();
        let root = self
            .critic
            .node(start, counts.expect("the classic fleet can be counted"));
        let hits: usize = rules.fleet().iter().sum();
        hits as f32 + root.misses + self.grow(root, games).full
    }

    /// Plays so many games on from a position, and keeps their samples.
    fn grow(&mut self, node: Node, games: usize) -> Surprise {
        if node.survey.is_settled() {
            return Surprise::default();
        }
        let (cell, choice, luck) = self.choose(node.position.rules().board(), &node.survey);
        let (mut expected, mut later) = (-node.misses, Surprise::default());
        let (layouts, mut layouts_before, mut games_before) =
            (node.counts.layouts() as f64, 0.0, 0);
        let offset = self.rng.fraction();
        for (child, is_miss) in self.critic.answers(&node, cell) {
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
        let features = deep::describe(self.critic.cpu, survey, &cells);
        let regrets = deep::regrets(self.critic.cpu, self.players[survey.phase], &features);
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
