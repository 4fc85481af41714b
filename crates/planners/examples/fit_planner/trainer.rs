//! Actor-critic training: the networks of every phase learn from a replay buffer of recent games.

use std::collections::VecDeque;

use bship_core::{Cpu, Rng, RuleSet};
use bship_planners::planner::deep::critic::{self, Critic, MISSES_PER_OUTPUT};
use bship_planners::planner::deep::{self, FEATURES, Network, PHASES, SHOTS_PER_OUTPUT};
use bship_solver::Counter;

use crate::learner::Learner;
use crate::tree::{Choice, Samples, Tree, Value};

const BATCH_GAMES: usize = 1000;
const EVALUATION_GAMES: usize = 2500;
const SAMPLES_EACH_STEP: usize = 128;
/// One sample in this many goes to show how a network's inputs vary.
const WHITENING_STRIDE: usize = 16;

/// How one kind of network is trained.
struct Schedule {
    rate: f32,
    /// The samples are drawn from this many of the latest batches.
    batches: usize,
    /// How often each is drawn, on average.
    uses: usize,
}

const PLAYERS: Schedule = Schedule {
    rate: 0.00015,
    batches: 16,
    uses: 2,
};

const CRITICS: Schedule = Schedule {
    rate: 0.001,
    batches: 4,
    uses: 5,
};

pub struct Trainer {
    pub players: [Learner; PHASES],
    pub critics: [Learner; PHASES],
    /// The replay buffer, with the latest batch first.
    batches: VecDeque<Samples>,
    rng: Rng,
}

impl Trainer {
    /// Players that shoot as the voting planner does, and critics that know nothing.
    pub fn new(mut rng: Rng) -> Trainer {
        Trainer {
            players: std::array::from_fn(|_| Learner::new(FEATURES, &mut rng)),
            critics: std::array::from_fn(|_| Learner::new(critic::INPUTS, &mut rng)),
            batches: VecDeque::new(),
            rng,
        }
    }

    /// Plays a batch of games, and keeps its samples.
    pub fn play(&mut self, temperature: f32) {
        let mut tree = self.tree(temperature);
        tree.play(BATCH_GAMES);
        let samples = tree.samples;
        self.batches.push_front(samples);
        self.batches.truncate(PLAYERS.batches.max(CRITICS.batches));
    }

    /// The mean shots when every choice is the players' best.
    pub fn evaluate(&mut self) -> f32 {
        self.tree(0.0).play(EVALUATION_GAMES)
    }

    /// Trains the players on the replay buffer. `pace` scales the learning rate.
    pub fn train_players(&mut self, pace: f32) {
        for (phase, player) in self.players.iter_mut().enumerate() {
            let batches = self.batches.iter().map(|batch| &batch.choices[phase][..]);
            PLAYERS.train(player, batches, pace, &mut self.rng);
        }
    }

    /// Trains the critics in the same way.
    pub fn train_critics(&mut self, pace: f32) {
        for (phase, critic) in self.critics.iter_mut().enumerate() {
            let batches = self.batches.iter().map(|batch| &batch.values[phase][..]);
            CRITICS.train(critic, batches, pace, &mut self.rng);
        }
    }

    fn tree(&mut self, temperature: f32) -> Tree<'_> {
        Tree {
            players: self.players.each_ref().map(|player| &player.averaged),
            critic: Critic {
                networks: self.critics.each_ref().map(|critic| &critic.averaged),
                cpu: Cpu::detect(),
                counter: Counter::new(&RuleSet::Classic.rules()),
            },
            temperature,
            rng: &mut self.rng,
            samples: Samples::default(),
        }
    }
}

impl Schedule {
    fn train<'a, S: Sample + 'a>(
        &self,
        learner: &mut Learner,
        batches: impl Iterator<Item = &'a [S]>,
        pace: f32,
        rng: &mut Rng,
    ) {
        let batches: Vec<&[S]> = batches.take(self.batches).collect();
        let latest = batches[0];
        learner.update_whitening(latest.iter().step_by(WHITENING_STRIDE).map(S::inputs));
        for _ in 0..latest.len() * self.uses / SAMPLES_EACH_STEP {
            for _ in 0..SAMPLES_EACH_STEP {
                let batch = batches[rng.below(batches.len())];
                batch[rng.below(batch.len())].add_gradient(learner);
            }
            learner.step(self.rate * pace);
        }
    }
}

trait Sample {
    fn inputs(&self) -> &[f32];

    /// Adds the gradient of the sample's squared error.
    fn add_gradient(&self, learner: &mut Learner);
}

impl Sample for Value {
    fn inputs(&self) -> &[f32] {
        &self.inputs
    }

    fn add_gradient(&self, critic: &mut Learner) {
        let activations = critic.activations(&self.inputs);
        let error = Network::output(&activations) - self.misses / MISSES_PER_OUTPUT;
        critic.add_gradient(&self.inputs, &activations, self.weight * error);
    }
}

impl Sample for Choice {
    fn inputs(&self) -> &[f32] {
        &self.candidates[self.chosen].0
    }

    /// The chosen cell's regret, less that of an average choice, should match the excess.
    fn add_gradient(&self, player: &mut Learner) {
        let mut expected = 0.0;
        let mut judged = Vec::with_capacity(self.candidates.len());
        for (index, (features, chance)) in self.candidates.iter().enumerate() {
            let activations = player.activations(features);
            let share = f32::from(index == self.chosen) - chance;
            expected += share * deep::regret(features, &activations);
            judged.push((features, activations, share));
        }

        let error = self.weight * (expected - self.excess) / SHOTS_PER_OUTPUT;
        for (features, activations, share) in judged {
            player.add_gradient(features, &activations, error * share);
        }
    }
}
