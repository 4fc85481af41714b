//! Searches within a budget of games: for a player's best options, or for its hardest fleets. The
//! caller plays the games. `docs/tuning.md` and `docs/hardest.md` explain the methods.
//!
//! This crate is internal to `bship-bench` and changes without notice.

mod axis;
mod effects;
mod hardest;
mod search;
mod space;

pub use effects::{Effect, Level};
pub use hardest::{Hardest, PlayFleets, hardest};
pub use search::{Batch, Play, Trial, Tuning, tune};
pub use space::{Candidate, Space};
