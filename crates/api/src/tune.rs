//! Searches for a player's best options. The `tune` crate chooses the candidates, and each batch
//! of them is played here as a small benchmark.

use std::path::PathBuf;
use std::sync::Arc;

use bship_analysis::{LuckModel, luck_revision};
use bship_core::{EntrySpec, Error, Result, Role, Setting, fold_name, message, printable};
use bship_run::{BenchmarkBoard, Block, BotSettings, RunKind, RunSpec, Score, Sink};
use bship_runner::PreparedBenchmark;
use bship_store::{tuning_path, write_tuning};
use bship_tune::{Batch, Candidate, Space, Tuning};

use crate::context::{Context, resolve_seed};
use crate::luck;
use crate::search::{STOPPED, SearchProgress};

const DEFAULT_BUDGET: u64 = 20_000;
/// Measuring a game's luck takes up to a millisecond. Past this budget a Rust strategy may well be
/// quicker to play than that, and its plain means are close already.
const MAX_GAMES_WORTH_ADJUSTING: u64 = 200_000;
/// How many candidates play in one benchmark. Each candidate of a bot is a process on every thread.
const CANDIDATES_AT_ONCE: usize = 8;

/// A search for options, as it was asked for.
#[derive(Clone, Debug, Default)]
pub struct TuneSpec {
    /// The player and the values to try, as in `name:key=1,2,3:other=0.5..2`.
    pub player: String,
    /// Whether to take the luck out. By default that is done where it saves time.
    pub luck_adjusted: Option<bool>,
    /// The rules, placer, seed and bot. Its `games` are the whole budget, and its `out` is the
    /// folder for `tune.csv`.
    pub run: RunSpec,
}

/// What `tune` found.
#[derive(Debug)]
pub struct Tuned {
    /// The seed of the search.
    pub seed: u64,
    /// Every candidate's result, and the winner's on fresh games.
    pub tuning: Tuning,
    /// The `tune.csv` that was written, if any.
    pub file: Option<PathBuf>,
}

/// Finds the best options of a strategy or a bot within a budget of games.
pub fn tune(spec: &TuneSpec, context: &Context<'_>) -> Result<Tuned> {
    let run = &spec.run;
    run.validate(RunKind::Benchmark)?;
    let seed = resolve_seed(run.seed.unwrap_or(run.default_seed(RunKind::Benchmark)))?;
    let budget = run.games.unwrap_or(DEFAULT_BUDGET);

    let name = EntrySpec::parse(&spec.player).name;
    let bot = only_bot(run, name)?;
    let listing = match bot {
        Some(_) => None,
        None => Some(context.catalog.choose(name)?.listing()),
    };
    let space = Space::read(&spec.player, listing, budget)?;
    if let Some(bot) = bot {
        check_placeholders(bot, &space.defaults())?;
    }

    let is_worth_adjusting = bot.is_some() || budget <= MAX_GAMES_WORTH_ADJUSTING;
    let luck_model = luck_model(spec, is_worth_adjusting, context)?;
    let file = if run.out.is_some() || context.always_stores {
        Some(tuning_path(run.out.clone(), run.force)?)
    } else {
        None
    };

    let mut progress = SearchProgress::new(budget, context.observer);
    let with_luck = luck_model.is_some();
    let player = BatchPlayer {
        run,
        bot,
        luck_model,
        context,
    };
    let tuning = bship_tune::tune(&space, seed, with_luck, &mut |batch, each_game| {
        for (index, candidates) in batch.settings.chunks(CANDIDATES_AT_ONCE).enumerate() {
            let labels: Vec<String> = candidates.iter().map(|one| one.label.clone()).collect();
            player.play(&batch, candidates, &mut |block| {
                for (row, score) in block.rows.iter().enumerate() {
                    let candidate = index * CANDIDATES_AT_ONCE + row % candidates.len();
                    let luck = block.luck.get(row).copied().unwrap_or_default();
                    each_game(candidate, score.shots, luck);
                }
                progress.count(&block, &labels);
            })?;
        }
        Ok(())
    })?;
    progress.finish();

    if let Some(file) = &file {
        write_tuning(file, &tuning)?;
    }
    Ok(Tuned { seed, tuning, file })
}

/// The bot that is being tuned, if the player is one. No other bot may be given.
fn only_bot<'a>(run: &'a RunSpec, name: &str) -> Result<Option<&'a BotSettings>> {
    match &run.bots.commands[..] {
        [] => Ok(None),
        [bot] if fold_name(&bot.name) == fold_name(name) => Ok(Some(bot)),
        _ => Err(Error::input(message!(
            "tune takes one player; give ",
            Setting::Bot,
            " only for that one"
        ))),
    }
}

/// An option that has no `{key}` in the bot's command would be searched in vain.
fn check_placeholders(bot: &BotSettings, candidate: &Candidate) -> Result<()> {
    for (key, _) in &candidate.options {
        let placeholder = format!("{{{key}}}");
        if !bot
            .program
            .command
            .iter()
            .any(|word| word.contains(&placeholder))
        {
            let placeholder = printable(&placeholder);
            return Err(Error::input(format!(
                "the bot's command has no {placeholder}; add it where the option's value should go"
            )));
        }
    }
    Ok(())
}

/// The model that all of the search's benchmarks share, if it is to take the luck out.
fn luck_model(
    spec: &TuneSpec,
    is_worth_adjusting: bool,
    context: &Context<'_>,
) -> Result<Option<Arc<LuckModel>>> {
    let catalog = context.catalog;
    let rules = spec.run.rules();
    let placer = spec.run.placement();
    // A placer that cannot play is an error of its own, and not a reason to go without the luck.
    catalog
        .choose_as(Role::Placer, placer)?
        .prepare_placer(&rules)?;

    if !spec.luck_adjusted.unwrap_or(is_worth_adjusting) {
        return Ok(None);
    }
    let controls = context.controls(spec.run.threads)?;
    let revision = luck_revision(&rules);
    let model = LuckModel::of_revision(&rules, &fold_name(placer), catalog, revision, controls);
    context.check_stopped(STOPPED)?;
    match model {
        Err(_) if spec.luck_adjusted.is_none() => Ok(None),
        model => Ok(Some(Arc::new(model?))),
    }
}

struct BatchPlayer<'a> {
    run: &'a RunSpec,
    bot: Option<&'a BotSettings>,
    luck_model: Option<Arc<LuckModel>>,
    context: &'a Context<'a>,
}

impl BatchPlayer<'_> {
    /// Plays some of a batch's candidates against the same layouts.
    fn play(
        &self,
        batch: &Batch<'_>,
        candidates: &[&Candidate],
        visit: &mut dyn FnMut(Block<Score>),
    ) -> Result<()> {
        let mut spec = RunSpec {
            games: Some(batch.games),
            luck_adjusted: batch.with_luck,
            ..self.run.clone()
        };
        let mut strategies = Vec::new();
        spec.bots.commands.clear();
        for (index, candidate) in candidates.iter().enumerate() {
            match self.bot {
                Some(bot) => spec
                    .bots
                    .commands
                    .push(filled_in(bot, index + 1, candidate)),
                None => strategies.push(candidate.label.clone()),
            }
        }
        spec.players = Some(strategies);

        let roster = self.context.roster_with_bots(&spec.bots, &[])?;
        let mut benchmark = PreparedBenchmark::new(&spec, batch.seed, &roster)?;
        if let Some(model) = self.luck_model.as_ref().filter(|_| batch.with_luck) {
            benchmark.measure_luck(luck::meter(Arc::clone(model), batch.seed));
        }
        // The search as a whole shows its progress, so its benchmarks have no observer.
        let controls = self.context.controls(spec.threads)?.unobserved();
        let run = benchmark.into_plan().run(&mut EachBlock(visit), controls)?;
        if !run.is_complete() {
            return Err(Error::interrupted(STOPPED));
        }
        Ok(())
    }
}

/// A numbered copy of the bot, with each of the candidate's values in place of its `{key}`.
fn filled_in(bot: &BotSettings, number: usize, candidate: &Candidate) -> BotSettings {
    let mut program = bot.program.clone();
    for word in &mut program.command {
        for (key, value) in &candidate.options {
            *word = word.replace(&format!("{{{key}}}"), value);
        }
    }
    BotSettings::new(&format!("{}-{number}", bot.name), program)
}

/// A sink that hands each block to a function.
struct EachBlock<'a>(&'a mut dyn FnMut(Block<Score>));

impl Sink<BenchmarkBoard> for EachBlock<'_> {
    fn keep(&mut self, _: &BenchmarkBoard, block: Block<Score>) -> Result<()> {
        (self.0)(block);
        Ok(())
    }
}
