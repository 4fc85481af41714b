//! Every place for every ship as bit masks, and those of them that a position leaves.

use std::cmp::Reverse;
use std::iter::successors;

use bship_core::{Board, Cell, Direction, MAX_SIDE, Rules, Ship, Touching, conflict};

use crate::placements::{DIRECTIONS, Placements};
use crate::position::Position;

/// A set of cells in reading order.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Mask<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Mask<WORDS> {
    pub(super) const EMPTY: Self = Mask([0; WORDS]);

    fn of(board: Board, cells: impl Iterator<Item = Cell>) -> Self {
        let mut mask = Self::EMPTY;
        for bit in cells.map(|cell| index_of(board, cell)) {
            mask.0[bit / 64] |= 1 << (bit % 64);
        }
        mask
    }

    #[inline]
    pub(super) fn word(&self, index: usize) -> u64 {
        self.0[index]
    }

    #[inline]
    pub(super) fn contains(&self, index: usize) -> bool {
        self.0[index / 64] >> (index % 64) & 1 == 1
    }

    #[inline]
    pub(super) fn with(&self, other: &Self) -> Self {
        Mask(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }

    #[inline]
    fn within(&self, other: &Self) -> Self {
        Mask(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }

    #[inline]
    pub(super) fn meets(&self, other: &Self) -> bool {
        (0..WORDS).fold(0, |shared, word| shared | self.0[word] & other.0[word]) != 0
    }
}

/// The places of a word's bits, from the lowest.
#[inline]
pub(super) fn bits(word: u32) -> impl Iterator<Item = usize> {
    let left = successors(Some(word), |left| Some(left & left.wrapping_sub(1)));
    left.take_while(|&left| left != 0)
        .map(|left| left.trailing_zeros() as usize)
}

/// A cell's place in reading order.
#[inline]
pub(super) fn index_of(board: Board, cell: Cell) -> usize {
    cell.row() * board.columns() + cell.column()
}

/// One place for a ship.
pub(super) struct Berth<const WORDS: usize> {
    pub(super) body: Mask<WORDS>,
    /// The cells that it denies to other ships, its own among them.
    pub(super) zone: Mask<WORDS>,
}

/// A berth's place in [`Berths::all`].
pub(super) type BerthId = u16;

/// A berth with no cells, for a partial layout that gains no ship in some step.
pub(super) const NO_BERTH: BerthId = 0;

pub(super) struct Berths<const WORDS: usize> {
    pub(super) board: Board,
    pub(super) may_touch: bool,
    /// For each of the fleet's lengths and each direction, a berth for each start cell in reading
    /// order. It is empty where the ship would not fit.
    pub(super) all: Vec<Berth<WORDS>>,
    /// The first berth of each length; 0 for one that the fleet lacks.
    first: [usize; MAX_SIDE + 1],
}

impl<const WORDS: usize> Berth<WORDS> {
    const EMPTY: Self = Berth {
        body: Mask::EMPTY,
        zone: Mask::EMPTY,
    };

    fn new(rules: &Rules, ship: Ship) -> Self {
        let (board, start, end) = (rules.board(), ship.start(), ship.end());
        let columns = start.column().saturating_sub(1)..=end.column() + 1;
        let around = (start.row().saturating_sub(1)..=end.row() + 1)
            .flat_map(|row| columns.clone().map(move |column| Cell::new(column, row)));
        let denied = around.filter(|&cell| {
            let speck = Ship::new(board, cell, Direction::Across, 1);
            speck.is_some_and(|speck| conflict(ship, speck, rules.touching()))
        });
        Berth {
            body: Mask::of(board, ship.cells()),
            zone: Mask::of(board, denied),
        }
    }
}

impl<const WORDS: usize> Berths<WORDS> {
    pub(super) fn new(rules: &Rules) -> Self {
        let (board, mut all, mut first) = (rules.board(), vec![Berth::EMPTY], [0; _]);
        for length in (1..=MAX_SIDE).filter(|length| rules.fleet().contains(length)) {
            first[length] = all.len();
            for direction in DIRECTIONS {
                let ships = board
                    .cells()
                    .map(|start| Ship::new(board, start, direction, length));
                all.extend(ships.map(|ship| ship.map_or(Berth::EMPTY, |it| Berth::new(rules, it))));
            }
        }
        Berths {
            board,
            may_touch: rules.touching() == Touching::Any,
            all,
            first,
        }
    }

    #[inline]
    pub(super) fn get(&self, id: BerthId) -> &Berth<WORDS> {
        &self.all[usize::from(id)]
    }

    /// Each length that the fleet has, with the first of its berths.
    pub(super) fn lengths(&self) -> impl Iterator<Item = (usize, usize)> {
        self.first
            .into_iter()
            .enumerate()
            .filter(|&(_, first)| first > 0)
    }

    #[inline]
    fn each(&self, placements: &Placements, mut visit: impl FnMut(BerthId)) {
        let mut first = self.first[placements.length()];
        for direction in DIRECTIONS {
            for &starts in &placements.starts(direction)[..self.board.rows()] {
                bits(starts).for_each(|column| visit((first + column) as BerthId));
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
    pub(super) free: Vec<BerthId>,
    /// The places that cover hits and lie too near no other.
    pub(super) on_hits: Vec<BerthId>,
}

impl Kind {
    /// The longest first, since those are the hardest to fit in later.
    pub(super) fn all<const WORDS: usize>(
        berths: &Berths<WORDS>,
        position: &Position,
    ) -> Vec<Kind> {
        let hits = Mask::of(berths.board, position.hits().iter());
        let mut groups: Vec<(&Placements, u32)> = Vec::with_capacity(position.ships().len());
        for (index, placements) in position.ships().iter().enumerate() {
            match groups.iter_mut().find(|(known, _)| *known == placements) {
                Some((_, ships)) => *ships |= 1 << index,
                None => groups.push((placements, 1 << index)),
            }
        }
        groups.sort_by_key(|(placements, _)| Reverse(placements.length()));
        let kind = |(placements, ships)| {
            let mut free = Vec::with_capacity(2 * berths.board.area());
            let mut on_hits = Vec::with_capacity(2 * berths.board.area());
            berths.each(placements, |id| {
                let Berth { body, zone } = berths.get(id);
                if !zone.meets(&hits) {
                    free.push(id);
                } else if zone.within(&hits) == body.within(&hits) {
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
