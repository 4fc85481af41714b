//! The built-in strategies, one to a file, and the list that names them.
//!
//! This crate is internal to `bship-bench` and changes without notice.

mod adjacency_tactics;
mod counting;
mod density;
mod exact;
mod monte_carlo;
mod notes;
mod parity_hunt;
mod planner;
mod random;

use bship_core::Entry;

/// For the example that fits the deep planner's weights.
pub use planner::deep;

/// Every built-in strategy, the weakest first.
pub fn entries() -> Vec<Entry> {
    vec![
        random::entry(),
        adjacency_tactics::entry(),
        parity_hunt::entry(),
        density::entry(),
        monte_carlo::entry(),
        exact::entry(),
        planner::entry(),
    ]
}
