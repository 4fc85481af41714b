//! The main job, which runs when no subcommand is named.

use std::path::PathBuf;

use bship_core::{Catalog, Result};
use bship_run::{RunSpec, Shard};

use crate::command::flags::{
    BotFlags, PlacementFlag, RuleFlags, RunFlags, names_in, parse_games, parse_margin, parse_match,
};

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// The strategies to compare, each as name[:key=value]... (default:
    /// random,adjacency-tactics,parity-hunt,monte-carlo)
    #[arg(long, value_name = "A,B", num_args = 1..)]
    strategies: Vec<String>,
    /// Games for each strategy (default: 10000; with --until-decided, a cap of a million)
    #[arg(long, value_name = "N", value_parser = parse_games, allow_negative_numbers = true)]
    games: Option<u64>,
    /// Group the games into matches of N; players and placers remember the earlier games of a match
    #[arg(long = "match", value_name = "N", value_parser = parse_match, allow_negative_numbers = true)]
    matches: Option<u64>,
    /// Play the layouts in this file, in order
    #[arg(long, value_name = "FILE", conflicts_with = "placement")]
    layouts: Option<PathBuf>,
    /// Save every shot in records.jsonl
    #[arg(long)]
    record: bool,
    /// Save no shots (by default, some games of bots are saved for `review` and `replay`)
    #[arg(long, conflicts_with = "record")]
    no_record: bool,
    /// Subtract each game's estimated luck, so that far fewer games tell two strategies apart
    #[arg(long)]
    luck_adjusted: bool,
    /// Stop once every pair of strategies differs significantly, or is equal within --margin
    #[arg(long)]
    until_decided: bool,
    /// With --until-decided, means within this many shots count as equal (default: 0.1)
    #[arg(long, value_name = "SHOTS", value_parser = parse_margin, allow_negative_numbers = true)]
    margin: Option<f64>,
    /// Split the games into N shards and play only shard I; `merge` joins the shards
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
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
            players: (!self.strategies.is_empty()).then(|| names_in(&self.strategies)),
            games: self.games,
            matches: self.matches,
            rules: self.rules.if_given()?,
            placement: self.placement.placement,
            layouts: self.layouts,
            record: self.record,
            no_record: self.no_record,
            until_decided: self.until_decided,
            margin: self.margin,
            luck_adjusted: self.luck_adjusted,
            shard: self.shard,
            bots: self.bots.spec(),
            ..self.run.spec()
        };
        self.run.play(bship_api::benchmark, &spec, catalog)
    }
}
