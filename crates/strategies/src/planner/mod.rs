//! The strongest player. It knows the chances, and shoots with an eye to the search for the last
//! ship. `votes.rs` is its rule, and `docs/solver.md` says what each idea is worth.

pub mod deep;
mod map;
mod outlook;
mod sampled;
#[cfg(test)]
mod tests;
mod votes;

use bship_core::{Cell, CellSet, Entry, Rules};
use bship_solver::{Counter, Cpu, Position, Weigher, Weights};

use crate::counting::{Counting, MEMO_ENTRIES, Method};
use deep::{Judge, Survey};
use outlook::Outlook;

/// The sizes of map: one for boards up to the classic one, and one for any board.
const SMALL_MAP: usize = 104;
const LARGE_MAP: usize = 680;

/// Rules whose empty board takes no more steps than this are counted throughout.
const FULL_BUDGET: u64 = 20_000_000;
/// Under other rules, a position is counted if that is about as quick as sampling it.
const SMALL_BUDGET: u64 = 200_000;

pub(crate) fn entry() -> Entry {
    Entry::prepared(
        "planner",
        "exact chances, and shots that also serve the search for the last ship",
        |rules, options| {
            let is_deep = options.choice("effort") == "deep";
            Ok(prepare(rules, is_deep, Cpu::detect(), MEMO_ENTRIES))
        },
    )
    .choice_option(
        "effort",
        "deep adds a fitted network, for the classic board and fleet",
        &["normal", "deep"],
    )
}

pub(crate) fn prepare(
    rules: &Rules,
    is_deep: bool,
    cpu: Cpu,
    memo_entries: usize,
) -> Counting<Planner> {
    let budget = match Counter::new(rules).count(&Position::new(rules), FULL_BUDGET) {
        Some(_) => FULL_BUDGET,
        None => SMALL_BUDGET,
    };
    let planner = Planner {
        judge: Judge::suiting(rules).filter(|_| is_deep),
        cpu,
    };
    let weigher = Weigher::new(cpu, budget, sampled::SAMPLES);
    Counting::new(planner, weigher, rules, memo_entries)
}

pub(crate) struct Planner {
    cpu: Cpu,
    judge: Option<Judge>,
}

impl Method for Planner {
    fn choose(&self, position: &Position, weights: &Weights, taken: &CellSet) -> Option<Cell> {
        let board = position.rules().board();
        let index = match (&self.judge, weights.counts(), board.area()) {
            (Some(judge), Some(counts), _) => {
                judge.choose(self.cpu, &Survey::new(self.cpu, position, counts, taken))
            }
            (_, _, ..=SMALL_MAP) => self.vote::<SMALL_MAP>(position, weights, taken),
            _ => self.vote::<LARGE_MAP>(position, weights, taken),
        };
        Some(board.cell(index?))
    }
}

impl Planner {
    fn vote<const N: usize>(
        &self,
        position: &Position,
        weights: &Weights,
        taken: &CellSet,
    ) -> Option<usize> {
        self.cpu.run(
            #[inline(always)]
            || {
                let outlook = match weights {
                    Weights::Counted(counts) => {
                        Outlook::<N>::counted(self.cpu, position, counts, taken)
                    }
                    Weights::Sampled(estimate) => {
                        sampled::outlook(estimate, position.rules(), taken)
                    }
                };
                votes::choose(&outlook)
            },
        )
    }
}
