//! The list of subcommands.

use bship_core::Catalog;
use bship_runner::Result;
use clap::{Parser, Subcommand};

use crate::commands;

/// Tells which Battleship strategy is better, by how much, and how sure that is
#[derive(Parser)]
#[command(name = "bship-bench", version, args_conflicts_with_subcommands = true)]
#[command(max_term_width = 100)]
pub(crate) struct CommandLine {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    Layouts(commands::layouts::Flags),
    Play(commands::play::Flags),
}

pub(crate) fn parse() -> Result<CommandLine> {
    Ok(CommandLine::parse())
}

impl CommandLine {
    pub(crate) fn run(self, catalog: &Catalog) -> Result<()> {
        let _ = catalog;
        match self.command {
            None => Ok(()),
            Some(Command::Layouts(flags)) => flags.run(),
            Some(Command::Play(flags)) => flags.run(catalog),
        }
    }
}
