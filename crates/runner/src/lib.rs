//! Plays a run in parallel, and hands over its games in order. It knows no file and no process.
//!
//! ```text
//! RunSpec + Roster ─► Plan ─► worker threads ─► blocks, in order ─► Scoreboard ─► Sink
//! ```
//!
//! - `benchmark` and `tournament` look up every name and prepare the players, so each fault that
//!   can be found before a game is found there. The result is a [`Plan`].
//! - `plan` executes it, and `schedule` spreads its games over threads.
//! - `solo` plays a block of a benchmark, and `rounds` a block of a tournament, in an `arena`.
//! - `stored` gets the games of an earlier run, from its records or by playing them again.
//! - `programs` has the traits through which bots and referees take part. The `api` crate
//!   implements them, and [`LuckMeter`] too, so this crate builds without either.
//!
//! This crate is internal to `bship-bench` and changes without notice.

mod arena;
mod benchmark;
mod contestant;
mod match_games;
mod panics;
mod plan;
mod programs;
mod queue;
mod roster;
mod rounds;
mod schedule;
mod solo;
mod stored;
mod tournament;
mod trials;

pub use benchmark::PreparedBenchmark;
pub use plan::{MAX_THREADS, Plan};
pub use programs::{Bot, BotPool, Ending, Programs, Referee, Supervisor};
pub use roster::{LayoutsReader, Roster};
pub use solo::LuckMeter;
pub use stored::{GameSource, StoredDuels, StoredGames, Subject, duel_ends_alike, solo_difference};
pub use tournament::plan_tournament;
pub use trials::FleetTrials;
