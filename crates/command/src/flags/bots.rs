use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use bship_bots::{Program, Timeouts};
use bship_core::{Catalog, Error, LayoutList, Result, Rules, fold_name};
use bship_runner::{Bots, Roster};
use bship_store::read_layouts;

use super::{ConfinementFlags, parse_timeout};
use crate::console;

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Bots")]
pub(crate) struct TimeoutFlags {
    /// How long a bot has to say "ready" (default: 10s)
    #[arg(long, value_name = "TIME", value_parser = parse_timeout)]
    start_timeout: Option<Duration>,
    /// How long a bot has for each answer (default: 2s)
    #[arg(long, value_name = "TIME", value_parser = parse_timeout)]
    move_timeout: Option<Duration>,
}

impl TimeoutFlags {
    pub(crate) fn timeouts(&self) -> Timeouts {
        let usual = Timeouts::default();
        Timeouts {
            start: self.start_timeout.unwrap_or(usual.start),
            answer: self.move_timeout.unwrap_or(usual.answer),
        }
    }
}

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Bots")]
pub(crate) struct BotFlags {
    /// Another program as a player, as in mine="python3 bot.py"; may be repeated
    #[arg(long, value_name = "NAME=COMMAND", value_parser = named_program)]
    bot: Vec<(String, Program)>,
    #[command(flatten)]
    timeouts: TimeoutFlags,
    #[command(flatten)]
    pub(crate) confinement: ConfinementFlags,
}

/// Reads a layouts file, and tells what was skipped or assumed.
pub(crate) fn read_noted_layouts(path: &Path, rules: &Rules) -> Result<LayoutList> {
    read_layouts(path, rules).inspect(|list| console::notes_on(path, &list.notes))
}

fn named_program(text: &str) -> Result<(String, Program), String> {
    let (name, command) =
        (text.split_once('=')).ok_or("give the bot a name, as in --bot mine=\"python3 bot.py\"")?;
    Ok((
        name.trim().to_owned(),
        Program::parse(command).map_err(|error| error.to_string())?,
    ))
}

impl BotFlags {
    /// Puts a config's bots before those of the flags, which replace any of the same name.
    pub(crate) fn add_configured(&mut self, mut configured: Vec<(String, Program)>) {
        let given: Vec<String> = self.bot.iter().map(|(name, _)| fold_name(name)).collect();
        configured.retain(|(name, _)| !given.contains(&fold_name(name)));
        self.bot.splice(0..0, configured);
    }

    /// The bot of this name, where no other may be given.
    pub(crate) fn only(&self, name: &str) -> Result<Option<&Program>> {
        match &self.bot[..] {
            [] => Ok(None),
            [(own, program)] if fold_name(own) == fold_name(name) => Ok(Some(program)),
            _ => Err(Error::input(
                "tune takes one player; give --bot only for that one",
            )),
        }
    }

    /// A numbered copy of each bot for each set of options, with the values in its command.
    pub(crate) fn filled_in<'a>(
        &self,
        sets: impl Iterator<Item = &'a [(String, String)]>,
    ) -> BotFlags {
        let copies = sets.zip(1..).flat_map(|(options, number)| {
            (self.bot.iter()).map(move |(name, program)| {
                (format!("{name}-{number}"), program.filled_in(options))
            })
        });
        BotFlags {
            bot: copies.collect(),
            ..self.clone()
        }
    }

    /// Everyone who can play: these bots, and the catalog's entries. A sandbox closes the `private`
    /// paths to the bots.
    pub(crate) fn roster<'a>(
        &self,
        catalog: &'a Catalog,
        private: Vec<PathBuf>,
    ) -> Result<Roster<'a>> {
        let bots = self
            .confinement
            .check(private)?
            .of_commands(self.bot.clone());
        let program = console::program();
        let name = Path::new(&program).file_stem().map(OsStr::to_string_lossy);
        Ok(Roster {
            catalog,
            bots: Bots::new(bots, self.timeouts.timeouts(), catalog)?,
            read_layouts: &read_noted_layouts,
            program: name.filter(|_| catalog.has_own_entries()).map(String::from),
        })
    }
}
