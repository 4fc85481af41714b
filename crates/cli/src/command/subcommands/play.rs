use std::io::{self, IsTerminal};

use bship_api::resolve_seed;
use bship_core::{Catalog, DEFAULT_PLACER, Error, Keyword, PlayerSpec, Result, Role};
use bship_run::{Arena, SeedChoice};

use crate::command::flags::{PlacementFlag, RuleFlags, keyword_parser, parse_match, parse_seed};
use crate::command::session::Session;
use crate::command::{console, signals};
use crate::play::{Console, Exit, GameSetup, play_by_lines, play_on_screen, play_tic_tac_toe};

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
    /// Play a match of N games, in which the computer remembers the earlier games
    #[arg(long = "match", value_name = "N", value_parser = parse_match)]
    matches: Option<u64>,
    /// The game
    #[arg(long, value_parser = keyword_parser::<Arena>(), default_value = "battleship")]
    arena: Arena,
    /// Use plain text instead of the full screen, for screen readers and scripts (the default
    /// without a terminal)
    #[arg(long)]
    plain: bool,
    /// Turn the sound off
    #[arg(long)]
    mute: bool,
    /// The random seed; the same seed and moves give the same game
    #[arg(long, value_parser = parse_seed, default_value = "random")]
    seed: SeedChoice,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    placement: PlacementFlag,
}

impl Flags {
    pub(crate) fn run(self, catalog: &Catalog) -> Result<()> {
        let exit = if self.arena == Arena::TicTacToe {
            self.tic_tac_toe()?
        } else {
            self.battleship(catalog)?
        };
        match exit {
            Exit::Done => Ok(()),
            Exit::Interrupted => Err(Error::interrupted("Interrupted.")),
        }
    }

    fn battleship(&self, catalog: &Catalog) -> Result<Exit> {
        let rules = self.rules.check()?;
        let opponent = PlayerSpec::parse(&self.opponent);
        let strategy = catalog.choose(&opponent.shooter)?;
        let placer = opponent
            .placer
            .as_ref()
            .or(self.placement.placement.as_ref());
        let placer =
            catalog.choose_as(Role::Placer, placer.map_or(DEFAULT_PLACER, String::as_str))?;
        let setup = GameSetup {
            catalog,
            rules: &rules,
            placer: &*placer.prepare_placer(&rules)?,
            opponent: &strategy.prepare(&rules)?,
            label: strategy.label(),
            seed: resolve_seed(self.seed)?,
        };

        let has_person = io::stdin().is_terminal();
        let terminal = Console {
            colour: console::use_colour(),
            sound: has_person && !self.mute,
            stop: signals::stop_flag()?,
            session: &Session::start(catalog, false)?,
        };
        let games = self.matches.unwrap_or(1);
        let played = if has_person && !self.plain && console::supports_redraw() {
            play_on_screen(&setup, games, &terminal)
        } else {
            play_by_lines(&setup, games, &terminal, io::stdin(), &mut io::stdout())
        };
        played.map_err(terminal_error)
    }

    fn tic_tac_toe(&self) -> Result<Exit> {
        if self.rules.any_given() || self.placement.placement.is_some() || self.matches.is_some() {
            return Err(Error::input(
                "--match and the rule flags apply only to Battleship; leave them out for \
                 tic-tac-toe",
            ));
        }
        let opponent = Keyword::from_keyword(&self.opponent)?;
        let seed = resolve_seed(self.seed)?;
        let stop = signals::stop_flag()?;
        play_tic_tac_toe(opponent, seed, stop, io::stdin(), &mut io::stdout())
            .map_err(terminal_error)
    }
}

fn terminal_error(cause: io::Error) -> Error {
    if cause.kind() == io::ErrorKind::BrokenPipe {
        return console::output_error(cause);
    }
    Error::failed(format!("cannot read the moves or show the game: {cause}"))
}
