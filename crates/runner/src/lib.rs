//! Plays a checked plan in parallel, and hands over its games in order. It knows no file.
//!
//! This crate is internal to `bship-bench` and changes without notice.

mod arena;
mod benchmark;
mod bots;
mod contestant;
#[cfg(not(all(feature = "bots", feature = "luck")))]
mod left_out;
#[cfg(feature = "luck")]
mod luck;
mod panics;
mod plan;
#[cfg(feature = "luck")]
mod review;
mod roster;
mod rounds;
mod schedule;
mod solo;
mod spending;
mod tournament;
mod trials;

#[cfg(feature = "bots")]
use bship_bots as programs;
#[cfg(not(feature = "luck"))]
use left_out::luck;
#[cfg(not(feature = "bots"))]
use left_out::programs;

pub use arena::ArenaRequest;
pub use benchmark::{BenchmarkRequest, DEFAULT_MARGIN, Fleets, MARGINS};
pub use bots::{Bots, TIMEOUTS};
pub use bship_run::Stop;
#[cfg(feature = "luck")]
pub use luck::{LUCK_REVISION, LuckModel, StoredLuck};
pub use plan::{Controls, MAX_THREADS, Plan};
#[cfg(feature = "luck")]
pub use review::ReviewRequest;
pub use roster::Roster;
pub use solo::{Replayed, play_again};
pub use spending::Spending;
pub use tournament::{DEFAULT_DUELS, DEFAULT_WIN_MARGIN, TournamentRequest, play_duel_again};
pub use trials::FleetTrials;
