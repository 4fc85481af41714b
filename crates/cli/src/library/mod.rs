//! The stable Rust API for running games. Each builder fills in a spec, and its `run` calls the
//! function of the `api` crate that the command calls too.

mod benchmark;
mod methods;
#[cfg(feature = "folders")]
mod played;
#[cfg(feature = "folders")]
mod review;
#[cfg(feature = "folders")]
mod search;
mod tournament;

use std::sync::Arc;

pub use benchmark::{Benchmark, BenchmarkResults, GameResult};
use bship_api::{Context, Results};
use bship_core::{Cause, Entry, Error, Keyword, Result};
use bship_run::{Observer, Progress, RunSpec, Stop};
pub use tournament::{DuelResult, Tournament, TournamentResults};
#[cfg(feature = "folders")]
pub use {
    played::{Change, Compare, CompareResults, PlayedRun, Replay, ReplayResults},
    review::{Review, ReviewResults},
    search::{Hardest, HardestResults, MeanShots, Tune, TuneResults},
};

/// What every builder has beside its spec.
#[derive(Clone, Default)]
struct Caller {
    entries: Vec<Entry>,
    stop: Stop,
    progress: Option<Arc<dyn Fn(u64, u64) + Send + Sync>>,
    /// A builder's methods cannot fail, so the first bad argument waits here for `run`.
    error: Option<Error>,
}

impl Caller {
    /// Runs a job with the caller's entries beside the built-in ones.
    fn run<T>(&self, job: impl FnOnce(&Context<'_>) -> Result<T>) -> Result<T> {
        if let Some(error) = &self.error {
            return Err(error.clone());
        }
        let catalog = crate::built_in_catalog().with(self.entries.clone())?;
        job(&Context::new(&catalog, self.stop.clone(), self))
    }

    /// Runs a job whose result has no warnings of its own, and returns those beside it.
    #[cfg(feature = "folders")]
    fn run_with_warnings<T>(
        &self,
        job: impl FnOnce(&Context<'_>) -> Result<T>,
    ) -> Result<(T, Vec<String>)> {
        self.run(|context| context.keeping_warnings(job))
    }

    /// Plays a run. Its games end up in memory even if they were written to a folder.
    fn play(
        &self,
        job: fn(&RunSpec, &Context<'_>) -> Result<Results>,
        spec: &RunSpec,
    ) -> Result<Arc<Results>> {
        let results = self.run(|context| job(spec, context))?;
        #[cfg(feature = "folders")]
        let results = results.into_memory()?;
        Ok(Arc::new(results))
    }

    /// The value of an argument that was checked, or else `None`, with its error kept for `run`.
    fn checked<T>(&mut self, argument: Result<T>) -> Option<T> {
        match argument {
            Ok(value) => Some(value),
            Err(error) => {
                self.error.get_or_insert(error);
                None
            }
        }
    }
}

impl Observer for Caller {
    fn progress(&self, progress: Progress) {
        if let Some(report) = &self.progress
            && let Some((done, total)) = progress.own_games()
        {
            report(done, total);
        }
    }
}

/// A game's cell in the column `outcome`.
fn outcome(forfeit: Option<Cause>) -> &'static str {
    forfeit.map_or("finished", Keyword::keyword)
}

fn owned(names: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<String> {
    names
        .into_iter()
        .map(|name| name.as_ref().to_owned())
        .collect()
}
