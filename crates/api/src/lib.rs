//! Every job of `bship-bench`, as a function that takes a spec and returns a value. Nothing here
//! prints. The command, the Rust builders and Python each translate their users' words into a spec,
//! call one of these functions, and show its result.
//!
//! | Job | Takes | Returns |
//! | --- | --- | --- |
//! | [`benchmark`], [`tournament`] | `RunSpec` | [`Results`] |
//! | `contest`, `ContestWatch` | `ContestSpec` | `ContestResults` |
//! | `report`, `merge` | run folders | [`Results`] |
//! | `review`, `review_log` | [`Results`] or a shot log | `Review` |
//! | `replay` | a `RunSource` and `ReplaySpec` | `Replay` |
//! | `tune`, `hardest` | a player and a `RunSpec` | `Tuned`, `HardestFleets` |
//! | `compare` | two of `RunSource`: results, run folders or tables | `Comparison` |
//! | `check_bots` | commands or entries | a `Checklist` for each |
//!
//! The strategies come from the caller, in the [`Context`]'s catalog. So this crate does not depend
//! on the list of built-in strategies, and is not rebuilt when one of them is edited.
//!
//! This crate is internal to `bship-bench` and changes without notice.

#[cfg(feature = "bots")]
mod bots;
#[cfg(feature = "contest")]
mod check_bots;
#[cfg(feature = "folders")]
mod compare;
#[cfg(feature = "contest")]
mod contest;
mod context;
#[cfg(feature = "folders")]
mod folders;
#[cfg(feature = "folders")]
mod hardest;
#[cfg(feature = "bots")]
mod idle_bots;
#[cfg(feature = "folders")]
mod input;
#[cfg(feature = "luck")]
mod luck;
#[cfg(feature = "folders")]
mod merge;
#[cfg(feature = "bots")]
mod programs;
#[cfg(feature = "folders")]
mod replay;
#[cfg(feature = "folders")]
mod report;
mod results;
#[cfg(feature = "folders")]
mod review;
mod runs;
#[cfg(feature = "folders")]
mod search;
#[cfg(feature = "folders")]
mod source;
#[cfg(feature = "folders")]
mod tune;
#[cfg(feature = "folders")]
mod versions;

pub use context::{Context, resolve_seed};
#[cfg(feature = "bots")]
pub use programs::{command_of, parse_command};
pub use results::Results;
pub use runs::{benchmark, tournament};
#[cfg(feature = "contest")]
pub use {
    check_bots::{BotCheck, Candidate, CheckSpec, check_bots},
    contest::{ContestResults, ContestSpec, ContestWatch, contest},
};
#[cfg(feature = "folders")]
pub use {
    compare::{Gates, compare, history},
    hardest::{HardestFleets, MAX_HARDEST_BUDGET, MAX_HARDEST_FLEETS, hardest},
    input::{read_layouts, read_shot_log},
    merge::{MergeSpec, merge},
    replay::{Drawing, Replay, ReplaySpec, replay},
    report::{ReportSpec, report},
    review::{ReviewSpec, review, review_log},
    source::RunSource,
    tune::{TuneSpec, Tuned, tune},
};
