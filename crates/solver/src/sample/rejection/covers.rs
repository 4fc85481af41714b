//! Lists every way to put ships on all the hits, depth first.

use std::ops::Range;

use bship_core::{Mask, PlacementMask, bits};

use super::tables::RejectionTables;
use crate::position::{Position, ShotMasks, first_ship};

/// The most partial covers that a listing looks at.
const MAX_BRANCHES: usize = 20_000;

/// Ships on some or all of the hits.
#[derive(Clone, Copy)]
pub(super) struct CellCover<const WORDS: usize> {
    pub cells: Mask<WORDS>,
    /// A bit for each ship of the fleet that it lacks.
    pub unplaced: u32,
    /// The orders of twins that it stands for.
    orders: f64,
    /// The orders, times the ways to deal the free ships. [`CoverList::weigh`] sets it.
    pub weight: f64,
}

/// One kind of ship.
#[derive(Clone, Copy)]
pub(super) struct RankedKind {
    /// A bit for each of its ships.
    pub ships: u32,
    /// The rank of their length.
    pub rank: usize,
}

/// The covers of a position.
#[derive(Clone, Default)]
pub(super) struct CoverList<const WORDS: usize> {
    is_listed: bool,
    covers: Vec<CellCover<WORDS>>,
    kinds: Vec<RankedKind>,
    /// The kinds of which some cover leaves a ship free.
    free_kinds: Vec<RankedKind>,
    total_weight: f64,
    /// The search's working space, which is kept to save allocations.
    candidates: Candidates<WORDS>,
}

impl<const WORDS: usize> CoverList<WORDS> {
    #[inline(always)]
    pub fn all(&self) -> &[CellCover<WORDS>] {
        &self.covers
    }

    /// The kinds of which some cover leaves a ship free, in the position's order.
    #[inline(always)]
    pub fn free_kinds(&self) -> impl Iterator<Item = &RankedKind> {
        self.free_kinds.iter()
    }

    pub fn total_weight(&self) -> f64 {
        self.total_weight
    }

    /// Drops the list, so that the next position's is made afresh.
    pub fn forget(&mut self) {
        self.is_listed = false;
        self.covers.clear();
    }

    /// Takes in misses. A miss only prunes the search's tree, and tells no twins apart, so this leaves
    /// the covers that a new search would find, in the same order.
    pub fn retain_clear_of(&mut self, misses: Mask<WORDS>) {
        self.covers.retain(|cover| !cover.cells.meets(&misses));
    }

    /// Lists the covers, unless the list is up to date. Returns `None` if they are too many.
    pub fn ensure_listed(
        &mut self,
        tables: &RejectionTables<WORDS>,
        position: &Position,
    ) -> Option<()> {
        if !self.is_listed {
            self.list(tables, position)?;
        }

        let free = self
            .covers
            .iter()
            .fold(0, |free, cover| free | cover.unplaced);
        self.free_kinds.clone_from(&self.kinds);
        self.free_kinds.retain(|kind| kind.ships & free != 0);
        Some(())
    }

    fn list(&mut self, tables: &RejectionTables<WORDS>, position: &Position) -> Option<()> {
        self.kinds.clear();
        self.kinds.extend(position.kinds().map(|kind| RankedKind {
            ships: kind.ships,
            rank: tables.rank(kind.placements.length()),
        }));
        let all_ships = self.kinds.iter().map(|kind| kind.ships).sum();

        self.covers.clear();
        self.candidates
            .clear(position.rules().board().area(), self.kinds.len());
        let mut search = CoverSearch {
            tables,
            position,
            shots: position.masks(),
            kinds: &self.kinds,
            candidates: &mut self.candidates,
            covers: &mut self.covers,
            branches_left: MAX_BRANCHES,
        };
        search.visit(Mask::EMPTY, Mask::EMPTY, all_ships, 1.0)?;
        self.is_listed = true;
        Some(())
    }

    /// Sets each cover's weight. `deck_len` gives the number of free placements for a rank.
    pub fn weigh(&mut self, deck_len: impl Fn(usize) -> usize) {
        // Covers lack only a few different sets of ships, so a small direct-mapped cache of weighed
        // covers saves most of the products.
        const CACHE_SLOTS: usize = 32;
        let mut cache: [Option<&CellCover<WORDS>>; CACHE_SLOTS] = [None; _];

        let mut total = 0.0;
        for cover in &mut self.covers {
            let slot = &mut cache[cover.unplaced as usize % CACHE_SLOTS];
            if let Some(alike) = slot
                && alike.unplaced == cover.unplaced
                && alike.orders == cover.orders
            {
                cover.weight = alike.weight;
                total += cover.weight;
                continue;
            }

            cover.weight = cover.orders;
            for kind in &self.free_kinds {
                for _ in bits(cover.unplaced & kind.ships) {
                    cover.weight *= deck_len(kind.rank) as f64;
                }
            }
            total += cover.weight;
            *slot = Some(cover);
        }
        self.total_weight = total;
    }
}

/// For each hit and kind, the placements that could explain the hit. The search comes to the same hit
/// many times, so each list is made once, when it is first needed.
#[derive(Clone, Default)]
struct Candidates<const WORDS: usize> {
    /// By cell and then by kind, where the list lies in `placements`.
    lists: Vec<Option<Range<u16>>>,
    placements: Vec<PlacementMask<WORDS>>,
}

impl<const WORDS: usize> Candidates<WORDS> {
    fn clear(&mut self, cells: usize, kinds: usize) {
        self.lists.clear();
        self.lists.resize(cells * kinds, None);
        self.placements.clear();
    }
}

/// The search for the covers of one position.
struct CoverSearch<'a, const WORDS: usize> {
    tables: &'a RejectionTables<WORDS>,
    position: &'a Position,
    shots: ShotMasks<WORDS>,
    kinds: &'a [RankedKind],
    candidates: &'a mut Candidates<WORDS>,
    covers: &'a mut Vec<CellCover<WORDS>>,
    branches_left: usize,
}

impl<const WORDS: usize> CoverSearch<'_, WORDS> {
    /// Adds every cover that has ships on `cells` and one more on `body`. `unplaced` and `orders` are
    /// as in [`CellCover`], with that ship placed. Returns `None` when the branches run out.
    #[inline(always)]
    fn visit(
        &mut self,
        cells: Mask<WORDS>,
        body: Mask<WORDS>,
        unplaced: u32,
        orders: f64,
    ) -> Option<()> {
        self.branches_left = self.branches_left.checked_sub(1)?;
        if self.shots.hits.meets(&!(cells | body)) {
            return self.branch(cells | body, unplaced, orders);
        }
        self.covers.push(CellCover {
            cells: cells | body,
            unplaced,
            orders,
            weight: 0.0,
        });
        Some(())
    }

    /// Tries each kind of ship on each placement through one of the hits that are still open.
    fn branch(&mut self, cells: Mask<WORDS>, unplaced: u32, orders: f64) -> Option<()> {
        let open = self.shots.hits & !cells;
        // Few placements explain a sinking, so taking it first keeps the tree narrow.
        let sinking = (open & self.shots.sinkings).members().next();
        let hit = sinking.or(open.members().next())?;

        for (index, kind) in self.kinds.iter().enumerate() {
            let twins = kind.ships & unplaced;
            if twins == 0 {
                continue;
            }
            let unplaced = unplaced ^ first_ship(twins);
            let orders = orders * f64::from(twins.count_ones());
            for candidate in self.candidates(hit, index) {
                let PlacementMask { body, zone } =
                    self.candidates.placements[usize::from(candidate)];
                if !zone.meets(&cells) {
                    self.visit(cells, body, unplaced, orders)?;
                }
            }
        }
        Some(())
    }

    /// The indices in `candidates.placements` of a kind's placements through a hit.
    #[inline(always)]
    fn candidates(&mut self, hit: usize, kind: usize) -> Range<u16> {
        let key = hit * self.kinds.len() + kind;
        if let Some(list) = &self.candidates.lists[key] {
            return list.clone();
        }

        let RankedKind { ships, rank } = self.kinds[kind];
        let possible = &self.position.ships()[ships.trailing_zeros() as usize];
        let placements = &mut self.candidates.placements;
        let first = placements.len() as u16;
        for &(ship, mask) in &self.tables.lengths[rank].through[hit] {
            // The zone must miss the hits that this ship leaves to others.
            if possible.contains(ship) && !mask.zone.meets(&(self.shots.hits & !mask.body)) {
                placements.push(mask);
            }
        }

        let list = first..placements.len() as u16;
        self.candidates.lists[key] = Some(list.clone());
        list
    }
}
