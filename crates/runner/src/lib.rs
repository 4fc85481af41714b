//! Plays games in parallel, and writes and reads run folders.
//!
//! This crate is internal to `bship-bench` and changes without notice.

mod arena;
mod benchmark;
mod compare;
mod contestant;
mod error {
    pub use bship_core::{Error, ErrorKind, Result, shown};
}
pub mod format;
mod panics;
mod resume;
mod schedule;
mod store;
mod text;
mod tournament;

pub use arena::ArenaRequest;
pub use benchmark::{
    BenchmarkPlan, BenchmarkRequest, Fleets, Replayed, Score, StoredGame, WantedGame, find_game,
    merge, play_again, read_layouts,
};
pub use compare::compare;
pub use contestant::{Bots, Forfeit};
pub use error::{Error, ErrorKind, Result};
pub use resume::open_run;
pub use schedule::{Controls, Observer};
pub use store::{Destination, Mode, REPORT_HTML, export, read_run, write_file};
pub use text::{MIB, read_text};
pub use tournament::{TournamentPlan, TournamentRequest};
