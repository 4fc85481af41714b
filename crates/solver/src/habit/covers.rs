//! The ways to put ships on all the hits, by beam search.

use std::cmp::Reverse;

use bship_core::{Cell, CellSet, MAX_SHIPS, Ship};

use super::Habit;
use crate::position::{Position, ShipKind, first_ship};

/// When covers must be dropped, each hit that one explains multiplies its priority by this. It is
/// about 1 ÷ the chance that the ships still to come would cover that hit.
const WORTH_OF_A_HIT: f64 = 8.0;

/// Ships on some or all of the hits, with their weight under a habit.
#[derive(Clone, Copy)]
pub(super) struct HabitCover {
    /// The ships in the order placed. Only the first `count` are in use.
    ships: [Ship; MAX_SHIPS],
    count: usize,
    /// A bit for each ship of the fleet that it lacks.
    pub(super) free: u32,
    pub(super) weight: f64,
    /// The weight, with [`WORTH_OF_A_HIT`] for each hit that it explains.
    priority: f64,
}

/// Lists the covers, and keeps the `beam_width` of highest priority after each hit. Sinkings are
/// covered first, since few placements explain them.
pub(super) fn list(
    habit: &Habit,
    position: &Position,
    kinds: &[ShipKind],
    beam_width: usize,
) -> Vec<HabitCover> {
    let filler = Ship::all(position.rules().board(), 1).next();
    let mut covers = vec![HabitCover {
        ships: [filler.expect("a board has a cell"); _],
        count: 0,
        free: kinds.iter().map(|kind| kind.ships).sum(),
        weight: 1.0,
        priority: 1.0,
    }];

    let hits = position.hits();
    let mut open = Vec::new();
    // The hits that all covers are known to explain.
    let mut settled = CellSet::new();
    for hit in position.sinkings().iter().chain(hits.iter()) {
        if settled.contains(hit) {
            continue;
        }

        open.clear();
        open.extend(covers.extract_if(.., |cover| !cover.explains(hit)));
        let free = open.iter().fold(0, |free, cover| free | cover.free);
        for kind in kinds.iter().filter(|kind| kind.ships & free != 0) {
            for ship in kind.placements.through(hit) {
                let struck = ship.cells().filter(|&cell| hits.contains(cell));
                let worth: f64 = struck.map(|_| WORTH_OF_A_HIT).product();
                for cover in &open {
                    if let Some(longer) = cover.with(habit, ship, kind.ships, worth) {
                        covers.push(longer);
                    }
                }
            }
        }

        if covers.len() > beam_width {
            covers.sort_by_cached_key(|cover| Reverse(cover.priority.to_bits()));
            covers.truncate(beam_width);
        }
        if let [only] = &covers[..]
            && let Some(latest) = only.ships().last()
        {
            settled.extend(latest.cells());
        }
    }
    covers
}

impl HabitCover {
    #[inline]
    pub(super) fn ships(&self) -> &[Ship] {
        &self.ships[..self.count]
    }

    /// Whether a ship lies on the hit. The latest ships are tried first, since the earliest are sunk
    /// and seldom have a hit that is still open.
    fn explains(&self, hit: Cell) -> bool {
        self.ships().iter().rev().any(|ship| ship.covers(hit))
    }

    /// This cover with one of the ships in `kind` on a placement. Returns `None` if all of them are
    /// placed, or if the result has no weight.
    #[inline]
    fn with(&self, habit: &Habit, ship: Ship, kind: u32, worth: f64) -> Option<HabitCover> {
        let twins = self.free & kind;
        if twins == 0 {
            return None;
        }

        let mut factor = f64::from(twins.count_ones()) * f64::from(habit.map(ship.length())[ship]);
        for &other in self.ships() {
            factor *= f64::from(habit.contact.between(ship, other));
        }
        if factor <= 0.0 || factor.is_nan() {
            return None;
        }

        let mut cover = *self;
        cover.ships[self.count] = ship;
        cover.count += 1;
        cover.free ^= first_ship(twins);
        cover.weight *= factor;
        cover.priority *= factor * worth;
        Some(cover)
    }
}
