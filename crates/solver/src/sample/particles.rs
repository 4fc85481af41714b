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
use super::parents::Parents;
use super::resampling::Systematic;
use super::shuffled::{LANES, ShuffledPlacements};

/// The particles are resampled when their number is over this many times that of the survivors.
const RESAMPLE_BELOW_ONE_IN: usize = 4;

/// One run of particles. Its memory serves the next run too, which would otherwise spend a sixth of its
/// time in page faults.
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
    /// Working space.
    spare_stages: Vec<Stage>,
    spare_words: Vec<u64>,
    spare_counts: [Vec<u32>; 2],
}

/// The part of a run between two resamplings.
#[derive(Default)]
struct Stage {
    /// The covers, or the particles of the stage before, that its particles were copied from.
    parents: Parents,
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
    /// No particles.
    pub(super) fn new() -> Self {
        Particles {
            denied: [const { Vec::new() }; WORDS],
            conflicts: Vec::new(),
            survivors: 0,
            stages: Vec::new(),
            weight: 0.0,
            spare_stages: Vec::new(),
            spare_words: Vec::new(),
            spare_counts: Default::default(),
        }
    }

    /// Begins a new run: shares `size` particles among the covers, and adds all the free ships. Returns
    /// `None` if every particle meets a conflict.
    #[inline(always)]
    pub(super) fn grow(
        &mut self,
        covers: &Covers<WORDS>,
        shuffles: &[ShuffledPlacements],
        size: usize,
        rng: &mut Rng,
    ) -> Option<()> {
        self.spare_stages.append(&mut self.stages);
        self.weight = covers.weights.iter().sum();
        let shares = Systematic::new(self.weight, size, rng)?;
        let mut stage = self.spare_stage();
        stage.parents.share_by_weight(&covers.weights, shares);

        let partials = &covers.partials;
        let parents = &stage.parents;
        for (word, denied) in self.denied.iter_mut().enumerate() {
            parents.copy_into(denied, |cover| partials[cover].denied.0[word]);
        }
        parents.copy_into(&mut stage.free_ships, |cover| partials[cover].unplaced);
        self.revive_all(size);

        for (index, shuffle) in shuffles.iter().enumerate() {
            for ship in bits(shuffle.ships) {
                if RESAMPLE_BELOW_ONE_IN * self.survivors < size {
                    stage = self.resample(stage, rng)?;
                }
                let offsets = self.place(shuffle, ship, &stage.free_ships, rng);
                stage.deals.push(Deal {
                    shuffle: index,
                    ship,
                    offsets,
                });
            }
        }
        self.stages.push(stage);
        Some(())
    }

    fn spare_stage(&mut self) -> Stage {
        let mut stage = self.spare_stages.pop().unwrap_or_default();
        stage.deals.clear();
        stage
    }

    /// Marks `size` particles as having met no conflict.
    fn revive_all(&mut self, size: usize) {
        self.conflicts.clear();
        self.conflicts.resize(size, 0);
        self.survivors = size;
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
        let shares = Systematic::new(survivors, size, rng)?;
        let mut stage = self.spare_stage();
        stage.parents.share_among_survivors(&self.conflicts, shares);

        let parents = &stage.parents;
        for denied in &mut self.denied {
            parents.copy_into(&mut self.spare_words, |parent| denied[parent]);
            std::mem::swap(denied, &mut self.spare_words);
        }
        parents.copy_into(&mut stage.free_ships, |parent| ended.free_ships[parent]);
        self.stages.push(ended);
        self.weight *= survivors / size as f64;
        self.revive_all(size);
        Some(stage)
    }

    /// Takes an even draw of `wanted` survivors, which are whole layouts. Calls `free_ships_on` with
    /// the number of them that have a free ship on each placement, and returns how many grew from each
    /// cover.
    #[inline(always)]
    pub(super) fn take_layouts(
        &mut self,
        wanted: usize,
        shuffles: &[ShuffledPlacements],
        rng: &mut Rng,
        mut free_ships_on: impl FnMut(PlacementId, u32),
    ) -> Vec<u32> {
        let [descendants, of_parents] = &mut self.spare_counts;
        descendants.resize(self.conflicts.len(), 0);
        for (descendants, &conflict) in descendants.iter_mut().zip(&self.conflicts) {
            *descendants = u32::from(conflict == 0);
        }
        thin_evenly(descendants, self.survivors, wanted, rng);

        let mut uses = Vec::new();
        for stage in self.stages.iter().rev() {
            for deal in &stage.deals {
                let shuffle = &shuffles[deal.shuffle];
                deal.count_uses(shuffle, &stage.free_ships, descendants, &mut uses);
                for (&placement, &uses) in shuffle.placements.iter().zip(&uses) {
                    free_ships_on(placement, uses);
                }
            }
            stage.parents.sum_over_copies(descendants, of_parents);
            std::mem::swap(descendants, of_parents);
        }
        descendants.clone()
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
