//! Counts and samples the layouts that fit what a shooter has seen.
//!
//! This crate is internal to `bship-bench` and changes without notice.

mod chances;
mod count;
mod habit;
mod placements;
mod position;
mod possible;
mod sample;
mod solver;
mod weigh;

pub use bship_core::Cpu;
pub use chances::Chances;
pub use count::{AMPLE_BUDGET, Counter, Counts};
pub use habit::{Contact, Habit, HabitChances, PlacementMap};
pub use placements::Placements;
pub use position::Position;
pub use sample::{CellCounts, Estimate, MAX_SAMPLES, NoLayout, RejectionSampler, Sampler};
pub use solver::Solver;
pub use weigh::{Weigher, Weights};
