//! Within a salvo, a player supposes that each of its shots that is likelier to miss does so.
//! Without that a salvo would be spent on neighbouring cells, which mostly find the same ship.

use bship_core::{Cell, Shot, Turns, View, miss};
use bship_solver::Position;

/// The miss to suppose for a shot just chosen, if any. `chance` gives its chance of a hit, and is
/// called only in a salvo.
pub(crate) fn supposed_miss(view: &View, cell: Cell, chance: impl FnOnce() -> f64) -> Option<Shot> {
    if view.rules().turns() == Turns::Salvo && chance() < 0.5 {
        Some(miss(cell))
    } else {
        None
    }
}

/// The position with the misses supposed for all of the pending shots at once.
pub(crate) fn with_supposed_misses(
    position: &Position,
    pending: &[Cell],
    chance: impl Fn(Cell) -> f64,
) -> Position {
    let mut supposed = position.clone();
    for &cell in pending {
        if chance(cell) < 0.5 {
            supposed.record(miss(cell));
        }
    }
    supposed
}
