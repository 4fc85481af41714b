//! Works out a stored run's figures again from its files, and can add its games' luck.
//!
//! A game's *luck* is an estimate of the shots that chance added to it. Luck-adjusted figures
//! subtract it from the shots, as a control variate.

use std::path::Path;
use std::sync::Arc;

use bship_analysis::Replay;
use bship_core::{Error, Result, Setting, message};
use bship_run::{BenchmarkRun, BotSpec, GameRecord, Progress, Run, Stage};
use bship_runner::{StoredGames, Subject};
use bship_store::{add_luck, has_luck, has_records, open_run, read_run};

use crate::context::Context;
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

/// Opens a run folder, with every figure worked out again from its games. With `luck_adjusted` it
/// also writes `luck.csv` and the adjusted tables into the folder.
pub fn report(folder: &Path, spec: &ReportSpec, context: &Context<'_>) -> Result<Results> {
    let run = if spec.luck_adjusted {
        open_with_luck(folder, spec, context)?
    } else {
        open_run(folder, context.on_one_thread())?
    };
    Ok(Results::new(run, Games::Folder(folder.to_owned())))
}

fn open_with_luck(folder: &Path, spec: &ReportSpec, context: &Context<'_>) -> Result<Run> {
    // `read_run` reads only `run.json`, whereas `open_run` counts all the games again.
    let Run::Benchmark(run) = read_run(folder)? else {
        let problem = message!(
            "it is a tournament, and only a benchmark can be luck-adjusted; leave out ",
            Setting::LuckAdjusted
        );
        return Err(Error::in_file(folder, problem));
    };
    if has_luck(folder, &run) {
        return open_run(folder, context.on_one_thread());
    }

    let settings = &run.settings;
    let controls = context.controls(spec.threads)?;
    let model = luck::model_for(settings, settings.luck_revision, context.catalog, controls)?;
    let revision = model.revision();
    let meter = luck::meter(model, settings.seed.0);
    let games = all_games(folder, &run, spec, context)?;
    let first_game = settings.game_numbers().start;

    add_luck(folder, revision, bship_report::page, |batch| {
        let show_progress = |next_game: u64| {
            let done = next_game - first_game;
            context
                .observer
                .progress(Progress::of(Stage::Examining, done, run.games().max(done)));
        };
        show_progress(batch.first);
        let game_count = (batch.rows.len() / settings.strategies.len()) as u64;
        let rules = settings.rules.clone();
        let meter = Arc::clone(&meter);
        let measure = move |record: &GameRecord, _score| {
            let replay = Replay::of_record(&rules, record)?;
            Ok(meter.measure(&replay.game, record.game))
        };

        let mut luck = Vec::new();
        games.examine(
            batch.clone(),
            batch.first..batch.first + game_count,
            measure,
            |block| {
                show_progress(block.first + block.rows.len() as u64);
                luck.extend(block.rows.into_iter().flatten());
            },
        )?;
        context.check_stopped("Stopped. The run is unchanged.")?;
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
    // The games must be played by the revisions that the run recorded.
    roster.catalog = run.catalog_for_replay(context.catalog);
    let settings = &run.settings;
    let has_records = has_records(folder, run);
    let setting_to_suggest = Setting::LuckAdjusted;
    let subjects = (0..settings.strategies.len())
        .map(|position| {
            Subject::of_run(settings, position, has_records, &roster, setting_to_suggest)
        })
        .collect::<Result<_>>()?;
    StoredGames::new(
        settings,
        subjects,
        setting_to_suggest,
        &roster,
        context.controls(spec.threads)?,
    )
}
