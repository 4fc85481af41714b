mod candidates;

use std::num::NonZero;

use bship_bots::{Checklist, Processes, check};
use bship_contest::prepare_entry;
use bship_core::{Catalog, Error, Result};
use clap::{Args, FromArgMatches};

use crate::flags::{ConfinementFlags, PlacementFlag, RuleFlags, TimeoutFlags, number_in};
use crate::{console, signals};
use candidates::{Candidate, log_name};

const MAX_GAMES: u64 = 1000;

/// Try bots against the protocol, and say what is wrong with them
#[derive(Args)]
#[command(after_help = "Examples:
  bship-bench check-bot python3 bot.py
  bship-bench check-bot --board 12x8 --turns salvo node bot.js
  bship-bench check-bot --sandbox entries/*")]
pub(crate) struct Flags {
    /// The bot's command; quote it, or put it after --, if it has flags named like these. Or many
    /// bots, each a quoted command or an entry's file or folder
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<String>,
    /// Solo games to play, and then as many duels (default: 1000, or as many as fit in 20 seconds)
    #[arg(long, value_name = "N", value_parser = number_in(1..=MAX_GAMES))]
    games: Option<u64>,
    /// Try matches of N games too (default: 10, for a bot that says "ready learn")
    #[arg(long = "match", value_name = "N", value_parser = number_in(1..=MAX_GAMES))]
    matches: Option<u64>,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    placement: PlacementFlag,
    #[command(flatten)]
    timeouts: TimeoutFlags,
    #[command(flatten)]
    confinement: ConfinementFlags,
}

impl Flags {
    pub(crate) fn run(mut self, catalog: &Catalog) -> Result<()> {
        let (words, stop) = (self.take_words()?, signals::stop()?);
        let rules = self.rules.check()?;
        let placer = self.placement.prepare(catalog, &rules)?;
        let mut candidates = Candidate::all_in(words)?;
        let copies =
            tempfile::tempdir().map_err(|cause| Error::writing(&std::env::temp_dir(), cause))?;
        let confinement = self.confinement.check(vec![copies.path().to_owned()])?;
        Candidate::confine_commands(&mut candidates, &confinement);
        let (processes, timeouts) = (Processes::default(), self.timeouts.timeouts());
        let check_one = |(number, candidate): (usize, &Candidate)| {
            let name = log_name(number);
            let folder = copies.path().join(&name);
            let confine = |program| confinement.of_entry(&name, program, &folder);
            let program = match candidate {
                Candidate::Command(program) => Ok(program.clone()),
                Candidate::Entry(path) => prepare_entry(path, &folder, &processes, confine)?,
            };
            let checklist = program.map_or_else(Checklist::of_unusable_entry, |program| {
                check(
                    &processes,
                    &program,
                    &rules,
                    &*placer,
                    timeouts,
                    self.games,
                    self.matches,
                )
            });
            Ok((candidate.name(), checklist))
        };
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        let numbered = (1..).zip(&candidates).collect();
        let checked = processes.side_by_side(numbered, cores, || stop.is_stopped(), check_one);
        if stop.is_stopped() {
            return Err(Error::interrupted("Interrupted."));
        }
        if let Some(failure) = processes.failure() {
            return Err(Error::failed(failure));
        }
        report(&checked.into_iter().collect::<Result<Vec<_>>>()?)?;
        if rules.board().columns() == rules.board().rows() {
            console::note("A square board hides swapped x and y; try --board 12x8 too.");
        }
        Ok(())
    }

    /// clap leaves all that follows the command's first word to the bot, so that `python3 -u` works.
    /// A flag of ours among it is taken back, or the check would quietly use other rules.
    fn take_words(&mut self) -> Result<Vec<String>> {
        let mut words = std::mem::take(&mut self.command);
        let ours = clap::Command::new("bship-bench check-bot").no_binary_name(true);
        let ours = Flags::augment_args_for_update(ours);
        let is_ours = |word: &String| {
            let name = word
                .strip_prefix("--")
                .and_then(|flag| flag.split('=').next());
            name.is_some() && ours.get_arguments().any(|flag| flag.get_long() == name)
        };
        let is_fenced = console::arguments().iter().any(|word| word == "--");
        if let Some(first) = words.iter().position(is_ours).filter(|_| !is_fenced) {
            let matches = ours.get_matches_from(words.split_off(first));
            self.update_from_arg_matches(&matches)
                .map_err(Error::input)?;
            if !self.command.is_empty() {
                return Err(Error::input(
                    "the bot's command is mixed with check-bot's flags; put the flags first, and \
                     the command after --",
                ));
            }
        }
        Ok(words)
    }
}

fn report(checked: &[(String, Checklist)]) -> Result<()> {
    let has_failed = |(_, checklist): &&(_, Checklist)| !checklist.failures().is_empty();
    let failed = Vec::from_iter(checked.iter().filter(has_failed).map(|(name, _)| &name[..]));
    let (text, problem) = match checked {
        [(_, only)] => (
            only.to_string(),
            format!("the bot failed: {}", only.failures().join(", ")),
        ),
        _ => {
            let parts = checked
                .iter()
                .map(|(name, checklist)| format!("{name}\n{checklist}"));
            let counts = format!("{} of {}", failed.len(), checked.len());
            (
                Vec::from_iter(parts).join("\n"),
                format!("{counts} bots failed: {}", failed.join(", ")),
            )
        }
    };
    // A reader that has left must not turn a failure into a pass.
    let printed = console::print(text);
    if failed.is_empty() {
        printed
    } else {
        Err(Error::failed(problem))
    }
}
