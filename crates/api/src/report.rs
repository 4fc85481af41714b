//! Jobs that work out a run's figures again from its files: `report` and `merge`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bship_analysis::Replay;
use bship_core::{Error, Result, Setting, message};
use bship_run::{BenchmarkRun, BotSpec, GameRecord, Run};
use bship_runner::{StoredGames, Subject};
use bship_store::{Folder, add_luck, has_luck, has_records, open_run, read_run};

use crate::context::Context;
use crate::folders::destination;
use crate::luck;
use crate::results::{Games, Results};

/// What `report` is to add to a stored run.
#[derive(Clone, Debug, Default)]
pub struct ReportSpec {
    /// Whether to add the luck-adjusted figures, if the run lacks them.
    pub luck_adjusted: bool,
    /// The bots whose games must be played again for that.
    pub bots: BotSpec,
    /// How many games to examine at once.
    pub threads: Option<usize>,
}

/// Opens a run folder, with every figure worked out again from its games.
pub fn report(folder: &Path, spec: &ReportSpec, context: &Context<'_>) -> Result<Results> {
    let run = if spec.luck_adjusted {
        open_with_luck(folder, spec, context)?
    } else {
        open_run(folder)?
    };
    Ok(Results::new(run, Games::Folder(folder.to_owned())))
}

fn open_with_luck(folder: &Path, spec: &ReportSpec, context: &Context<'_>) -> Result<Run> {
    let Run::Benchmark(run) = read_run(folder)? else {
        let problem = message!(
            "it is a tournament, and only a benchmark's luck can be taken out; leave out ",
            Setting::LuckAdjusted
        );
        return Err(Error::in_file(folder, problem));
    };
    if has_luck(folder, &run) {
        return open_run(folder);
    }

    let settings = &run.settings;
    let model = luck::model_for(settings, settings.luck_revision, context.catalog)?;
    let revision = model.revision();
    let meter = luck::meter(model, settings.seed.0);
    let games = all_games(folder, &run, spec, context)?;
    let first_game = settings.game_numbers().start;

    add_luck(folder, revision, bship_report::page, |stored| {
        context
            .observer
            .progress(stored.first - first_game, run.games());
        let count = (stored.rows.len() / settings.strategies.len()) as u64;
        let rules = settings.rules.clone();
        let meter = Arc::clone(&meter);
        let measure = move |record: &GameRecord, _| {
            let replay = Replay::of_record(&rules, record)?;
            Ok(meter.measure(&replay.game, record.game))
        };

        let mut luck = Vec::new();
        games.examine(
            stored.clone(),
            stored.first..stored.first + count,
            measure,
            |block| {
                luck.extend(block.rows.into_iter().flatten());
            },
        )?;
        context.refuse_if_stopped("Stopped. The run is as it was.")?;
        Ok(luck)
    })
}

/// The games of every strategy in the run.
fn all_games(
    folder: &Path,
    run: &BenchmarkRun,
    spec: &ReportSpec,
    context: &Context<'_>,
) -> Result<StoredGames> {
    let mut roster = context.roster_with_bots(&spec.bots, &[folder])?;
    roster.catalog = run.recalling(context.catalog);
    let settings = &run.settings;
    let has_records = has_records(folder, run);
    let remedy = Setting::LuckAdjusted;
    let subjects = (0..settings.strategies.len())
        .map(|position| Subject::of_run(settings, position, has_records, &roster, remedy))
        .collect::<Result<_>>()?;
    StoredGames::new(
        settings,
        subjects,
        remedy,
        &roster,
        context.controls(spec.threads)?,
    )
}

/// Which shards to merge, and where to.
#[derive(Clone, Debug, Default)]
pub struct MergeSpec {
    /// The shards' folders, in any order.
    pub shards: Vec<PathBuf>,
    /// The merged run's folder. The default is a new one.
    pub out: Option<PathBuf>,
    /// Whether to replace a run that is there.
    pub force: bool,
    /// Whether to go on although the shards have different versions of a player.
    pub assume_unchanged: bool,
}

/// Joins shards into one run.
pub fn merge(spec: &MergeSpec, context: &Context<'_>) -> Result<Results> {
    let program = context.program.as_deref();
    let destination = destination(spec.out.as_deref(), spec.force, false, program)?;
    let mut folder = Folder::new(destination, &());
    let run = bship_store::merge(&spec.shards, spec.assume_unchanged, &mut folder)?;
    Ok(Results::in_folder(run, &folder))
}
