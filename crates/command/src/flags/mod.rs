//! Flags that several subcommands share.

mod bots;
mod confinement;
mod output;
mod pairings;
mod rules;
mod run;
mod search;
mod threads;
mod values;

pub(crate) use bots::{BotFlags, TimeoutFlags, read_noted_layouts};
pub(crate) use confinement::{ConfinementFlags, LimitFlags};
pub(crate) use output::OutputFlags;
pub(crate) use pairings::PairingFlags;
pub(crate) use rules::{Arena, PlacementFlag, RuleFlags};
pub(crate) use run::RunFlags;
pub(crate) use search::SearchFlags;
pub(crate) use threads::ThreadsFlag;
pub(crate) use values::{
    SeedChoice, keyword, names_in, number_in, parse_games, parse_match, parse_timeout,
};
