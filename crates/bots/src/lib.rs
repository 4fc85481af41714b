//! Other programs as players and referees: their processes, their clocks, the wire protocol and the
//! sandbox.
//!
//! This crate is internal to `bship-bench` and changes without notice.
//!
//! # How it works
//!
//! ```text
//! Bot        plays games as a `Shooter`, and replaces its process after a fault
//!  └ Session   sends requests and reads answers within a time limit (`wire` has the lines)
//!     └ Process   a process group with non-blocking pipes; referees and builds use it directly
//!        ├ Processes  the run's registry, which ends them all and records failures of the host
//!        ├ Clock      its own time, without its waits for a processor
//!        ├ Scratch    its own folder, with its own copy of a contest's entry
//!        ├ Sandbox    Landlock and seccomp, entered between fork and exec
//!        └ Watchdog   a thread that measures memory, processes and disk, and pauses bots
//! ```
//!
//! A [`Program`] describes what to run, and [tells its versions apart](Program::version).
//! [`check`] tests a bot for its author.
//!
//! Every layer keeps two kinds of trouble apart. What a bot did wrong is a `Fault`, which forfeits one
//! game and comes with [`Evidence`]. What went wrong on the host, such as a shortage of memory, is
//! the run's [failure](Processes::failure), which stops the run and is never scored.
//!
//! A write to a program that has died must fail and not end us, so the caller leaves `SIGPIPE`
//! ignored, as Rust does by default.

mod bot;
mod building;
mod check;
mod confinement;
mod error_line;
mod evidence;
mod identity;
mod limits;
mod log;
mod lookup;
mod process;
mod program;
mod referee;
mod sandbox;
mod scratch;
mod session;
mod size;
mod wire;

pub use bot::{Bot, StartError, Timeouts};
pub use building::{BuildError, build};
pub use check::{Checklist, check};
pub use confinement::{Confinement, ConfinementOptions};
pub use error_line::error_line;
pub use evidence::Evidence;
pub use identity::ProgramVersion;
pub use identity::lexer::{Token, tokenize};
pub use log::MAX_LOG_SIZE;
pub use lookup::is_program;
pub use process::Processes;
pub use program::{Program, ProgramError};
pub use referee::{PairingResult, Referee, RefereeError};
pub use sandbox::Sandbox;
pub use scratch::TEMP_VARIABLE;
pub use size::Size;
pub use wire::Ending;
