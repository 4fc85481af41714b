//! The list of subcommands, and the reading of the command line with its config.

use std::ffi::OsString;
use std::path::PathBuf;

use bship_core::{Catalog, Result};
use clap::error::{ContextKind, ContextValue};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::config::Config;
use crate::{commands, console, help};

/// Tells which Battleship strategy is better, by how much, and how sure that is
///
/// With no command, each strategy plays the same seeded layouts. The ranking is printed, and the
/// games and tables are kept in a run folder.
#[derive(Parser)]
#[command(name = "bship-bench", version, args_conflicts_with_subcommands = true)]
#[command(max_term_width = 100, after_help = help::EXAMPLES)]
pub(crate) struct CommandLine {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    benchmark: commands::benchmark::Flags,
}

#[derive(Subcommand)]
enum Command {
    List(commands::list::Flags),
    Compare(commands::compare::Flags),
    Tournament(Box<commands::tournament::Flags>),
    Tune(Box<commands::tune::Flags>),
    Hardest(Box<commands::hardest::Flags>),
    Contest(Box<commands::contest::Flags>),
    CheckBot(commands::check_bot::Flags),
    Layouts(commands::layouts::Flags),
    Report(commands::report::Flags),
    Replay(commands::replay::Flags),
    Review(commands::review::Flags),
    Advise(commands::advise::Flags),
    Play(commands::play::Flags),
    Merge(commands::merge::Flags),
    Completions(commands::completions::Flags),
    Man(commands::man::Flags),
}

/// The second word of an unquoted command looks like a subcommand or a stray argument.
fn with_tip_on_quotes(mut error: clap::Error, arguments: &[OsString]) -> clap::Error {
    let is_unquoted = |words: &[OsString]| {
        (words[0] == "--bot" || words[0] == "--referee")
            && !words[2].as_encoded_bytes().starts_with(b"--")
    };
    if arguments.windows(3).any(is_unquoted) {
        let tip = "put the whole command in quotes, as in --bot mine=\"python3 bot.py\"";
        error.insert(
            ContextKind::Suggested,
            ContextValue::StyledStrs(vec![tip.into()]),
        );
    }
    error
}

impl CommandLine {
    /// Reads the arguments. Help, and a call that clap refuses, end the process.
    pub(crate) fn read() -> Result<CommandLine> {
        let mut arguments = console::arguments().to_vec();
        let root = help::grouped(CommandLine::command());
        let matches = (root.clone().try_get_matches_from(&arguments))
            .unwrap_or_else(|error| with_tip_on_quotes(error, &arguments).exit());
        let (command, typed, first_flag) = match matches.subcommand() {
            Some((name, typed)) => (root.find_subcommand(name).unwrap_or(&root), typed, 2),
            None => (&root, &matches, 1),
        };
        let Ok(Some(path)) = typed.try_get_one::<PathBuf>("config") else {
            return Ok(CommandLine::from_arg_matches(&matches).unwrap_or_else(|error| error.exit()));
        };
        let config = Config::read(path, command, typed)?;
        arguments.splice(first_flag..first_flag, config.arguments);
        let mut line = CommandLine::parse_from(arguments);
        match &mut line.command {
            Some(Command::Tournament(flags)) => {
                flags.bots.add_configured(config.bots);
                flags.referee = flags.referee.take().or(config.referee);
            }
            _ => line.benchmark.bots.add_configured(config.bots),
        }
        Ok(line)
    }

    pub(crate) fn run(self, catalog: &Catalog) -> Result<()> {
        match self.command {
            None => self.benchmark.run(catalog),
            Some(Command::List(flags)) => flags.run(catalog),
            Some(Command::Compare(flags)) => flags.run(catalog),
            Some(Command::Tournament(flags)) => flags.run(catalog),
            Some(Command::Tune(flags)) => flags.run(catalog),
            Some(Command::Hardest(flags)) => flags.run(catalog),
            Some(Command::Contest(flags)) => flags.run(catalog),
            Some(Command::CheckBot(flags)) => flags.run(catalog),
            Some(Command::Layouts(flags)) => flags.run(catalog),
            Some(Command::Report(flags)) => flags.run(catalog),
            Some(Command::Replay(flags)) => flags.run(catalog),
            Some(Command::Review(flags)) => flags.run(catalog),
            Some(Command::Advise(flags)) => flags.run(catalog),
            Some(Command::Play(flags)) => flags.run(catalog),
            Some(Command::Merge(flags)) => flags.run(),
            Some(Command::Completions(flags)) => flags.run(),
            Some(Command::Man(flags)) => flags.run(),
        }
    }
}
