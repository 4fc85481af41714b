//! Other programs as players and referees: their processes, their clocks and the wire protocol.
//!
//! This crate is internal to `bship-bench` and changes without notice.
//!
//! A write to a program that has died must fail and not end us, so the caller leaves `SIGPIPE`
//! ignored, as Rust does by default.

mod bot;
mod check;
mod evidence;
mod process;
mod program;
mod referee;
mod session;
mod wire;

pub use bot::{Bot, StartError, Timeouts};
pub use check::{Checklist, check};
pub use evidence::Evidence;
pub use process::Processes;
pub use program::{Program, ProgramError};
pub use referee::{MatchResult, Referee, RefereeError};
pub use wire::Ending;
