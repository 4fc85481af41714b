//! `benchmark`, `tournament` and `review`: from keywords to a spec, and on to the `api` crate.

use std::path::{PathBuf, absolute};
use std::sync::Arc;

use bship_api::{Context, ReviewSpec, parse_command};
use bship_bench::{Entry, built_in, built_in_catalog};
use bship_core::{Result, Rules};
use bship_run::{BotSettings, RunKind, RunSpec};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arguments::{Keywords, exception, read, value_error};
use crate::background::{Progress, in_background};
use crate::results::Results;
use crate::review::Reviewed;
use crate::rules::take_rules;
use crate::strategy::python_entry;
use crate::supervisor::Supervisor;

/// The keys of a spec that are no keywords: the players are an argument of their own, and Python
/// plays only Battleship.
const NOT_KEYWORDS: [&str; 4] = ["players", "arena", "referee", "match_timeout"];

/// Who plays, as `_players.py` has worked it out.
#[derive(FromPyObject)]
pub(crate) struct Players<'py> {
    /// The labels, if any were given.
    pub(crate) labels: Option<Vec<String>>,
    /// The names that the caller has defined. Each stands for a built-in's label, or for the
    /// function that starts a Python strategy.
    defined: Vec<(String, Bound<'py, PyAny>)>,
}

/// What any job that plays games needs beside its spec.
#[derive(Clone)]
pub(crate) struct Job {
    pub(crate) entries: Vec<Entry>,
    supervisor: Arc<Supervisor>,
    has_python_player: bool,
}

impl Job {
    /// Takes the keyword `on_error`.
    pub(crate) fn new(players: &Players<'_>, keywords: &mut Keywords<'_>) -> PyResult<Job> {
        let supervisor = match keywords.take::<String>("on_error")?.as_deref() {
            None | Some("raise") => Supervisor::new(false),
            Some("forfeit") => Supervisor::new(true),
            Some(other) => {
                return Err(value_error(format!(
                    "`on_error` is 'raise' or 'forfeit', not {other:?}"
                )));
            }
        };
        let mut job = Job {
            entries: Vec::new(),
            supervisor,
            has_python_player: false,
        };
        for (name, meaning) in &players.defined {
            let entry = if let Ok(label) = meaning.extract::<String>() {
                Entry::prepared(name, "a built-in strategy", move |rules, _| {
                    Ok(built_in(&label, rules)?)
                })
            } else {
                job.has_python_player = true;
                python_entry(name, meaning.clone().unbind(), &job.supervisor)
            };
            job.entries.push(entry);
        }
        Ok(job)
    }

    /// Takes the keywords of a run, all but the rules.
    pub(crate) fn take_run_spec(
        &self,
        kind: RunKind,
        rules: Rules,
        players: &Players<'_>,
        keywords: &mut Keywords<'_>,
    ) -> PyResult<RunSpec> {
        let out = take_path(keywords, "out")?;
        let layouts = take_path(keywords, "layouts")?;
        let mut keys = RunSpec::keys();
        keys.retain(|key| !kind.foreign_keys().contains(&key.as_str()));
        Ok(RunSpec {
            players: players.labels.clone(),
            rules: Some(rules),
            out,
            layouts,
            ..self.take_spec(keys, keywords)?
        })
    }

    /// Takes the keywords of these `keys` into a spec.
    fn take_spec(&self, mut keys: Vec<String>, keywords: &mut Keywords<'_>) -> PyResult<RunSpec> {
        let commands = take_bots(keywords)?;
        let bot_log = take_path(keywords, "bot_log")?;
        keys.retain(|key| !NOT_KEYWORDS.contains(&key.as_str()));
        let mut spec: RunSpec = keywords.take_fields(keys)?;
        spec.bots.commands = commands;
        spec.bots.bot_log = bot_log;
        if self.has_python_player {
            // More threads would only queue for the interpreter's lock.
            spec.threads.get_or_insert(1);
        }
        Ok(spec)
    }

    /// Runs `work` on another thread, while this one calls `show` with its progress.
    pub(crate) fn run<T: Send + 'static>(
        self,
        show: &Bound<'_, PyAny>,
        work: impl FnOnce(&Context<'_>) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let progress = Progress::default();
        let observer = progress.clone();
        let stop = self.supervisor.stop.clone();
        let entries = self.entries;
        let job = move || {
            let catalog = built_in_catalog().with(entries)?;
            work(&Context::new(&catalog, stop, &observer))
        };
        in_background(show.py(), &self.supervisor, || progress.show(show), job)
    }

    /// Plays a run. Its games end up in memory even if they were written to a folder.
    pub(crate) fn play(
        self,
        kind: RunKind,
        spec: RunSpec,
        show: &Bound<'_, PyAny>,
    ) -> PyResult<bship_api::Results> {
        self.run(show, move |context| {
            let results = match kind {
                RunKind::Benchmark => bship_api::benchmark(&spec, context)?,
                RunKind::Tournament => bship_api::tournament(&spec, context)?,
            };
            results.into_memory()
        })
    }
}

/// The path is made absolute now, since a strategy may change the working folder while it plays.
fn take_path(keywords: &mut Keywords<'_>, name: &str) -> PyResult<Option<PathBuf>> {
    Ok(keywords.take::<PathBuf>(name)?.map(absolute).transpose()?)
}

fn take_bots(keywords: &mut Keywords<'_>) -> PyResult<Vec<BotSettings>> {
    let Some(commands) = keywords.take::<Bound<'_, PyDict>>("bot")? else {
        return Ok(Vec::new());
    };
    let mut bots = Vec::new();
    for (name, command) in commands {
        let name: String = read("bot", &name)?;
        let command: String = read("bot", &command)?;
        let program = parse_command(&command).map_err(exception)?;
        bots.push(BotSettings::new(&name, program));
    }
    Ok(bots)
}

fn play(
    kind: RunKind,
    players: &Players<'_>,
    settings: &Bound<'_, PyDict>,
    progress: &Bound<'_, PyAny>,
) -> PyResult<Results> {
    let mut keywords = Keywords::new(Some(settings));
    let rules = take_rules(&mut keywords)?;
    let job = Job::new(players, &mut keywords)?;
    let spec = job.take_run_spec(kind, rules, players, &mut keywords)?;
    keywords.finish()?;
    job.play(kind, spec, progress).map(Results::from)
}

#[pyfunction]
pub(crate) fn benchmark(
    players: Players<'_>,
    settings: &Bound<'_, PyDict>,
    progress: &Bound<'_, PyAny>,
) -> PyResult<Results> {
    play(RunKind::Benchmark, &players, settings, progress)
}

#[pyfunction]
pub(crate) fn tournament(
    players: Players<'_>,
    settings: &Bound<'_, PyDict>,
    progress: &Bound<'_, PyAny>,
) -> PyResult<Results> {
    play(RunKind::Tournament, &players, settings, progress)
}

#[pyfunction]
pub(crate) fn review(
    results: &Results,
    players: Players<'_>,
    settings: &Bound<'_, PyDict>,
    progress: &Bound<'_, PyAny>,
) -> PyResult<Reviewed> {
    let mut keywords = Keywords::new(Some(settings));
    let job = Job::new(&players, &mut keywords)?;
    let mut keys = bship_run::BotSpec::keys();
    keys.extend(["games", "threads"].map(String::from));
    let given = job.take_spec(keys, &mut keywords)?;
    let spec = ReviewSpec {
        strategies: players.labels.unwrap_or_default(),
        against: keywords.take("against")?,
        games: given.games,
        bots: given.bots,
        threads: given.threads,
    };
    keywords.finish()?;

    let results = results.shared();
    job.run(progress, move |context| {
        bship_api::review(&results, &spec, context)
    })
    .map(Reviewed)
}
