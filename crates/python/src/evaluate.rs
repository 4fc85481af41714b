//! A batched policy in a benchmark. The engine plays one game at a time, so the policy first plays
//! the run's layouts in batches, and an entry then repeats its shots for the engine to referee.

use std::collections::HashMap;
use std::sync::Arc;

use bship_api::resolve_seed;
use bship_bench::{Cell, Entry, ErrorKind, Layout, Rng, Stop, Strategy, View};
use bship_core::{Result, Streams};
use bship_run::{RunKind, RunSpec, SeedChoice};
use pyo3::prelude::*;

use crate::arguments::exception;
use crate::arrays::read_actions;
use crate::background::Reports;
use crate::batch::Batch;
use crate::call::{Call, Job};
use crate::cell::{PyCell, interned};
use crate::fleets::Fleets;
use crate::observation::{Observations, planes};
use crate::results::Results;
use crate::runs::{play, read_run};
use crate::view::PyView;

const DEFAULT_GAMES: u64 = 1000;
const BATCH_GAMES: u64 = 1024;

/// What happened in each game. Neither a strategy nor a placer is told its game's number, so the
/// key is the first draw of its stream.
#[derive(Default)]
struct Scripts {
    shots: HashMap<u64, Vec<Cell>>,
    /// They are kept only of a Python placer, which may have randomness of its own.
    layouts: HashMap<u64, Layout>,
}

struct Scripted {
    scripts: Arc<Scripts>,
    key: Option<u64>,
    fired: usize,
}

impl Strategy for Scripted {
    fn shoot(&mut self, _: &View, rng: &mut Rng) -> Cell {
        let key = self.key.get_or_insert_with(|| rng.bits());
        self.fired += 1;
        self.scripts.shots[key][self.fired - 1]
    }
}

/// The policy is the call's strategy `name`, where it takes one game at a time.
#[pyfunction]
pub(crate) fn evaluate(
    policy: &Bound<'_, PyAny>,
    name: String,
    with_chances: bool,
    call: Call<'_>,
) -> PyResult<Results> {
    let (mut job, mut spec) = read_run(RunKind::Benchmark, &call)?;
    let seed = seed_of(&spec).map_err(exception)?;
    spec.seed = Some(SeedChoice::Fixed(seed));
    let fleets = fleets_of(&spec, &job, &call)?;
    let games = *spec.games.get_or_insert(match &fleets {
        Fleets::Listed(list) => list.count() as u64,
        _ => DEFAULT_GAMES,
    });
    // The policy itself plays only in batches. Its script is what the run checks and probes.
    let mut trial = job.clone();
    trial.never_replayed.insert(name.clone());
    check_without_playing(trial, spec.clone(), &call)?;

    let slots = games.min(BATCH_GAMES) as usize;
    let mut batch = Batch::of(slots, spec.rules(), fleets, with_chances)?;
    let scripts = Arc::new(play_all(policy, &mut batch, games, seed, &call.progress)?);
    // A script always repeats itself, so the run cannot tell a policy that samples from one that
    // has changed.
    if spec.resume || spec.shard.is_some() {
        let again = play_all(policy, &mut batch, slots as u64, seed, &call.progress)?;
        if again
            .shots
            .iter()
            .any(|(key, shots)| scripts.shots[key] != *shots)
        {
            job.never_replayed.insert(name.clone());
        }
    }
    if let Some(placer) = job.placers.get_mut(spec.placement()) {
        let scripts = Arc::clone(&scripts);
        let place = move |rng: &mut Rng| scripts.layouts[&rng.bits()];
        *placer = Entry::placer(spec.placement(), "a Python placer", move |_, _| {
            Ok(place.clone())
        });
    }
    let start = move || Scripted {
        scripts: Arc::clone(&scripts),
        key: None,
        fired: 0,
    };
    job.strategies
        .insert(name.clone(), Entry::new(&name, "a batched policy", start));
    play(RunKind::Benchmark, job, spec, &call).map(Results::from)
}

/// The spec has a seed unless it resumes a run.
fn seed_of(spec: &RunSpec) -> Result<u64> {
    match (spec.seed, &spec.out) {
        (None, Some(folder)) => Ok(bship_store::read_run(folder)?.seed()),
        (seed, _) => resolve_seed(seed.unwrap_or(SeedChoice::Random)),
    }
}

fn fleets_of(spec: &RunSpec, job: &Job, call: &Call<'_>) -> PyResult<Fleets> {
    let py = call.progress.py();
    let rules = spec.rules();
    let letters = spec.letters.clone();
    // The run reads a file again, and passes on its reader's notes then.
    let reports = Reports::default();
    if let Some(path) = &spec.layouts {
        return match job.listed_layouts.get(path) {
            Some(list) => Ok(Fleets::Listed(Arc::clone(list))),
            None => Fleets::of_file(py, path.clone(), &rules, letters, &reports),
        };
    }
    match call.placer(spec.placement()) {
        Some(start) => Ok(Fleets::Python(start.clone().unbind())),
        None => Fleets::of_label(py, spec.placement(), &rules, letters, &reports),
    }
}

/// A run that is stopped beforehand makes every check, and plays nothing.
fn check_without_playing(job: Job, spec: RunSpec, call: &Call<'_>) -> PyResult<()> {
    job.run(call, move |context| {
        let mut stopped = context.clone();
        stopped.stop = Stop::new();
        stopped.stop.stop();
        match bship_api::benchmark(&spec, &stopped) {
            Err(error) if error.kind() != ErrorKind::Interrupted => Err(error),
            _ => Ok(()),
        }
    })
}

/// Lets the policy play the games of a run with this seed.
fn play_all(
    policy: &Bound<'_, PyAny>,
    batch: &mut Batch,
    games: u64,
    seed: u64,
    progress: &Bound<'_, PyAny>,
) -> PyResult<Scripts> {
    let layout_streams = Streams::layouts(seed);
    let player_streams = Streams::players(seed);
    let mut scripts = Scripts::default();
    for first in (1..=games).step_by(BATCH_GAMES as usize) {
        let numbers: Vec<u64> = (first..=games).take(BATCH_GAMES as usize).collect();
        for (slot, &number) in numbers.iter().enumerate() {
            let layout = batch.begin(policy.py(), slot, &layout_streams, number)?;
            if batch.has_python_placer() {
                let key = layout_streams.game(number).bits();
                scripts.layouts.insert(key, layout);
            }
        }
        let show = |ended: usize| progress.call1((first - 1 + ended as u64, games)).map(drop);
        let shots = play_batch(policy, batch, numbers.len(), show)?;
        for (number, shots) in numbers.into_iter().zip(shots) {
            let key = player_streams.game(number).bits();
            scripts.shots.insert(key, shots);
        }
    }
    Ok(scripts)
}

/// Plays `count` begun games until each is won or has a shot refused, and returns their shots.
fn play_batch(
    policy: &Bound<'_, PyAny>,
    batch: &mut Batch,
    count: usize,
    show: impl Fn(usize) -> PyResult<()>,
) -> PyResult<Vec<Vec<Cell>>> {
    let mut shots = vec![Vec::new(); count];
    let mut playing: Vec<usize> = (0..count).collect();
    while !playing.is_empty() {
        let actions = policy.call1(batch.observe(policy.py(), playing.iter().copied())?)?;
        let cells = read_actions(&actions, playing.len(), batch.board())?;

        let mut still_playing = Vec::new();
        for (slot, cell) in playing.into_iter().zip(cells) {
            shots[slot].push(cell);
            if batch.shoot(slot, cell) == Ok(false) {
                still_playing.push(slot);
            }
        }
        playing = still_playing;
        show(count - playing.len())?;
    }
    Ok(shots)
}

/// The shot that a batched policy chooses in a batch of this one view.
#[pyfunction]
pub(crate) fn ask_policy(
    policy: &Bound<'_, PyAny>,
    chances: bool,
    view: &PyView,
    rng: &Bound<'_, PyAny>,
) -> PyResult<&'static Py<PyCell>> {
    let py = rng.py();
    let board = view.view.rules().board();
    let mut observations = Observations::new(board, chances, 1);
    observations.add(py, &planes(&view.view), &view.view)?;
    let actions = policy.call1(observations.into_arrays(py)?)?;
    interned(py, read_actions(&actions, 1, board)?[0])
}
