use std::path::PathBuf;

use bship_core::{Catalog, Error, Result, Role, fold_name};
use bship_results::{check_hardest_path, hardest_document, write_hardest};
use bship_runner::{BenchmarkRequest, Controls, FleetTrials, MOST_THREADS};
use bship_scores::Observer;
use bship_tune::hardest;

use crate::flags::{BotFlags, RuleFlags, SeedChoice, number_in};
use crate::progress::Progress;
use crate::{console, signals};

const MOST_FLEETS: u64 = 10_000;
const LARGEST_BUDGET: u64 = 1_000_000_000;

/// Search for the fleets on which a strategy or a bot does worst
#[derive(clap::Args)]
#[command(after_help = "Examples:
  bship-bench hardest --strategy density --games 500000 --out hard.txt
  bship-bench hardest --bot mine=\"python3 bot.py\" --games 10000")]
pub(crate) struct Flags {
    /// The player, as name[:key=value]...; a bot needs no naming here
    #[arg(long, value_name = "STRATEGY")]
    strategy: Option<String>,
    /// How many fleets to find
    #[arg(long, value_name = "N", value_parser = number_in(1..=MOST_FLEETS), default_value = "10")]
    count: u64,
    /// The budget: all the games that may be played
    #[arg(long, value_name = "BUDGET", value_parser = number_in(1..=LARGEST_BUDGET), default_value = "100000")]
    games: u64,
    /// What all luck comes from: a number, or "random"
    #[arg(long, default_value = "0")]
    seed: SeedChoice,
    /// How many games to play at once; it changes no result (default: one for each core)
    #[arg(long, value_name = "N", value_parser = number_in(1..=MOST_THREADS as u64))]
    threads: Option<u64>,
    /// The layouts file to write (default: hardest.txt in a new folder under results/)
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Replace a file that is there
    #[arg(long)]
    force: bool,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    /// Show no progress
    #[arg(long, short)]
    quiet: bool,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    bots: BotFlags,
}

impl Flags {
    pub(crate) fn run(self, catalog: &Catalog) -> Result<()> {
        let (stop, seed, rules) = (signals::stop()?, self.seed.resolve()?, self.rules.check()?);
        let roster = self.bots.roster(catalog, Vec::new())?;
        let mut players = Vec::from_iter(
            roster
                .bots
                .names()
                .chain(self.strategy.as_deref())
                .map(fold_name),
        );
        players.dedup();
        if players.len() != 1 {
            return Err(Error::input(
                "hardest takes one player; give --strategy NAME, or one --bot NAME=COMMAND",
            ));
        }
        let out = self
            .out
            .map(|it| check_hardest_path(&it, self.force))
            .transpose()?;
        let placer = (catalog.choose_as(Role::Placer, "uniform")?).prepare_placer(&rules)?;
        let request = BenchmarkRequest {
            strategies: Some(Vec::from_iter(self.strategy)),
            seed,
            ..BenchmarkRequest::new(rules.clone())
        };
        let progress = Progress::new(self.quiet);
        let threads = self.threads.map(|it| it as usize);
        let controls = Controls {
            threads,
            stop,
            observer: &progress,
        };
        let mut trials = FleetTrials::new(request, roster, &controls)?;
        let (mut played, mut forfeits) = (0, 0);
        let found = hardest(
            &rules,
            &*placer,
            self.count as usize,
            self.games,
            seed,
            &mut |fleets, games| {
                let mut shots = Vec::new();
                trials.play(fleets, games, |block| {
                    if let Some(it) = block.forfeits.first().filter(|_| forfeits == 0) {
                        progress.warn(format!("{it}\n{}", it.evidence).trim_end());
                    }
                    forfeits += block.forfeits.len() as u64;
                    played += block.rows.len() as u64;
                    shots.extend(block.rows.iter().map(|score| score.shots));
                    progress.progress(played, self.games);
                })?;
                Ok(shots)
            },
        );
        progress.finish();
        let (found, label) = (found?, &trials.labels[0]);
        if forfeits > 0 {
            let games = bship_report::counted(forfeits, "game");
            console::warn(format!(
                "{games} ended in a forfeit, each counted as worse than any other"
            ));
        }
        let path = write_hardest(out, &found)?;
        if self.json {
            return console::print_json(&hardest_document(&found, label, seed, &path));
        }
        console::print(format!(
            "{}\nThe seed was {seed}. The fleets, for --layouts, are in\n{}\n",
            bship_report::hardest_text(&found, label, &rules, console::colour()),
            console::path(&path)
        ))
    }
}
