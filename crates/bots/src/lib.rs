//! Other programs as players and referees: their processes, their clocks, the wire protocol and the
//! sandbox.
//!
//! This crate is internal to `bship-bench` and changes without notice.
//!
//! A write to a program that has died must fail and not end us, so the caller leaves `SIGPIPE`
//! ignored, as Rust does by default.

mod bot;
mod building;
mod check;
mod confinement;
mod evidence;
mod limits;
mod log;
mod process;
mod program;
mod referee;
mod sandbox;
mod session;
mod wire;

pub use bot::{Bot, StartError, Timeouts};
pub use building::{BuildError, build};
pub use check::{Checklist, check};
pub use confinement::{Confinement, Limits};
pub use evidence::Evidence;
pub use limits::Size;
pub use log::LONGEST_LOG;
pub use process::Processes;
pub use program::{Program, ProgramError};
pub use referee::{MatchResult, Referee, RefereeError};
pub use sandbox::Sandbox;
pub use wire::Ending;
