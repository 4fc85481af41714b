use bship_core::{Catalog, Error, Result, Role, fold_name};
use bship_runner::{BenchmarkRequest, FleetTrials, Spending};
use bship_store::{check_hardest_path, hardest_document, write_hardest};
use bship_tune::hardest;

use crate::console;
use crate::flags::{BotFlags, RuleFlags, SearchFlags, number_in};
use crate::progress::Progress;

const MAX_FLEETS: u64 = 10_000;
const LARGEST_BUDGET: u64 = 1_000_000_000;

/// Search for the fleets on which a strategy or a bot does worst
#[derive(clap::Args)]
#[command(after_help = "Examples:
  bship-bench hardest --strategy density --games 500000 --out hard.txt
  bship-bench hardest --bot mine=\"python3 bot.py\" --games 10000")]
#[command(
    mut_arg("out", |it| it.value_name("FILE").help("The layouts file to write (default: hardest.txt in a new folder under results/)")),
    mut_arg("force", |it| it.help("Replace a file that is there")),
    mut_arg("json", |it| it.help("Print one JSON document"))
)]
pub(crate) struct Flags {
    /// The player, as name[:key=value]...; a bot needs no naming here
    #[arg(long, value_name = "STRATEGY")]
    strategy: Option<String>,
    /// How many fleets to find
    #[arg(long, value_name = "N", value_parser = number_in(1..=MAX_FLEETS), default_value = "10")]
    count: u64,
    /// The budget: all the games that may be played
    #[arg(long, value_name = "BUDGET", value_parser = number_in(1..=LARGEST_BUDGET), default_value = "100000")]
    games: u64,
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    bots: BotFlags,
}

impl Flags {
    pub(crate) fn run(self, catalog: &Catalog) -> Result<()> {
        let SearchFlags {
            seed,
            threads,
            output,
        } = self.search;
        let progress = Progress::new(output.quiet);
        let (controls, seed, rules) = (
            threads.controls(&progress)?,
            seed.resolve()?,
            self.rules.check()?,
        );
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
        let out = output
            .out
            .map(|it| check_hardest_path(&it, output.force))
            .transpose()?;
        let placer = (catalog.choose_as(Role::Placer, "uniform")?).prepare_placer(&rules)?;
        let request = BenchmarkRequest {
            strategies: Some(Vec::from_iter(self.strategy)),
            seed,
            ..BenchmarkRequest::new(rules.clone())
        };
        let mut trials = FleetTrials::new(request, roster, &controls)?;
        let mut spending = Spending::new(self.games, &progress);
        let play = &mut |fleets: &[_], games| trials.play(fleets, games, &mut spending);
        let found = hardest(
            &rules,
            &*placer,
            self.count as usize,
            self.games,
            seed,
            play,
        );
        progress.finish();
        let (found, label) = (found?, &trials.labels[0]);
        spending.finish();

        let path = write_hardest(out, &found)?;
        if output.json {
            return console::print_json(&hardest_document(&found, label, seed, &path));
        }
        console::print(format!(
            "{}\nThe seed was {seed}. The fleets, for --layouts, are in\n{}\n",
            bship_report::hardest_text(&found, label, &rules, console::colour()),
            console::path(&path)
        ))
    }
}
