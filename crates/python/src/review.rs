//! The jobs that look at played games: `review`, `replay` and `compare`.

use std::path::PathBuf;

use bship_analysis::Review;
use bship_api::{Context, Gates, ReplaySpec, ReviewSpec, RunSource};
use bship_bench::built_in_catalog;
use bship_core::{Error, parse_shot_log};
use bship_store::{CompareOptions, WantedGame};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use crate::arguments::{Keywords, read, value_error};
use crate::background::in_background;
use crate::call::{Call, Job, take_spec};
use crate::results::Results;
use crate::rules::take_rules;
use crate::supervisor::Supervisor;

/// A job's result in the forms that the command has. Python gets it as a dict.
#[derive(IntoPyObject)]
pub(crate) struct Rendered {
    pub(crate) json: String,
    pub(crate) text: String,
    pub(crate) page: Option<String>,
}

impl From<Review> for Rendered {
    fn from(review: Review) -> Rendered {
        Rendered {
            json: bship_report::review_json(&review),
            text: bship_report::review_text(&review, false),
            page: Some(bship_report::review_page(&review)),
        }
    }
}

#[pyfunction]
pub(crate) fn review(results: &Results, call: Call<'_>) -> PyResult<Rendered> {
    let mut keywords = call.keywords();
    let job = Job::new(&call, &mut keywords)?;
    let given = take_spec(&["games", "threads"], &mut keywords)?;
    let spec = ReviewSpec {
        strategies: call.labels.clone().unwrap_or_default(),
        against: keywords.take("against")?,
        games: given.games,
        bots: given.bots,
        threads: given.threads,
    };
    keywords.finish()?;

    let results = results.shared();
    job.run(&call, move |context| {
        bship_api::review(&results, &spec, context).map(Rendered::from)
    })
}

#[pyfunction]
pub(crate) fn review_log(log: String, settings: &Bound<'_, PyDict>) -> PyResult<Rendered> {
    let mut keywords = Keywords::new(Some(settings));
    let rules = take_rules(&mut keywords)?;
    keywords.finish()?;

    let supervisor = Supervisor::default();
    let stop = supervisor.stop.clone();
    let review = move || {
        let log = parse_shot_log(&rules, &log)?;
        let catalog = built_in_catalog();
        let context = Context::new(&catalog, stop, &());
        bship_api::review_log(&rules, &log, &catalog, context.controls(None)?).map(Rendered::from)
    };
    in_background(settings.py(), &supervisor, || Ok(()), review)
}

#[pyfunction]
pub(crate) fn replay(
    run: GivenRun<'_>,
    player: Option<String>,
    opponent: Option<String>,
    game: &Bound<'_, PyAny>,
    call: Call<'_>,
) -> PyResult<Rendered> {
    let mut keywords = call.keywords();
    let mut job = Job::new(&call, &mut keywords)?;
    let spec = ReplaySpec {
        player,
        opponent,
        game: read_wanted_game(game)?,
        // A replay has one game, and so one thread, whatever the strategies could use.
        bots: take_spec(&["threads"], &mut keywords)?.bots,
    };
    keywords.finish()?;

    // Many a Python strategy has randomness of its own, and only the record has its game.
    job.never_replayed = job.strategies.keys().cloned().collect();
    let run = RunSource::from(run);
    job.run(&call, move |context| {
        let replay = bship_api::replay(&run, &spec, context)?;
        replay.check.clone().map_err(Error::failed)?;
        for warning in &replay.warnings {
            context.observer.warn(&warning.into());
        }
        let drawing = replay.draw(context.controls(None)?)?;
        Ok(Rendered {
            json: replay.json()?,
            text: drawing.transcript(false),
            page: Some(replay.page(&drawing)),
        })
    })
}

fn read_wanted_game(game: &Bound<'_, PyAny>) -> PyResult<WantedGame> {
    let Ok(word) = game.cast::<PyString>() else {
        return read("game", game).map(WantedGame::Number);
    };
    match &*word.to_cow()? {
        "best" => Ok(WantedGame::Best),
        "median" => Ok(WantedGame::Median),
        "worst" => Ok(WantedGame::Worst),
        other => Err(value_error(format!(
            "`game` must be a number, 'best', 'median' or 'worst', not {other:?}"
        ))),
    }
}

#[derive(FromPyObject)]
pub(crate) enum GivenRun<'py> {
    Results(Bound<'py, Results>),
    Path(PathBuf),
}

impl From<GivenRun<'_>> for RunSource {
    fn from(run: GivenRun<'_>) -> RunSource {
        match run {
            GivenRun::Results(results) => RunSource::Results(results.get().shared()),
            GivenRun::Path(path) => RunSource::Path(path),
        }
    }
}

#[pyfunction]
pub(crate) fn compare(runs: Vec<GivenRun<'_>>, call: Call<'_>) -> PyResult<Rendered> {
    let mut keywords = call.keywords();
    let job = Job::new(&call, &mut keywords)?;
    let options = CompareOptions {
        pairs: keywords.take("pair")?.unwrap_or_default(),
        shots_column: keywords.take("shots_column")?,
        strategy_column: keywords.take("strategy_column")?,
        count_column: keywords.take("count_column")?,
    };
    let gates = Gates {
        not_worse: keywords.take_switch("fail_if_worse")?,
        within: keywords.take("fail_unless_within")?,
    };
    keywords.finish()?;

    let runs: Vec<RunSource> = runs.into_iter().map(RunSource::from).collect();
    job.run(&call, move |context| {
        if let [old, new] = &runs[..] {
            let comparison = bship_api::compare(old, new, &options, context)?;
            gates.check(&comparison)?;
            return Ok(Rendered {
                json: serde_json::to_string(&comparison).map_err(Error::failed)?,
                text: bship_report::comparison_table(&comparison, false),
                page: Some(bship_report::comparison_page(&comparison)),
            });
        }
        let history = bship_api::history(&runs, &options, context)?;
        gates.check_each_step(&history)?;
        Ok(Rendered {
            json: serde_json::to_string(&history).map_err(Error::failed)?,
            text: bship_report::history_table(&history, false),
            page: Some(bship_report::history_page(&history)),
        })
    })
}
