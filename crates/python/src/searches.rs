//! `tune` and `hardest`.

use bship_api::TuneSpec;
use bship_run::RunSpec;
use bship_store::{hardest_document, tuning_document};
use pyo3::prelude::*;

use crate::arguments::{Keywords, read};
use crate::call::{Call, Job, take_path, take_spec};
use crate::review::Rendered;
use crate::rules::take_rules;

/// `player` has the values to try, as in `name:key=1,2,3`.
#[pyfunction]
pub(crate) fn tune(player: String, call: Call<'_>) -> PyResult<Rendered> {
    let mut keywords = call.keywords();
    let job = Job::new(&call, &mut keywords)?;
    let spec = TuneSpec {
        player,
        luck_adjusted: keywords.take("luck_adjusted")?,
        run: RunSpec {
            placement: keywords.take("placement")?,
            ..take_search_spec(&mut keywords)?
        },
    };
    keywords.finish()?;

    let tuned = job.run(&call, move |context| bship_api::tune(&spec, context))?;
    Ok(Rendered {
        json: tuning_document(&tuned.tuning, tuned.seed).to_string(),
        text: bship_report::tuning_tables(&tuned.tuning, false),
        page: None,
    })
}

#[pyfunction]
pub(crate) fn hardest(count: &Bound<'_, PyAny>, call: Call<'_>) -> PyResult<Rendered> {
    let count = read("count", count)?;
    let mut keywords = call.keywords();
    let job = Job::new(&call, &mut keywords)?;
    let spec = RunSpec {
        players: call.labels.clone(),
        ..take_search_spec(&mut keywords)?
    };
    keywords.finish()?;

    let rules = spec.rules();
    let hardest = job.run(&call, move |context| {
        bship_api::hardest(count, &spec, context)
    })?;
    let file = hardest.file.unwrap_or_default();
    Ok(Rendered {
        json: hardest_document(&hardest.found, &hardest.label, hardest.seed, &file).to_string(),
        text: bship_report::hardest_text(&hardest.found, &hardest.label, &rules, false),
        page: None,
    })
}

fn take_search_spec(keywords: &mut Keywords<'_>) -> PyResult<RunSpec> {
    Ok(RunSpec {
        rules: Some(take_rules(keywords)?),
        out: take_path(keywords, "out")?,
        ..take_spec(&["games", "seed", "threads", "force"], keywords)?
    })
}
