//! A Python strategy as an `Entry`, which the engine plays like any other.

use std::collections::BTreeMap;
use std::sync::Arc;

use bship_core::{Cell, Entry, Factory, Fault, Game, Layout, PastGame, Rng, Rules, Strategy, View};
use pyo3::prelude::*;

use crate::call::{DeclaredOption, Definition};
use crate::packing::unpack_cells;
use crate::past_game::PyPastGame;
use crate::player::PythonPlayer;
use crate::rng::PyRng;
use crate::rules::PyRules;
use crate::shutdown::call_or_hang;
use crate::supervisor::{KeptThread, Supervisor};

pub(crate) fn strategy_entry(definition: &Definition<'_>, supervisor: &Arc<Supervisor>) -> Entry {
    let shared = Arc::new(Shared {
        start: definition.start.clone().unbind(),
        play_game: definition.play_game.clone().map(Bound::unbind),
        may_place: definition.may_place,
        supervisor: Arc::clone(supervisor),
    });
    let keys: Vec<String> = definition.options.iter().map(key_of).collect();
    let entry = Entry::prepared(
        &definition.name,
        "a Python strategy",
        move |rules, given| {
            let values = keys.iter().map(|key| given.choice(key).to_owned());
            Ok(PythonFactory {
                shared: Arc::clone(&shared),
                rules: rules.clone(),
                options: keys.iter().cloned().zip(values).collect(),
            })
        },
    );
    definition.options.iter().fold(entry, declare)
}

fn key_of(option: &DeclaredOption) -> String {
    match option {
        DeclaredOption::Choice(key, ..)
        | DeclaredOption::Whole(key, ..)
        | DeclaredOption::Decimal(key, ..) => key.clone(),
    }
}

fn declare(entry: Entry, option: &DeclaredOption) -> Entry {
    const DESCRIPTION: &str = "an argument";
    match *option {
        DeclaredOption::Choice(ref key, ref words) => {
            let words: Vec<&str> = words.iter().map(String::as_str).collect();
            entry.choice_option(key, DESCRIPTION, &words)
        }
        DeclaredOption::Whole(ref key, default, low, high) => {
            entry.number_option(key, DESCRIPTION, default, low..=high)
        }
        DeclaredOption::Decimal(ref key, default, low, high) => {
            entry.decimal_option(key, DESCRIPTION, default, low..=high)
        }
    }
}

/// What a strategy has under any rules and options.
struct Shared {
    start: Py<PyAny>,
    /// Plays a whole game in a worker process.
    play_game: Option<Py<PyAny>>,
    may_place: bool,
    supervisor: Arc<Supervisor>,
}

struct PythonFactory {
    shared: Arc<Shared>,
    rules: Rules,
    options: BTreeMap<String, String>,
}

impl Factory for PythonFactory {
    fn start(&self) -> impl Strategy {
        PythonStrategy {
            factory: self,
            player: None,
            thread: None,
        }
    }

    fn may_hide_own_fleet(&self) -> bool {
        self.shared.may_place
    }

    fn play_elsewhere(&self, game: &mut Game, rng: &Rng) -> Option<Result<(), Fault>> {
        let play_game = self.shared.play_game.as_ref()?;
        Some(self.shared.supervisor.call(|py| {
            let rules = PyRules(self.rules.clone());
            let layout = game.layout().to_string();
            let arguments = (&self.options, rules, layout, PyRng(rng.clone()));
            let (cells, exception): (Vec<u8>, Option<Bound<'_, PyAny>>) =
                call_or_hang(play_game.bind(py), arguments)?.extract()?;

            for cell in unpack_cells(&cells)? {
                if let Err(fault) = game.shoot(cell) {
                    return Ok(Err(fault));
                }
            }
            match exception {
                Some(exception) => Err(PyErr::from_value(exception)),
                None => Ok(Ok(())),
            }
        }))
    }
}

/// It makes its Python objects at the first call, where an exception can be handled.
struct PythonStrategy<'a> {
    factory: &'a PythonFactory,
    player: Option<PythonPlayer>,
    thread: Option<KeptThread>,
}

impl PythonStrategy<'_> {
    fn call<T>(&mut self, code: impl FnOnce(Python<'_>, &mut PythonPlayer) -> PyResult<T>) -> T {
        let PythonFactory {
            shared, options, ..
        } = self.factory;
        shared.supervisor.call(|py| {
            self.thread
                .get_or_insert_with(|| KeptThread::new(py, &shared.supervisor));
            let player = match &mut self.player {
                Some(player) => player,
                none => none.insert(PythonPlayer::start(shared.start.bind(py), options)?),
            };
            code(py, player)
        })
    }
}

impl Strategy for PythonStrategy<'_> {
    fn shoot(&mut self, view: &View, rng: &mut Rng) -> Cell {
        self.call(|py, player| player.shoot(py, view, rng))
    }

    fn learn(&mut self, game: &PastGame<'_>) -> bool {
        self.call(|py, player| player.learn(py, PyPastGame::new(game, game.other_board())))
    }

    fn hide_own_fleet(&mut self, rng: &mut Rng) -> Option<Layout> {
        let rules = &self.factory.rules;
        self.call(|py, player| {
            if !player.places() {
                return Ok(None);
            }
            player.place(py, rules, rng).map(Some)
        })
    }
}

impl Drop for PythonStrategy<'_> {
    fn drop(&mut self) {
        if let Some(thread) = self.thread.take() {
            thread.release(self.player.take());
        }
    }
}
