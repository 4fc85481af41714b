//! Counts and samples the layouts that fit what a shooter has seen.
//!
//! This crate is internal to `bship-bench` and changes without notice.

mod placements;
mod position;

pub use placements::Placements;
pub use position::Position;
