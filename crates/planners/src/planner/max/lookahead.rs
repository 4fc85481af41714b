//! A second opinion on the deep planner's best cells (a rollout algorithm). Each is followed by the
//! deep planner's play through all answers that are likely enough, and the critic judges the rest.

use bship_core::{Cell, Cpu, Reveal, Rules};
use bship_solver::{Counter, Counts, Position};

use crate::planner::deep::critic::{Critic, INPUTS, Node};
use crate::planner::deep::{Network, Policy};

/// A round of the search, among the best cells of the round before.
struct Stage {
    /// A cell is dropped if it costs this many shots more than the best.
    margin: f32,
    /// The most cells that are kept.
    max_cells: usize,
    /// A line is followed while its chance is at least 1 in this.
    effort: f32,
    /// The search's share in a cell's cost. The deep planner has the rest.
    trust: f32,
}

const STAGES: [Stage; 2] = [
    Stage {
        margin: 0.06,
        max_cells: 8,
        effort: 4.0,
        trust: 0.4,
    },
    Stage {
        margin: 0.02,
        max_cells: 3,
        effort: 25.0,
        trust: 0.65,
    },
];

pub(super) struct Lookahead {
    policy: Policy,
    critics: Vec<Network>,
    cpu: Cpu,
}

impl Lookahead {
    /// The search, if its networks were fitted to these rules.
    pub(super) fn for_rules(rules: &Rules, cpu: Cpu) -> Option<Lookahead> {
        if rules.reveal() != Reveal::Length {
            return None;
        }
        Some(Lookahead {
            policy: Policy::for_rules(rules)?,
            critics: Network::read_all(include_bytes!("critic.bin"), INPUTS),
            cpu,
        })
    }

    /// The cell with the lowest cost after all stages.
    pub(super) fn choose(&self, position: &Position, counts: &Counts) -> Option<Cell> {
        let mut critic = Critic {
            networks: std::array::from_fn(|phase| &self.critics[phase]),
            cpu: self.cpu,
            counter: Counter::new(position.rules()),
        };
        let board = position.rules().board();
        let root = critic.node(position.clone(), counts.clone());
        let mut candidates = Vec::new();
        for (index, regret) in self.policy.regrets(self.cpu, &root.summary) {
            candidates.push(Candidate {
                cell: board.cell(index),
                regret,
                cost: regret,
            });
        }

        for stage in STAGES {
            candidates.sort_by(|one, other| one.cost.total_cmp(&other.cost));
            let lowest = candidates.first()?.cost;
            candidates.retain(|candidate| candidate.cost <= lowest + stage.margin);
            candidates.truncate(stage.max_cells);
            if candidates.len() == 1 {
                break;
            }
            for candidate in &mut candidates {
                let misses = self.misses(&mut critic, &root, candidate.cell, stage.effort);
                candidate.cost = stage.trust * misses + (1.0 - stage.trust) * candidate.regret;
            }
        }

        let best = candidates
            .iter()
            .min_by(|one, other| one.cost.total_cmp(&other.cost))?;
        Some(best.cell)
    }

    /// The misses to come after a shot. The effort is shared among its answers by their chances,
    /// and one that gets at least 1 is followed further.
    fn misses(&self, critic: &mut Critic<'_>, node: &Node, cell: Cell, effort: f32) -> f32 {
        let board = node.position.rules().board();
        let mut misses = 0.0;
        for (later, is_miss) in critic.answers(node, cell) {
            let chance = later.counts.total_weight() as f32 / node.counts.total_weight() as f32;
            let after = if effort * chance >= 1.0
                && !later.summary.is_settled()
                && let Some(next) = self.policy.choose(self.cpu, &later.summary)
            {
                self.misses(critic, &later, board.cell(next), effort * chance)
            } else {
                later.misses
            };
            misses += chance * (f32::from(is_miss) + after);
        }
        misses
    }
}

struct Candidate {
    cell: Cell,
    /// The deep planner's opinion.
    regret: f32,
    /// Its blend with the search's opinion.
    cost: f32,
}
