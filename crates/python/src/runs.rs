//! `benchmark`, `tournament` and `review`: keywords to the library's builders.

use std::path::{PathBuf, absolute};
use std::sync::Arc;
use std::time::Duration;

use bship_bench::{Benchmark, Entry, Review, Tournament, built_in};
use bship_core::Result;
use bship_runner::{DEFAULT_MARGIN, DEFAULT_WIN_MARGIN};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arguments::{Keywords, read, value_error};
use crate::background::{Progress, in_background};
use crate::results::Results;
use crate::review::Reviewed;
use crate::rules::take_rules;
use crate::strategy::Supervisor;

/// Who plays: the labels, if any were given, and the names that the caller has defined. Each of
/// those stands for a built-in's label, or for what starts a Python strategy.
#[derive(FromPyObject)]
pub(crate) struct Players<'py>(
    pub(crate) Option<Vec<String>>,
    Vec<(String, Bound<'py, PyAny>)>,
);

/// A run that is ready to play.
pub(crate) struct Job<B> {
    pub(crate) builder: B,
    supervisor: Arc<Supervisor>,
    progress: Progress,
}

impl<B: Send + 'static> Job<B> {
    pub(crate) fn run<T: Send + 'static>(
        self,
        run: fn(B) -> Result<T>,
        show: &Bound<'_, PyAny>,
    ) -> PyResult<T> {
        let Job {
            builder,
            supervisor,
            progress,
        } = self;
        in_background(
            show.py(),
            &supervisor,
            || progress.show(show),
            move || run(builder),
        )
    }
}

/// Calls the builder's method for each keyword of the same name that was given.
macro_rules! apply {
    ($builder:ident, $keywords:ident, $($name:ident: $read:expr),*) => {$(
        if let Some(value) = $keywords.take(stringify!($name))? {
            $builder = $builder.$name($read(value)?);
        }
    )*};
}

/// Takes the keywords of everything that plays games. The builders share no trait.
macro_rules! job {
    ($builder:ident, $keywords:ident, $players:ident) => {{
        let (supervisor, progress) = (take_supervisor($keywords)?, Progress::default());
        let (entries, any_in_python) = $players.entries(&supervisor);
        if any_in_python {
            // More threads would only queue for the interpreter's lock.
            $builder = $builder.threads(1);
        }
        apply!($builder, $keywords, games: PyResult::Ok, threads: PyResult::Ok, sandbox: PyResult::Ok,
            memory_limit: PyResult::<String>::Ok, bot_log: absolute::<PathBuf>,
            start_timeout: seconds, move_timeout: seconds);
        for path in $keywords.take::<Vec<PathBuf>>("sandbox_read")?.into_iter().flatten() {
            $builder = $builder.sandbox_read(path);
        }
        for (name, command) in $keywords.take::<Bound<'_, PyDict>>("bot")?.into_iter().flatten() {
            $builder = $builder.bot(&read::<String>("bot", &name)?, &read::<String>("bot", &command)?);
        }
        let told = progress.clone();
        let builder = ($builder.entries(entries).stop(&supervisor.stop))
            .progress(move |done, total| told.set(done, total));
        Job { builder, supervisor, progress }
    }};
}

/// As `job`, with the keywords that both kinds of run have.
macro_rules! run_job {
    ($builder:ident, $keywords:ident, $players:ident, $usual_margin:expr) => {{
        apply!($builder, $keywords, seed: PyResult::Ok, record: PyResult::Ok,
            out: absolute::<PathBuf>, force: PyResult::Ok, resume: PyResult::Ok);
        if let Some(games) = $keywords.take("match")? {
            $builder = $builder.matches_of(games);
        }
        match ($keywords.is_on("until_decided")?, $keywords.take("margin")?) {
            (true, margin) => $builder = $builder.until_decided(margin.unwrap_or($usual_margin)),
            (false, Some(_)) => return Err(value_error("`margin` needs until_decided=True")),
            (false, None) => {}
        }
        let layouts = $keywords.take::<PathBuf>("layouts")?.map(absolute).transpose()?;
        match ($keywords.take::<PathBuf>("placement")?, layouts) {
            (Some(_), Some(_)) => return Err(value_error("give `layouts` or `placement`, not both")),
            (Some(it), _) | (_, Some(it)) => $builder = $builder.placement(&it.to_string_lossy()),
            (None, None) => {}
        }
        job!($builder, $keywords, $players)
    }};
}

impl Players<'_> {
    /// The entries for the defined names, and whether any of them is in Python.
    fn entries(&self, supervisor: &Arc<Supervisor>) -> (Vec<Entry>, bool) {
        let entry = |(name, meaning): &(String, Bound<'_, PyAny>)| match meaning.extract::<String>()
        {
            Ok(label) => Entry::prepared(name, "a built-in strategy", move |rules, _| {
                Ok(built_in(&label, rules)?)
            }),
            Err(_) => supervisor.entry(name, meaning.clone().unbind()),
        };
        let any_in_python = self.1.iter().any(|(_, meaning)| meaning.is_callable());
        (self.1.iter().map(entry).collect(), any_in_python)
    }
}

fn take_supervisor(keywords: &mut Keywords<'_>) -> PyResult<Arc<Supervisor>> {
    match keywords.take::<String>("on_error")?.as_deref() {
        None | Some("raise") => Ok(Supervisor::new(false)),
        Some("forfeit") => Ok(Supervisor::new(true)),
        Some(other) => Err(value_error(format!(
            "`on_error` is 'raise' or 'forfeit', not {other:?}"
        ))),
    }
}

fn seconds(seconds: f64) -> PyResult<Duration> {
    Duration::try_from_secs_f64(seconds)
        .map_err(|_| value_error(format!("a timeout cannot be {seconds} seconds")))
}

/// Takes every keyword of a benchmark but the rules.
pub(crate) fn benchmark_job(
    mut builder: Benchmark,
    players: &Players<'_>,
    keywords: &mut Keywords<'_>,
) -> PyResult<Job<Benchmark>> {
    if let Some(labels) = &players.0 {
        builder = builder.strategies(labels);
    }
    apply!(builder, keywords, luck_adjusted: PyResult::Ok);
    if let Some(shard) = keywords.take::<String>("shard")? {
        let shard: bship_run::Shard = shard
            .parse()
            .map_err(|remedy| value_error(format!("`shard`: {remedy}")))?;
        builder = builder.shard(shard.index(), shard.count());
    }
    Ok(run_job!(builder, keywords, players, DEFAULT_MARGIN))
}

#[pyfunction]
pub(crate) fn benchmark(
    players: Players<'_>,
    settings: &Bound<'_, PyDict>,
    progress: &Bound<'_, PyAny>,
) -> PyResult<Results> {
    let mut keywords = Keywords::new(Some(settings));
    let job = benchmark_job(
        Benchmark::new(take_rules(&mut keywords)?),
        &players,
        &mut keywords,
    )?;
    keywords.finish()?;
    job.run(Benchmark::run, progress).map(Results::from)
}

#[pyfunction]
pub(crate) fn tournament(
    players: Players<'_>,
    settings: &Bound<'_, PyDict>,
    progress: &Bound<'_, PyAny>,
) -> PyResult<Results> {
    let mut all = Keywords::new(Some(settings));
    let keywords = &mut all;
    let mut builder = Tournament::new(take_rules(keywords)?);
    if let Some(labels) = &players.0 {
        builder = builder.players(labels);
    }
    if let Some(player) = keywords.take::<String>("gauntlet")? {
        builder = builder.gauntlet(&player);
    }
    apply!(builder, keywords, retire_after: PyResult::Ok);
    let job = run_job!(builder, keywords, players, DEFAULT_WIN_MARGIN);
    all.finish()?;
    job.run(Tournament::run, progress).map(Results::from)
}

#[pyfunction]
pub(crate) fn review(
    results: &Results,
    players: Players<'_>,
    settings: &Bound<'_, PyDict>,
    progress: &Bound<'_, PyAny>,
) -> PyResult<Reviewed> {
    let mut all = Keywords::new(Some(settings));
    let keywords = &mut all;
    let mut builder = Review::of(results.benchmark()?).strategies(players.0.iter().flatten());
    if let Some(label) = keywords.take::<String>("against")? {
        builder = builder.against(&label);
    }
    let job = job!(builder, keywords, players);
    all.finish()?;
    job.run(Review::run, progress).map(Reviewed)
}
