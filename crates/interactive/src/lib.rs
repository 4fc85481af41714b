//! A person's game, with no screen: placing a fleet, shooting, advice, and reading what is typed.
//!
//! This crate is internal to `bship-bench` and changes without notice.

mod adviser;
mod battle;
mod fleet_editor;
mod fleet_state;
mod order;

use bship_core::{Catalog, Placer, Player, Rng, Rules, Streams};

pub use adviser::{Advice, Adviser, Method};
pub use battle::{Battle, Exchange};
pub use fleet_editor::FleetEditor;
pub use fleet_state::{announced_fleet, open_fleet, silhouettes};
pub use order::Order;

/// All that a game of Battleship against a person needs.
#[derive(Clone, Copy)]
pub struct GameSetup<'a> {
    /// The rules, for both sides.
    pub rules: &'a Rules,
    /// The built-in strategies, with which a review compares the person's shots.
    pub catalog: &'a Catalog,
    /// The computer's strategy.
    pub opponent: &'a Player,
    /// Its label.
    pub label: &'a str,
    /// How the computer hides its fleet.
    pub placer: &'a dyn Placer,
    /// The same seed and the same moves give the same game.
    pub seed: u64,
}

impl GameSetup<'_> {
    /// Each purpose has its own stream, so that asking for a hint changes no shot.
    fn stream(&self, purpose: &str, game: u64) -> Rng {
        Streams::new(self.seed, &["play", purpose]).game(game)
    }
}
