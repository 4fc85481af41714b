//! Adds the free ships to particles: partial layouts that all weigh the same.
//!
//! They are held as a structure of arrays, and one that meets a conflict is only marked, so the
//! loops have no branches and run in the processor's vectors. Everything is inlined, for
//! [`Cpu::run`].
//!
//! [`Cpu::run`]: crate::Cpu::run

use std::hint::select_unpredictable;
use std::slice::{Iter, IterMut};

use bship_core::{Rng, bits};

use super::covers::Covers;
use super::masks::PlacementId;
use super::resampling::Systematic;
use super::shuffled::{LANES, ShuffledPlacements};

/// The particles are resampled when their number is over this many times that of the survivors.
const RESAMPLE_BELOW_ONE_IN: usize = 4;

/// One run of particles.
pub(super) struct Particles<const WORDS: usize> {
    /// For each word of a mask, that word of the cells that each particle denies to further ships.
    denied: [Vec<u64>; WORDS],
    /// For each particle, a word that is not 0 once it has met a conflict.
    conflicts: Vec<u64>,
    /// The number of particles that have met none.
    pub(super) survivors: usize,
    /// The history of the run. One stage begins at the start, and one after each resampling.
    stages: Vec<Stage>,
    /// What each particle weighs, on a scale that depends only on the position.
    pub(super) weight: f64,
}

/// The part of a run between two resamplings.
struct Stage {
    /// The covers, or the particles of the stage before, that its particles were copied from.
    parents: Parents,
    /// For each particle, a bit for each ship that its cover left free.
    free_ships: Vec<u32>,
    deals: Vec<Deal>,
}

/// The items that a stage's particles are copies of. The copies of one item lie together.
struct Parents {
    /// The number of items, with those that got no copy.
    among: usize,
    /// The indices of the items that may have got copies, in ascending order.
    indices: Vec<u32>,
    /// For each of those, the index of the particle after its last copy.
    ends: Vec<u32>,
}

/// One ship's placements, handed out to every particle that lacks it.
struct Deal {
    /// The index of the shuffle that the placements came from.
    shuffle: usize,
    /// The ship's index in the fleet.
    ship: usize,
    /// The offset in the shuffle at which each round began.
    offsets: Vec<usize>,
}

impl<const WORDS: usize> Particles<WORDS> {
    /// Shares `size` particles among the covers and adds all the free ships. `None` if every one
    /// meets a conflict.
    #[inline(always)]
    pub(super) fn grow(
        covers: &Covers<WORDS>,
        shuffles: &[ShuffledPlacements],
        size: usize,
        rng: &mut Rng,
    ) -> Option<Self> {
        let weight = covers.weights.iter().sum();
        let parents = Parents::by_weight(&covers.weights, Systematic::new(weight, size, rng)?);

        let partials = &covers.partials;
        let mut denied = [const { Vec::new() }; WORDS];
        for (word, denied) in denied.iter_mut().enumerate() {
            *denied = parents.copied(|cover| partials[cover].denied.0[word]);
        }
        let mut particles = Particles {
            denied,
            conflicts: vec![0; size],
            survivors: size,
            stages: Vec::new(),
            weight,
        };
        let mut stage = Stage {
            free_ships: parents.copied(|cover| partials[cover].unplaced),
            parents,
            deals: Vec::new(),
        };

        for (index, shuffle) in shuffles.iter().enumerate() {
            for ship in bits(shuffle.ships) {
                if RESAMPLE_BELOW_ONE_IN * particles.survivors < size {
                    stage = particles.resample(stage, rng)?;
                }
                let offsets = particles.place(shuffle, ship, &stage.free_ships, rng);
                stage.deals.push(Deal {
                    shuffle: index,
                    ship,
                    offsets,
                });
            }
        }
        particles.stages.push(stage);
        Some(particles)
    }

    /// Gives the ship a placement in each particle that lacks it, and returns the offsets.
    #[inline(always)]
    fn place(
        &mut self,
        shuffle: &ShuffledPlacements,
        ship: usize,
        free_ships: &[u32],
        rng: &mut Rng,
    ) -> Vec<usize> {
        let size = free_ships.len();
        let round = shuffle.round();
        let offsets: Vec<usize> = (0..size.div_ceil(round))
            .map(|_| rng.below(shuffle.placements.len()))
            .collect();

        for (index, &offset) in offsets.iter().enumerate() {
            let range = index * round..size.min((index + 1) * round);
            let placements = offset..offset + range.len();
            let mut columns = [[&[][..]; 2]; WORDS];
            for (word, pair) in columns.iter_mut().enumerate() {
                let (bodies, zones) = shuffle.words(word);
                *pair = [
                    bodies[placements.clone()].as_chunks().0,
                    zones[placements.clone()].as_chunks().0,
                ];
            }
            let denied = self.denied.each_mut();
            place_round(
                denied.map(|denied| denied[range.clone()].as_chunks_mut().0),
                &mut self.conflicts[range.clone()],
                &free_ships[range],
                1 << ship,
                columns,
            );
        }

        let survives = |&conflict: &u64| usize::from(conflict == 0);
        self.survivors = self.conflicts.iter().map(survives).sum();
        offsets
    }

    /// Ends a stage, and begins one with copies of the survivors; `None` if there are none.
    #[inline(always)]
    fn resample(&mut self, ended: Stage, rng: &mut Rng) -> Option<Stage> {
        let size = self.conflicts.len();
        let survivors = self.survivors as f64;
        let parents = Parents::survivors(&self.conflicts, Systematic::new(survivors, size, rng)?);

        self.weight *= survivors / size as f64;
        self.conflicts.fill(0);
        self.survivors = size;
        for denied in &mut self.denied {
            *denied = parents.copied(|parent| denied[parent]);
        }
        let free_ships = parents.copied(|parent| ended.free_ships[parent]);
        self.stages.push(ended);
        Some(Stage {
            parents,
            free_ships,
            deals: Vec::new(),
        })
    }

    /// Takes an even draw of `wanted` survivors, which are whole layouts. Calls `free_ships_on` with
    /// the number of them that have a free ship on each placement, and returns how many grew from each
    /// cover.
    #[inline(always)]
    pub(super) fn take_layouts(
        &self,
        wanted: usize,
        shuffles: &[ShuffledPlacements],
        rng: &mut Rng,
        mut free_ships_on: impl FnMut(PlacementId, u32),
    ) -> Vec<u32> {
        let mut descendants = vec![0; self.conflicts.len()];
        for (descendants, &conflict) in descendants.iter_mut().zip(&self.conflicts) {
            *descendants = u32::from(conflict == 0);
        }
        thin_evenly(&mut descendants, self.survivors, wanted, rng);

        let mut uses = Vec::new();
        for stage in self.stages.iter().rev() {
            for deal in &stage.deals {
                let shuffle = &shuffles[deal.shuffle];
                deal.count_uses(shuffle, &stage.free_ships, &descendants, &mut uses);
                for (&placement, &uses) in shuffle.placements.iter().zip(&uses) {
                    free_ships_on(placement, uses);
                }
            }
            descendants = stage.parents.sum_over_copies(&descendants);
        }
        descendants
    }
}

impl Parents {
    /// Shares the copies among weighted items.
    #[inline(always)]
    fn by_weight(weights: &[f64], shares: Systematic) -> Parents {
        let mut ends = vec![0; weights.len()];
        let mut sum = 0.0;
        for (end, weight) in ends.iter_mut().zip(weights) {
            sum += weight;
            *end = shares.copies_up_to(sum) as u32;
        }
        Parents {
            among: weights.len(),
            indices: (0..weights.len() as u32).collect(),
            ends,
        }
    }

    /// Shares the copies among the particles that have no conflict, which each weigh 1.
    #[inline(always)]
    fn survivors(conflicts: &[u64], shares: Systematic) -> Parents {
        let mut indices = vec![0; conflicts.len()];
        let mut count = 0;
        for (index, &conflict) in (0..).zip(conflicts) {
            // The next index overwrites one that has a conflict, which saves a branch.
            indices[count] = index;
            count += usize::from(conflict == 0);
        }
        indices.truncate(count);

        let mut ends = vec![0; count];
        for (survivors, end) in (1u32..).zip(&mut ends) {
            *end = shares.copies_up_to(survivors.into()) as u32;
        }
        Parents {
            among: conflicts.len(),
            indices,
            ends,
        }
    }

    /// For each particle, `value` of its parent's index.
    #[inline(always)]
    fn copied<T: Copy + Default>(&self, value: impl Fn(usize) -> T) -> Vec<T> {
        let size = self.ends.last().map_or(0, |&end| end as usize);
        let mut values = vec![T::default(); size + LANES];
        let mut start = 0;
        for (&parent, &end) in self.indices.iter().zip(&self.ends) {
            // Writing whole groups saves branches. The next parent overwrites the excess.
            let group = [value(parent as usize); LANES];
            loop {
                values[start..start + LANES].copy_from_slice(&group);
                start += LANES;
                if start >= end as usize {
                    break;
                }
            }
            start = end as usize;
        }
        values.truncate(size);
        values
    }

    /// For each item, the sum of its copies' values. Differences of prefix sums need no branches.
    #[inline(always)]
    fn sum_over_copies(&self, values: &[u32]) -> Vec<u32> {
        let mut prefix_sums = vec![0; values.len() + 1];
        let mut sum = 0;
        for (prefix_sum, value) in prefix_sums[1..].iter_mut().zip(values) {
            sum += value;
            *prefix_sum = sum;
        }

        let mut sums = vec![0; self.among];
        let mut before = 0;
        for (&parent, &end) in self.indices.iter().zip(&self.ends) {
            let through = prefix_sums[end as usize];
            sums[parent as usize] = through - before;
            before = through;
        }
        sums
    }
}

impl Deal {
    /// Fills `uses` with the number of layouts that have the ship on each of the shuffle's placements.
    #[inline(always)]
    fn count_uses(
        &self,
        shuffle: &ShuffledPlacements,
        free_ships: &[u32],
        descendants: &[u32],
        uses: &mut Vec<u32>,
    ) {
        let round = shuffle.round();
        uses.clear();
        uses.resize(shuffle.span(), 0);
        for (index, &offset) in self.offsets.iter().enumerate() {
            let range = index * round..descendants.len().min((index + 1) * round);
            count_round(
                &mut uses[offset..],
                &descendants[range.clone()],
                &free_ships[range],
                1 << self.ship,
            );
        }

        // The shuffle repeats its placements, so the uses of the repeats are folded back.
        let (originals, repeats) = uses.split_at_mut(shuffle.placements.len());
        for repeat in repeats.chunks(originals.len()) {
            for (uses, more) in originals.iter_mut().zip(repeat) {
                *uses += more;
            }
        }
    }
}

/// Adds one placement to each particle whose `free_ships` have the bit `ship`. For each word of a
/// mask, `placements` has that word of the bodies and of the zones.
#[inline(always)]
fn place_round<const WORDS: usize>(
    denied: [&mut [[u64; LANES]]; WORDS],
    conflicts: &mut [u64],
    free_ships: &[u32],
    ship: u32,
    placements: [[&[[u64; LANES]]; 2]; WORDS],
) {
    for (group, (conflicts, free_ships)) in lanes_mut(conflicts).zip(lanes(free_ships)).enumerate()
    {
        let mut lacks_ship = [0; LANES];
        for lane in 0..LANES {
            lacks_ship[lane] = u64::from(free_ships[lane] & ship != 0).wrapping_neg();
        }

        let mut met = *conflicts;
        for word in 0..WORDS {
            let [bodies, zones] = placements[word];
            let bodies = bodies[group];
            let zones = zones[group];
            let mut now_denied = denied[word][group];
            for lane in 0..LANES {
                met[lane] |= now_denied[lane] & bodies[lane] & lacks_ship[lane];
                now_denied[lane] |= zones[lane] & lacks_ship[lane];
            }
            denied[word][group] = now_denied;
        }
        *conflicts = met;
    }
}

/// Adds to `uses` the descendants of each particle whose `free_ships` have the bit `ship`.
#[inline(always)]
fn count_round(uses: &mut [u32], descendants: &[u32], free_ships: &[u32], ship: u32) {
    let particles = lanes(descendants).zip(lanes(free_ships));
    for (uses, (&descendants, &free_ships)) in lanes_mut(uses).zip(particles) {
        for lane in 0..LANES {
            let lacked_ship = u32::from(free_ships[lane] & ship != 0).wrapping_neg();
            uses[lane] = uses[lane].wrapping_add(descendants[lane] & lacked_ship);
        }
    }
}

#[inline(always)]
fn lanes<T>(items: &[T]) -> Iter<'_, [T; LANES]> {
    items.as_chunks().0.iter()
}

#[inline(always)]
fn lanes_mut<T>(items: &mut [T]) -> IterMut<'_, [T; LANES]> {
    items.as_chunks_mut().0.iter_mut()
}

/// Leaves `wanted` of the `ones` among the flags, evenly spaced and each with the same chance.
fn thin_evenly(flags: &mut [u32], ones: usize, wanted: usize, rng: &mut Rng) {
    if wanted < ones {
        let mut credit = rng.below(ones);
        for flag in flags {
            credit += wanted * *flag as usize;
            *flag = u32::from(credit >= ones);
            credit = select_unpredictable(credit >= ones, credit.wrapping_sub(ones), credit);
        }
    }
}
