//! Training data: what a strategy saw before each shot of a recorded run, and what it chose.

use bship_analysis::Replay;
use bship_run::RunKind;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arguments::{Keywords, exception};
use crate::arrays::{array, column};
use crate::observation::{Observations, cell_chances, planes};
use crate::rules::take_rules;
use crate::runs::{Job, Players};

#[pyfunction]
pub(crate) fn positions<'py>(
    players: Players<'_>,
    settings: &Bound<'py, PyDict>,
    progress: &Bound<'_, PyAny>,
) -> PyResult<Bound<'py, PyDict>> {
    let py = settings.py();
    let mut keywords = Keywords::new(Some(settings));
    let rules = take_rules(&mut keywords)?;
    let with_chances = keywords.take("chances")?.unwrap_or(true);
    let job = Job::new(&players, &mut keywords)?;
    let mut spec = job.take_run_spec(RunKind::Benchmark, rules.clone(), &players, &mut keywords)?;
    keywords.finish()?;
    spec.record = true;
    let results = job.play(RunKind::Benchmark, spec, progress)?;
    let records: Vec<_> = results
        .scores()
        .iter()
        .flat_map(|block| &block.records)
        .collect();

    let board = rules.board();
    let mut seen = Observations::new(board, false, 0);
    let mut chances = Vec::new();
    let mut actions = Vec::new();
    let mut games = Vec::new();
    for (done, record) in records.iter().enumerate() {
        for step in Replay::of_record(&rules, record).map_err(exception)?.steps {
            seen.add(py, &planes(&step.before), &step.before)?;
            actions.push(board.index(step.shot.cell()) as i64);
            games.push(record.game as i64);
            if with_chances {
                let found = cell_chances(py, &step.before)?.unwrap_or(vec![0.0; board.area()]);
                chances.extend(found.into_iter().map(|chance| chance as f32));
            }
        }
        progress.call1((done + 1, records.len()))?;
    }

    let (observations, masks) = seen.into_arrays(py)?;
    let data = PyDict::new(py);
    data.set_item("observations", observations)?;
    data.set_item("masks", masks)?;
    if with_chances {
        let shape = [games.len(), board.rows(), board.columns()];
        data.set_item("chances", array(py, &shape, chances)?)?;
    }
    data.set_item("actions", column(py, actions)?)?;
    data.set_item("games", column(py, games)?)?;
    Ok(data)
}
