//! The built-in strategies, one to a file, and the list that names them.
//!
//! This crate is internal to `bship-bench` and changes without notice.

// `adjacency_tactics.rs` is the file to copy, so it names its imports as a user's crate does.
extern crate self as bship_bench;

mod adaptive;
mod adjacency_tactics;
mod counting;
mod deductions;
mod density;
mod evasive;
mod exact;
mod guarded;
mod hiding;
mod lateness;
mod monte_carlo;
mod parity_hunt;
mod people;
mod planner;
mod random;
mod salvo;
mod symmetry;

use bship_core::{Cell, Entry, Rng, Shot, Strategy, View};

pub use deductions::{Deductions, NeighbourOrder};
/// For the example that fits the placer `people`.
pub use people::habit as people;
pub use planner::planner_against;
/// For the examples that fit the planners' weights.
pub use planner::{deep, quick};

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
        guarded::entry(),
        adaptive::entry(),
        people::entry(),
        evasive::entry(),
    ]
}
