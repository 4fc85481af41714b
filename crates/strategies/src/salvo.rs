//! Within a salvo, a player supposes that each of its shots that is likelier to miss does so.
//! Without that a salvo would be spent on neighbouring cells, which mostly find the same ship.

use bship_core::{Cell, Shot, Turns, View, miss};
use bship_solver::Position;

/// The miss to suppose for a shot just chosen, if any.
pub(crate) fn supposed_miss(view: &View, cell: Cell, chance: impl FnOnce() -> f64) -> Option<Shot> {
    (view.rules().turns() == Turns::Salvo && chance() < 0.5).then(|| miss(cell))
}

/// The position with the misses supposed for all of the pending shots at once.
pub(crate) fn with_supposed_misses(
    position: &Position,
    pending: &[Cell],
    chance: impl Fn(Cell) -> f64,
) -> Position {
    let mut supposed = position.clone();
    let misses = pending.iter().filter(|&&cell| chance(cell) < 0.5);
    misses.for_each(|&cell| supposed.record(miss(cell)));
    supposed
}
