//! The simple built-in strategies, one to a file, and the list of all built-in strategies and
//! placers. To add a strategy, write its file, then add a `mod` line and a line in [`entries`].
//!
//! The strategies that take long to compile are in `bship-planners`, and only the front ends depend
//! on this crate, so an edit here rebuilds little.
//!
//! This crate is internal to `bship-bench` and changes without notice.

// `adjacency_tactics.rs` is the file to copy, so it names its imports as a user's crate does.
extern crate self as bship_bench;

mod adjacency_tactics;
mod deductions;
mod density;
mod parity_hunt;
mod random;
mod revisions;

use bship_core::{Cell, Entry, Rng, Rules, Shot, Strategy, View};
use bship_planners::{adaptive, evasive, exact, guarded, monte_carlo, people, planner};

pub use deductions::{Deductions, NeighbourOrder};

/// Every built-in strategy, the weakest first, and then the placers.
pub fn entries() -> Vec<Entry> {
    vec![
        random::entry(),
        revisions::simple(adjacency_tactics::entry(), adjacency_tactics::entry_with),
        revisions::simple(parity_hunt::entry(), parity_hunt::entry_with),
        revisions::simple(density::entry(), density::entry_with),
        monte_carlo::entry(),
        exact::entry(),
        revisions::planning(planner::entry),
        revisions::planning(guarded::entry),
        revisions::planning(adaptive::entry),
        people::entry(),
        evasive::entry(revisions::first_density()),
    ]
}
