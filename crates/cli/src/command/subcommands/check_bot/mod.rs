mod candidates;

use std::path::PathBuf;

use bship_api::{BotCheck, CheckSpec};
use bship_core::{Catalog, Error, Result};
use bship_run::{BotSpec, RunSpec};
use clap::{Args, FromArgMatches};

use crate::command::console;
use crate::command::flags::{LimitFlags, PlacementFlag, RuleFlags, SandboxFlag, number_in};
use crate::command::session::Session;

const MAX_GAMES: u64 = 1000;

/// Test that bots follow the protocol, and explain any faults
#[derive(Args)]
#[command(after_help = "Examples:
  bship-bench check-bot python3 bot.py
  bship-bench check-bot --board 12x8 --turns salvo node bot.js
  bship-bench check-bot entries/*
  bship-bench check-bot --harness harnesses/python player.py")]
pub(crate) struct Flags {
    /// The bot's command. If it has flags with the same names as these, quote it or put it after
    /// --. To check several bots, give a quoted command, file, folder or ZIP file for each
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<String>,
    /// How many solo games to play, followed by as many duels (default: 1000, or as many as fit in
    /// 20 seconds)
    #[arg(long, value_name = "N", value_parser = number_in(1..=MAX_GAMES))]
    games: Option<u64>,
    /// Also test matches of N games (default: 10, for a bot that says "ready learn")
    #[arg(long = "match", value_name = "N", value_parser = number_in(1..=MAX_GAMES))]
    matches: Option<u64>,
    /// A folder of course code that is copied over each entry and handles the bot protocol for it
    #[arg(long, value_name = "DIR")]
    harness: Option<PathBuf>,
    /// Run entries without the contest's sandbox, with full access to your files and the network
    #[arg(long, conflicts_with = "sandbox")]
    no_sandbox: bool,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    placement: PlacementFlag,
    #[command(flatten)]
    sandbox: SandboxFlag,
    #[command(flatten)]
    limits: LimitFlags,
}

impl Flags {
    pub(crate) fn run(mut self, catalog: &Catalog) -> Result<()> {
        let words = self.take_command()?;
        let run = RunSpec {
            games: self.games,
            matches: self.matches,
            rules: self.rules.if_given()?,
            placement: self.placement.placement,
            bots: BotSpec {
                harness: self.harness.clone(),
                ..self.limits.spec(self.sandbox.sandbox)
            },
            ..RunSpec::default()
        };
        let spec = CheckSpec {
            candidates: candidates::of_words(words, self.harness.is_some())?,
            confines_entries: !self.no_sandbox,
            run,
        };
        let session = Session::start(catalog, false)?;
        report(&session.run(|context| bship_api::check_bots(&spec, &context))?)?;

        let board = spec.run.rules().board();
        if board.columns() == board.rows() {
            console::note("A square board hides swapped x and y; try --board 12x8 too.");
        }
        Ok(())
    }

    /// clap leaves all that follows the command's first word to the bot, so that `python3 -u` works.
    /// A flag of ours among it is taken back, or the check would quietly use other rules.
    fn take_command(&mut self) -> Result<Vec<String>> {
        let mut words = std::mem::take(&mut self.command);
        if console::arguments().iter().any(|word| word == "--") {
            return Ok(words);
        }
        let parser = clap::Command::new("bship-bench check-bot").no_binary_name(true);
        let parser = Flags::augment_args_for_update(parser);
        let is_our_flag = |word: &String| {
            let Some(flag) = word.strip_prefix("--") else {
                return false;
            };
            let name = flag.split('=').next();
            parser.get_arguments().any(|known| known.get_long() == name)
        };
        let Some(first) = words.iter().position(is_our_flag) else {
            return Ok(words);
        };

        let matches = parser.get_matches_from(words.split_off(first));
        self.update_from_arg_matches(&matches)
            .map_err(Error::input)?;
        if !self.command.is_empty() {
            return Err(Error::input(
                "the bot's command is mixed with check-bot's flags; put the flags first, and the \
                 command after --",
            ));
        }
        Ok(words)
    }
}

/// Prints the checklists, and fails if any bot did.
fn report(checks: &[BotCheck]) -> Result<()> {
    let failed: Vec<&str> = checks
        .iter()
        .filter(|check| !check.checklist.failures().is_empty())
        .map(|check| check.name.as_str())
        .collect();
    let printed;
    let problem;
    if let [only] = checks {
        printed = console::print(&only.checklist);
        problem = format!("the bot failed: {}", only.checklist.failures().join(", "));
    } else {
        let sections: Vec<String> = checks
            .iter()
            .map(|check| format!("{}\n{}", check.name, check.checklist))
            .collect();
        printed = console::print(sections.join("\n"));
        problem = format!(
            "{} of {} bots failed: {}",
            failed.len(),
            checks.len(),
            failed.join(", ")
        );
    }

    // A failure comes before any error of printing: a closed pipe must not turn it into a pass.
    if !failed.is_empty() {
        return Err(Error::failed(problem));
    }
    printed
}
