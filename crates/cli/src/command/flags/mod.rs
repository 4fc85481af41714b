//! Flags that several subcommands share. Each group writes its settings into a spec.

mod bots;
mod output;
mod rules;
mod run;
mod values;

pub(super) use bots::{BotFlags, LimitFlags, SandboxFlag};
pub(super) use output::OutputFlags;
pub(super) use rules::{LettersFlag, PlacementFlag, RuleFlags};
pub(super) use run::{PairingFlags, RunFlags, SearchFlags, ThreadsFlag};
pub(super) use values::{
    keyword_parser, names_in, number_in, parse_command, parse_games, parse_margin, parse_match,
    parse_seed,
};
