//! What can be said of a game once it has been played.
//!
//! This crate is internal to `bship-bench` and changes without notice.
//!
//! - A [`Replay`] referees a game again, and keeps what the shooter saw before each shot.
//! - A [`LuckModel`] estimates how many shots chance added to a game, which `--luck-adjusted` takes
//!   out. Its [`Forecast`] guesses the shots still to come from any position.
//! - A [`Reviewer`] compares each shot with the planner's, and a [`ReviewTally`] adds up what it finds
//!   over many games.
//!
//! The luck model is fitted to games of built-in strategies, and a review asks the planner. Both find
//! those in a `Catalog` that the caller passes in, so editing a strategy does not rebuild this crate.

mod log;
mod luck;
mod replay;
mod review;

pub use log::{no_layout_fits, view_after};
pub use luck::{
    Forecast, LuckModel, ShotChances, luck_revision, luck_streams, shipped_planner_weights,
    shipped_weights,
};
pub use replay::{Replay, ReplayStep, Shortfall};
pub use review::{
    Alternative, Balance, Example, Findings, Flaw, Habit, KnownFleets, LayoutKind, Measured,
    NoCosts, PLANNER, Phase, Reason, Review, ReviewTally, Reviewer, ShotReview, StrategyReview,
    Study, TrialGround, review_shots,
};
