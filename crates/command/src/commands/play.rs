use std::io::{self, IsTerminal};

use bship_core::{Catalog, Error, Keyword, Result, Role};
use bship_play::{Console, Exit, GameSetup, play_by_lines, play_on_screen, play_tic_tac_toe};

use crate::flags::{Arena, PlacementFlag, RuleFlags, SeedChoice, keyword, parse_match};
use crate::{console, signals};

/// Play a game against a strategy
#[derive(clap::Args)]
#[command(after_help = "Examples:
  bship-bench play
  bship-bench play --opponent parity-hunt --rules russian
  bship-bench play --arena tic-tac-toe --opponent minimax")]
pub(crate) struct Flags {
    /// The computer's strategy, as name[:key=value][@placer]
    #[arg(long, value_name = "STRATEGY", default_value = "monte-carlo")]
    opponent: String,
    /// Play a match of N games, through which the computer keeps its memory
    #[arg(long = "match", value_name = "N", value_parser = parse_match)]
    matches: Option<u64>,
    /// The game
    #[arg(long, value_parser = keyword::<Arena>(), default_value = "battleship")]
    arena: Arena,
    /// Play by lines, for screen readers and scripts (the default without a terminal)
    #[arg(long)]
    plain: bool,
    /// Make no sound
    #[arg(long)]
    mute: bool,
    /// A number, to repeat a game
    #[arg(long, default_value = "random")]
    seed: SeedChoice,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    placement: PlacementFlag,
}

impl Flags {
    pub(crate) fn run(self, catalog: &Catalog) -> Result<()> {
        let played = match self.arena {
            Arena::Battleship => self.battleship(catalog)?,
            Arena::TicTacToe => self.tic_tac_toe()?,
        };
        match played {
            Ok(Exit::Done) => Ok(()),
            Ok(Exit::Interrupted) => Err(Error::interrupted("Interrupted.")),
            Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => {
                Err(console::output_error(cause))
            }
            Err(cause) => Err(Error::failed(format!(
                "cannot read the moves or show the game: {cause}"
            ))),
        }
    }

    fn battleship(&self, catalog: &Catalog) -> Result<io::Result<Exit>> {
        let rules = self.rules.check()?;
        let (strategy, placer) = self.opponent.split_once('@').unzip();
        let placer = placer.unwrap_or(self.placement.or_uniform());
        let choice = catalog.choose(strategy.unwrap_or(&self.opponent))?;
        let has_person = io::stdin().is_terminal();
        let setting = GameSetup {
            catalog,
            rules: &rules,
            placer: &*catalog
                .choose_as(Role::Placer, placer)?
                .prepare_placer(&rules)?,
            opponent: &choice.prepare(&rules)?,
            label: choice.label(),
            seed: self.seed.resolve()?,
        };
        let terminal = Console {
            colour: console::colour(),
            sound: has_person && !self.mute,
            stop: signals::stop_flag()?,
        };
        let games = self.matches.unwrap_or(1);
        Ok(match has_person && !self.plain && console::is_screen() {
            true => play_on_screen(&setting, games, &terminal),
            false => play_by_lines(&setting, games, &terminal, io::stdin(), &mut io::stdout()),
        })
    }

    fn tic_tac_toe(&self) -> Result<io::Result<Exit>> {
        if self.rules.any_given() || self.placement.placement.is_some() || self.matches.is_some() {
            return Err(Error::input(
                "--match and the rules' flags are for Battleship; leave them out for tic-tac-toe",
            ));
        }
        let opponent = Keyword::from_keyword(&self.opponent).map_err(Error::input)?;
        let (seed, stop) = (self.seed.resolve()?, signals::stop_flag()?);
        Ok(play_tic_tac_toe(
            opponent,
            seed,
            stop,
            io::stdin(),
            &mut io::stdout(),
        ))
    }
}
