//! The planner's highest effort. It solves a small position outright, and searches a larger one.

mod endgame;
mod lookahead;

use bship_core::{Cell, CellSet, Cpu, Entry, Player, Refusal, Rules, Turns};
use bship_solver::{Position, Weigher, Weights};

use super::quick::{self, LinearRule};
use super::{Planner, SMALL_BUDGET, counts_throughout, weigher};
use crate::counting::{ChoiceRule, Counting, MEMO_ENTRIES};
use lookahead::Lookahead;

pub(super) fn prepare(rules: &Rules, cpu: Cpu, density: &Entry) -> Result<Player, Refusal> {
    // The quick planner is the stronger one in salvos.
    if rules.turns() == Turns::Salvo {
        return quick::prepare(rules, cpu, density);
    }

    let mut max = Max {
        lookahead: Lookahead::for_rules(rules, cpu),
        planner: None,
    };
    // Its fitted rule also beats the voting rule on samples, so there it plays until the endgame.
    let counting = if LinearRule::for_rules(rules).is_some() && !counts_throughout(rules) {
        Counting::new(max, Weigher::new(cpu, SMALL_BUDGET, 1), rules, MEMO_ENTRIES)
            .with_fallback(quick::prepare(rules, cpu, density)?)
    } else {
        max.planner = Some(Planner::new(rules, true, cpu));
        Counting::new(max, weigher(rules, cpu), rules, MEMO_ENTRIES)
    };
    Ok(Player::new(counting))
}

/// Tries the endgame solver, then the lookahead, then the deep planner.
struct Max {
    lookahead: Option<Lookahead>,
    planner: Option<Planner>,
}

impl ChoiceRule for Max {
    const IS_COSTLY: bool = true;

    fn choose(&self, position: &Position, weights: &Weights, taken: &CellSet) -> Option<Cell> {
        if let Some(counts) = weights.counts() {
            if let Some(cell) = endgame::best_shot(position, counts) {
                return Some(cell);
            }
            if let Some(lookahead) = &self.lookahead
                && let Some(cell) = lookahead.choose(position, counts)
            {
                return Some(cell);
            }
        }
        self.planner.as_ref()?.choose(position, weights, taken)
    }
}
