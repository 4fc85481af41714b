//! The built-in strategies and placers that count layouts, sample them or learn. They take long to
//! compile, so they are kept apart from the simple strategies in `bship-strategies`, which also has
//! the list of all built-ins.
//!
//! Each public module has one `entry` function for that list. None of them is generic or inlined,
//! so every game loop is compiled here, and editing a simple strategy rebuilds none of this crate.
//! An entry that plays `density` takes it as an argument, or in a [`Revision`], for the same reason.
//!
//! | module | gets its chances from | and shoots |
//! | --- | --- | --- |
//! | [`monte_carlo`] | sampled layouts | the likeliest cell |
//! | [`exact`] | counted layouts | the likeliest cell |
//! | [`planner`] | either, or an approximation | a cell that also serves the search for the last ship |
//! | [`guarded`] | a fixed, suspicious habit | as the planner does, with random biases |
//! | [`adaptive`] | a habit that it learns in a match | as the planner does |
//!
//! [`people`] and [`evasive`] are placers.
//!
//! This crate is internal to `bship-bench` and changes without notice.

pub mod adaptive;
mod counting;
pub mod evasive;
pub mod exact;
pub mod guarded;
mod hiding;
mod lateness;
pub mod monte_carlo;
pub mod people;
pub mod planner;
mod revision;
mod salvo;
mod symmetry;

pub use planner::planner_against;
pub use revision::{Revision, is_crowded};
