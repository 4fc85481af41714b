//! What can be said of a game once it has been played.
//!
//! This crate is internal to `bship-bench` and changes without notice.

mod replay;

pub use replay::{Replay, ReplayStep, Shortfall};
