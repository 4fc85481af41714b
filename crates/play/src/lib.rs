//! Games in a terminal: against a person, on the full screen or by lines, and replays.
//!
//! This crate is internal to `bship-bench` and changes without notice.

mod frames;
mod input;
mod plain;
mod screen;
mod sound;
mod tic_tac_toe;

use std::sync::atomic::AtomicBool;

pub use bship_interactive::GameSetup;
pub use frames::show_frames;
pub use input::read_line;
pub use plain::play_by_lines;
pub use screen::{play_on_screen, restore_terminal};
pub use tic_tac_toe::play_tic_tac_toe;

/// What the terminal offers a game.
pub struct Console<'a> {
    /// Whether to use colour.
    pub colour: bool,
    /// Whether hits and sinkings are heard.
    pub sound: bool,
    /// Set from outside to end the game, as on Ctrl-C.
    pub stop: &'a AtomicBool,
}

/// How a game was left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// It was played out, or the person chose to leave.
    Done,
    /// By Ctrl-C or a signal.
    Interrupted,
}
