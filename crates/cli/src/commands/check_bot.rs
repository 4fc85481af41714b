use bship_bots::{Program, check};
use bship_core::{Catalog, Error, ErrorKind, Result};
use clap::{Args, FromArgMatches};

use crate::flags::{PlacementFlag, RuleFlags, TimeoutFlags, number_in};
use crate::{console, signals};

const USUAL_GAMES: u64 = 10;
const MOST_GAMES: u64 = 1000;

/// Try a bot against the protocol, and say what is wrong with it
#[derive(Args)]
#[command(after_help = "Examples:
  bship-bench check-bot python3 bot.py
  bship-bench check-bot --board 12x8 --turns salvo node bot.js")]
pub(crate) struct Flags {
    /// The bot's command; quote it, or put it after --, if it has flags named like these
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<String>,
    /// Solo games to play, before two duels (default: 10)
    #[arg(long, value_name = "N", value_parser = number_in(1..=MOST_GAMES))]
    games: Option<u64>,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    placement: PlacementFlag,
    #[command(flatten)]
    timeouts: TimeoutFlags,
}

impl Flags {
    pub(crate) fn run(mut self, catalog: &Catalog) -> Result<()> {
        let program = self.take_program()?;
        let rules = self.rules.check()?;
        let placer = self.placement.prepare(catalog, &rules)?;
        let games = self.games.unwrap_or(USUAL_GAMES);
        signals::stop_flag()?;
        let checklist = check(
            &Default::default(),
            &program,
            &rules,
            &*placer,
            self.timeouts.timeouts(),
            games,
        );
        if signals::is_stopped() {
            return Err(Error::new(ErrorKind::Interrupted, "Interrupted."));
        }
        // A reader that has left must not turn a failure into a pass.
        let printed = console::print(&checklist);
        match checklist.failures().join(", ") {
            items if items.is_empty() => {
                if rules.board().columns() == rules.board().rows() {
                    console::note("A square board hides swapped x and y; try --board 12x8 too.");
                }
                printed
            }
            items => Err(Error::failed(format!("the bot failed: {items}"))),
        }
    }

    /// clap leaves all that follows the command's first word to the bot, so that `python3 -u` works.
    /// A flag of ours among it is taken back, or the check would quietly use other rules.
    fn take_program(&mut self) -> Result<Program> {
        let mut words = std::mem::take(&mut self.command);
        let ours = clap::Command::new("bship-bench check-bot").no_binary_name(true);
        let ours = Flags::augment_args_for_update(ours);
        let is_ours = |word: &String| {
            let name = word
                .strip_prefix("--")
                .and_then(|flag| flag.split('=').next());
            name.is_some() && ours.get_arguments().any(|flag| flag.get_long() == name)
        };
        let is_fenced = std::env::args_os().any(|word| word == "--");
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
        match &words[..] {
            [quoted] => Program::parse(quoted),
            _ => Program::new(words),
        }
        .map_err(Error::input)
    }
}
