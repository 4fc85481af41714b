//! Each entry's games alone, for its luck-adjusted mean, its hiding and its review. The result is
//! cached in the contest's folder until the entry changes.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use bship_analysis::Reviewer;
use bship_bots::Program;
use bship_contest::{Entrant, SoloResult, forfeit_in_words};
use bship_core::{Cause, Error, Result, Streams, sha256};
use bship_run::{BenchmarkBoard, Block, Progress, Run, RunSpec, Score, Sink, Stage, TournamentRun};
use bship_runner::{PreparedBenchmark, Programs};
use bship_store::write_file;

use super::hiding::HidingMeter;
use crate::bots::Bots;
use crate::context::Context;
use crate::luck;
use crate::programs::timeouts;
use crate::results::{Games, Results};
use crate::review::{ReviewSpec, review_with};

const GAMES: u64 = 200;
const REVIEWED_GAMES: u64 = 20;
/// After this many timeouts an entry's games are given up.
pub(super) const MAX_TIMEOUTS: usize = 5;
const CACHE_FOLDER: &str = ".solo";

/// One result for each entrant. It is empty if the entrant did not start.
pub(super) fn play_each(
    entrants: &[Entrant],
    run: &TournamentRun,
    spec: &RunSpec,
    out: &Path,
    context: &Context<'_>,
) -> Result<Vec<SoloResult>> {
    let cache = out.join(CACHE_FOLDER);
    fs::create_dir_all(&cache).map_err(|cause| Error::writing(&cache, cause))?;
    let settings = &run.settings;
    let conditions = format!(
        "{} {} {} {:?} {:?} {:?} {:?}",
        run.version,
        settings.seed.0,
        spec.rules(),
        timeouts(&spec.bots),
        settings.confinement,
        settings.placement,
        settings.layouts.as_ref().map(|file| &file.sha256)
    );

    let mut examiner = None;
    let mut results = Vec::new();
    for (index, entrant) in entrants.iter().enumerate() {
        let label = entrant.label();
        let (Ok(program), Some(hash)) = (&entrant.program, settings.entry_hash(label)) else {
            results.push(SoloResult::default());
            continue;
        };
        let key = sha256(format!("{conditions} {hash}").as_bytes());
        let path = cache.join(format!("{label}.json"));
        if let Some(cached) = read_cached(&path).filter(|cached| cached.key == key) {
            results.push(cached);
            continue;
        }

        let examiner = match &mut examiner {
            Some(examiner) => examiner,
            None => examiner.insert(Examiner::new(spec, settings.seed.0, context)?),
        };
        let progress = Progress::of(Stage::Grading, index as u64, entrants.len() as u64);
        context.on_one_thread().report(progress)?;
        // The review shows layouts, which the entry's next version must not meet.
        let seed = Streams::new(settings.seed.0, &["solo", label, hash])
            .game(1)
            .bits();
        let result = SoloResult {
            key,
            ..examiner.examine(label, program, seed)?
        };
        write_file(&path, &serde_json::to_vec(&result).map_err(Error::failed)?)?;
        results.push(result);
    }
    Ok(results)
}

fn read_cached(path: &Path) -> Option<SoloResult> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}

/// What all entries are measured with. Under rules that have no name, its model takes seconds to fit.
struct Examiner<'a> {
    contest: &'a RunSpec,
    context: Context<'a>,
    reviewer: Arc<Reviewer>,
    hiding: HidingMeter,
}

impl<'a> Examiner<'a> {
    fn new(contest: &'a RunSpec, seed: u64, context: &Context<'a>) -> Result<Examiner<'a>> {
        let rules = contest.rules();
        let controls = context.controls(contest.threads)?;
        let reviewer = Reviewer::for_runs(&rules, context.catalog, controls)?;
        // The progress is counted by entrants, so their own runs have no observer.
        let context = Context {
            observer: &(),
            ..context.clone()
        };
        Ok(Examiner {
            contest,
            reviewer: Arc::new(reviewer),
            hiding: HidingMeter::new(contest, seed, &context.roster(Programs::default()))?,
            context,
        })
    }

    fn examine(&self, label: &str, program: &Program, seed: u64) -> Result<SoloResult> {
        let context = &self.context;
        let named = vec![(label.to_owned(), program.clone())];
        let mut bots = Bots::new(named, timeouts(&self.contest.bots), context.catalog)?;
        bots.drop_non_starters(&self.contest.rules(), context.on_one_thread())?;
        let programs = bots.into_programs();
        let Some(pool) = programs.pools.first() else {
            return Ok(SoloResult::default());
        };

        let hiding = self.hiding.measure(&**pool, seed, &context.stop)?;
        programs.supervisor.check_health()?;
        Ok(SoloResult {
            hiding,
            ..self.play_alone(programs, seed)?
        })
    }

    fn play_alone(&self, programs: Programs, seed: u64) -> Result<SoloResult> {
        let context = &self.context;
        let spec = RunSpec {
            players: Some(Vec::new()),
            games: Some(GAMES),
            rules: self.contest.rules.clone(),
            record: true,
            luck_adjusted: true,
            ..RunSpec::default()
        };
        let mut benchmark = PreparedBenchmark::new(&spec, seed, &context.roster(programs))?;
        benchmark.measure_luck(luck::meter(self.reviewer.luck_model(), seed));
        let mut sink = UntilTooSlow::default();
        let played = benchmark
            .into_plan()
            .run(&mut sink, context.controls(self.contest.threads)?);
        context.stop.check()?;

        let forfeits = sink.blocks.iter().flat_map(|block| &block.forfeits);
        let mut result = SoloResult {
            forfeits: forfeits.take(1).map(forfeit_in_words).collect(),
            ..SoloResult::default()
        };
        if sink.timeouts >= MAX_TIMEOUTS {
            return Ok(result);
        }

        let results = Results::new(played?, Games::Scores(sink.blocks));
        let review_spec = ReviewSpec {
            games: Some(REVIEWED_GAMES),
            threads: self.contest.threads,
            ..ReviewSpec::default()
        };
        let review = review_with(Some(&self.reviewer), &results, &review_spec, context)?;
        result.advice = bship_report::advice_section(&review);
        result.review = bship_report::review_sections(&review);
        if let Run::Benchmark(mut run) = results.run {
            result.summary = run.strategies.pop();
        }
        Ok(result)
    }
}

/// Keeps games in memory, and ends the run after too many timeouts.
#[derive(Default)]
struct UntilTooSlow {
    blocks: Vec<Block<Score>>,
    timeouts: usize,
}

impl Sink<BenchmarkBoard> for UntilTooSlow {
    fn keep(&mut self, _: &BenchmarkBoard, block: Block<Score>) -> Result<()> {
        let is_timeout = |score: &&Score| score.forfeit == Some(Cause::Timeout);
        self.timeouts += block.rows.iter().filter(is_timeout).count();
        self.blocks.push(block);
        if self.timeouts >= MAX_TIMEOUTS {
            return Err(Error::failed("too many timeouts"));
        }
        Ok(())
    }
}
