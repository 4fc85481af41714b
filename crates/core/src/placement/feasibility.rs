//! Decides whether a sampler will find a layout in reasonable time. Each check does bounded work, and
//! gives the same answer whatever the run's seed.

use super::draw::{Candidate, FleetTable};
use crate::mask::Mask;
use crate::rng::{Rng, Streams};

/// How many words of masks one check may compare. That takes about a tenth of a second.
const MAX_WORDS_COMPARED: u64 = 100_000_000;
const MAX_TRIALS: u64 = 200_000;

fn fixed_stream() -> Rng {
    Streams::new(0, &["feasibility"]).game(0)
}

/// Whether a uniform draw of the whole fleet is legal with a chance of at least `min_chance`.
///
/// Counting legal draws would take too long to tell, so this is Knuth's estimate of the size of a
/// search tree. Each trial puts every ship on a placement that is still free, and multiplies the shares
/// of placements that were free. The mean of that product is the chance that a draw is legal.
pub(super) fn is_legal_often_enough<const WORDS: usize>(
    table: &FleetTable<WORDS>,
    min_chance: f64,
) -> bool {
    let words_per_trial: usize = table
        .ships()
        .map(|candidates| candidates.len() * WORDS)
        .sum();
    let trials = (MAX_WORDS_COMPARED / words_per_trial as u64).min(MAX_TRIALS);

    let mut rng = fixed_stream();
    let mut free = Vec::new();
    let mut total = 0.0;
    'trials: for _ in 0..trials {
        let mut denied = Mask::EMPTY;
        let mut chance = 1.0;
        for candidates in table.ships() {
            free.clear();
            free.extend(
                candidates
                    .iter()
                    .filter(|candidate| !candidate.mask.body.meets(&denied)),
            );
            let Some(chosen) = rng.pick(&free) else {
                continue 'trials;
            };
            chance *= free.len() as f64 / candidates.len() as f64;
            denied = denied | chosen.mask.zone;
        }

        total += chance;
        if total >= min_chance * trials as f64 {
            return true;
        }
    }
    false
}

/// Whether placing ship by ship succeeds within the work limit.
pub(super) fn fits_ship_by_ship<const WORDS: usize>(table: &FleetTable<WORDS>) -> bool {
    let mut rng = fixed_stream();
    let mut work = 0;
    while work < MAX_WORDS_COMPARED / WORDS as u64 {
        if table.try_ship_by_ship(&mut rng, &mut work).is_some() {
            return true;
        }
    }
    false
}

/// Whether a backtracking search finds any layout within the work limit.
pub(super) fn has_layout<const WORDS: usize>(table: &FleetTable<WORDS>) -> bool {
    let ships: Vec<_> = table.ships().collect();
    let mut work_left = MAX_WORDS_COMPARED / WORDS as u64;
    backtrack(&ships, 0, Mask::EMPTY, &mut work_left)
}

/// Whether these ships can all avoid `denied`. The first one skips its first `skip` placements.
fn backtrack<const WORDS: usize>(
    ships: &[&[Candidate<WORDS>]],
    skip: usize,
    denied: Mask<WORDS>,
    work_left: &mut u64,
) -> bool {
    let Some((candidates, rest)) = ships.split_first() else {
        return true;
    };
    // Ships of equal length share one list and take their placements in its order, so that no layout
    // is tried twice.
    let next_is_equal = rest
        .first()
        .is_some_and(|next| std::ptr::eq(*next, *candidates));

    for (index, candidate) in candidates.iter().enumerate().skip(skip) {
        if *work_left == 0 {
            return false;
        }
        *work_left -= 1;

        let next_skip = if next_is_equal { index + 1 } else { 0 };
        if !candidate.mask.body.meets(&denied)
            && backtrack(rest, next_skip, denied | candidate.mask.zone, work_left)
        {
            return true;
        }
    }
    false
}
