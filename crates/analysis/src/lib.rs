//! What can be said of a game once it has been played.
//!
//! This crate is internal to `bship-bench` and changes without notice.

mod log;
mod luck;
mod replay;
mod review;

pub use log::{no_layout_fits, view_after};
pub use luck::{Forecast, LUCK_REVISION, LuckModel, luck_streams, shipped_weights};
pub use replay::{Replay, ReplayStep, Shortfall};
pub use review::{
    Balance, Cost, Example, Findings, Flaw, FlawCost, LayoutKind, Phase, Review, ReviewTally,
    Reviewer, ShotReview, StrategyReview, review_shots,
};
