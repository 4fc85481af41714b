//! The list of subcommands, and the reading of the command line with its config.

use std::ffi::OsString;
use std::path::PathBuf;

use bship_core::{Catalog, Result};
use clap::error::{ContextKind, ContextValue};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use super::config::Config;
use super::{console, help, subcommands};

/// Tells which Battleship strategy is better, by how much, and how sure that is
///
/// With no subcommand it runs a benchmark: each strategy shoots at the same seeded layouts (hidden
/// fleets). It prints a ranking, and saves the games and tables in a run folder.
#[derive(Parser)]
#[command(name = "bship-bench", version, args_conflicts_with_subcommands = true)]
#[command(max_term_width = 100, after_help = help::EXAMPLES)]
pub(super) struct CommandLine {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    benchmark: subcommands::benchmark::Flags,
}

#[derive(Subcommand)]
enum Command {
    List(subcommands::list::Flags),
    Compare(subcommands::compare::Flags),
    Tournament(Box<subcommands::tournament::Flags>),
    Tune(Box<subcommands::tune::Flags>),
    Hardest(Box<subcommands::hardest::Flags>),
    Contest(Box<subcommands::contest::Flags>),
    CheckBot(subcommands::check_bot::Flags),
    Layouts(subcommands::layouts::Flags),
    Report(subcommands::report::Flags),
    Replay(subcommands::replay::Flags),
    Review(subcommands::review::Flags),
    Advise(subcommands::advise::Flags),
    Play(subcommands::play::Flags),
    Merge(subcommands::merge::Flags),
    Completions(subcommands::completions::Flags),
    Man(subcommands::man::Flags),
}

impl CommandLine {
    /// Reads the arguments. A request for help, or a call that clap refuses, ends the process.
    pub(super) fn read() -> Result<CommandLine> {
        let mut arguments = console::arguments().to_vec();
        let root = help::grouped(CommandLine::command());
        let matches = root
            .clone()
            .try_get_matches_from(&arguments)
            .unwrap_or_else(|error| with_tip_on_quotes(error, &arguments).exit());
        let (command, typed, first_flag) = match matches.subcommand() {
            Some((name, typed)) => (root.find_subcommand(name).unwrap_or(&root), typed, 2),
            None => (&root, &matches, 1),
        };
        let Ok(Some(path)) = typed.try_get_one::<PathBuf>("config") else {
            return Ok(CommandLine::from_arg_matches(&matches).unwrap_or_else(|error| error.exit()));
        };

        // The config's keys become flags in front of the typed ones, and all is parsed again.
        let config = Config::read(path, command, typed)?;
        arguments.splice(first_flag..first_flag, config.arguments);
        let mut line = CommandLine::parse_from(arguments);
        match &mut line.command {
            Some(Command::Tournament(flags)) => {
                flags.bots.add_configured(config.bots);
                flags.referee = flags.referee.take().or(config.referee);
                flags.run.fleet_files = config.fleet_files;
            }
            Some(Command::Contest(flags)) => flags.run.fleet_files = config.fleet_files,
            _ => {
                line.benchmark.bots.add_configured(config.bots);
                line.benchmark.run.fleet_files = config.fleet_files;
            }
        }
        Ok(line)
    }

    pub(super) fn run(self, catalog: &Catalog) -> Result<()> {
        let Some(command) = self.command else {
            return self.benchmark.run(catalog);
        };
        match command {
            Command::List(flags) => flags.run(catalog),
            Command::Compare(flags) => flags.run(catalog),
            Command::Tournament(flags) => flags.run(catalog),
            Command::Tune(flags) => flags.run(catalog),
            Command::Hardest(flags) => flags.run(catalog),
            Command::Contest(flags) => flags.run(catalog),
            Command::CheckBot(flags) => flags.run(catalog),
            Command::Layouts(flags) => flags.run(catalog),
            Command::Report(flags) => flags.run(catalog),
            Command::Replay(flags) => flags.run(catalog),
            Command::Review(flags) => flags.run(catalog),
            Command::Advise(flags) => flags.run(catalog),
            Command::Play(flags) => flags.run(catalog),
            Command::Merge(flags) => flags.run(catalog),
            Command::Completions(flags) => flags.run(),
            Command::Man(flags) => flags.run(),
        }
    }
}

/// To clap, the second word of an unquoted command looks like a subcommand or a stray argument.
fn with_tip_on_quotes(mut error: clap::Error, arguments: &[OsString]) -> clap::Error {
    let has_unquoted_command = arguments.windows(3).any(|words| {
        let takes_command = words[0] == "--bot" || words[0] == "--referee";
        takes_command && !words[2].as_encoded_bytes().starts_with(b"--")
    });
    if has_unquoted_command {
        let tip = "put the whole command in quotes, as in --bot mine=\"python3 bot.py\"";
        error.insert(
            ContextKind::Suggested,
            ContextValue::StyledStrs(vec![tip.into()]),
        );
    }
    error
}
