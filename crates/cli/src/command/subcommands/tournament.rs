use bship_core::{Catalog, Result};
use bship_run::{Arena, CommandSettings, RunSpec, Timeout};

use crate::command::flags::{
    BotFlags, PairingFlags, PlacementFlag, RuleFlags, RunFlags, keyword_parser, names_in,
    parse_command,
};

/// Play a round robin of two-player games, and rate the players
#[derive(clap::Args)]
#[command(after_help = "Examples:
  bship-bench tournament --players parity-hunt,density,density@edges --games 1000
  bship-bench tournament --gauntlet mine --bot mine=\"python3 bot.py\"
  bship-bench tournament --arena tic-tac-toe")]
pub(crate) struct Flags {
    /// The players, each as strategy[@placer] or a bot's name (default: the bots, plus a
    /// benchmark's default strategies if there are fewer than two bots)
    #[arg(long, value_name = "A,B", num_args = 1..)]
    players: Vec<String>,
    #[command(flatten)]
    pairings: PairingFlags,
    /// Save no shots (by default, some duels of bots are saved for `replay`)
    #[arg(long, conflicts_with = "record")]
    no_record: bool,
    /// The game (default: battleship)
    #[arg(long, value_name = "GAME", value_parser = keyword_parser::<Arena>())]
    arena: Option<Arena>,
    /// An external program that plays and judges the games, to rank the players of any other game
    #[arg(long, value_name = "COMMAND", value_parser = parse_command, conflicts_with = "arena")]
    pub(crate) referee: Option<CommandSettings>,
    /// Time limit for the referee to play one pairing (default: 10min)
    #[arg(long, value_name = "TIME")]
    match_timeout: Option<Timeout>,
    #[command(flatten)]
    pub(crate) run: RunFlags,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    placement: PlacementFlag,
    #[command(flatten)]
    pub(crate) bots: BotFlags,
}

impl Flags {
    pub(crate) fn run(self, catalog: &Catalog) -> Result<()> {
        let spec = RunSpec {
            players: self.players(),
            no_record: self.no_record,
            arena: self.arena,
            rules: self.rules.if_given()?,
            placement: self.placement.placement,
            bots: self.bots.spec(),
            referee: self.referee,
            match_timeout: self.match_timeout,
            ..self.pairings.spec(&self.run)
        };
        self.run.play(bship_api::tournament, &spec, catalog)
    }

    fn players(&self) -> Option<Vec<String>> {
        if self.players.is_empty() {
            return None;
        }
        if self.referee.is_none() {
            return Some(names_in(&self.players));
        }
        // A referee's players may have spaces in their names, so only commas separate them.
        let names = self.players.iter().flat_map(|list| list.split(','));
        Some(
            names
                .filter(|name| !name.trim().is_empty())
                .map(str::to_owned)
                .collect(),
        )
    }
}
