//! Training data: what a strategy saw before each shot of a recorded run, and what it chose.

use bship_analysis::Replay;
use bship_run::RunKind;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arguments::exception;
use crate::arrays::{array, column};
use crate::call::Call;
use crate::observation::{Observations, cell_chances, planes};
use crate::runs::{play, read_run};

const DEFAULT_GAMES: u64 = 100;

#[pyfunction]
pub(crate) fn positions(with_chances: bool, call: Call<'_>) -> PyResult<Bound<'_, PyDict>> {
    let py = call.progress.py();
    let (job, mut spec) = read_run(RunKind::Benchmark, &call)?;
    let rules = spec.rules();
    spec.record = true;
    if spec.layouts.is_none() {
        spec.games.get_or_insert(DEFAULT_GAMES);
    }
    let results = play(RunKind::Benchmark, job, spec, &call)?;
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
        call.progress.call1((done + 1, records.len()))?;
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
