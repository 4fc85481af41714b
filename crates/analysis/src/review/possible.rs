//! Whether a shot could have hit: whether some layout that fits the answers has a ship on its cell.

use bship_core::{Cell, Ship, conflict};
use bship_solver::Position;

use crate::Replay;

/// The placements that the search for one shot may look at: about a fiftieth of a second.
const BUDGET: usize = 2_000_000;

/// For each shot; `None` where the search gave up.
pub(super) fn impossible_shots(replay: &Replay) -> impl Iterator<Item = Option<bool>> {
    let fleet = replay.game.layout().ships();
    let mut position = Position::new(replay.game.view().rules());
    replay.steps.iter().map(move |step| {
        position.catch_up(&step.before);
        match step.shot.cell() {
            _ if step.shot.is_repeat() => Some(true),
            cell if step.shot.is_hit() || one_ship_moves_onto(cell, fleet, &position) => {
                Some(false)
            }
            cell => position.may_have_ship_on(cell, BUDGET).map(|may| !may),
        }
    })
}

/// Whether the true fleet still fits with one ship moved onto the cell, which settles most shots.
fn one_ship_moves_onto(cell: Cell, fleet: &[Ship], position: &Position) -> bool {
    let touching = position.rules().touching();
    (fleet.iter().zip(position.ships())).any(|(&old, placements)| {
        let hits = old.cells().filter(|&it| position.hits().contains(it));
        placements.through(cell).any(|new| {
            hits.clone().all(|hit| new.covers(hit))
                && (fleet.iter()).all(|&other| other == old || !conflict(new, other, touching))
        })
    })
}
