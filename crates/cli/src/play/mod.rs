//! Games in a terminal.
//!
//! A person plays Battleship on the full screen ([`play_on_screen`]) or line by line
//! ([`play_by_lines`]). Both only read input and print: the game itself is in `bship-interactive`.
//! Tic-tac-toe is played by lines, and [`show_frames`] animates a replay.

mod dialogue;
mod frames;
mod input;
mod plain;
mod screen;
mod sound;
mod tic_tac_toe;

use std::sync::atomic::AtomicBool;

use bship_run::Controls;

use crate::command::session::Session;
pub(crate) use bship_interactive::GameSetup;
pub(crate) use frames::show_frames;
pub(crate) use input::read_line;
pub(crate) use plain::play_by_lines;
pub(crate) use screen::{play_on_screen, restore_terminal};
pub(crate) use tic_tac_toe::play_tic_tac_toe;

/// The terminal's settings for a game.
pub(crate) struct Console<'a> {
    /// Whether to use colour.
    pub(crate) colour: bool,
    /// Whether to play sounds for hits and sinkings.
    pub(crate) sound: bool,
    /// Set from outside to end the game, as on Ctrl-C.
    pub(crate) stop: &'a AtomicBool,
    /// Shows the progress of a game's review.
    pub(crate) session: &'a Session<'a>,
}

impl Console<'_> {
    /// Works out a text with a review in it, which under unnamed rules takes a second or more.
    fn reviewing(&self, text: impl FnOnce(Controls<'_>) -> Option<String>) -> Option<String> {
        let reviewed = self.session.run(|context| context.controls(None).map(text));
        reviewed.ok().flatten()
    }
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    /// It was played out, or the person chose to leave.
    Done,
    /// It was stopped by Ctrl-C or a signal.
    Interrupted,
}
