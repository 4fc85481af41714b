//! A run's journals: the files that only grow, and have a line for each game.
//!
//! Every game passes through this code, so it is a crate apart from `bship-store`, which release
//! builds leave unoptimised.
//!
//! This crate is internal to `bship-bench` and changes without notice.

mod duels;
mod file;
mod games;
mod luck;

use bship_core::Result;
use bship_run::{Block, Scoreboard};

pub use duels::DUELS_CSV;
pub use file::{JournalFile, JournalReader, JournalWriter, RECORDS, RECORDS_JSONL};
pub use games::{GAMES_CSV, RecordKey};
pub use luck::{LUCK, LUCK_CSV, write_luck};

/// A kind of run whose games are kept in journals.
pub trait Journaled: Scoreboard {
    /// The files that its games go to, the main one first.
    fn journals(&self) -> Vec<JournalFile>;

    /// Appends a block's lines to `lines`, which has one buffer for each of the journals.
    fn write(&self, block: &Block<Self::Row>, lines: &mut [Vec<u8>]);

    /// Reads at most `max_games` whole games, which follow those already counted. `journals` is in
    /// the order of [`journals`](Self::journals), and may leave out a bulky one.
    fn read(&self, journals: &mut [JournalReader], max_games: u64) -> Result<Block<Self::Row>>;
}
