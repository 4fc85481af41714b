//! The main job, which runs when no subcommand is named.

use std::path::PathBuf;

use bship_core::{Catalog, Error, Result};
use bship_run::Shard;
use bship_runner::{BenchmarkRequest, DEFAULT_MARGIN, Fleets, MARGINS};

use crate::flags::{
    BotFlags, PlacementFlag, RuleFlags, RunFlags, SeedChoice, names_in, parse_games, parse_match,
};

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// What to compare, each as name[:key=value]... (default:
    /// random,adjacency-tactics,parity-hunt,monte-carlo)
    #[arg(long, value_name = "A,B", num_args = 1..)]
    strategies: Vec<String>,
    /// Games for each strategy (default: 10000; with --until-decided, a cap of a million)
    #[arg(long, value_name = "N", value_parser = parse_games, allow_negative_numbers = true)]
    games: Option<u64>,
    /// Play the games in matches of N, through which players and placers keep their memory
    #[arg(long = "match", value_name = "N", value_parser = parse_match, allow_negative_numbers = true)]
    matches: Option<u64>,
    /// Play the layouts in this file, in order
    #[arg(long, value_name = "FILE", conflicts_with = "placement")]
    layouts: Option<PathBuf>,
    /// Keep every shot, in records.jsonl
    #[arg(long)]
    record: bool,
    /// Take the luck out of the means, so that far fewer games tell two strategies apart
    #[arg(long)]
    luck_adjusted: bool,
    /// Stop once each pair has a winner or is equal within --margin
    #[arg(long)]
    until_decided: bool,
    /// The difference that does not matter, for --until-decided (default: 0.1)
    #[arg(long, value_name = "SHOTS", value_parser = parse_margin, allow_negative_numbers = true)]
    margin: Option<f64>,
    /// Play only the I-th of N blocks of the games, for `merge` to join
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    run: RunFlags,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    placement: PlacementFlag,
    #[command(flatten)]
    pub(crate) bots: BotFlags,
}

pub(super) fn parse_margin(text: &str) -> Result<f64, &'static str> {
    let margin = text
        .trim()
        .parse()
        .ok()
        .filter(|margin| MARGINS.contains(margin));
    margin.ok_or("give a number of shots from 0 to 1000, as in 0.1")
}

impl Flags {
    pub(crate) fn run(self, catalog: &Catalog) -> Result<()> {
        if self.margin.is_some() && !self.until_decided {
            return Err(Error::input(
                "--margin is for --until-decided; add that, or leave --margin out",
            ));
        }
        if self.shard.is_some() && self.run.seed == Some(SeedChoice::Random) {
            return Err(Error::input(
                "all shards need the same seed; give a number in place of --seed random",
            ));
        }
        self.run.conduct(catalog, |seed, catalog| {
            let mut private = self.run.private_paths();
            private.extend(self.layouts.clone());
            let (rules, roster) = (self.rules.check()?, self.bots.roster(catalog, private)?);
            let request = BenchmarkRequest {
                strategies: (!self.strategies.is_empty()).then(|| names_in(&self.strategies)),
                fleets: match &self.layouts {
                    Some(path) => Fleets::Listed((roster.read_layouts)(path, &rules)?),
                    None => Fleets::Placer(self.placement.or_uniform().to_owned()),
                },
                games: self.games,
                matches: self.matches,
                record: self.record,
                margin: self
                    .until_decided
                    .then(|| self.margin.unwrap_or(DEFAULT_MARGIN)),
                luck_adjusted: self.luck_adjusted,
                luck_model: None,
                shard: self.shard,
                rules,
                seed,
            };
            request.check(roster)
        })
    }
}
