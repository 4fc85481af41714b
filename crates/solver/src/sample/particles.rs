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
    /// How many particles each cover, or each particle of the stage before, became.
    copies: Vec<usize>,
    /// For each particle, a bit for each ship that its cover left free.
    free_ships: Vec<u32>,
    deals: Vec<Deal>,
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
        let copies = systematic_copies(covers.weights.iter().copied(), weight, size, rng)?;

        let partials = covers.partials.iter();
        let mut denied = [const { Vec::new() }; WORDS];
        for (word, denied) in denied.iter_mut().enumerate() {
            *denied = copied(
                partials.clone().map(|partial| partial.denied.0[word]),
                &copies,
            );
        }
        let mut particles = Particles {
            denied,
            conflicts: vec![0; size],
            survivors: size,
            stages: Vec::new(),
            weight,
        };
        let mut stage = Stage {
            free_ships: copied(partials.map(|partial| partial.unplaced), &copies),
            copies,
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
    fn resample(&mut self, ended: Stage, rng: &mut Rng) -> Option<Stage> {
        let size = self.conflicts.len();
        let survivors = self.survivors as f64;
        let weights = self
            .conflicts
            .iter()
            .map(|&conflict| f64::from(conflict == 0));
        let copies = systematic_copies(weights, survivors, size, rng)?;
        let parents = copied(0..size, &copies);

        self.weight *= survivors / size as f64;
        self.conflicts.fill(0);
        self.survivors = size;
        for denied in &mut self.denied {
            *denied = parents.iter().map(|&parent| denied[parent]).collect();
        }
        let free_ships = parents
            .iter()
            .map(|&parent| ended.free_ships[parent])
            .collect();
        self.stages.push(ended);
        Some(Stage {
            copies,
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
            descendants = stage.descendants_of_parents(&descendants);
        }
        descendants
    }
}

impl Stage {
    /// Sums the descendants of each parent's copies.
    #[inline(always)]
    fn descendants_of_parents(&self, descendants: &[u32]) -> Vec<u32> {
        let mut sums = vec![0; self.copies.len()];
        let mut first = 0;
        for (sum, &copies) in sums.iter_mut().zip(&self.copies) {
            *sum = descendants[first..][..copies].iter().sum();
            first += copies;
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

/// Systematic resampling: each item's copies among `size`. `None` if nothing has any weight.
pub(super) fn systematic_copies(
    weights: impl Iterator<Item = f64>,
    total: f64,
    size: usize,
    rng: &mut Rng,
) -> Option<Vec<usize>> {
    let offset = rng.fraction();
    if total <= 0.0 || total.is_nan() {
        return None;
    }

    let mut sum = 0.0;
    let mut given = 0;
    let copies = weights.map(|weight| {
        sum += weight;
        // The last sum is the total to the last bit, so the copies come to exactly `size`.
        let due = ((sum / total * size as f64 + offset) as u32 as usize).min(size);
        due - std::mem::replace(&mut given, due)
    });
    Some(copies.collect())
}

/// Repeats each item as often as `copies` says.
#[inline(always)]
fn copied<T: Copy + Default>(items: impl Iterator<Item = T>, copies: &[usize]) -> Vec<T> {
    let mut repeated = vec![T::default(); copies.iter().sum::<usize>() + LANES];
    let mut end = 0;
    for (item, &copies) in items.zip(copies) {
        // Writing whole groups saves branches. The next item overwrites the excess.
        let slots = &mut repeated[end..end + copies / LANES * LANES + LANES];
        for group in lanes_mut(slots) {
            *group = [item; LANES];
        }
        end += copies;
    }
    repeated.truncate(end);
    repeated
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
