//! Every placement of every ship as bit masks, and those of them that a position leaves.

use std::cmp::Reverse;

use bship_core::{Board, MAX_SIDE, Mask, PlacementMask, Rules, Ship, Touching, bits};

use crate::placements::{DIRECTIONS, Placements};
use crate::position::Position;

/// A placement's place in [`PlacementMasks::all`].
pub(super) type PlacementId = u16;

/// A placement with no cells, for a partial layout that gains no ship in some step.
pub(super) const NO_PLACEMENT: PlacementId = 0;

pub(super) struct PlacementMasks<const WORDS: usize> {
    pub(super) board: Board,
    pub(super) may_touch: bool,
    /// For each of the fleet's lengths and each direction, a placement for each start cell in reading
    /// order. It is empty where the ship would not fit.
    pub(super) all: Vec<PlacementMask<WORDS>>,
    /// The first placement of each length; 0 for one that the fleet lacks.
    pub(super) first: [usize; MAX_SIDE + 1],
}

impl<const WORDS: usize> PlacementMasks<WORDS> {
    pub(super) fn new(rules: &Rules) -> Self {
        let (board, mut all, mut first) = (rules.board(), vec![PlacementMask::default()], [0; _]);
        let mask = |ship| PlacementMask::new(board, rules.touching(), ship);
        for length in (1..=MAX_SIDE).filter(|length| rules.fleet().contains(length)) {
            first[length] = all.len();
            for direction in DIRECTIONS {
                let ships = board
                    .cells()
                    .map(|start| Ship::new(board, start, direction, length));
                all.extend(ships.map(|ship| ship.map(mask).unwrap_or_default()));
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

    #[inline]
    fn each(&self, placements: &Placements, mut visit: impl FnMut(PlacementId)) {
        let mut first = self.first[placements.length()];
        for direction in DIRECTIONS {
            for &starts in &placements.starts(direction)[..self.board.rows()] {
                bits(starts).for_each(|column| visit((first + column) as PlacementId));
                first += self.board.columns();
            }
        }
    }
}

/// Ships that the shots do not tell apart, and the places that are left to them.
pub(super) struct Kind {
    /// A bit for each of them, by its place in the fleet.
    pub(super) ships: u32,
    /// The places that neither cover a hit nor lie too near one.
    pub(super) free: Vec<PlacementId>,
    /// The places that cover hits and lie too near no other.
    pub(super) on_hits: Vec<PlacementId>,
}

impl Kind {
    /// The longest first, since those are the hardest to fit in later.
    pub(super) fn all<const WORDS: usize>(
        masks: &PlacementMasks<WORDS>,
        position: &Position,
    ) -> Vec<Kind> {
        let hits = Mask::of(masks.board, position.hits().iter());
        let mut groups: Vec<_> = position.kinds().collect();
        groups.sort_by_key(|(placements, _)| Reverse(placements.length()));
        let kind = |(placements, ships)| {
            let mut free = Vec::with_capacity(2 * masks.board.area());
            let mut on_hits = Vec::with_capacity(2 * masks.board.area());
            masks.each(placements, |id| {
                let PlacementMask { body, zone } = masks.get(id);
                if !zone.meets(&hits) {
                    free.push(id);
                } else if *zone & hits == *body & hits {
                    on_hits.push(id);
                }
            });
            Kind {
                ships,
                free,
                on_hits,
            }
        };
        groups.into_iter().map(kind).collect()
    }
}
