//! Searches for a player's best options within a budget of games. Its caller plays the games.
//! `docs/tuning.md` explains the method.
//!
//! This crate is internal to `bship-bench` and changes without notice.

mod axis;
mod effects;
mod search;
mod space;

pub use effects::{Effect, Level};
pub use search::{Batch, Play, Trial, Tuning, tune};
pub use space::{Setting, Space};
