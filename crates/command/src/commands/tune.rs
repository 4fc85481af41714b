use std::sync::Arc;

use bship_core::{Catalog, Error, Result, printable};
use bship_run::{BenchmarkBoard, Block, Score, Sink};
use bship_runner::{BenchmarkRequest, Fleets, LuckModel, Spending};
use bship_store::{tuning_document, tuning_path, write_tuning};
use bship_tune::{Setting, Space, tune};

use crate::console;
use crate::flags::{BotFlags, PlacementFlag, RuleFlags, SearchFlags, parse_games};
use crate::progress::Progress;

/// A game's luck takes up to a millisecond. Past this budget a Rust strategy may well be quicker to
/// play than that, and its plain means are close already.
const MAX_GAMES_WORTH_ADJUSTING: u64 = 200_000;
/// The settings that play in one run. Each of a bot's is a process on every thread.
const SETTINGS_AT_ONCE: usize = 8;

/// Search for the best options of a strategy or a bot
#[derive(clap::Args)]
#[command(after_help = "Examples:
  bship-bench tune 'monte-carlo:samples=10,100,1000' --games 2000
  bship-bench tune 'mine:edge=0..1:depth=1,2,3' --bot mine=\"python3 bot.py {edge} {depth}\"")]
#[command(
    mut_arg("out", |it| it.help("The folder for tune.csv (default: a new one under results/)")),
    mut_arg("force", |it| it.help("Replace a tune.csv that is there")),
    mut_arg("json", |it| it.help("Print one JSON document"))
)]
pub(crate) struct Flags {
    /// The player and the values to try, as lists and ranges: name:key=1,2,3:other=0.5..2
    player: String,
    /// The budget: all the games that may be played
    #[arg(long, value_name = "BUDGET", value_parser = parse_games, default_value = "20000")]
    games: u64,
    /// Take the luck out, whatever the budget (default: for a bot, or up to 200,000 games)
    #[arg(long)]
    luck_adjusted: bool,
    /// Go by plain means
    #[arg(long, conflicts_with = "luck_adjusted")]
    no_luck_adjusted: bool,
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    placement: PlacementFlag,
    #[command(flatten)]
    bots: BotFlags,
}

/// Hands each block to a function.
struct Each<F>(F);

impl<F: FnMut(Block<Score>)> Sink<BenchmarkBoard> for Each<F> {
    fn keep(&mut self, _: &BenchmarkBoard, block: Block<Score>) -> Result<()> {
        (self.0)(block);
        Ok(())
    }
}

impl Flags {
    pub(crate) fn run(self, catalog: &Catalog) -> Result<()> {
        let SearchFlags {
            seed,
            threads,
            output,
        } = &self.search;
        // The search as a whole shows its progress, and its runs do not.
        let (controls, seed) = (threads.controls(&())?, seed.resolve()?);
        let name = self.player.split(':').next().unwrap_or_default();
        let bot = self.bots.only(name)?;
        let listing = bot.is_none().then(|| catalog.choose(name)).transpose()?;
        let space = Space::read(
            &self.player,
            listing.map(|choice| choice.listing()),
            self.games,
        )?;
        if let Some(bot) = bot {
            check_blanks(bot.words(), &space.defaults())?;
        }
        let request = self.request(bot.is_some(), catalog)?;
        let path = tuning_path(output.out.clone(), output.force)?;

        let progress = Progress::new(output.quiet);
        let mut spending = Spending::new(self.games, &progress);
        let tuned = tune(&space, seed, request.luck_adjusted, &mut |batch, each| {
            let groups = batch.settings.chunks(SETTINGS_AT_ONCE);
            for (first, settings) in (0..).step_by(SETTINGS_AT_ONCE).zip(groups) {
                let labels = Vec::from_iter(settings.iter().map(|setting| setting.label.clone()));
                let request = BenchmarkRequest {
                    strategies: Some(bot.map_or_else(|| labels.clone(), |_| Vec::new())),
                    games: Some(batch.games),
                    seed: batch.seed,
                    luck_adjusted: batch.with_luck,
                    ..request.clone()
                };
                let bots = self
                    .bots
                    .filled_in(settings.iter().map(|it| &it.options[..]));
                let mut sink = Each(|block: Block<Score>| {
                    for (row, score) in block.rows.iter().enumerate() {
                        let luck = block.luck.get(row).copied().unwrap_or_default();
                        each(first + row % settings.len(), score.shots, luck);
                    }
                    spending.count(&block, &labels);
                });
                let plan = request.check(bots.roster(catalog, Vec::new())?)?;
                if !plan.run(&mut sink, &controls)?.is_complete() {
                    return Err(Error::interrupted("Stopped. Nothing was written."));
                }
            }
            Ok(())
        });
        progress.finish();
        let tuning = tuned?;
        spending.finish();

        write_tuning(&path, &tuning)?;
        if output.json {
            console::note(console::path(&path));
            return console::print_json(&tuning_document(&tuning, seed));
        }
        let tables = bship_report::tuning_tables(&tuning, console::colour());
        console::print(format!(
            "{tables}\nThe seed was {seed}. Every setting is in\n{}\n",
            console::path(&path)
        ))
    }

    /// What all of the search's runs share.
    fn request(&self, is_bot: bool, catalog: &Catalog) -> Result<BenchmarkRequest> {
        let (rules, placer) = (self.rules.check()?, self.placement.or_uniform());
        self.placement.prepare(catalog, &rules)?;
        let is_worthwhile =
            !self.no_luck_adjusted && (is_bot || self.games <= MAX_GAMES_WORTH_ADJUSTING);
        let model =
            || LuckModel::new(&rules, &bship_core::fold_name(placer), catalog).map(Arc::new);
        let luck_model = match self.luck_adjusted {
            true => Some(model()?),
            false => is_worthwhile.then(model).and_then(Result::ok),
        };
        Ok(BenchmarkRequest {
            fleets: Fleets::Placer(placer.to_owned()),
            luck_adjusted: luck_model.is_some(),
            luck_model,
            ..BenchmarkRequest::new(rules)
        })
    }
}

/// An option that the command lacks would be searched in vain.
fn check_blanks(command: &[String], setting: &Setting) -> Result<()> {
    let is_there = |blank: &String| command.iter().any(|word| word.contains(blank));
    let mut blanks = setting.options.iter().map(|(key, _)| format!("{{{key}}}"));
    blanks
        .find(|blank| !is_there(blank))
        .map_or(Ok(()), |blank| {
            let blank = printable(&blank);
            Err(Error::input(format!(
                "the bot's command has no {blank}; put that where the value goes"
            )))
        })
}
