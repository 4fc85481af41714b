//! Decides in bounded work, and the same way for every seed, whether draws will end.

use super::draw::{Place, PlaceTable};
use crate::mask::Mask;
use crate::rng::{Rng, Streams};

/// The words of masks that one check may compare: about a tenth of a second.
const WORK_WORDS: u64 = 100_000_000;

fn fixed_stream() -> Rng {
    Streams::new(0, &["feasibility"]).game(0)
}

/// Whether a uniform draw is legal with at least the chance `least`.
///
/// Counting legal draws would take too long to tell. Instead each trial puts every ship on a place
/// that is still free and multiplies the shares that were free: the mean of that product is the
/// chance sought (Knuth's estimate of a search tree).
pub(super) fn uniform_ends<const WORDS: usize>(table: &PlaceTable<WORDS>, least: f64) -> bool {
    let work_of_trial: usize = table
        .longest_first()
        .map(|places| places.len() * WORDS)
        .sum();
    let trials = (WORK_WORDS / work_of_trial as u64).min(200_000);
    let (mut rng, mut free, mut total) = (fixed_stream(), Vec::new(), 0.0);
    (0..trials).any(|_| {
        let (mut denied, mut chance) = (Mask::EMPTY, 1.0);
        for places in table.longest_first() {
            free.clear();
            free.extend(
                places
                    .iter()
                    .filter(|place| !place.mask.body.meets(&denied)),
            );
            let Some(place) = rng.pick(&free) else {
                return false;
            };
            chance *= free.len() as f64 / places.len() as f64;
            denied = denied | place.mask.zone;
        }
        total += chance;
        total >= least * trials as f64
    })
}

/// Whether placing ship by ship succeeds within the bound.
pub(super) fn ship_by_ship_ends<const WORDS: usize>(table: &PlaceTable<WORDS>) -> bool {
    let (mut rng, mut work) = (fixed_stream(), 0);
    while work < WORK_WORDS / WORDS as u64 {
        if table.try_ship_by_ship(&mut rng, &mut work).is_some() {
            return true;
        }
    }
    false
}

/// Whether a bounded search finds any layout.
pub(super) fn has_layout<const WORDS: usize>(table: &PlaceTable<WORDS>) -> bool {
    let ships: Vec<_> = table.longest_first().collect();
    search(&ships, 0, Mask::EMPTY, &mut (WORK_WORDS / WORDS as u64))
}

fn search<const WORDS: usize>(
    ships: &[&[Place<WORDS>]],
    first_place: usize,
    denied: Mask<WORDS>,
    work_left: &mut u64,
) -> bool {
    let Some((places, rest)) = ships.split_first() else {
        return true;
    };
    // Equal ships take their places in order, so no layout is tried twice.
    let twin_follows = rest
        .first()
        .is_some_and(|next| std::ptr::eq(*next, *places));
    for (index, place) in places.iter().enumerate().skip(first_place) {
        if *work_left == 0 {
            return false;
        }
        *work_left -= 1;
        let next_place = if twin_follows { index + 1 } else { 0 };
        if !place.mask.body.meets(&denied)
            && search(rest, next_place, denied | place.mask.zone, work_left)
        {
            return true;
        }
    }
    false
}
