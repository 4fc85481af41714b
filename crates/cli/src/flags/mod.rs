//! Flags that several subcommands share.

mod bots;
mod confinement;
mod output;
mod rules;
mod run;
mod values;

pub(crate) use bots::{BotFlags, TimeoutFlags};
pub(crate) use confinement::ConfinementFlags;
pub(crate) use output::OutputFlags;
pub(crate) use rules::{Arena, PlacementFlag, RuleFlags};
pub(crate) use run::RunFlags;
pub(crate) use values::{SeedChoice, keyword, names_in, number_in, parse_games, parse_timeout};
