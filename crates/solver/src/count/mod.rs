//! Exact counts of the layouts that fit a position.
//!
//! [`search`] places ships by backtracking, first on the hits, with the bitboards of [`grid`]. Once
//! only a few free ships are left, [`last_ships`] counts their placements all at once: in the closed
//! form of [`clusters`] and [`rings`] where ships may touch, and by population counts otherwise.
//! [`sweep`] is a separate method for crowded fleets. Both methods fill in [`Counts`].
//!
//! `docs/solver.md` has the longer explanation.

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
use search::{Backtracker, DynBacktracker};

/// A budget for a count that someone waits for: about a second. It covers the classic fleet on
/// 10x10 under every rule.
///
/// Work is counted in steps, so that what is affordable is the same on every machine. A step takes
/// about a nanosecond.
pub const AMPLE_BUDGET: u64 = 1_000_000_000;

/// The length of a counter's tables of cells: the board's area, rounded up to one of the three sizes
/// that the search is compiled for.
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
    search: Box<dyn DynBacktracker>,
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
        let search: Box<dyn DynBacktracker> = match padded_area(rules.board()) {
            112 => Box::new(Backtracker::<2, 112>::new(rules, cpu)),
            256 => Box::new(Backtracker::<4, 256>::new(rules, cpu)),
            _ => Box::new(Backtracker::<11, 688>::new(rules, cpu)),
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
    /// large to hold, takes more than `budget` steps, or is on course to take far more.
    pub fn count(&mut self, position: &Position, budget: u64) -> Option<&Counts> {
        let steps = self.search.count(position, budget, &mut self.counts);
        self.steps = steps.unwrap_or(budget);
        steps?;
        Some(&self.counts)
    }

    /// Counts by a sweep of the board, which suits a large fleet on a narrow board. `None` if that would
    /// take more than a few seconds or 800 MB, or the count is too large to hold.
    pub fn sweep(&mut self, position: &Position) -> Option<&Counts> {
        sweep::count(position, &mut self.counts)?;
        Some(&self.counts)
    }

    /// The steps that the last count took, or its whole budget if it failed.
    pub fn steps(&self) -> u64 {
        self.steps
    }
}
