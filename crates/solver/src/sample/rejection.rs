//! Rejection sampling, for the many positions in which a fair share of all draws fit.
//!
//! A draw takes a way to put ships on the hits, by the number of ways to add the rest, and deals each
//! free ship a placement with no regard for the others. Only the cells are counted, so no layout
//! has to remember its ships. That makes it several times as fast as a [`Sampler`](super::Sampler).

use std::panic::{RefUnwindSafe, UnwindSafe};

use bship_core::{
    Board, CellSet, Cpu, MAX_SHIPS, MAX_SIDE, Mask, PlacementMask, PlacementTable, Rng, Rules,
    Ship, Streams, bits,
};

use super::particles::systematic_copies;
use crate::position::{Position, ShipKind, first_ship};

/// The draws of one round. More samples take more rounds, so that memory stays flat.
const ROUND: std::ops::RangeInclusive<usize> = 64..=2048;
/// Where a fitting layout takes more draws than this, growing particles is quicker.
const RAREST_FIT: u64 = 48;
/// The most partial covers that are looked at.
const MAX_BRANCHES: usize = 20_000;
/// A word of a layout in which two ships conflict. No fleet of fewer than 64 cells has it otherwise.
const SPOILT: u64 = u64::MAX;

/// Counts cells over sampled layouts, for one set of rules. Threads may share it.
pub struct RejectionSampler(Box<CountCells>);

type CountCells = dyn Fn(&Position, usize, &mut CellCounts, &mut Rng) -> Option<()>
    + Send
    + Sync
    + UnwindSafe
    + RefUnwindSafe;

/// How many of some layouts cover each cell. The layouts that outlast a miss are counted again after it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CellCounts {
    /// The layouts: as many as were asked for, or all that there are.
    pub layouts: usize,
    /// In reading order, then spare ones.
    pub cells: Vec<u32>,
    /// The cells of up to a round's layouts, and the shots and hits that they fit.
    kept: Vec<u64>,
    shot: CellSet,
    hits: CellSet,
}

impl RejectionSampler {
    /// A sampler that uses these instructions. Its counts are the same with any.
    pub fn on(cpu: Cpu, rules: &Rules) -> RejectionSampler {
        RejectionSampler(match rules.board().area().div_ceil(u64::BITS as usize) {
            ..=2 => Tables::<2>::boxed(cpu, rules),
            3..=4 => Tables::<4>::boxed(cpu, rules),
            _ => Tables::<11>::boxed(cpu, rules),
        })
    }

    /// Counts `samples` layouts that fit. `None` if fitting draws are rare, the hits can be covered in
    /// too many ways, or the fleet has 64 cells or more.
    pub fn count(
        &self,
        position: &Position,
        samples: usize,
        counts: &mut CellCounts,
        rng: &mut Rng,
    ) -> Option<()> {
        self.0(position, samples, counts, rng)
    }
}

type Place<const WORDS: usize> = (Ship, PlacementMask<WORDS>);

struct Tables<const WORDS: usize> {
    cpu: Cpu,
    board: Board,
    /// The placements of each of the fleet's lengths, in a fixed shuffle.
    by_length: Vec<Vec<PlacementMask<WORDS>>>,
    /// By length and cell, the placements through it.
    through: Vec<Vec<Vec<Place<WORDS>>>>,
}

/// Ships on some or all of the hits.
#[derive(Clone, Copy)]
struct Cover<const WORDS: usize> {
    cells: Mask<WORDS>,
    /// A bit for each ship of the fleet that it lacks.
    unplaced: u32,
    /// The orders of equal ships that it stands for.
    weight: f64,
}

/// The search for the covers of one position.
struct Listing<'a, const WORDS: usize> {
    kinds: Vec<ShipKind<'a>>,
    hits: Mask<WORDS>,
    sinkings: Mask<WORDS>,
    covers: Vec<Cover<WORDS>>,
    branches_left: usize,
}

/// The free placements of one kind of ship, twice over so that a pass may start at any of them.
struct Deck<const WORDS: usize> {
    ships: u32,
    size: usize,
    bodies: Vec<[u64; WORDS]>,
    zones: Vec<[u64; WORDS]>,
}

impl<const WORDS: usize> Tables<WORDS> {
    fn boxed(cpu: Cpu, rules: &Rules) -> Box<CountCells> {
        let board = rules.board();
        let mut rng = Streams::new(0, &["decks"]).game(0);
        let mut by_length = vec![Vec::new(); MAX_SIDE + 1];
        let mut through = vec![Vec::new(); MAX_SIDE + 1];
        for length in (1..=MAX_SIDE).filter(|length| rules.fleet().contains(length)) {
            through[length] = vec![Vec::new(); board.area()];
            for (ship, mask) in PlacementTable::new(board, rules.touching(), length).iter() {
                for cell in ship.cells() {
                    through[length][board.index(cell)].push((ship, mask));
                }
                by_length[length].push(mask);
            }
            rng.shuffle(&mut by_length[length]);
        }
        let tables = Tables::<WORDS> {
            cpu,
            board,
            by_length,
            through,
        };
        let is_small = rules.fleet().iter().sum::<usize>() < SPOILT.count_ones() as usize;
        Box::new(move |position, samples, counts, rng| {
            if !is_small {
                return None;
            }
            cpu.run(
                #[inline(always)]
                || tables.count(position, samples, counts, rng),
            )
        })
    }

    #[inline(always)]
    fn count(
        &self,
        position: &Position,
        samples: usize,
        counts: &mut CellCounts,
        rng: &mut Rng,
    ) -> Option<()> {
        let shot = Mask::of(self.board, position.shot().iter());
        let hits = Mask::of(self.board, position.hits().iter());
        counts.turn_to(position, shot & !hits, samples);
        let (covers, decks) = self.covers_and_decks(position, shot, hits)?;
        let total: f64 = covers.iter().map(|cover| cover.weight).sum();
        if let Some(all) = all_layouts(&covers, &decks, samples) {
            counts.kept.clear();
            counts.add(self.cpu, &all);
            return Some(());
        }
        let kept = std::mem::take(&mut counts.kept);
        counts.add::<WORDS>(self.cpu, kept.as_chunks().0);
        counts.kept = kept;

        let mut drawn = 0;
        let mut found = 0;
        let mut size = samples - counts.layouts;
        while counts.layouts < samples {
            size = size.clamp(*ROUND.start(), *ROUND.end());
            let copies =
                systematic_copies(covers.iter().map(|cover| cover.weight), total, size, rng)?;
            let mut layouts = draw(&covers, &copies, &decks, rng);
            drawn += size as u64;
            found += layouts.len() as u64;
            if found * RAREST_FIT < drawn {
                return None;
            }
            thin_evenly(&mut layouts, samples - counts.layouts, rng);
            counts.add(self.cpu, &layouts);
            if samples <= *ROUND.end() {
                counts.kept.extend(layouts.as_flattened());
            }
            // A little more than the pace so far asks for, so that this round is the last.
            size = ((samples - counts.layouts) as u64 * (drawn + drawn / 8) / found) as usize;
        }
        Some(())
    }

    /// Every cover, weighed by the ways to deal its free ships, and the decks to deal them from.
    #[inline(always)]
    fn covers_and_decks(
        &self,
        position: &Position,
        shot: Mask<WORDS>,
        hits: Mask<WORDS>,
    ) -> Option<(Vec<Cover<WORDS>>, Vec<Deck<WORDS>>)> {
        let mut listing = Listing {
            kinds: position.kinds().collect(),
            hits,
            sinkings: Mask::of(self.board, position.sinkings().iter()),
            covers: Vec::with_capacity(64),
            branches_left: MAX_BRANCHES,
        };
        let nothing_placed = Cover {
            cells: Mask::EMPTY,
            unplaced: listing.kinds.iter().map(|kind| kind.ships).sum(),
            weight: 1.0,
        };
        self.list(&mut listing, nothing_placed)?;

        let mut covers = listing.covers;
        let mut decks = Vec::new();
        let free = covers.iter().fold(0, |free, cover| free | cover.unplaced);
        for &ShipKind { placements, ships } in
            listing.kinds.iter().filter(|kind| kind.ships & free != 0)
        {
            let deck = self.deck(placements.length(), ships, shot, hits);
            for cover in &mut covers {
                for _ in bits(cover.unplaced & ships) {
                    cover.weight *= deck.size as f64;
                }
            }
            decks.push(deck);
        }
        Some((covers, decks))
    }

    /// Tries each kind of ship on each placement through an uncovered hit, sinkings first.
    fn list(&self, listing: &mut Listing<WORDS>, cover: Cover<WORDS>) -> Option<()> {
        listing.branches_left = listing.branches_left.checked_sub(1)?;
        let open = listing.hits & !cover.cells;
        let sinking = (open & listing.sinkings).members().next();
        let Some(hit) = sinking.or(open.members().next()) else {
            listing.covers.push(cover);
            return Some(());
        };
        for kind in 0..listing.kinds.len() {
            let ShipKind { placements, ships } = listing.kinds[kind];
            let twins = ships & cover.unplaced;
            if twins == 0 {
                continue;
            }
            for (ship, PlacementMask { body, zone }) in &self.through[placements.length()][hit] {
                if placements.contains(*ship) & !zone.meets(&(cover.cells | open & !*body)) {
                    let longer = Cover {
                        cells: cover.cells | *body,
                        unplaced: cover.unplaced ^ first_ship(twins),
                        weight: cover.weight * f64::from(twins.count_ones()),
                    };
                    self.list(listing, longer)?;
                }
            }
        }
        Some(())
    }

    #[inline(always)]
    fn deck(&self, length: usize, ships: u32, shot: Mask<WORDS>, hits: Mask<WORDS>) -> Deck<WORDS> {
        let places = &self.by_length[length];
        let [mut bodies, mut zones] = [(); 2].map(|()| Vec::with_capacity(2 * places.len()));
        bodies.resize(places.len(), [0; WORDS]);
        zones.resize(places.len(), [0; WORDS]);
        let mut size = 0;
        for mask in places {
            // The next one overwrites a placement that is not free, which saves a branch.
            (bodies[size], zones[size]) = (mask.body.0, mask.zone.0);
            size += usize::from((mask.body & shot | mask.zone & hits).is_empty());
        }
        for masks in [&mut bodies, &mut zones] {
            masks.truncate(size);
            masks.extend_from_within(..);
        }
        Deck {
            ships,
            size,
            bodies,
            zones,
        }
    }
}

/// Every layout's cells, if no cover leaves two ships free and there are at most `most` to try.
/// They weigh the same, since each stands for all orders of its equal ships.
fn all_layouts<const WORDS: usize>(
    covers: &[Cover<WORDS>],
    decks: &[Deck<WORDS>],
    most: usize,
) -> Option<Vec<[u64; WORDS]>> {
    let deck_of = |cover: &Cover<WORDS>| decks.iter().find(|deck| deck.ships & cover.unplaced != 0);
    let to_try = |cover: &Cover<WORDS>| {
        (cover.unplaced.count_ones() < 2).then(|| deck_of(cover).map_or(1, |deck| deck.size))
    };
    let to_try = covers.iter().map(to_try).sum::<Option<usize>>();
    let mut all = Vec::with_capacity(to_try.filter(|&all| all <= most)?);
    for cover in covers {
        let Some(deck) = deck_of(cover) else {
            all.push(cover.cells.0);
            continue;
        };
        for (&body, &zone) in deck.bodies.iter().zip(&deck.zones).take(deck.size) {
            if !cover.cells.meets(&Mask(zone)) {
                all.push((cover.cells | Mask(body)).0);
            }
        }
    }
    Some(all)
}

/// Deals the free ships to the copies of each cover, and gives the cells of those that fit.
///
/// A ship takes its deck's placements in turn, each pass from a random start. That gives the chances
/// of independent draws with less noise and less work, as in Latin hypercube sampling.
#[inline(always)]
fn draw<const WORDS: usize>(
    covers: &[Cover<WORDS>],
    copies: &[usize],
    decks: &[Deck<WORDS>],
    rng: &mut Rng,
) -> Vec<[u64; WORDS]> {
    let mut cells = Vec::with_capacity(copies.iter().sum());
    let mut passes = [const { 0..0 }; MAX_SHIPS];
    let mut first = 0;
    for (index, (cover, &copies)) in covers.iter().zip(copies).enumerate() {
        cells.resize(cells.len() + copies, cover.cells.0);
        // Neighbouring covers mostly lack the same ships, and are dealt them together.
        if covers
            .get(index + 1)
            .is_some_and(|next| next.unplaced == cover.unplaced)
        {
            continue;
        }
        for deck in decks {
            for ship in bits(deck.ships & cover.unplaced) {
                let pass = &mut passes[ship];
                let mut next = first;
                while next < cells.len() {
                    if pass.start == pass.end {
                        pass.start = rng.below(deck.size);
                        pass.end = pass.start + deck.size;
                    }
                    let count = pass.len().min(cells.len() - next);
                    add_ships(
                        cells[next..][..count].as_flattened_mut(),
                        deck.bodies[pass.start..].as_flattened(),
                        deck.zones[pass.start..].as_flattened(),
                    );
                    pass.start += count;
                    next += count;
                }
            }
        }
        first = cells.len();
    }
    let mut fitting = 0;
    for index in 0..cells.len() {
        let layout = cells[index];
        cells[fitting] = layout;
        fitting += usize::from(
            layout
                .iter()
                .fold(true, |fits, &word| fits & (word != SPOILT)),
        );
    }
    cells.truncate(fitting);
    cells
}

#[inline(always)]
fn add_ships(cells: &mut [u64], bodies: &[u64], zones: &[u64]) {
    for (cells, (body, zone)) in cells.iter_mut().zip(bodies.iter().zip(zones)) {
        *cells |= if *cells & zone == 0 { *body } else { SPOILT };
    }
}

/// Leaves at most `wanted` items, evenly spaced and each with the same chance.
fn thin_evenly<T: Copy>(items: &mut Vec<T>, wanted: usize, rng: &mut Rng) {
    if let Some(excess @ 1..) = items.len().checked_sub(wanted) {
        let (offset, stride) = (rng.fraction(), items.len() as f64 / excess as f64);
        for index in (0..excess).rev() {
            let dropped = ((index as f64 + offset) * stride) as usize;
            items.swap_remove(dropped.min(items.len() - 1));
        }
    }
}

impl CellCounts {
    /// Clears the counts, and keeps the layouts that still fit if nothing but misses has come since.
    #[inline(always)]
    fn turn_to<const WORDS: usize>(
        &mut self,
        position: &Position,
        misses: Mask<WORDS>,
        most: usize,
    ) {
        let has_only_missed = self.hits == *position.hits()
            && self.shot.iter().all(|cell| position.shot().contains(cell));
        let (layouts, mut fitting) = (self.kept.as_chunks_mut::<WORDS>().0, 0);
        for index in 0..layouts.len() * usize::from(has_only_missed) {
            let layout = layouts[index];
            layouts[fitting] = layout;
            fitting += usize::from(!misses.meets(&Mask(layout)));
        }
        self.kept
            .truncate(if fitting <= most { WORDS * fitting } else { 0 });
        (self.shot, self.hits) = (position.shot().clone(), position.hits().clone());
        self.layouts = 0;
        self.cells.clear();
        self.cells.resize(64 * WORDS, 0);
    }

    /// A positional population count: each byte of a word counts one cell, for up to 255 layouts.
    fn add<const WORDS: usize>(&mut self, cpu: Cpu, layouts: &[[u64; WORDS]]) {
        const LOWEST_BITS: u64 = u64::from_le_bytes([1; 8]);
        self.layouts += layouts.len();
        cpu.run(
            #[inline(always)]
            || {
                for layouts in layouts.chunks(u8::MAX.into()) {
                    for (word, cells) in (0..WORDS).zip(self.cells.as_chunks_mut::<64>().0) {
                        let mut sums = [0; 8];
                        for layout in layouts {
                            for (bit, sum) in sums.iter_mut().enumerate() {
                                *sum += layout[word] >> bit & LOWEST_BITS;
                            }
                        }
                        for (cell, count) in cells.iter_mut().enumerate() {
                            *count += u32::from(sums[cell % 8].to_le_bytes()[cell / 8]);
                        }
                    }
                }
            },
        );
    }
}
