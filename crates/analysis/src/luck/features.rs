//! The features of a belief. The guess at the shots still to come is linear in them.

use bship_core::{Mask, bits};
use libm::log;

use super::belief::Belief;
use super::tables::Table;

/// Lengths beyond so many of the shortest share their weights, and so do counts of free ships.
const RANKS: usize = 4;
const COUNTS: usize = 3;
const SHARED: usize = 11;
const OF_A_CLASS: usize = 19;
/// The features come in blocks: the shared ones; the same for the part of a salvo that is still to
/// be answered; the same for when no ship is free; those of any class of free ships; and those of
/// each class. A class is the shortest free ship's length and the number of others.
const IN_A_SALVO: usize = SHARED;
const NONE_FREE: usize = IN_A_SALVO + SHARED;
const ANY_CLASS: usize = NONE_FREE + SHARED;
pub(super) const EACH_CLASS: usize = ANY_CLASS + OF_A_CLASS;
pub(super) const FEATURES: usize = EACH_CLASS + RANKS * COUNTS * OF_A_CLASS;

pub(super) type Features = [f64; FEATURES];

/// How hard it is to find one free ship of some length.
#[derive(Clone)]
pub(super) struct Search<const WORDS: usize> {
    placements: Mask<WORDS>,
    /// The cells that some placement covers.
    reach: Mask<WORDS>,
    /// The sum over the placements of 1 ÷ the most placements through any of its cells: about the
    /// shots that would meet them all.
    shots: f64,
    /// The same with the mean in place of the most.
    shots_at_random: f64,
    /// For each cell, the part of `shots` that a miss there would take away.
    progress: Vec<f32>,
}

impl<const WORDS: usize> Search<WORDS> {
    #[inline(always)]
    fn new(table: &Table<WORDS>, placements: Mask<WORDS>) -> Self {
        let mut density = vec![0u8; table.through.len()];
        for (density, &through) in density.iter_mut().zip(&table.through) {
            *density = (placements & through).count() as u8;
        }
        let mut search = Search {
            placements,
            reach: Mask::EMPTY,
            shots: 0.0,
            shots_at_random: 0.0,
            progress: vec![0.0; density.len()],
        };
        for placement in placements.members() {
            let (mut most, mut sum) = (0, 0);
            for cell in table.cells(placement) {
                most = density[cell].max(most);
                sum += u32::from(density[cell]);
            }
            let part = 1.0 / f32::from(most);
            search.reach = search.reach | table.masks[placement].body;
            search.shots += f64::from(part);
            search.shots_at_random += f64::from(table.length as f32 / sum as f32);
            table
                .cells(placement)
                .for_each(|cell| search.progress[cell] += part);
        }
        search
    }
}

/// For each length, the search that was last worked out. A shot's answers most often share it.
pub(super) type Searches<const WORDS: usize> = Vec<Option<Search<WORDS>>>;

#[inline(always)]
pub(super) fn features<const WORDS: usize>(
    belief: &Belief<WORDS>,
    searches: &mut Searches<WORDS>,
) -> Features {
    let (fleet, mut features) = (belief.fleet, [0.0; FEATURES]);
    if belief.unhit == 0 {
        return features;
    }
    let (free_domains, struck_domains) = belief.domains.split_at(fleet.ships.len());
    searches.resize(fleet.tables.len(), None);
    for domain in free_domains.iter().filter(|domain| domain.chance > 0.0) {
        let search = &mut searches[fleet.ships[domain.ship].rank];
        if search
            .as_ref()
            .is_none_or(|search| search.placements != domain.placements)
        {
            *search = Some(Search::new(fleet.table(domain.ship), domain.placements));
        }
    }

    // The chance that a ship which has been hit lies on each cell.
    let mut map = vec![0.0; fleet.denied.len()];
    let (mut front, mut struck, mut entropy, mut doubt) = (Mask::EMPTY, 0.0, 0.0, 0.0);
    for domain in struck_domains.iter().filter(|domain| domain.unhit > 0) {
        let (table, share) = (
            fleet.table(domain.ship),
            domain.chance / f64::from(domain.size),
        );
        for placement in domain.placements.members() {
            table.cells(placement).for_each(|cell| map[cell] += share);
            front = front | table.masks[placement].body;
        }
        struck += domain.chance;
        entropy -= domain.chance * log(share);
        doubt += domain.chance * (1.0 - share);
    }
    front = front & belief.unshot;
    let (mut spread, mut likeliest, mut struck_cells, mut roots) = (0.0, 0.0_f64, 0.0, 0.0);
    for cell in front.members() {
        let chance = map[cell].min(1.0);
        spread += chance * (1.0 - chance);
        roots += chance.sqrt() * (1.0 - chance);
        struck_cells += chance;
        likeliest = likeliest.max(chance);
    }
    let (unhit, unshot) = (belief.unhit as f64, belief.unshot.count());
    let open = f64::from(belief.open.count());
    let shared: [f64; SHARED] = [
        1.0,
        unhit,
        open,
        struck,
        struck.min(1.0),
        struck_cells,
        entropy,
        doubt,
        spread,
        roots,
        likeliest,
    ];
    let answered = map.len() - unshot as usize;
    let unanswered = answered.next_multiple_of(fleet.salvo) - answered;
    add(&mut features, 1.0, &shared);
    add(&mut features[IN_A_SALVO..], unanswered as f64, &shared);

    let mut free_sets: Vec<(u32, f64)> = Vec::new();
    for assignment in &belief.assignments {
        match free_sets
            .iter_mut()
            .find(|(free, _)| *free == assignment.free)
        {
            Some((_, chance)) => *chance += assignment.chance,
            None => free_sets.push((assignment.free, assignment.chance)),
        }
    }
    let mut of_shortest = vec![None; fleet.tables.len()];
    for (free, chance) in free_sets {
        let mut ranks = bits(free).map(|ship| fleet.ships[ship].rank);
        let search_of = |rank: usize| searches[rank].as_ref().map(|search| (rank, search));
        let Some((rank, shortest)) = ranks.next().and_then(search_of) else {
            add(&mut features[NONE_FREE..], chance, &shared);
            continue;
        };
        if of_shortest[rank].is_none() {
            let (mut lattice, mut open_lattice) = (u32::MAX, u32::MAX);
            for &cells in &fleet.tables[rank].lattices {
                lattice = lattice.min((cells & shortest.reach).count());
                open_lattice = open_lattice.min((cells & belief.open).count());
            }
            let (mut by_hits, mut by_misses) = (0.0, 0.0);
            for cell in front.members() {
                let progress = f64::from(shortest.progress[cell]);
                by_hits += progress * map[cell];
                by_misses += progress * map[cell] * (1.0 - map[cell]);
            }
            let reach = f64::from(shortest.reach.count());
            of_shortest[rank] = Some([
                lattice.into(),
                open_lattice.into(),
                reach,
                by_hits,
                by_misses,
            ]);
        }
        let [lattice, open_lattice, reach, by_hits, by_misses] =
            of_shortest[rank].unwrap_or_default();
        let (mut others, mut other_shots, mut delay, mut slowness) = (0, 0.0, 0.0, 0.0);
        for (other_rank, other) in ranks.filter_map(search_of) {
            others += 1;
            other_shots += other.shots;
            // The later of two times that are uniform up to a and b ≤ a has the mean a/2 + b²/6a.
            delay += other.shots * other.shots / shortest.shots;
            let ratio = fleet.tables[rank].length as f64 / fleet.tables[other_rank].length as f64;
            slowness += ratio * ratio;
        }
        let class = rank.min(RANKS - 1) * COUNTS + others.min(COUNTS - 1);
        let of_class: [f64; OF_A_CLASS] = [
            1.0,
            shortest.shots,
            shortest.shots_at_random,
            shortest.shots.sqrt(),
            shortest.placements.count().into(),
            reach,
            lattice,
            open_lattice,
            open,
            by_hits,
            by_misses,
            entropy,
            spread,
            others as f64,
            other_shots,
            delay,
            slowness,
            slowness * open,
            slowness * open_lattice,
        ];
        add(&mut features[ANY_CLASS..], chance, &of_class);
        add(
            &mut features[EACH_CLASS + class * OF_A_CLASS..],
            chance,
            &of_class,
        );
    }
    features
}

/// Adds a multiple of `terms` to the first of `sums`.
#[inline(always)]
pub(super) fn add(sums: &mut [f64], factor: f64, terms: &[f64]) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += factor * term;
    }
}
