//! Every placement of every ship as bit masks, and those of them that a position leaves.

use std::cmp::Reverse;

use bship_core::{
    Board, MAX_SIDE, Mask, PlacementMask, PlacementTable, Rules, Touching, bits, distinct_lengths,
};

use crate::placements::{DIRECTIONS, Placements, slot};
use crate::position::{Position, ShipKind};

/// A placement's index in [`PlacementMasks::all`].
pub(super) type PlacementId = u16;

/// A placement with no cells, for a partial layout that gains no ship in some step.
pub(super) const NO_PLACEMENT: PlacementId = 0;

/// The masks of every placement under one set of rules. They are those of core's [`PlacementTable`],
/// laid out by start cell, so that an id follows from a [`Placements`] bit and sums by id can be spread
/// over the cells with shifts.
pub(super) struct PlacementMasks<const WORDS: usize> {
    pub(super) board: Board,
    pub(super) may_touch: bool,
    /// For each of the fleet's lengths and each direction, a placement for each start cell in reading
    /// order. It is empty where the ship would not fit.
    pub(super) all: Vec<PlacementMask<WORDS>>,
    /// The id of the first placement of each length, or 0 for a length that the fleet lacks.
    pub(super) first: [usize; MAX_SIDE + 1],
}

impl<const WORDS: usize> PlacementMasks<WORDS> {
    pub(super) fn new(rules: &Rules) -> Self {
        let board = rules.board();

        let mut all = vec![PlacementMask::default()];
        let mut first = [0; _];
        for length in distinct_lengths(rules) {
            first[length] = all.len();
            all.resize(all.len() + 2 * board.area(), PlacementMask::default());
            for (ship, mask) in PlacementTable::new(board, rules.touching(), length).iter() {
                all[first[length] + slot(board, ship)] = mask;
            }
        }

        PlacementMasks {
            board,
            may_touch: rules.touching() == Touching::Any,
            all,
            first,
        }
    }

    #[inline]
    pub(super) fn get(&self, id: PlacementId) -> &PlacementMask<WORDS> {
        &self.all[usize::from(id)]
    }

    /// Each length that the fleet has, with the id of its first placement.
    pub(super) fn lengths(&self) -> impl Iterator<Item = (usize, usize)> {
        self.first
            .into_iter()
            .enumerate()
            .filter(|&(_, first)| first > 0)
    }

    /// Visits the id of each placement in a set, in ascending order.
    #[inline]
    fn for_each_id(&self, placements: &Placements, mut visit: impl FnMut(PlacementId)) {
        let mut first = self.first[placements.length()];
        for direction in DIRECTIONS {
            for &starts in &placements.starts(direction)[..self.board.rows()] {
                for column in bits(starts) {
                    visit((first + column) as PlacementId);
                }
                first += self.board.columns();
            }
        }
    }
}

/// The placements that are left to one kind of ship.
pub(super) struct KindPlacements {
    /// A bit for each ship of the kind, by its index in the fleet.
    pub(super) ships: u32,
    /// The placements that neither cover a hit nor lie too near one.
    pub(super) free: Vec<PlacementId>,
    /// The placements that cover hits and lie too near no other.
    pub(super) on_hits: Vec<PlacementId>,
}

impl KindPlacements {
    /// Every kind of a position. The longest come first, since they are the hardest to fit in later.
    pub(super) fn all<const WORDS: usize>(
        masks: &PlacementMasks<WORDS>,
        position: &Position,
    ) -> Vec<KindPlacements> {
        let hits = position.masks().hits;
        let mut kinds: Vec<ShipKind> = position.kinds().collect();
        kinds.sort_by_key(|kind| Reverse(kind.placements.length()));
        kinds
            .into_iter()
            .map(|kind| KindPlacements::new(masks, kind, hits))
            .collect()
    }

    fn new<const WORDS: usize>(
        masks: &PlacementMasks<WORDS>,
        kind: ShipKind,
        hits: Mask<WORDS>,
    ) -> KindPlacements {
        let mut free = Vec::with_capacity(2 * masks.board.area());
        let mut on_hits = Vec::with_capacity(2 * masks.board.area());
        masks.for_each_id(kind.placements, |id| {
            let PlacementMask { body, zone } = masks.get(id);
            if !zone.meets(&hits) {
                free.push(id);
            } else if *zone & hits == *body & hits {
                on_hits.push(id);
            }
        });
        KindPlacements {
            ships: kind.ships,
            free,
            on_hits,
        }
    }
}
