//! A built-in strategy, asked for a shot by a Python one.

use std::cell::RefCell;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use bship_core::{Cell, Error, Factory, Fault, Player, Result, Rng, Rules, Strategy};
use pyo3::prelude::*;

use crate::arguments::{exception, value_error};
use crate::cell::{PyCell, interned};
use crate::rng::PyRng;
use crate::view::{History, PyView};

/// Each prepared player may hold a solver's cache, so few are kept.
const MAX_PREPARED: usize = 4;

type BoxedStrategy<'a> = Box<dyn Strategy + 'a>;

self_cell::self_cell!(
    /// A strategy together with the player that it borrows from.
    struct OwnedStrategy {
        owner: Player,
        #[not_covariant]
        dependent: BoxedStrategy,
    }
);

/// A built-in strategy in the middle of a game.
struct Playing {
    /// It is gone once Python has dropped the game's last view.
    game: Weak<History>,
    label: String,
    strategy: OwnedStrategy,
}

struct Prepared {
    label: String,
    rules: Rules,
    player: Player,
}

thread_local! {
    /// A strategy is not `Send`, as a Python object must be, so it is kept here between shots.
    static PLAYING: RefCell<Vec<Playing>> = const { RefCell::new(Vec::new()) };
}

/// Preparing can take far longer than a game, so the players that were used last are kept.
fn prepared(label: &str, rules: &Rules) -> Result<Player> {
    static CACHE: Mutex<Vec<Prepared>> = Mutex::new(Vec::new());
    let mut cache = CACHE.lock().unwrap_or_else(PoisonError::into_inner);
    let cached = cache
        .iter()
        .position(|prepared| prepared.label == label && prepared.rules == *rules);
    let prepared = match cached {
        Some(index) => cache.remove(index),
        None => Prepared {
            label: label.to_owned(),
            rules: rules.clone(),
            player: bship_bench::built_in(label, rules)?,
        },
    };

    let player = prepared.player.clone();
    cache.insert(0, prepared);
    cache.truncate(MAX_PREPARED);
    Ok(player)
}

/// Takes out the strategy that has been playing this view's game, or else starts one.
fn take_playing(label: &str, asked: &PyView) -> Result<Playing> {
    let game = Arc::downgrade(&asked.history);
    let found = PLAYING.with_borrow_mut(|all| {
        all.retain(|playing| playing.game.strong_count() > 0);
        let index = all
            .iter()
            .position(|playing| playing.game.ptr_eq(&game) && playing.label == label)?;
        Some(all.swap_remove(index))
    });
    if let Some(playing) = found {
        return Ok(playing);
    }

    let player = prepared(label, asked.view.rules())?;
    Ok(Playing {
        game,
        label: label.to_owned(),
        strategy: OwnedStrategy::new(player, |player| Box::new(player.start())),
    })
}

fn shoot(label: &str, asked: &PyView, rng: &mut Rng) -> Result<Cell> {
    let mut playing = take_playing(label, asked)?;
    let owned = &mut playing.strategy;
    let cell =
        Fault::catch(|| owned.with_dependent_mut(|_, strategy| strategy.shoot(&asked.view, rng)))
            .map_err(|fault| Error::input(format!("{label} cannot play this view: it {fault}")))?;
    PLAYING.with_borrow_mut(|all| all.push(playing));
    Ok(cell)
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
    let py = rng.py();
    let mut stream = rng.try_borrow()?.0.clone();
    let cell = py.detach(|| shoot(label, view, &mut stream));
    rng.try_borrow_mut()?.0 = stream;
    interned(py, cell.map_err(exception)?)
}
