//! Works out which ships and hits the announced sinkings account for, without guessing.

use super::View;
use crate::cell::Cell;
use crate::cell_set::CellSet;
use crate::mask::zone;
use crate::rules::Rules;
use crate::ship::{Ship, ships_through};
use crate::shot::Shot;

/// The ships and hits that no sinking accounts for yet, updated hit by hit.
#[derive(Clone)]
pub struct Sinkings {
    pub(super) afloat: Vec<usize>,
    pub(super) unexplained: CellSet,
}

impl Sinkings {
    /// The state before the first shot.
    pub fn new(rules: &Rules) -> Sinkings {
        Sinkings {
            afloat: rules.fleet().to_vec(),
            unexplained: CellSet::new(),
        }
    }

    /// The state after all of a view's shots.
    pub(super) fn of(view: &View) -> Sinkings {
        let mut sinkings = Sinkings::new(&view.rules);
        for &shot in view.shots() {
            if shot.is_hit() {
                sinkings.add(view, shot);
            }
        }
        sinkings
    }

    /// Takes the view's next hit. If it is a sinking, returns the hits that it explains, which are
    /// the cells that all possible placements of the sunk ship share.
    #[inline]
    pub fn add(&mut self, view: &View, hit: Shot) -> Option<CellSet> {
        self.unexplained.insert(hit.cell());
        if !hit.is_sunk() {
            return None;
        }
        self.explain(view, hit)
    }

    fn explain(&mut self, view: &View, sinking: Shot) -> Option<CellSet> {
        let possible = self.possible_placements(view, sinking);
        let first = possible.first()?;

        let shared: CellSet = first
            .cells()
            .filter(|&cell| possible.iter().all(|ship| ship.covers(cell)))
            .collect();
        for cell in shared.iter() {
            self.unexplained.remove(cell);
        }

        let length = first.length();
        if possible.iter().all(|ship| ship.length() == length)
            && let Some(index) = self.afloat.iter().position(|&afloat| afloat == length)
        {
            self.afloat.remove(index);
        }
        Some(shared)
    }

    /// Every placement that the sunk ship could have had.
    fn possible_placements(&self, view: &View, sinking: Shot) -> Vec<Ship> {
        let mut possible = Vec::new();
        for (index, &length) in self.afloat.iter().enumerate() {
            let is_ruled_out = sinking.ship_length().is_some_and(|told| told != length);
            if is_ruled_out || self.afloat[..index].contains(&length) {
                continue;
            }
            for ship in ships_through(view.rules.board(), length, sinking.cell()) {
                if self.could_have_sunk(view, sinking, ship) {
                    possible.push(ship);
                }
            }
        }
        possible
    }

    fn could_have_sunk(&self, view: &View, sinking: Shot, ship: Ship) -> bool {
        if !ship.cells().all(|cell| self.unexplained.contains(cell))
            || sinking.sunk_ship().is_some_and(|told| told != ship)
        {
            return false;
        }
        // No other ship can lie in its zone, so every hit there must be its own.
        zone(
            view.rules.board(),
            view.rules.touching(),
            ship.start(),
            ship.end(),
        )
        .filter(|&cell| view.hits.contains(cell))
        .all(|cell| ship.covers(cell) && names_same_ship(view, sinking, cell))
    }
}

/// Whether the hit on this cell named the same ship as the sinking, under rules that name ships.
fn names_same_ship(view: &View, sinking: Shot, cell: Cell) -> bool {
    let mut hits_there = view.shots().iter().filter(|hit| hit.cell() == cell);
    sinking.ship_index().is_none() || hits_there.all(|hit| hit.ship_index() == sinking.ship_index())
}
