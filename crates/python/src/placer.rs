//! A Python placer as an `Entry`.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use bship_core::{Entry, Layout, PastGame, Placer, Rng, Rules};
use pyo3::prelude::*;

use crate::call::Definition;
use crate::past_game::PyPastGame;
use crate::player::PythonPlayer;
use crate::supervisor::{KeptThread, Supervisor};

pub(crate) fn placer_entry(definition: &Definition<'_>, supervisor: &Arc<Supervisor>) -> Entry {
    let start = Arc::new(definition.start.clone().unbind());
    let supervisor = Arc::clone(supervisor);
    Entry::placer(&definition.name, "a Python placer", move |rules, _| {
        Ok(PythonPlacer {
            start: Arc::clone(&start),
            supervisor: Arc::clone(&supervisor),
            rules: rules.clone(),
            memory: None,
        })
    })
}

/// The layout that a fresh Python placer hides.
pub(crate) fn place_once(start: &Bound<'_, PyAny>, rules: &Rules, rng: &Rng) -> PyResult<Layout> {
    PythonPlayer::start(start, &BTreeMap::new())?.place(start.py(), rules, rng)
}

/// The run's own makes a Python object for each fleet. A match's clone keeps one that learns.
struct PythonPlacer {
    start: Arc<Py<PyAny>>,
    supervisor: Arc<Supervisor>,
    rules: Rules,
    /// Only a clone has any.
    memory: Option<Mutex<Option<PythonPlayer>>>,
}

impl Clone for PythonPlacer {
    fn clone(&self) -> PythonPlacer {
        PythonPlacer {
            start: Arc::clone(&self.start),
            supervisor: Arc::clone(&self.supervisor),
            rules: self.rules.clone(),
            memory: Some(Mutex::new(None)),
        }
    }
}

impl PythonPlacer {
    /// Runs Python code on the object that it has kept, or else on a fresh one.
    fn call<T>(&self, code: impl FnOnce(Python<'_>, &mut PythonPlayer) -> PyResult<T>) -> T {
        self.supervisor.call(|py| {
            let thread = KeptThread::new(py, &self.supervisor);
            let result = self.with_player(py, code);
            thread.release(());
            result
        })
    }

    fn with_player<T>(
        &self,
        py: Python<'_>,
        code: impl FnOnce(Python<'_>, &mut PythonPlayer) -> PyResult<T>,
    ) -> PyResult<T> {
        let mut player = match self.swap_memory(None) {
            Some(player) => player,
            None => PythonPlayer::start(self.start.bind(py), &BTreeMap::new())?,
        };
        let result = code(py, &mut player)?;
        if player.learns() {
            self.swap_memory(Some(player));
        }
        Ok(result)
    }

    fn swap_memory(&self, player: Option<PythonPlayer>) -> Option<PythonPlayer> {
        let memory = self.memory.as_ref()?;
        let mut kept = memory.lock().unwrap_or_else(PoisonError::into_inner);
        std::mem::replace(&mut kept, player)
    }
}

impl Placer for PythonPlacer {
    fn place(&self, rng: &mut Rng) -> Layout {
        self.call(|py, player| player.place(py, &self.rules, rng))
    }

    fn learn(&mut self, game: &PastGame<'_>) {
        self.call(|py, player| player.learn(py, PyPastGame::new(game, game.other_board())));
    }
}
