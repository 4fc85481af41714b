//! Flags that several subcommands share.

mod rules;
mod values;

pub(crate) use rules::{PlacementFlag, RuleFlags};
pub(crate) use values::{SeedChoice, keyword, number_in, parse_games, parse_timeout};
