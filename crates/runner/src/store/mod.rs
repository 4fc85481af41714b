//! A run folder on disk: who may write it, and how each file stays whole.

mod folder;
mod forfeit_log;
mod journal;
mod mismatch;
mod tables;

pub(crate) use folder::RunFolder;
pub use folder::{Destination, Mode, export, read_run, write_file};
pub(crate) use forfeit_log::{ForfeitCounts, ForfeitLog};
pub(crate) use journal::{Journal, JournalReader, first_lines, outcome_text, read_outcome};
pub(crate) use mismatch::differences;
pub(crate) use tables::DISTRIBUTION;

/// The settings and every figure.
pub const RUN_JSON: &str = "run.json";
/// The page.
pub const REPORT_HTML: &str = "report.html";
/// A solo run's games.
pub const GAMES_CSV: &str = "games.csv";
pub(crate) const RECORDS_JSONL: &str = "records.jsonl";
pub(crate) const LAYOUTS_TXT: &str = "layouts.txt";
pub(crate) const DUELS_CSV: &str = "duels.csv";
pub(crate) const FORFEITS_LOG: &str = "forfeits.log";
