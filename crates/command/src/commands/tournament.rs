use std::time::Duration;

use bship_bots::{Program, Referee};
use bship_core::{Catalog, Error, Result};
use bship_runner::ArenaRequest;

use crate::flags::{
    Arena, BotFlags, PairingFlags, PlacementFlag, RuleFlags, RunFlags, keyword, names_in,
    parse_timeout,
};

const DEFAULT_MATCH_TIMEOUT: Duration = Duration::from_mins(10);

/// Play two-sided games, each player against each other
#[derive(clap::Args)]
#[command(after_help = "Examples:
  bship-bench tournament --players parity-hunt,density,density@edges --games 1000
  bship-bench tournament --gauntlet mine --bot mine=\"python3 bot.py\" --seed random
  bship-bench tournament --arena tic-tac-toe")]
pub(crate) struct Flags {
    /// Who plays, each as strategy[@placer] or a bot's name (default: the bots if there are
    /// several, and otherwise the main job's strategies too)
    #[arg(long, value_name = "A,B", num_args = 1..)]
    players: Vec<String>,
    #[command(flatten)]
    pairings: PairingFlags,
    /// The game (default: battleship)
    #[arg(long, value_name = "GAME", value_parser = keyword::<Arena>())]
    arena: Option<Arena>,
    /// A program that plays and judges another game
    #[arg(long, value_name = "COMMAND", value_parser = Program::parse, conflicts_with = "arena")]
    pub(crate) referee: Option<Program>,
    /// How long the referee has for one pairing (default: 10min)
    #[arg(long, value_name = "TIME", value_parser = parse_timeout)]
    match_timeout: Option<Duration>,
    #[command(flatten)]
    run: RunFlags,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    placement: PlacementFlag,
    #[command(flatten)]
    pub(crate) bots: BotFlags,
}

impl Flags {
    pub(crate) fn run(self, catalog: &Catalog) -> Result<()> {
        let arena = self.arena()?;
        let players = match arena {
            // A referee's players may have spaces in their names.
            ArenaRequest::Referee(_) => (self.players.iter().flat_map(|list| list.split(',')))
                .filter(|name| !name.trim().is_empty())
                .map(str::to_owned)
                .collect(),
            _ => names_in(&self.players),
        };
        self.run.conduct(catalog, |seed, catalog| {
            let players = (!self.players.is_empty()).then_some(players);
            let request = self.pairings.request(arena, players, seed)?;
            request.check(self.bots.roster(catalog, self.run.private_paths())?)
        })
    }

    fn arena(&self) -> Result<ArenaRequest> {
        let other_game = match (&self.referee, self.arena) {
            (Some(program), _) => ArenaRequest::Referee(Referee {
                program: program.clone(),
                timeout: self.match_timeout.unwrap_or(DEFAULT_MATCH_TIMEOUT),
            }),
            (None, _) if self.match_timeout.is_some() => {
                return Err(Error::input(
                    "--match-timeout is for --referee; bots take --move-timeout",
                ));
            }
            (None, Some(Arena::TicTacToe)) => ArenaRequest::TicTacToe,
            (None, None | Some(Arena::Battleship)) => {
                let (rules, placement) =
                    (self.rules.check()?, self.placement.or_uniform().to_owned());
                return Ok(ArenaRequest::Battleship { rules, placement });
            }
        };
        if self.rules.any_given() || self.placement.placement.is_some() {
            let problem = "--placement and the rules' flags are for Battleship; leave them out";
            return Err(Error::input(problem));
        }
        if self.bots.confinement.any_given() {
            return Err(Error::input(
                "--sandbox, --memory-limit and --bot-log are for bots, and do not reach a referee; leave them out",
            ));
        }
        Ok(other_game)
    }
}
