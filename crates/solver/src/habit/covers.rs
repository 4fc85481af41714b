//! The ways to put ships on all the hits, by beam search.

use std::cmp::Reverse;

use bship_core::{Cell, CellSet, MAX_SHIPS, Ship};

use super::Habit;
use crate::placements::Placements;
use crate::position::Position;

/// When covers must be dropped, one that has explained a further hit counts so many times more.
/// It is about 1 ÷ the chance that the ships still to come would cover that hit.
const WORTH_OF_A_HIT: f64 = 8.0;

#[derive(Clone, Copy)]
pub(super) struct Cover {
    /// Only the first `count` mean anything.
    ships: [Ship; MAX_SHIPS],
    count: usize,
    /// A bit for each ship of the fleet that it lacks.
    pub(super) free: u32,
    pub(super) weight: f64,
    /// The weight, with [`WORTH_OF_A_HIT`] for each hit that it explains.
    promise: f64,
}

/// All covers, or the most promising `most` at each hit. Sinkings come first, since they have few
/// readings.
pub(super) fn list(
    habit: &Habit,
    position: &Position,
    kinds: &[(&Placements, u32)],
    most: usize,
) -> Vec<Cover> {
    let filler = Ship::all(position.rules().board(), 1).next();
    let mut covers = vec![Cover {
        ships: [filler.expect("a board has a cell"); _],
        count: 0,
        free: kinds.iter().map(|(_, ships)| ships).sum(),
        weight: 1.0,
        promise: 1.0,
    }];
    let (mut open, hits) = (Vec::new(), position.hits());
    // The hits that all covers are known to explain.
    let mut settled = CellSet::new();
    for hit in position.sinkings().iter().chain(hits.iter()) {
        if settled.contains(hit) {
            continue;
        }
        open.clear();
        open.extend(covers.extract_if(.., |it| !it.explains(hit)));
        let free = open.iter().fold(0, |free, cover| free | cover.free);
        for &(places, kind) in kinds.iter().filter(|(_, kind)| kind & free != 0) {
            for ship in places.through(hit) {
                let struck = ship.cells().filter(|&cell| hits.contains(cell));
                let worth: f64 = struck.map(|_| WORTH_OF_A_HIT).product();
                covers.extend((open.iter()).filter_map(|it| it.with(habit, ship, kind, worth)));
            }
        }
        if covers.len() > most {
            covers.sort_by_cached_key(|cover| Reverse(cover.promise.to_bits()));
            covers.truncate(most);
        }
        if let [only] = &covers[..] {
            settled.extend(
                only.ships()
                    .last()
                    .into_iter()
                    .flat_map(|ship| ship.cells()),
            );
        }
    }
    covers
}

impl Cover {
    #[inline]
    pub(super) fn ships(&self) -> &[Ship] {
        &self.ships[..self.count]
    }

    /// The latest ships come first, since the sunk ones seldom have a hit that is still open.
    fn explains(&self, hit: Cell) -> bool {
        self.ships().iter().rev().any(|ship| ship.covers(hit))
    }

    /// With one of a kind's ships on this placement. The first stands for them all.
    #[inline]
    fn with(&self, habit: &Habit, ship: Ship, kind: u32, worth: f64) -> Option<Cover> {
        let twins = Some(self.free & kind).filter(|&twins| twins != 0)?;
        let mut factor = f64::from(twins.count_ones()) * f64::from(habit.map(ship.length())[ship]);
        for &other in self.ships() {
            factor *= f64::from(habit.contact.between(ship, other));
        }
        (factor > 0.0).then(|| {
            let mut cover = *self;
            cover.ships[self.count] = ship;
            cover.count += 1;
            cover.free ^= twins & twins.wrapping_neg();
            cover.weight *= factor;
            cover.promise *= factor * worth;
            cover
        })
    }
}
