//! The features of a belief. The guess at the shots still to come is linear in them.
//!
//! Some features describe the whole position, and above all the ships that are hit but afloat. The
//! others describe the search for the free ships, which lasts about as long as that for the shortest
//! of them. Their order is that of the shipped weights, and the order of their sums fixes the luck in
//! stored runs.

use bship_core::{Cpu, Mask, bits};
use libm::log;

use super::belief::Belief;
use super::hunt::Hunt;
use super::search::SEARCH_FIGURES;
use super::tables::FleetTables;
use super::tilt::{HUNT_TILTS, WOUNDED_TILTS, wounded_tilts};

/// The number of features that describe the whole position.
const POSITION_FEATURES: usize = 11;
/// The number of features that describe the search for one set of free ships.
const SEARCH_FEATURES: usize = 19;

/// A set of free ships has a class: the rank of its shortest length, and the number of its other
/// ships. Ranks and numbers beyond these limits share the last class.
const CLASS_RANKS: usize = 4;
const CLASS_COUNTS: usize = 3;

// The features come in blocks. The first has the position's, and the others start as follows.
/// The position's features, times the shots of the current salvo that are still to be answered.
const SALVO_BLOCK: usize = POSITION_FEATURES;
/// The position's features, times the chance that no ship is free.
const NONE_FREE_BLOCK: usize = SALVO_BLOCK + POSITION_FEATURES;
/// The search's features, whatever the class.
const ANY_CLASS_BLOCK: usize = NONE_FREE_BLOCK + POSITION_FEATURES;
/// The search's features, in a block for each class.
pub(super) const CLASS_BLOCKS: usize = ANY_CLASS_BLOCK + SEARCH_FEATURES;
/// The wounded ships' tilts. All tilts are 0 where layouts are uniform.
pub(super) const TILT_BLOCKS: usize = CLASS_BLOCKS + CLASS_RANKS * CLASS_COUNTS * SEARCH_FEATURES;
/// The free ships' tilts.
const FREE_TILT_BLOCKS: usize = TILT_BLOCKS + WOUNDED_TILTS;
/// The figures of the free ships' searches, where those are played out.
pub(super) const PLAYED_OUT_BLOCKS: usize = FREE_TILT_BLOCKS + BLOCKS_OF_HUNTS * HUNT_TILTS;

/// The number of blocks that [`add_by_hunt`] fills.
const BLOCKS_OF_HUNTS: usize = 2 + 2 * CLASS_COUNTS;

pub(super) const FEATURES: usize = PLAYED_OUT_BLOCKS + BLOCKS_OF_HUNTS * SEARCH_FIGURES;

/// How many of the features a model has weights for.
pub(super) fn features_in_use<const WORDS: usize>(fleet: &FleetTables<WORDS>) -> usize {
    if fleet.has_searches() {
        FEATURES
    } else if fleet.is_ship_by_ship() {
        PLAYED_OUT_BLOCKS
    } else {
        TILT_BLOCKS
    }
}

pub(super) type Features = [f64; FEATURES];

/// For each length by rank, the hunt that was last computed. A shot's answers most often share it.
pub(super) type HuntCache<const WORDS: usize> = Vec<Option<Hunt<WORDS>>>;

/// Brings the cache up to date for every length that may be free.
#[inline(always)]
fn refresh_hunts<const WORDS: usize>(belief: &Belief<WORDS>, hunts: &mut HuntCache<WORDS>) {
    let fleet = belief.fleet;
    hunts.resize(fleet.tables.len(), None);
    for domain in belief
        .free_domains()
        .iter()
        .filter(|domain| domain.chance > 0.0)
    {
        let table = fleet.table(domain.ship);
        let hunt = hunts[fleet.ships[domain.ship].rank].get_or_insert_with(|| Hunt::empty(table));
        if hunt.placements != domain.placements {
            hunt.update(table, domain.placements);
        }
    }
}

/// What is known of the wounded ships, which have been hit and are still afloat.
#[derive(Default)]
struct Wounded<const WORDS: usize> {
    /// The chance that one lies on each cell.
    map: Vec<f64>,
    /// The unshot cells that one may lie on.
    front: Mask<WORDS>,
    /// Their expected number.
    ships: f64,
    /// The entropy of their placements.
    entropy: f64,
    /// The Gini impurity of their placements.
    impurity: f64,
    /// The sum of p over the front, where p is a cell's chance.
    cells: f64,
    /// The sum of p(1 − p).
    variance: f64,
    /// The sum of √p (1 − p).
    roots: f64,
    /// The largest p.
    likeliest: f64,
}

impl<const WORDS: usize> Wounded<WORDS> {
    #[inline(always)]
    fn of(belief: &Belief<WORDS>) -> Self {
        let mut wounded = Wounded {
            map: vec![0.0; belief.fleet.rules.board().area()],
            ..Wounded::default()
        };
        for domain in belief
            .struck_domains()
            .iter()
            .filter(|domain| domain.unhit > 0)
        {
            let table = belief.fleet.table(domain.ship);
            let share = domain.chance / f64::from(domain.size);
            for placement in domain.placements.members() {
                for cell in table.cells(placement) {
                    wounded.map[cell] += share;
                }
                wounded.front = wounded.front | table.masks[placement].body;
            }
            wounded.ships += domain.chance;
            wounded.entropy -= domain.chance * log(share);
            wounded.impurity += domain.chance * (1.0 - share);
        }

        wounded.front = wounded.front & belief.unshot;
        for cell in wounded.front.members() {
            let chance = wounded.map[cell].min(1.0);
            wounded.variance += chance * (1.0 - chance);
            wounded.roots += chance.sqrt() * (1.0 - chance);
            wounded.cells += chance;
            wounded.likeliest = wounded.likeliest.max(chance);
        }
        wounded
    }
}

/// The hunt for the shortest free ship, in the light of the rest of the position.
struct ShortestShip<'a, const WORDS: usize> {
    rank: usize,
    hunt: &'a Hunt<WORDS>,
    /// The fewest cells within its reach on any lattice that it cannot avoid.
    lattice: f64,
    /// The fewest open cells on any such lattice.
    open_lattice: f64,
    /// The progress that the hunt gains from the shots that finish the wounded ships: from the hits,
    /// and from the misses.
    progress_by_hits: f64,
    progress_by_misses: f64,
}

impl<'a, const WORDS: usize> ShortestShip<'a, WORDS> {
    #[inline(always)]
    fn new(
        belief: &Belief<WORDS>,
        wounded: &Wounded<WORDS>,
        rank: usize,
        hunt: &'a Hunt<WORDS>,
    ) -> Self {
        let table = &belief.fleet.tables[rank];
        let mut lattice = u32::MAX;
        let mut open_lattice = u32::MAX;
        for &cells in &table.lattices {
            lattice = lattice.min((cells & hunt.reach).count());
            open_lattice = open_lattice.min((cells & belief.open).count());
        }

        let mut progress_by_hits = 0.0;
        let mut progress_by_misses = 0.0;
        for cell in wounded.front.members() {
            let progress = f64::from(hunt.progress(table, cell));
            let chance = wounded.map[cell];
            progress_by_hits += progress * chance;
            progress_by_misses += progress * chance * (1.0 - chance);
        }

        ShortestShip {
            rank,
            hunt,
            lattice: lattice.into(),
            open_lattice: open_lattice.into(),
            progress_by_hits,
            progress_by_misses,
        }
    }
}

/// What the other free ships add to the hunt for the shortest.
#[derive(Default)]
struct OtherShips {
    count: usize,
    /// The sum of their own hunts' shots.
    shots: f64,
    /// In proportion to the shots that they add by being found after the shortest.
    delay: f64,
    /// The sum of (the shortest length ÷ their length)².
    slowness: f64,
}

impl OtherShips {
    #[inline(always)]
    fn of<const WORDS: usize>(
        fleet: &FleetTables<WORDS>,
        hunts: &HuntCache<WORDS>,
        shortest: &ShortestShip<WORDS>,
        ranks: impl Iterator<Item = usize>,
    ) -> OtherShips {
        let mut others = OtherShips::default();
        for rank in ranks {
            let Some(hunt) = &hunts[rank] else {
                continue;
            };
            others.count += 1;
            others.shots += hunt.shots;
            // The later of two times that are uniform up to a and b ≤ a has the mean a/2 + b²/6a.
            others.delay += hunt.shots * hunt.shots / shortest.hunt.shots;
            let ratio =
                fleet.tables[shortest.rank].length as f64 / fleet.tables[rank].length as f64;
            others.slowness += ratio * ratio;
        }
        others
    }
}

/// The features of a belief. All are 0 once the fleet is sunk.
// It is large, so each caller must not get its own copy.
#[inline(never)]
pub(super) fn features<const WORDS: usize>(
    belief: &Belief<WORDS>,
    hunts: &mut HuntCache<WORDS>,
) -> Features {
    Cpu::detect().run(
        #[inline(always)]
        || compute_features(belief, hunts),
    )
}

#[inline(always)]
fn compute_features<const WORDS: usize>(
    belief: &Belief<WORDS>,
    hunts: &mut HuntCache<WORDS>,
) -> Features {
    let mut features = [0.0; FEATURES];
    if belief.unhit == 0 {
        return features;
    }
    let fleet = belief.fleet;
    refresh_hunts(belief, hunts);

    let wounded = Wounded::of(belief);
    let of_position = position_features(belief, &wounded);
    let answered = fleet.rules.board().area() - belief.unshot.count() as usize;
    let unanswered = answered.next_multiple_of(fleet.salvo) - answered;
    add(&mut features, 1.0, &of_position);
    add(
        &mut features[SALVO_BLOCK..],
        unanswered as f64,
        &of_position,
    );

    let mut shortest_by_rank = Vec::new();
    shortest_by_rank.resize_with(fleet.tables.len(), || None);
    for (free, chance) in belief.free_sets() {
        // Ships are numbered from the shortest.
        let mut ranks = bits(free).map(|ship| fleet.ships[ship].rank);
        let first = ranks.next().map(|rank| (rank, &hunts[rank]));
        let Some((rank, Some(hunt))) = first else {
            add(&mut features[NONE_FREE_BLOCK..], chance, &of_position);
            continue;
        };
        // A closure for `get_or_insert_with` would not be compiled with the vector instructions.
        let shortest = match &mut shortest_by_rank[rank] {
            Some(shortest) => shortest,
            empty => empty.insert(ShortestShip::new(belief, &wounded, rank, hunt)),
        };
        let others = OtherShips::of(fleet, hunts, shortest, ranks);

        let of_search = search_features(belief, &wounded, shortest, &others);
        let class = rank.min(CLASS_RANKS - 1) * CLASS_COUNTS + others.count.min(CLASS_COUNTS - 1);
        let class_block = CLASS_BLOCKS + class * SEARCH_FEATURES;
        add(&mut features[ANY_CLASS_BLOCK..], chance, &of_search);
        add(&mut features[class_block..], chance, &of_search);
    }
    if fleet.is_ship_by_ship() {
        let of_wounded = wounded_tilts(belief, &wounded.map);
        add(&mut features[TILT_BLOCKS..], 1.0, &of_wounded);
        add_by_hunt(&mut features[FREE_TILT_BLOCKS..], belief, hunts, |hunt| {
            &hunt.tilts
        });
    }
    if fleet.has_searches() {
        add_by_hunt(&mut features[PLAYED_OUT_BLOCKS..], belief, hunts, |hunt| {
            &hunt.searches
        });
    }
    features
}

/// Adds some figures of each free ship's hunt to their blocks. The first block has those of all ships but
/// the shortest, and the second has them again, by how long their search is beside its. The shortest ship
/// has a block for each count of others, for the first rank and for the rest.
fn add_by_hunt<const WORDS: usize>(
    blocks: &mut [f64],
    belief: &Belief<WORDS>,
    hunts: &HuntCache<WORDS>,
    figures_of: fn(&Hunt<WORDS>) -> &[f64],
) {
    for (free, chance) in belief.free_sets() {
        let ranks = bits(free).map(|ship| belief.fleet.ships[ship].rank);
        let mut free_hunts = ranks.filter_map(|rank| Some((rank, hunts[rank].as_ref()?)));
        let Some((rank, shortest)) = free_hunts.next() else {
            continue;
        };
        let width = figures_of(shortest).len();

        let mut others = 0;
        for (_, hunt) in free_hunts {
            others += 1;
            add(blocks, chance, figures_of(hunt));
            let share = hunt.shots / shortest.shots;
            add(&mut blocks[width..], chance * share, figures_of(hunt));
        }
        let class = rank.min(1) * CLASS_COUNTS + others.min(CLASS_COUNTS - 1);
        add(
            &mut blocks[(2 + class) * width..],
            chance,
            figures_of(shortest),
        );
    }
}

#[inline(always)]
fn position_features<const WORDS: usize>(
    belief: &Belief<WORDS>,
    wounded: &Wounded<WORDS>,
) -> [f64; POSITION_FEATURES] {
    [
        1.0,
        belief.unhit as f64,
        belief.open.count().into(),
        wounded.ships,
        wounded.ships.min(1.0),
        wounded.cells,
        wounded.entropy,
        wounded.impurity,
        wounded.variance,
        wounded.roots,
        wounded.likeliest,
    ]
}

#[inline(always)]
fn search_features<const WORDS: usize>(
    belief: &Belief<WORDS>,
    wounded: &Wounded<WORDS>,
    shortest: &ShortestShip<WORDS>,
    others: &OtherShips,
) -> [f64; SEARCH_FEATURES] {
    let hunt = shortest.hunt;
    let open = f64::from(belief.open.count());
    [
        1.0,
        hunt.shots,
        hunt.shots_at_random,
        hunt.shots.sqrt(),
        hunt.placements.count().into(),
        hunt.reach.count().into(),
        shortest.lattice,
        shortest.open_lattice,
        open,
        shortest.progress_by_hits,
        shortest.progress_by_misses,
        wounded.entropy,
        wounded.variance,
        others.count as f64,
        others.shots,
        others.delay,
        others.slowness,
        others.slowness * open,
        others.slowness * shortest.open_lattice,
    ]
}

/// Adds a multiple of `terms` to the first of `sums`.
#[inline(always)]
pub(super) fn add(sums: &mut [f64], factor: f64, terms: &[f64]) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += factor * term;
    }
}
