//! The rules of Battleship, one game's referee, and what a strategy sees and implements.
//!
//! # How a game is played
//!
//! [`Rules`] name a [`Board`] and a fleet. A [`Placer`] hides that fleet as a [`Layout`] of
//! [`Ship`]s, and a [`Game`] referees the shots at it:
//!
//! ```text
//! Placer ──Layout──▶ Game ──View──▶ Strategy
//!                     ▲                │
//!                     └──────Cell──────┘
//! ```
//!
//! A [`Strategy`] sees only a [`View`], which records each [`Shot`] with what was announced about
//! it. A [`Duel`] is two games and whose turn it is. All randomness comes from an [`Rng`], and
//! [`Streams`] derives one for each game from a run's seed.
//!
//! An [`Entry`] gives a strategy or placer its name and options, and the [`Catalog`] looks entries
//! up. [`parse_shot_log`] and the [`typed`] module read the text that people write.
//!
//! # Stability
//!
//! This crate is internal to `bship-bench` and changes without notice. Only what the `bship_bench`
//! crate re-exports is stable, so a public method on one of those types is a promise. What only our
//! own crates need is a free function, is `#[doc(hidden)]`, or goes on a type of its own, in the way
//! that [`ViewBuilder`] builds a [`View`].

mod board;
mod catalog;
mod cell;
mod cell_set;
mod conformance;
mod cpu;
mod duel;
mod entry;
mod error;
mod fault;
mod game;
mod label;
mod layout;
mod layout_list;
mod learning;
mod mask;
mod message;
mod names;
mod options;
mod placement;
mod rng;
mod rules;
mod ship;
mod shot;
mod shot_log;
mod strategy;
pub mod typed;
mod view;

pub use board::{Board, BoardError, MAX_SIDE, parse_board};
pub use catalog::{Catalog, Choice, DEFAULT_PLACER, FleetSource};
pub use cell::{Cell, NotationError};
pub use cell_set::CellSet;
pub use conformance::Nonconformity;
pub use cpu::Cpu;
pub use duel::{Duel, Side, SoloDuel, duel};
pub use entry::{Entry, Listing, Refusal, Role};
pub use error::{Error, ErrorKind, Result, shown};
pub use fault::{Cause, Fault};
pub use game::{Game, Shooter, Step};
pub use label::{EntrySpec, PlayerSpec};
pub use layout::{Layout, LayoutError, check_placement, conflict, gaps};
pub use layout_list::LayoutList;
pub use learning::{MatchPlacer, MatchPlayer, PastGame};
pub use mask::{Mask, PlacementMask, PlacementTable, bits, zone};
pub use message::{Message, Setting, Spelling};
pub use names::{Keyword, UnknownName, check_name, fold_name, printable};
pub use options::{OptionKind, OptionSpec, Options, decimal_text};
pub use placement::{Placer, RandomPlacement, RandomPlacer};
pub use rand;
pub use rng::{Rng, Streams, bot_seed, sha256};
pub use rules::{
    FleetError, MAX_SALVO, MAX_SHIPS, Repeats, Reveal, RuleChanges, RuleSet, Rules, Setup,
    Touching, Turns, distinct_lengths, fleet_text, parse_fleet,
};
pub use ship::{Direction, Ship, ship_between, ship_of, ships_through};
pub use shot::{Detail, Outcome, Shot, announce, answer, miss};
pub use shot_log::{LoggedShot, ShotLog, ShotLogError, parse_shot_log};
pub use strategy::{Factory, Player, Strategy};
pub use view::{Sinkings, View, ViewBuilder};
