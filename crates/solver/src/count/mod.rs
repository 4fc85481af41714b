//! Exact counts of the layouts that fit a position. `docs/solver.md` explains the method.

mod clusters;
mod counts;
mod field;
mod grid;
mod last_ships;
mod rings;
mod search;
mod sweep;

use bship_core::{Board, Rules};

use crate::Cpu;
use crate::position::Position;
pub use counts::Counts;
use search::{AnySearch, Search};

/// A budget for a count that someone waits for: about a second. It covers the classic fleet on
/// 10x10 under every rule.
///
/// Work is counted in steps, so that what is affordable is the same on every machine. A step takes
/// about a nanosecond.
pub const AMPLE_BUDGET: u64 = 1_000_000_000;

/// The room that a counter's tables give to the cells of a board.
#[inline]
pub(crate) fn padded_area(board: Board) -> usize {
    match board.area() {
        ..=112 => 112,
        113..=256 => 256,
        _ => 688,
    }
}

/// Counts position after position under one set of rules, reusing its memory.
pub struct Counter {
    search: Box<dyn AnySearch>,
    counts: Counts,
    steps: u64,
}

impl Counter {
    /// A counter that uses the best instructions that the processor has.
    pub fn new(rules: &Rules) -> Counter {
        Counter::on(Cpu::detect(), rules)
    }

    /// A counter that uses these instructions. Its answers and its steps are the same with any.
    pub fn on(cpu: Cpu, rules: &Rules) -> Counter {
        let search: Box<dyn AnySearch> = match padded_area(rules.board()) {
            112 => Box::new(Search::<2, 112>::new(rules, cpu)),
            256 => Box::new(Search::<4, 256>::new(rules, cpu)),
            _ => Box::new(Search::<11, 688>::new(rules, cpu)),
        };
        let counts = Counts {
            board: rules.board(),
            cpu,
            total: 0,
            orders: 1,
            kinds: Vec::new(),
            weights: Vec::new(),
        };
        Counter {
            search,
            counts,
            steps: 0,
        }
    }

    /// Counts the layouts that fit a position under this counter's rules. `None` if the count is too
    /// large to hold or takes more than `budget` steps, or its pace says that it would.
    pub fn count(&mut self, position: &Position, budget: u64) -> Option<&Counts> {
        let steps = self.search.count(position, budget, &mut self.counts);
        self.steps = steps.unwrap_or(budget);
        steps.map(|_| &self.counts)
    }

    /// Counts by the other method, which suits a large fleet on a narrow board. `None` if that would
    /// take more than a few seconds or 800 MB, or the count is too large to hold.
    pub fn sweep(&mut self, position: &Position) -> Option<&Counts> {
        sweep::count(position, &mut self.counts).map(|()| &self.counts)
    }

    /// The steps that the last count took, or its whole budget if it failed.
    pub fn steps(&self) -> u64 {
        self.steps
    }
}
