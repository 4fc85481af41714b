//! Shoots the cell that the most layouts cover, by exact counts.

use bship_core::{Cell, CellSet, Entry, Refusal, Rules};
use bship_solver::{AMPLE_BUDGET, Counter, Cpu, Position, Weigher, Weights};

use crate::counting::{ChoiceRule, Counting, MEMO_ENTRIES};
use crate::planner::{self, GAMES_A_MINUTE};

/// The strategy `exact`.
pub fn entry() -> Entry {
    Entry::prepared(
        "exact",
        "the likeliest cell, found by counting every layout that fits the shots",
        |rules, _| prepare(rules, MEMO_ENTRIES),
    )
    .warn_if_slow(|rules, _, games| {
        if games > GAMES_A_MINUTE && !planner::counts_throughout(rules) {
            Some("these rules have very many layouts to count; try planner:effort=quick")
        } else {
            None
        }
    })
}

pub(crate) fn prepare(rules: &Rules, memo_entries: usize) -> Result<Counting<Greedy>, Refusal> {
    // Shots only take layouts away, so the empty board shows whether the rules can be counted.
    let mut counter = Counter::new(rules);
    if counter.count(&Position::new(rules), AMPLE_BUDGET).is_none() {
        return Err(Refusal::new(
            "this fleet has too many layouts to count; use monte-carlo or planner, which sample them",
        ));
    }

    let weigher = Weigher::new(Cpu::detect(), u64::MAX, 1);
    Ok(Counting::new(Greedy, weigher, rules, memo_entries))
}

/// Chooses the likeliest cell, and of equals the first in reading order.
pub(crate) struct Greedy;

impl ChoiceRule for Greedy {
    fn choose(&self, position: &Position, weights: &Weights, taken: &CellSet) -> Option<Cell> {
        let board = position.rules().board();
        let mut weights = weights.counts()?.cell_weights();
        let index = Cpu::detect().run(
            #[inline(always)]
            || {
                for cell in taken.iter() {
                    weights[board.index(cell)] = 0;
                }
                let best = weights.iter().copied().fold(0, u64::max);
                weights
                    .iter()
                    .position(|&weight| weight == best && best > 0)
            },
        )?;
        Some(board.cell(index))
    }
}
