//! Lets the jobs that read run folders take results in memory too, through a scratch copy.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bship_core::{Error, Result, shown};
use bship_run::{LayoutsSettings, Run};
use bship_store::{CompareOptions, Comparison, History};
use tempfile::TempDir;

use crate::context::Context;
use crate::replay::{Replay, ReplaySpec};
use crate::results::Results;

/// A run that a job is to read.
#[derive(Clone, Debug)]
pub enum RunSource {
    /// A run's folder, or a table of games.
    Path(PathBuf),
    /// Results in memory.
    Results(Arc<Results>),
}

/// [`replay`](crate::replay()) for a run that may be in memory.
pub fn replay_run(run: &RunSource, spec: &ReplaySpec, context: &Context<'_>) -> Result<Replay> {
    let mut scratch = Scratch::default();
    let folder = scratch.path_of(run, "the run")?;
    crate::replay(&folder, spec, context).map_err(|error| scratch.rename_in_error(error))
}

/// [`compare`](crate::compare()) for runs that may be in memory.
pub fn compare_runs(
    old: &RunSource,
    new: &RunSource,
    options: &CompareOptions,
    context: &Context<'_>,
) -> Result<Comparison> {
    let mut scratch = Scratch::default();
    let old = scratch.path_of(old, "the old results")?;
    let new = scratch.path_of(new, "the new results")?;
    let mut comparison = crate::compare(&old, &new, options, context.catalog, context.observer)
        .map_err(|error| scratch.rename_in_error(error))?;
    scratch.rename_in_comparison(&mut comparison);
    Ok(comparison)
}

/// [`history`](crate::history()) for runs that may be in memory.
pub fn history_of_runs(
    runs: &[RunSource],
    options: &CompareOptions,
    context: &Context<'_>,
) -> Result<History> {
    let mut scratch = Scratch::default();
    let mut paths = Vec::new();
    for (number, run) in (1..).zip(runs) {
        paths.push(scratch.path_of(run, &format!("results {number}"))?);
    }
    let mut history = crate::history(&paths, options, context.catalog, context.observer)
        .map_err(|error| scratch.rename_in_error(error))?;
    for step in &mut history.steps {
        scratch.rename_in_comparison(step);
    }
    Ok(history)
}

/// Temporary folders, each with what a user knows its run as.
#[derive(Default)]
struct Scratch(Vec<(TempDir, String)>);

impl Scratch {
    fn path_of(&mut self, run: &RunSource, name: &str) -> Result<PathBuf> {
        let results = match run {
            RunSource::Path(path) => return Ok(path.clone()),
            RunSource::Results(results) => results,
        };
        let folder =
            TempDir::new().map_err(|cause| Error::writing(&std::env::temp_dir(), cause))?;
        results.write_copy(folder.path())?;
        let path = folder.path().to_owned();
        self.0.push((folder, name.to_owned()));
        Ok(path)
    }

    /// Puts each run's name in place of its temporary path, which would mean nothing to a user.
    fn rename_in(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for (folder, name) in &self.0 {
            let folder = folder.path();
            for path in [&folder.join("games.csv"), &folder.join("run.json"), folder] {
                text = text.replace(&shown(path), name);
            }
        }
        text
    }

    fn rename_in_comparison(&self, comparison: &mut Comparison) {
        for text in comparison.sides.iter_mut().chain(&mut comparison.notes) {
            *text = self.rename_in(text);
        }
    }

    /// Only Rust and Python have results in memory, and they spell settings alike.
    fn rename_in_error(&self, error: Error) -> Error {
        Error::new(error.kind(), self.rename_in(&error.to_string()))
    }
}

impl Results {
    /// Writes into an empty folder what [`Results::load`] needs to give these results again.
    /// Unlike [`Results::save`] it also takes results that were loaded without their games.
    pub fn write_copy(&self, folder: &Path) -> Result<()> {
        if !self.scores().is_empty() || !self.duels().is_empty() {
            return self.save(folder, false);
        }
        let write = |name: &str, content: String| {
            let path = folder.join(name);
            fs::write(&path, content).map_err(|cause| Error::writing(&path, cause))
        };
        let layouts = match &self.run {
            Run::Benchmark(run) => &run.settings.layouts,
            Run::Tournament(run) => &run.settings.layouts,
        };
        if let Some(list) = layouts.as_ref().and_then(|layouts| layouts.list.as_ref()) {
            write("layouts.txt", LayoutsSettings::text(list))?;
        }
        let json = serde_json::to_string(&self.run).map_err(Error::failed)?;
        write("run.json", json)
    }
}
