//! A built-in strategy, asked for a shot by a Python one.

use std::cell::RefCell;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use bship_core::{Cell, Error, Factory, Fault, Player, Result, Rng, Rules, Strategy};
use pyo3::prelude::*;

use crate::arguments::{exception, value_error};
use crate::cell::{PyCell, interned};
use crate::rng::PyRng;
use crate::view::{History, PyView};

/// Each may hold a solver's cache, so few are kept.
const KEPT_PLAYERS: usize = 4;

type Started<'a> = Box<dyn Strategy + 'a>;

self_cell::self_cell!(
    struct Playing {
        owner: Player,
        #[not_covariant]
        dependent: Started,
    }
);

thread_local! {
    /// A strategy remembers its game and may not leave its thread, as a Python object may.
    static PLAYING: RefCell<Vec<(Weak<History>, String, Playing)>> = const { RefCell::new(Vec::new()) };
}

/// Preparing can take far longer than a game, so the latest are kept.
fn prepared(label: &str, rules: &Rules) -> Result<Player> {
    static KEPT: Mutex<Vec<(String, Rules, Player)>> = Mutex::new(Vec::new());
    let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    let player = match kept.iter().position(|it| it.0 == label && it.1 == *rules) {
        Some(place) => kept.remove(place).2,
        None => bship_bench::built_in(label, rules)?,
    };
    kept.truncate(KEPT_PLAYERS - 1);
    kept.insert(0, (label.to_owned(), rules.clone(), player.clone()));
    Ok(player)
}

fn shoot(label: &str, asked: &PyView, rng: &mut Rng) -> Result<Cell> {
    let (view, game) = (&asked.view, Arc::downgrade(&asked.history));
    PLAYING.with_borrow_mut(|all| {
        all.retain(|(game, ..)| game.strong_count() > 0);
        let mut playing = match all
            .iter()
            .position(|it| it.0.ptr_eq(&game) && it.1 == label)
        {
            Some(place) => all.swap_remove(place).2,
            None => Playing::new(prepared(label, view.rules())?, |it| Box::new(it.start())),
        };
        let cell = Fault::catch(|| playing.with_dependent_mut(|_, it| it.shoot(view, rng)));
        let cell = cell
            .map_err(|fault| Error::input(format!("{label} cannot play this view: it {fault}")))?;
        all.push((game, label.to_owned(), playing));
        Ok(cell)
    })
}

/// The shot that a built-in strategy would choose.
#[pyfunction]
pub(crate) fn ask_built_in(
    label: &str,
    view: &PyView,
    rng: &Bound<'_, PyRng>,
) -> PyResult<&'static Py<PyCell>> {
    if view.view.unshot().is_empty() {
        return Err(value_error("every cell has been shot"));
    }
    let (py, mut stream) = (rng.py(), rng.try_borrow()?.0.clone());
    let cell = py.detach(|| shoot(label, view, &mut stream));
    rng.try_borrow_mut()?.0 = stream;
    interned(py, cell.map_err(exception)?)
}
