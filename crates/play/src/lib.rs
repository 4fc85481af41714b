//! The game against a person, on the full screen or by lines.
//!
//! This crate is internal to `bship-bench` and changes without notice.

mod battle;
mod dock;
mod inbox;
mod order;
mod plain;
mod screen;
mod sound;
mod tic_tac_toe;

use std::sync::atomic::AtomicBool;

use bship_core::{Placer, Player, Rng, Rules, Streams};

pub use plain::play_by_lines;
pub use screen::{play_on_screen, restore_terminal};
pub use tic_tac_toe::play_tic_tac_toe;

/// All that a game of Battleship against a person needs.
pub struct Setting<'a> {
    /// The rules, for both sides.
    pub rules: &'a Rules,
    /// The computer's strategy.
    pub opponent: &'a Player,
    /// Its label.
    pub label: &'a str,
    /// How the computer hides its fleet.
    pub placer: &'a dyn Placer,
    /// The same seed and the same moves give the same game.
    pub seed: u64,
    /// Whether to use colour.
    pub colour: bool,
    /// Whether hits and sinkings are heard.
    pub sound: bool,
    /// Set from outside to end the game, as on Ctrl-C.
    pub stop: &'a AtomicBool,
}

impl Setting<'_> {
    /// Each purpose has its own stream, so that asking for a hint changes no shot.
    fn stream(&self, purpose: &str) -> Rng {
        Streams::new(self.seed, &["play", purpose]).game(1)
    }
}

/// How a game was left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// It was played out, or the person chose to leave.
    Done,
    /// By Ctrl-C or a signal.
    Interrupted,
}
