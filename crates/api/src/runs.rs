//! The two kinds of run, from a spec to results.

use std::cell::RefCell;
use std::path::Path;

use bship_core::{Message, Result, Spelling};
#[cfg(not(feature = "folders"))]
use bship_run::Scoreboard as Stored;
use bship_run::{Block, Observer, Progress, Run, RunKind, RunSpec, SeedChoice};
use bship_runner::{Plan, PreparedBenchmark, Roster, plan_tournament};
#[cfg(feature = "folders")]
use bship_store::Stored;

use crate::context::{Context, resolve_seed};
use crate::results::{Games, Results};

/// Plays each strategy alone against the same layouts. A run that is stopped is not an error: its
/// results are incomplete.
pub fn benchmark(spec: &RunSpec, context: &Context<'_>) -> Result<Results> {
    play(
        spec,
        RunKind::Benchmark,
        context,
        Games::Scores,
        |seed, earlier, roster| {
            Ok(prepare_benchmark(spec, seed, earlier, roster, context)?.into_plan())
        },
    )
}

/// Plays two-sided games between each pair of players. The results are incomplete if the run is
/// stopped, or if a referee fails.
pub fn tournament(spec: &RunSpec, context: &Context<'_>) -> Result<Results> {
    play(
        spec,
        RunKind::Tournament,
        context,
        Games::Duels,
        |seed, _, roster| plan_tournament(spec, seed, None, roster),
    )
}

#[cfg_attr(not(feature = "luck"), expect(unused_mut))]
#[cfg_attr(not(feature = "luck"), expect(unused_variables))]
fn prepare_benchmark(
    spec: &RunSpec,
    seed: u64,
    earlier: Option<&Run>,
    roster: &Roster<'_>,
    context: &Context<'_>,
) -> Result<PreparedBenchmark> {
    let mut benchmark = PreparedBenchmark::new(spec, seed, roster)?;
    #[cfg(feature = "luck")]
    if spec.luck_adjusted {
        let revision = match earlier {
            Some(Run::Benchmark(run)) => run.settings.luck_revision,
            _ => None,
        };
        let controls = context.controls(spec.threads)?;
        let model =
            crate::luck::model_for(benchmark.settings(), revision, context.catalog, controls)?;
        benchmark.measure_luck(crate::luck::meter(model, seed));
    }
    #[cfg(feature = "folders")]
    if spec.shard.is_some() && context.catalog.has_own_entries() {
        benchmark.record_probes(crate::versions::probes(benchmark.settings(), context)?);
    }
    Ok(benchmark)
}

/// Makes the plan, and plays it into a folder or into memory.
fn play<S: Stored>(
    spec: &RunSpec,
    kind: RunKind,
    context: &Context<'_>,
    in_memory: fn(Vec<Block<S::Row>>) -> Games,
    plan: impl FnOnce(u64, Option<&Run>, &Roster<'_>) -> Result<Plan<S>>,
) -> Result<Results> {
    spec.validate(kind)?;
    let (mut results, warnings) = context.keeping_warnings(|context| {
        let controls = context.controls(spec.threads)?;
        let plan = |earlier: Option<&Run>| {
            let seed = seed_of(spec.seed, earlier, spec.default_seed(kind))?;
            plan(seed, earlier, &roster(spec, earlier, context)?)
        };

        #[cfg(feature = "folders")]
        if spec.out.is_some() || spec.resume || context.always_stores {
            return crate::folders::play_into_folder(spec, context, controls, plan);
        }
        let mut blocks = Vec::new();
        let run = plan(None)?.run(&mut blocks, controls)?;
        Ok(Results::new(run, in_memory(blocks)))
    })?;
    results.warnings = warnings;
    Ok(results)
}

/// A resumed run keeps its seed. If another number is asked for, resuming refuses it later.
pub(crate) fn seed_of(
    given: Option<SeedChoice>,
    earlier: Option<&Run>,
    default: SeedChoice,
) -> Result<u64> {
    match (given, earlier) {
        (None | Some(SeedChoice::Random), Some(earlier)) => Ok(earlier.seed()),
        _ => resolve_seed(given.unwrap_or(default)),
    }
}

/// Everyone who can play. A resumed run is played by the versions that it recorded.
fn roster<'a>(spec: &RunSpec, earlier: Option<&Run>, context: &Context<'a>) -> Result<Roster<'a>> {
    let mut roster = context.roster_with_bots(&spec.bots, &private_paths(spec, context))?;
    #[cfg(feature = "bots")]
    crate::programs::add_referee(&mut roster.programs, spec)?;
    roster.read_layouts = context.layouts_reader(spec);
    context.identify(&mut roster, spec.referee.as_ref(), earlier)?;
    if !spec.record && !spec.no_record && spec.referee.is_none() {
        roster.recorded = roster.versions.identities.keys().cloned().collect();
    }

    #[cfg(feature = "folders")]
    if let (Some(earlier), Some(folder)) = (earlier, &spec.out) {
        roster.catalog = earlier.catalog_for_replay(context.catalog);
        let assumed =
            crate::versions::check_before_resuming(folder, earlier, &roster, spec, context)?;
        roster.versions.assume_unchanged(assumed);
        // Shots can be kept only from a run's first game on.
        if !bship_store::has_kept_shots(folder, earlier) {
            roster.recorded.clear();
        }
    }
    Ok(roster)
}

/// The paths that would give the seed or the layouts away to a bot.
pub(crate) fn private_paths<'a>(spec: &'a RunSpec, context: &Context<'_>) -> Vec<&'a Path> {
    let mut paths = Vec::new();
    match &spec.out {
        Some(folder) => paths.push(folder.as_path()),
        None if context.always_stores => paths.push(Path::new(bship_run::DEFAULT_PARENT)),
        None => {}
    }
    paths.extend(spec.layouts.as_deref());
    paths
}

impl Context<'_> {
    /// Runs a job, and returns its warnings and notes beside its result.
    pub fn keeping_warnings<T>(
        &self,
        job: impl FnOnce(&Context<'_>) -> Result<T>,
    ) -> Result<(T, Vec<String>)> {
        let log = WarningLog {
            next: self.observer,
            warnings: RefCell::default(),
        };
        let context = Context {
            observer: &log,
            ..self.clone()
        };
        let result = job(&context)?;
        Ok((result, log.warnings.take()))
    }
}

/// Passes everything on, and keeps the warnings and notes for the results.
struct WarningLog<'a> {
    next: &'a dyn Observer,
    warnings: RefCell<Vec<String>>,
}

impl Observer for WarningLog<'_> {
    fn progress(&self, progress: Progress) {
        self.next.progress(progress);
    }

    fn warn(&self, warning: &Message) {
        self.warnings
            .borrow_mut()
            .push(warning.spelled(Spelling::Keyword));
        self.next.warn(warning);
    }

    fn note(&self, file: &Path, note: &str) {
        let warning = format!("{}: {note}", bship_core::shown(file));
        self.warnings.borrow_mut().push(warning);
        self.next.note(file, note);
    }

    fn stored_in(&self, folder: &Path) {
        self.next.stored_in(folder);
    }
}
