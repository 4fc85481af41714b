//! The strongest that we can make. It solves a small position outright, and searches a larger one.

mod ending;
mod lookahead;

use bship_core::{Cell, CellSet, Cpu, Player, Refusal, Rules, Turns};
use bship_solver::{Position, Weigher, Weights};

use super::quick::{self, Rule};
use super::{Planner, SMALL_BUDGET, counts_throughout, weigher};
use crate::counting::{Counting, MEMO_ENTRIES, Method};
use lookahead::Lookahead;

pub(super) fn prepare(rules: &Rules, cpu: Cpu) -> Result<Player, Refusal> {
    // The quick planner is the stronger one in salvos, and where its fitted rule stands against samples.
    if rules.turns() == Turns::Salvo {
        return quick::prepare(rules, cpu);
    }
    let (weigher, planner, stand_in) =
        match Rule::suiting(rules).is_some() && !counts_throughout(rules) {
            true => (
                Weigher::new(cpu, SMALL_BUDGET, 1),
                None,
                Some(quick::prepare(rules, cpu)?),
            ),
            false => (
                weigher(rules, cpu),
                Some(Planner::new(rules, true, cpu)),
                None,
            ),
        };
    let lookahead = Lookahead::suiting(rules, cpu);
    let counting = Counting::new(Max { lookahead, planner }, weigher, rules, MEMO_ENTRIES);
    Ok(Player::new(counting.with_stand_in(stand_in)))
}

struct Max {
    lookahead: Option<Lookahead>,
    planner: Option<Planner>,
}

impl Method for Max {
    const IS_COSTLY: bool = true;

    fn choose(&self, position: &Position, weights: &Weights, taken: &CellSet) -> Option<Cell> {
        let searched = weights.counts().and_then(|counts| {
            ending::best_shot(position, counts)
                .or_else(|| self.lookahead.as_ref()?.choose(position, counts))
        });
        searched.or_else(|| self.planner.as_ref()?.choose(position, weights, taken))
    }
}
