//! Run folders: their files, and resuming, merging and comparing them.
//!
//! A folder has two kinds of file:
//!
//! - **Journals** (`games.csv`, `luck.csv`, `duels.csv`, `records.jsonl`) only grow. A [`Folder`]
//!   appends each block of games to them as it is played, so a killed run loses little.
//!   `bship-journal` writes and reads their lines.
//! - **Derived files** (the other tables, `report.html`, `run.json`) are replaced whole when the
//!   run ends. `run.json` goes last, and its figures serve as a checksum of the journals.
//!
//! Resuming, reporting and merging all read the journals back onto a fresh scoreboard, and check
//! the result against `run.json`. The [`Stored`] trait is what each kind of run provides for that.
//!
//! This crate is internal to `bship-bench` and changes without notice.

mod compare;
mod destination;
mod exchanges;
mod files;
mod folder;
mod forfeit_log;
mod hardest;
mod kept;
mod layouts;
mod lock;
mod lookup;
mod luck;
mod merge;
mod mismatch;
mod source;
mod stored;
mod tables;
mod tuning;

pub use bship_import::Letters;
pub use bship_journal::RECORDS_JSONL;
pub use compare::{
    Change, CompareOptions, Compared, Comparison, History, NotCompared, compare, history,
};
pub use destination::{Destination, RenderPage};
pub use exchanges::ExchangeCounts;
pub use files::{
    FileType, MIB, REPORT_HTML, export, is_standard_output, read_run, read_text, write_file,
};
pub use folder::Folder;
pub use hardest::{
    check_default_hardest_path, check_hardest_path, hardest_document, write_hardest,
};
pub use layouts::{load_duel_layouts, load_layouts, read_layouts};
pub use lookup::{
    StoredDuel, StoredGame, WantedGame, find_duel, find_game, has_kept_shots, has_records,
};
pub use luck::{add_luck, has_luck};
pub use merge::merge;
pub use source::{InMemory, Source};
pub use stored::{Stored, first_games, open_run, read_games};
pub use tables::table_in_memory;
pub use tuning::{tuning_document, tuning_path, write_tuning};
