//! Shoots the cell that the most layouts cover, by exact counts.

use bship_core::{Cell, CellSet, Entry, Refusal, Rules};
use bship_solver::{AMPLE_BUDGET, Counter, Cpu, Position, Weigher, Weights};

use crate::counting::{Counting, MEMO_ENTRIES, Method};
use crate::planner::{self, GAMES_A_MINUTE};

pub(crate) fn entry() -> Entry {
    Entry::prepared(
        "exact",
        "the cell under the most layouts that fit, counted exactly",
        |rules, _| prepare(rules, MEMO_ENTRIES),
    )
    .slow_where(|rules, _, games| {
        (games > GAMES_A_MINUTE && !planner::counts_throughout(rules))
            .then_some("these rules have very many layouts to count; try planner:effort=quick")
    })
}

/// Shots only take layouts away, so the empty board shows whether the rules can be counted.
pub(crate) fn prepare(rules: &Rules, memo_entries: usize) -> Result<Counting<Greedy>, Refusal> {
    match Counter::new(rules).count(&Position::new(rules), AMPLE_BUDGET) {
        Some(_) => Ok(Counting::new(
            Greedy,
            Weigher::new(Cpu::detect(), u64::MAX, 1),
            rules,
            memo_entries,
        )),
        None => Err(Refusal::new(
            "this fleet has too many layouts to count; use monte-carlo or planner, which sample them",
        )),
    }
}

pub(crate) struct Greedy;

impl Method for Greedy {
    fn choose(&self, position: &Position, weights: &Weights, taken: &CellSet) -> Option<Cell> {
        let cells = position.rules().board().cells();
        let (mut best, mut most) = (None, 0);
        for (cell, weight) in cells.zip(weights.counts()?.cell_weights()) {
            if weight > most && !taken.contains(cell) {
                (best, most) = (Some(cell), weight);
            }
        }
        best
    }
}
