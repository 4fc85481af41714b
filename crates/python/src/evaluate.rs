//! A batched policy in a benchmark. The engine plays one game at a time, so the policy first plays
//! the run's layouts in batches, and an entry then repeats its shots for the engine to referee.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use bship_bench::{Cell, Entry, ErrorKind, Rng, Stop, Strategy, View};
use bship_core::Streams;
use bship_run::{RunKind, RunSpec};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arguments::{Keywords, read};
use crate::arrays::read_actions;
use crate::batch::Batch;
use crate::results::Results;
use crate::rules::take_rules;
use crate::runs::{Job, Players};

const BATCH_GAMES: u64 = 1024;

/// Each game's shots. A strategy is not told its game's number, so the key is its stream's first draw.
type Scripts = HashMap<u64, Vec<Cell>>;

struct Scripted {
    scripts: Arc<OnceLock<Scripts>>,
    key: Option<u64>,
    fired: usize,
}

impl Strategy for Scripted {
    fn shoot(&mut self, _: &View, rng: &mut Rng) -> Cell {
        let key = self.key.get_or_insert_with(|| rng.bits());
        self.fired += 1;
        self.scripts.wait()[key][self.fired - 1]
    }
}

#[pyfunction]
pub(crate) fn evaluate(
    policy: &Bound<'_, PyAny>,
    name: &str,
    players: Players<'_>,
    settings: &Bound<'_, PyDict>,
    progress: &Bound<'_, PyAny>,
) -> PyResult<Results> {
    let mut keywords = Keywords::new(Some(settings));
    let rules = take_rules(&mut keywords)?;
    let with_chances = keywords.take_switch("chances")?;
    let scripts = Arc::new(OnceLock::new());
    let played = Arc::clone(&scripts);
    let start = move || Scripted {
        scripts: Arc::clone(&played),
        key: None,
        fired: 0,
    };
    let mut job = Job::new(&players, &mut keywords)?;
    job.entries
        .insert(0, Entry::new(name, "a batched policy", start));
    let spec = job.take_run_spec(RunKind::Benchmark, rules.clone(), &players, &mut keywords)?;
    keywords.finish()?;
    check_without_playing(job.clone(), spec.clone(), progress)?;

    let setting = |name| read::<u64>(name, &settings.as_any().get_item(name)?);
    let games = setting("games")?;
    let seed = setting("seed")?;
    let slots = games.min(BATCH_GAMES) as usize;
    let placement = spec.placement.clone();
    let mut batch = Batch::of(policy.py(), slots, rules, placement, with_chances)?;
    let all_scripts = play_all(policy, &mut batch, games, seed, progress)?;
    scripts.get_or_init(|| all_scripts);
    job.play(RunKind::Benchmark, spec, progress)
        .map(Results::from)
}

/// Lets the policy play the games of a run with this seed.
fn play_all(
    policy: &Bound<'_, PyAny>,
    batch: &mut Batch,
    games: u64,
    seed: u64,
    progress: &Bound<'_, PyAny>,
) -> PyResult<Scripts> {
    let streams = Streams::players(seed);
    let mut scripts = Scripts::new();
    batch.seed(seed);
    for first in (1..=games).step_by(BATCH_GAMES as usize) {
        let numbers: Vec<u64> = (first..=games).take(BATCH_GAMES as usize).collect();
        for (slot, &number) in numbers.iter().enumerate() {
            batch.begin(slot, number);
        }
        let show = |ended: usize| progress.call1((first - 1 + ended as u64, games)).map(drop);
        let shots = play_batch(policy, batch, numbers.len(), show)?;
        for (number, shots) in numbers.into_iter().zip(shots) {
            scripts.insert(streams.game(number).bits(), shots);
        }
    }
    Ok(scripts)
}

/// A run that is stopped beforehand makes every check, and plays nothing.
fn check_without_playing(job: Job, spec: RunSpec, progress: &Bound<'_, PyAny>) -> PyResult<()> {
    job.run(progress, move |context| {
        let mut stopped = context.clone();
        stopped.stop = Stop::new();
        stopped.stop.stop();
        match bship_api::benchmark(&spec, &stopped) {
            Err(error) if error.kind() != ErrorKind::Interrupted => Err(error),
            _ => Ok(()),
        }
    })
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
