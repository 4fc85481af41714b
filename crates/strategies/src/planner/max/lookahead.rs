//! A second opinion on the deep planner's best cells (a rollout algorithm). Each is followed by the
//! deep planner's play through all answers that are likely enough, and the critic judges the rest.

use bship_core::{Cell, Cpu, Reveal, Rules};
use bship_solver::{Counter, Counts, Position};

use crate::planner::deep::critic::{Critic, INPUTS, Node};
use crate::planner::deep::{Judge, Network};

/// A round of the search, among the best of the round before.
struct Stage {
    /// A cell is dropped if it costs so many shots more than the best.
    margin: f32,
    most: usize,
    /// A line is followed while its chance is at least 1 in this.
    effort: f32,
    /// The search's share in a cell's cost. The deep planner has the rest.
    trust: f32,
}

const STAGES: [Stage; 2] = [
    Stage {
        margin: 0.06,
        most: 8,
        effort: 4.0,
        trust: 0.4,
    },
    Stage {
        margin: 0.02,
        most: 3,
        effort: 25.0,
        trust: 0.65,
    },
];

pub(super) struct Lookahead {
    judge: Judge,
    critics: Vec<Network>,
    cpu: Cpu,
}

impl Lookahead {
    /// The search, if its networks were fitted to these rules.
    pub(super) fn suiting(rules: &Rules, cpu: Cpu) -> Option<Lookahead> {
        Some(Lookahead {
            judge: Judge::suiting(rules).filter(|_| rules.reveal() == Reveal::Length)?,
            critics: Network::read_all(include_bytes!("critic.bin"), INPUTS),
            cpu,
        })
    }

    pub(super) fn choose(&self, position: &Position, counts: &Counts) -> Option<Cell> {
        let mut critic = Critic {
            networks: std::array::from_fn(|phase| &self.critics[phase]),
            cpu: self.cpu,
            counter: Counter::new(position.rules()),
        };
        let (root, board) = (
            critic.node(position.clone(), counts.clone()),
            position.rules().board(),
        );
        let regrets = self.judge.regrets(self.cpu, &root.survey).into_iter();
        let mut field = Vec::from_iter(regrets.map(|(index, regret)| Candidate {
            cell: board.cell(index),
            regret,
            cost: regret,
        }));
        for Stage {
            margin,
            most,
            effort,
            trust,
        } in STAGES
        {
            field.sort_by(|one, other| one.cost.total_cmp(&other.cost));
            let least = field.first()?.cost;
            field.retain(|it| it.cost <= least + margin);
            field.truncate(most);
            if field.len() == 1 {
                break;
            }
            for it in &mut field {
                let misses = self.misses(&mut critic, &root, it.cell, effort);
                it.cost = trust * misses + (1.0 - trust) * it.regret;
            }
        }
        let best = field
            .iter()
            .min_by(|one, other| one.cost.total_cmp(&other.cost));
        Some(best?.cell)
    }

    /// The misses to come after a shot. The effort is shared among its answers by their chances,
    /// and one that gets at least 1 is followed further.
    fn misses(&self, critic: &mut Critic<'_>, node: &Node, cell: Cell, effort: f32) -> f32 {
        let (board, mut misses) = (node.position.rules().board(), 0.0);
        for (later, is_miss) in critic.answers(node, cell) {
            let chance = later.counts.total_weight() as f32 / node.counts.total_weight() as f32;
            let goes_on = effort * chance >= 1.0 && !later.survey.is_settled();
            let next = goes_on.then(|| self.judge.choose(self.cpu, &later.survey));
            let deeper = |next| self.misses(critic, &later, board.cell(next), effort * chance);
            let after = next.flatten().map_or(later.misses, deeper);
            misses += chance * (f32::from(is_miss) + after);
        }
        misses
    }
}

struct Candidate {
    cell: Cell,
    /// The deep planner's opinion, and its blend with the search's.
    regret: f32,
    cost: f32,
}
