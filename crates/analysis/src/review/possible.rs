//! Whether a shot could have hit: whether some layout that fits the answers has a ship on its cell.

use bship_core::{Cell, Ship, conflict};
use bship_solver::Position;

use crate::Replay;

/// The placements that the search for one shot may look at: about a fiftieth of a second.
const BUDGET: usize = 2_000_000;

/// For each shot, whether it could not have hit. It is `None` where the search gave up.
pub(super) fn impossible_shots(replay: &Replay) -> impl Iterator<Item = Option<bool>> {
    let fleet = replay.game.layout().ships();
    let mut position = Position::new(replay.game.view().rules());
    replay.steps.iter().map(move |step| {
        position.catch_up(&step.before);
        let cell = step.shot.cell();
        if step.shot.is_repeat() {
            return Some(true);
        }
        if step.shot.is_hit() || one_ship_moves_onto(cell, fleet, &position) {
            return Some(false);
        }
        let is_possible = position.may_have_ship_on(cell, BUDGET)?;
        Some(!is_possible)
    })
}

/// Whether the true fleet still fits with one ship moved onto the cell, which settles most shots.
fn one_ship_moves_onto(cell: Cell, fleet: &[Ship], position: &Position) -> bool {
    let touching = position.rules().touching();
    for (&old, placements) in fleet.iter().zip(position.ships()) {
        let hits = old.cells().filter(|&part| position.hits().contains(part));
        let others = fleet.iter().filter(|&&other| other != old);
        for new in placements.through(cell) {
            let keeps_its_hits = hits.clone().all(|hit| new.covers(hit));
            if keeps_its_hits && !others.clone().any(|&other| conflict(new, other, touching)) {
                return true;
            }
        }
    }
    false
}
