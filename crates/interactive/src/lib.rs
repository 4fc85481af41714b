//! A person's game and the adviser, with no screen. The terminal and the browser both build on it.
//!
//! A game starts from a [`GameSetup`]. The person places a fleet in a [`FleetEditor`], and then
//! shoots in a [`Battle`], which plays the computer's turns too. [`TypedCommand`] parses what the person
//! types. An [`Adviser`] has no opponent: it follows a game at a real table from the answers that
//! the person passes on, and suggests shots.
//!
//! This crate is internal to `bship-bench` and changes without notice.

mod adviser;
mod battle;
mod fleet_editor;
mod fleet_state;
mod salvos;
mod typed_command;

use bship_core::{Catalog, Placer, Player, Rng, Rules, Streams};

pub use adviser::{Advice, Adviser, Method};
pub use battle::{Battle, Exchange};
pub use fleet_editor::FleetEditor;
pub use fleet_state::{FleetState, announced_fleet, open_fleet, silhouettes};
pub use salvos::Salvo;
pub use typed_command::TypedCommand;

/// Everything that a game of Battleship against a person needs.
#[derive(Clone, Copy)]
pub struct GameSetup<'a> {
    /// The rules, for both sides.
    pub rules: &'a Rules,
    /// The built-in strategies, with which a review compares the person's shots.
    pub catalog: &'a Catalog,
    /// The computer's strategy.
    pub opponent: &'a Player,
    /// What the person sees the computer's strategy called.
    pub label: &'a str,
    /// How the computer hides its fleet.
    pub placer: &'a dyn Placer,
    /// The same seed and the same moves give the same game.
    pub seed: u64,
}

impl GameSetup<'_> {
    /// The random stream for one purpose in one game of the match. Each purpose has its own, so
    /// that asking for a hint does not change the computer's shots.
    fn rng(&self, purpose: &str, game: u64) -> Rng {
        Streams::new(self.seed, &["play", purpose]).game(game)
    }
}
