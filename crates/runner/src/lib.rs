//! Plays a checked plan in parallel, and hands over its games in order. It knows no file.
//!
//! This crate is internal to `bship-bench` and changes without notice.

mod arena;
mod benchmark;
mod bots;
mod contestant;
mod luck;
mod panics;
mod plan;
mod review;
mod roster;
mod rounds;
mod schedule;
mod solo;
mod tournament;

pub use arena::ArenaRequest;
pub use benchmark::{BenchmarkRequest, Fleets, MARGINS, USUAL_MARGIN};
pub use bots::{Bots, TIMEOUTS};
pub use bship_analysis::{LUCK_REVISION, LuckModel};
pub use bship_scores::Stop;
pub use luck::StoredLuck;
pub use plan::{Controls, MOST_THREADS, Plan};
pub use review::ReviewRequest;
pub use roster::Roster;
pub use solo::{Replayed, play_again};
pub use tournament::{TournamentRequest, USUAL_DUELS, USUAL_WIN_MARGIN, play_duel_again};
