//! Adds the free ships to a crowd of partial layouts that all weigh the same.
//!
//! The crowd is held as columns of words, and a member that meets a conflict is only marked, so the
//! loops have no branches and run in the processor's vectors. All is inlined for [`Cpu::run`].
//!
//! [`Cpu::run`]: crate::Cpu::run

use std::hint::select_unpredictable;
use std::slice::{Iter, IterMut};

use bship_core::Rng;

use super::berths::{BerthId, bits};
use super::covers::Covers;
use super::deck::{Deck, LANES};

/// When fewer than one member in so many is left, copies of those fill the crowd again.
const THINNEST: usize = 4;

pub(super) struct Crowd<const WORDS: usize> {
    /// For each word of a mask, that word of the cells that each member denies to further ships.
    denied: [Vec<u64>; WORDS],
    /// Not 0 for a member that has met a conflict.
    conflicts: Vec<u64>,
    /// The number of members that have met none.
    pub(super) survivors: usize,
    /// Since the first filling, and since each later one.
    stages: Vec<Stage>,
    /// What each member weighs, on a scale that depends only on the position.
    pub(super) weight: f64,
}

struct Stage {
    /// How many members each cover, or each member of the stage before, became.
    copies: Vec<usize>,
    /// For each member, a bit for each ship that its cover left free.
    free_ships: Vec<u32>,
    deals: Vec<Deal>,
}

/// One ship's places, dealt to every member that lacks it.
struct Deal {
    deck: usize,
    ship: usize,
    /// Where each round began.
    cuts: Vec<usize>,
}

impl<const WORDS: usize> Crowd<WORDS> {
    /// Shares a crowd of this size among the covers and deals it all the free ships. `None` if it
    /// dies out on the way.
    #[inline(always)]
    pub(super) fn grow(
        covers: &Covers<WORDS>,
        decks: &[Deck],
        size: usize,
        rng: &mut Rng,
    ) -> Option<Self> {
        let weight = covers.weights.iter().sum();
        let copies = share_out(covers.weights.iter().copied(), weight, size, rng)?;
        let partials = covers.partials.iter();
        let mut denied = [const { Vec::new() }; WORDS];
        for (word, denied) in denied.iter_mut().enumerate() {
            *denied = copied(partials.clone().map(|it| it.denied.word(word)), &copies);
        }
        let mut crowd = Crowd {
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
        for (index, deck) in decks.iter().enumerate() {
            for ship in bits(deck.ships) {
                if THINNEST * crowd.survivors < size {
                    stage = crowd.refill(stage, rng)?;
                }
                let cuts = crowd.deal(deck, ship, &stage.free_ships, rng);
                stage.deals.push(Deal {
                    deck: index,
                    ship,
                    cuts,
                });
            }
        }
        crowd.stages.push(stage);
        Some(crowd)
    }

    /// Gives the ship a place in each member that lacks it, and returns the cuts.
    #[inline(always)]
    fn deal(&mut self, deck: &Deck, ship: usize, free_ships: &[u32], rng: &mut Rng) -> Vec<usize> {
        let (size, round) = (free_ships.len(), deck.round());
        let cuts: Vec<usize> = (0..size.div_ceil(round))
            .map(|_| rng.below(deck.cards.len()))
            .collect();
        for (index, &cut) in cuts.iter().enumerate() {
            let members = index * round..size.min((index + 1) * round);
            let cards = cut..cut + members.len();
            let mut columns = [[&[][..]; 2]; WORDS];
            for (word, pair) in columns.iter_mut().enumerate() {
                let (bodies, zones) = deck.words(word);
                *pair = [
                    bodies[cards.clone()].as_chunks().0,
                    zones[cards.clone()].as_chunks().0,
                ];
            }
            let denied = self.denied.each_mut();
            deal_round(
                denied.map(|denied| denied[members.clone()].as_chunks_mut().0),
                &mut self.conflicts[members.clone()],
                (&free_ships[members], 1 << ship),
                columns,
            );
        }
        let survives = |&conflict: &u64| usize::from(conflict == 0);
        self.survivors = self.conflicts.iter().map(survives).sum();
        cuts
    }

    /// Ends a stage, and begins one with copies of the survivors; `None` if there are none.
    fn refill(&mut self, ended: Stage, rng: &mut Rng) -> Option<Stage> {
        let (size, survivors) = (self.conflicts.len(), self.survivors as f64);
        let weights = self
            .conflicts
            .iter()
            .map(|&conflict| f64::from(conflict == 0));
        let copies = share_out(weights, survivors, size, rng)?;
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

    /// Takes an even draw of `wanted` survivors, which are whole layouts. Tells how many of them
    /// have a free ship on each berth, and returns how many grew from each cover.
    #[inline(always)]
    pub(super) fn harvest(
        &self,
        wanted: usize,
        decks: &[Deck],
        rng: &mut Rng,
        mut free_ships_on: impl FnMut(BerthId, u32),
    ) -> Vec<u32> {
        let mut heirs = vec![0; self.conflicts.len()];
        for (heirs, &conflict) in heirs.iter_mut().zip(&self.conflicts) {
            *heirs = u32::from(conflict == 0);
        }
        thin_evenly(&mut heirs, self.survivors, wanted, rng);
        let mut uses = Vec::new();
        for stage in self.stages.iter().rev() {
            for Deal { deck, ship, cuts } in &stage.deals {
                let (deck, size) = (&decks[*deck], heirs.len());
                uses.clear();
                uses.resize(deck.span(), 0);
                for (index, &cut) in cuts.iter().enumerate() {
                    let members = index * deck.round()..size.min((index + 1) * deck.round());
                    let free_ships = (&stage.free_ships[members.clone()], 1 << ship);
                    count_round(&mut uses[cut..], &heirs[members], free_ships);
                }
                let (cards, repeats) = uses.split_at_mut(deck.cards.len());
                for repeat in repeats.chunks(cards.len()) {
                    cards
                        .iter_mut()
                        .zip(repeat)
                        .for_each(|(uses, more)| *uses += more);
                }
                for (&card, &mut uses) in deck.cards.iter().zip(cards) {
                    free_ships_on(card, uses);
                }
            }
            let mut left = &heirs[..];
            let sum_of =
                |&copies: &usize| left.split_off(..copies).map_or(0, |them| them.iter().sum());
            heirs = stage.copies.iter().map(sum_of).collect();
        }
        heirs
    }
}

#[inline(always)]
fn deal_round<const WORDS: usize>(
    denied: [&mut [[u64; LANES]]; WORDS],
    conflicts: &mut [u64],
    (free_ships, ship): (&[u32], u32),
    cards: [[&[[u64; LANES]]; 2]; WORDS],
) {
    for (group, (conflicts, free_ships)) in lanes_mut(conflicts).zip(lanes(free_ships)).enumerate()
    {
        let (mut lacks_it, mut met) = ([0; LANES], *conflicts);
        for lane in 0..LANES {
            lacks_it[lane] = u64::from(free_ships[lane] & ship != 0).wrapping_neg();
        }
        for word in 0..WORDS {
            let [bodies, zones] = cards[word];
            let (bodies, zones, mut now_denied) =
                (bodies[group], zones[group], denied[word][group]);
            for lane in 0..LANES {
                met[lane] |= now_denied[lane] & bodies[lane] & lacks_it[lane];
                now_denied[lane] |= zones[lane] & lacks_it[lane];
            }
            denied[word][group] = now_denied;
        }
        *conflicts = met;
    }
}

#[inline(always)]
fn count_round(uses: &mut [u32], heirs: &[u32], (free_ships, ship): (&[u32], u32)) {
    for (uses, (&heirs, &free_ships)) in lanes_mut(uses).zip(lanes(heirs).zip(lanes(free_ships))) {
        for lane in 0..LANES {
            let lacked_it = u32::from(free_ships[lane] & ship != 0).wrapping_neg();
            uses[lane] = uses[lane].wrapping_add(heirs[lane] & lacked_it);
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

/// Each item's share of `size`, rounded up or down by lot; `None` if nothing has any weight.
fn share_out(
    weights: impl Iterator<Item = f64>,
    total: f64,
    size: usize,
    rng: &mut Rng,
) -> Option<Vec<usize>> {
    let (lot, mut sum, mut given) = (rng.fraction(), 0.0, 0);
    let share = |weight| {
        sum += weight;
        // The last sum is the total to the last bit, so the shares come to exactly `size`.
        let due = ((sum / total * size as f64 + lot) as u32 as usize).min(size);
        due - std::mem::replace(&mut given, due)
    };
    (total > 0.0).then(|| weights.map(share).collect())
}

#[inline(always)]
fn copied<T: Copy + Default>(items: impl Iterator<Item = T>, copies: &[usize]) -> Vec<T> {
    let mut all = vec![T::default(); copies.iter().sum::<usize>() + LANES];
    let mut end = 0;
    for (item, &copies) in items.zip(copies) {
        // Writing whole groups saves branches. The next item overwrites the excess.
        let places = &mut all[end..end + copies / LANES * LANES + LANES];
        lanes_mut(places).for_each(|group| *group = [item; LANES]);
        end += copies;
    }
    all.truncate(end);
    all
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
