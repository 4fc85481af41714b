//! The planner's highest effort. It solves a small position outright, and searches a larger one.

mod endgame;
mod lookahead;

use bship_core::{Cell, CellSet, Cpu, Player, Refusal, Rules, Turns};
use bship_solver::{Position, Weigher, Weights};

use super::quick::{self, LinearRule};
use super::{Planner, SMALL_BUDGET, are_samples_too_noisy, counts_throughout, weigher};
use crate::Revision;
use crate::counting::{ChoiceRule, Counting, MEMO_ENTRIES};
use lookahead::Lookahead;

pub(super) fn prepare(rules: &Rules, cpu: Cpu, revision: &Revision) -> Result<Player, Refusal> {
    // The quick planner is the stronger one in salvos.
    if rules.turns() == Turns::Salvo {
        return quick::prepare(rules, cpu, revision, None);
    }

    let mut max = Max {
        lookahead: Lookahead::for_rules(rules, cpu),
        planner: None,
    };
    // Wherever else it beats the voting rule on samples, it plays until the endgame.
    let has_fitted_rule = LinearRule::for_rules(rules).is_some();
    let is_quick_stronger = (has_fitted_rule && !counts_throughout(rules))
        || (revision.minds_crowding(rules) && are_samples_too_noisy(rules));
    let counting = if is_quick_stronger {
        Counting::new(max, Weigher::new(cpu, SMALL_BUDGET, 1), rules, MEMO_ENTRIES)
            .with_fallback(quick::prepare(rules, cpu, revision, None)?)
    } else {
        max.planner = Some(Planner::new(rules, true, revision.finishing(rules), cpu));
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
