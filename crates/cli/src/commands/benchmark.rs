//! The main job, which runs when no subcommand is named.

use std::path::PathBuf;

use bship_core::{Catalog, Rules};
use bship_runner::format::Shard;
use bship_runner::{BenchmarkRequest, Error, Fleets, Result, read_layouts};

use crate::console;
use crate::flags::{
    BotFlags, PlacementFlag, RuleFlags, RunFlags, SeedChoice, names_in, parse_games,
    usual_strategies,
};

const USUAL_GAMES: u64 = 10_000;
const USUAL_CAP: u64 = 1_000_000;
const USUAL_MARGIN: f64 = 0.1;

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// What to compare, each as name[:key=value]... (default:
    /// random,adjacency-tactics,parity-hunt,monte-carlo)
    #[arg(long, value_name = "A,B", num_args = 1..)]
    strategies: Vec<String>,
    /// Games for each strategy (default: 10000; with --until-decided, a cap of a million)
    #[arg(long, value_name = "N", value_parser = parse_games, allow_negative_numbers = true)]
    games: Option<u64>,
    /// Play the layouts in this file, in order
    #[arg(long, value_name = "FILE", conflicts_with = "placement")]
    layouts: Option<PathBuf>,
    /// Keep every shot, in records.jsonl
    #[arg(long)]
    record: bool,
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

fn parse_margin(text: &str) -> Result<f64, &'static str> {
    let margin = text
        .trim()
        .parse()
        .ok()
        .filter(|margin| (0.0..=1000.0).contains(margin));
    margin.ok_or("give a number of shots from 0 to 1000, as in 0.1")
}

impl Flags {
    pub(crate) fn run(self, catalog: &Catalog) -> Result<()> {
        self.refuse_clashes()?;
        let (rules, destination) = (self.rules.check()?, self.run.destination()?);
        let (fleets, games) = self.fleets_and_games(&rules)?;
        let strategies = if self.strategies.is_empty() {
            usual_strategies(catalog)
        } else {
            names_in(&self.strategies)
        };
        let request = BenchmarkRequest {
            strategies,
            bots: self.bots.check(catalog)?,
            games,
            seed: self.run.seed(&destination)?,
            rules,
            fleets,
            record: self.record,
            margin: self
                .until_decided
                .then(|| self.margin.unwrap_or(USUAL_MARGIN)),
            shard: self.shard,
        };
        let plan = request.check(catalog)?;
        self.run.conduct(destination, |destination, controls| {
            plan.run(destination, controls)
        })
    }

    fn refuse_clashes(&self) -> Result<()> {
        let problem = if self.margin.is_some() && !self.until_decided {
            "--margin is for --until-decided; add that, or leave --margin out"
        } else if self.shard.is_some() && self.until_decided {
            "a shard cannot stop early, since it sees only some games; leave out --until-decided"
        } else if self.shard.is_some() && self.run.seed == Some(SeedChoice::Random) {
            "all shards need the same seed; give a number in place of --seed random"
        } else {
            return Ok(());
        };
        Err(Error::input(problem))
    }

    fn fleets_and_games(&self, rules: &Rules) -> Result<(Fleets, u64)> {
        let Some(path) = &self.layouts else {
            let usual = if self.until_decided {
                USUAL_CAP
            } else {
                USUAL_GAMES
            };
            return Ok((
                Fleets::Drawn(self.placement.or_uniform()),
                self.games.unwrap_or(usual),
            ));
        };
        let layouts = read_layouts(path, rules)?;
        console::notes_on(path, layouts.notes());
        let count = layouts.count() as u64;
        let games = self.games.unwrap_or(count);
        if games > count {
            console::warn(format_args!(
                "{games} games go round the file's {} again, so the intervals are too narrow",
                bship_report::counted(count, "layout")
            ));
        }
        Ok((Fleets::Listed(layouts), games))
    }
}
