//! Reviews a stored run's games, or one game's log: where are shots lost, and what helps most?

use std::mem;
use std::ops::Range;
use std::sync::Arc;

use bship_analysis::{
    Findings, KnownFleets, PLANNER, Replay, Review, ReviewTally, Reviewer, Study, TrialGround,
    luck_streams,
};
use bship_core::{Catalog, Error, Result, Role, Rules, Setting, ShotLog, Spelling, Streams};
use bship_run::{
    BenchmarkBoard, BenchmarkRun, BenchmarkSettings, Block, BotSpec, Controls, Emit, GameRecord,
    MAX_GAMES, Progress, Run, Score, Stage, check_count,
};
use bship_runner::{GameSource, Roster, StoredGames, Subject};
use bship_store::{has_records, read_games};

use crate::context::Context;
use crate::luck;
use crate::results::Results;

/// Stored games are gathered into batches of this many rows, since each batch starts its threads.
const BATCH_ROWS: usize = 8192;

/// A review as it was asked for.
#[derive(Clone, Debug, Default)]
pub struct ReviewSpec {
    /// Some of the run's strategies, as typed. If there are none, all whose games can be had.
    pub strategies: Vec<String>,
    /// The strategy that they are measured against. One that is not in the run plays its layouts.
    pub against: Option<String>,
    /// The most games to cover. The default is as many as take a few seconds.
    pub games: Option<u64>,
    /// The bots whose games must be played again.
    pub bots: BotSpec,
    /// How many games to examine at once.
    pub threads: Option<usize>,
}

/// Reviews one game, finished or not.
pub fn review_log(
    rules: &Rules,
    log: &ShotLog,
    catalog: &Catalog,
    controls: Controls<'_>,
) -> Result<Review> {
    let reviewer = Reviewer::for_one_game(rules, catalog, controls)?;
    controls.report(Progress::begun(Stage::Reviewing))?;
    reviewer.log(log)
}

/// Reviews a benchmark's games. A review that is stopped is an error.
pub fn review(results: &Results, spec: &ReviewSpec, context: &Context<'_>) -> Result<Review> {
    review_with(None, results, spec, context)
}

/// As [`review`], for a caller that may have a reviewer for the run's rules already.
pub(crate) fn review_with(
    reviewer: Option<&Arc<Reviewer>>,
    results: &Results,
    spec: &ReviewSpec,
    context: &Context<'_>,
) -> Result<Review> {
    let run = benchmark_of(results)?;
    let settings = &run.settings;
    let mut roster = context.roster_with_bots(&spec.bots, results.folder().as_slice())?;
    roster.catalog = run.catalog_for_replay(context.catalog);
    let lineup = Lineup::new(results, run, spec, &roster)?;

    let controls = context.controls(spec.threads)?;
    let reviewer = match reviewer {
        Some(reviewer) => Arc::clone(reviewer),
        None => Arc::new(Reviewer::for_runs(
            &settings.rules,
            context.catalog,
            controls,
        )?),
    };
    let (default_games, costed_games) = reviewer.usual_games();
    let wanted = spec.games.unwrap_or(default_games);
    check_count(Setting::Games, wanted, MAX_GAMES)?;
    let first = settings.game_numbers().start;

    let fleets = known_fleets(settings, &reviewer, context.catalog, controls);
    let ground = Arc::new(TrialGround::new(Arc::clone(&reviewer), fleets));
    let games_in_match = settings.matches.map_or(1, |length| length.get());
    let labels = lineup.labels();
    let mut tally = ReviewTally::new(&ground, &labels, Some(lineup.reference), games_in_match);
    let mut warnings = lineup.warnings;
    let subjects = lineup.subjects;
    let games = StoredGames::new(settings, subjects, Setting::Record, &roster, controls)?;
    let examiner = Examiner::new(settings, reviewer, &ground, first..first + costed_games);

    let progress = |done| Progress::of(Stage::Examining, done, wanted.min(run.games()).max(done));
    controls.report(progress(0))?;
    let mut review_batch = |stored: Block<Score>, count: u64| {
        let numbers = stored.first..(stored.first + count).min(first + wanted);
        let examiner = examiner.clone();
        let examine = move |record: &GameRecord, score| examiner.examine(record, score);
        games.examine(stored, numbers, examine, |block| {
            let done = block.first - first + block.rows.len() as u64;
            for findings in block.rows {
                tally.add(findings);
            }
            context.observer.progress(progress(done));
        })?;
        context.check_stopped("Interrupted.")
    };
    let stored_games = for_each_batch(results, run, first..first + wanted, &mut review_batch)?;
    if stored_games == 0 && run.games() == 0 {
        return Err(Error::input(
            "the run has no finished game; resume it first",
        ));
    }
    if stored_games == 0 {
        let warning =
            "the run was kept without its games, so those played again could not be checked";
        warnings.push(warning.to_owned());
        review_batch(Block::new(first, Vec::new()), run.games())?;
    }

    let studies = study_each(&tally, lineup.reviewed, controls)?;
    let is_uniform = settings.placement.as_deref() == Some("uniform");
    let mut review = tally.finish(studies, stored_games.max(run.games()), is_uniform);
    review.warnings = warnings;
    Ok(review)
}

/// How the run's fleets were hidden, unless their chances are not known.
fn known_fleets(
    settings: &BenchmarkSettings,
    reviewer: &Reviewer,
    catalog: &Catalog,
    controls: Controls<'_>,
) -> Option<KnownFleets> {
    let label = settings.placement.as_deref()?;
    let mut luck = reviewer.luck_model();
    let is_earlier = settings
        .luck_revision
        .is_some_and(|revision| revision != luck.revision());
    if label != "uniform" || is_earlier {
        luck = luck::model_for(settings, settings.luck_revision, catalog, controls).ok()?;
    }
    let choice = catalog.choose_as(Role::Placer, label).ok()?;
    let placer = choice.prepare_placer(&settings.rules).ok()?;
    Some(KnownFleets { placer, luck })
}

/// Studies the tally's first `count` players, as many at once as there are threads.
fn study_each(tally: &ReviewTally<'_>, count: usize, controls: Controls<'_>) -> Result<Vec<Study>> {
    let mut studies = Vec::new();
    let study = |player, emit: Emit<'_, Study>| emit(tally.study(player));
    let stage = (Stage::TryingFixes, count as u64);
    controls.in_parallel(stage, count, study, |study| studies.push(study))?;
    Ok(studies)
}

fn benchmark_of(results: &Results) -> Result<&BenchmarkRun> {
    match (&results.run, results.folder()) {
        (Run::Benchmark(run), _) => Ok(run),
        (Run::Tournament(_), Some(folder)) => {
            let problem = "it is a tournament; run a benchmark of its players, and review that";
            Err(Error::in_file(folder, problem))
        }
        (Run::Tournament(_), None) => Err(Error::input("a review needs a benchmark's results")),
    }
}

/// Whose games a review needs.
struct Lineup {
    /// Those to review, followed by the reference unless it is one of them.
    subjects: Vec<Subject>,
    /// How many are to be reviewed.
    reviewed: usize,
    /// The position of the reference among the subjects.
    reference: usize,
    /// Why any of the run's strategies were left out.
    warnings: Vec<String>,
}

impl Lineup {
    fn new(
        results: &Results,
        run: &BenchmarkRun,
        spec: &ReviewSpec,
        roster: &Roster<'_>,
    ) -> Result<Lineup> {
        let has_records = match results.folder() {
            Some(folder) => has_records(folder, run),
            None => results
                .scores()
                .iter()
                .any(|block| !block.records.is_empty()),
        };
        let labels = &run.settings.strategies;
        let of_run = |position| {
            Subject::of_run(
                &run.settings,
                position,
                has_records,
                roster,
                Setting::Record,
            )
        };

        let mut subjects: Vec<Subject> = Vec::new();
        let mut warnings = Vec::new();
        for text in &spec.strategies {
            let position = roster.position_among(labels, text)?;
            if subjects
                .iter()
                .all(|subject| subject.position != Some(position))
            {
                subjects.push(of_run(position)?);
            }
        }
        if spec.strategies.is_empty() {
            for position in 0..labels.len() {
                let is_last_chance = subjects.is_empty() && position + 1 == labels.len();
                match of_run(position) {
                    Ok(subject) => subjects.push(subject),
                    Err(error) if is_last_chance => return Err(error),
                    Err(error) => warnings.push(error.message().spelled(Spelling::Flag)),
                }
            }
        }

        let against = spec.against.as_deref().unwrap_or(PLANNER);
        let other = match roster.position_among(labels, against) {
            Ok(position) => of_run(position)?,
            Err(_) => Subject {
                label: roster.shooter_label(against)?,
                position: None,
                source: GameSource::PlayAgain,
            },
        };
        let reviewed = subjects.len();
        let reference = subjects
            .iter()
            .position(|subject| subject.label == other.label);
        if reference.is_none() {
            subjects.push(other);
        }
        Ok(Lineup {
            subjects,
            reviewed,
            reference: reference.unwrap_or(reviewed),
            warnings,
        })
    }

    fn labels(&self) -> Vec<String> {
        let subjects = self.subjects.iter();
        subjects.map(|subject| subject.label.clone()).collect()
    }
}

#[derive(Clone)]
struct Examiner {
    rules: Rules,
    reviewer: Arc<Reviewer>,
    ground: Arc<TrialGround>,
    /// The run's own, so that the adjusted figures are those of `--luck-adjusted`.
    luck_streams: Streams,
    /// The games whose shots are given a cost, which is the slow part.
    costed: Range<u64>,
}

impl Examiner {
    fn new(
        settings: &BenchmarkSettings,
        reviewer: Arc<Reviewer>,
        ground: &Arc<TrialGround>,
        costed: Range<u64>,
    ) -> Examiner {
        Examiner {
            rules: settings.rules.clone(),
            reviewer,
            ground: Arc::clone(ground),
            luck_streams: luck_streams(settings.seed.0),
            costed,
        }
    }

    fn examine(&self, record: &GameRecord, score: Score) -> Result<Findings> {
        let number = record.game;
        let replay = Replay::of_record(&self.rules, record)?;
        let shots = self
            .reviewer
            .shots(&replay, number, self.costed.contains(&number));
        let forfeit_shots = score.forfeit.map(|_| score.shots);
        let luck = self
            .ground
            .luck(&replay.game, &mut self.luck_streams.game(number));
        Ok(Findings::of(&replay, number, &shots, forfeit_shots, luck))
    }
}

/// Gives `visit` the stored games in batches, each with its number of games, until it has passed
/// the `wanted` ones. Returns how many games it read.
fn for_each_batch(
    results: &Results,
    run: &BenchmarkRun,
    wanted: Range<u64>,
    visit: &mut dyn FnMut(Block<Score>, u64) -> Result<()>,
) -> Result<u64> {
    let games_in = |block: &Block<Score>| (block.rows.len() / run.settings.strategies.len()) as u64;
    let mut batch = Block::new(wanted.start, Vec::new());
    let mut has_enough = false;
    let mut gather = |block: Block<Score>| {
        batch.rows.extend(block.rows);
        batch.records.extend(block.records);
        let count = games_in(&batch);
        let end = batch.first + count;
        if end > wanted.end {
            // An error is the only way to end the reading early.
            has_enough = true;
            return Err(Error::failed("the rest is not wanted"));
        }
        if batch.rows.len() >= BATCH_ROWS {
            visit(mem::replace(&mut batch, Block::new(end, Vec::new())), count)?;
        }
        Ok(())
    };
    let read = match results.folder() {
        Some(folder) => {
            read_games::<BenchmarkBoard>(folder, results.run.clone(), true, gather).map(drop)
        }
        None => results.scores().iter().cloned().try_for_each(&mut gather),
    };
    if !has_enough {
        read?;
    }

    let count = games_in(&batch);
    let games_read = batch.first + count - wanted.start;
    visit(batch, count)?;
    Ok(games_read)
}
