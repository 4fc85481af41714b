//! `benchmark` and `tournament`: from keywords to a spec, and on to the `api` crate.

use bship_run::{RunKind, RunSpec};
use pyo3::prelude::*;

use crate::call::{Call, Job};
use crate::results::Results;

#[pyfunction]
pub(crate) fn benchmark(call: Call<'_>) -> PyResult<Results> {
    let (job, spec) = read_run(RunKind::Benchmark, &call)?;
    play(RunKind::Benchmark, job, spec, &call).map(Results::from)
}

#[pyfunction]
pub(crate) fn tournament(call: Call<'_>) -> PyResult<Results> {
    let (job, spec) = read_run(RunKind::Tournament, &call)?;
    play(RunKind::Tournament, job, spec, &call).map(Results::from)
}

/// Reads all of a call's keywords as those of a run.
pub(crate) fn read_run(kind: RunKind, call: &Call<'_>) -> PyResult<(Job, RunSpec)> {
    let mut keywords = call.keywords();
    let mut job = Job::new(call, &mut keywords)?;
    let spec = job.take_run_spec(kind, call, &mut keywords)?;
    keywords.finish()?;
    Ok((job, spec))
}

/// Plays a run. Its games end up in memory even if they were written to a folder.
pub(crate) fn play(
    kind: RunKind,
    job: Job,
    spec: RunSpec,
    call: &Call<'_>,
) -> PyResult<bship_api::Results> {
    job.run(call, move |context| {
        let results = match kind {
            RunKind::Benchmark => bship_api::benchmark(&spec, context)?,
            RunKind::Tournament => bship_api::tournament(&spec, context)?,
        };
        results.into_memory()
    })
}
