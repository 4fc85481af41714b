//! Chances for position after position, with reused memory and a shared cache.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use bship_core::{Rng, Rules, Shot, View};

use crate::chances::{Chances, Solution};
use crate::count::{Counter, padded_area};
use crate::placements::Placements;
use crate::position::Position;
use crate::weigh::Weigher;

/// The slots in each bucket of the cache.
const WAYS: usize = 4;
const CACHE_BYTES: usize = 64 << 20;
/// A count of fewer steps is not worth its memory in the cache.
const MIN_STEPS_KEPT: u64 = 2000;

/// Gives what [`Chances::of`] gives, but faster when it is asked at every shot.
///
/// Make one for a run, and give each game a clone. Clones share a cache of counted positions, which
/// holds at most 64 MiB. It changes speed, never an answer or a draw from the stream.
pub struct Solver {
    weigher: Weigher,
    cache: Arc<[Mutex<Bucket>]>,
    counter: Counter,
    /// The last position that was solved, and its shots. The next one most often continues it.
    position: Position,
    shots: Vec<Shot>,
}

/// The counts that share a hash in a set-associative transposition table.
type Bucket = [Slot; WAYS];

#[derive(Default)]
struct Slot {
    /// The key and the value: a history of shots, and its solution.
    known: Option<(Vec<Shot>, Arc<Solution>)>,
    /// The steps that the count took.
    steps: u64,
    /// The steps that the entry has saved, less those of the counts that competed for its slot. It is
    /// replaced when no credit is left, as in Misra and Gries's algorithm for frequent items.
    credit: u64,
}

impl Solver {
    /// A solver for these rules, with an empty cache. Views under other rules gain no speed.
    pub fn new(rules: &Rules) -> Solver {
        let board = rules.board();
        let ship_bytes = 2 * padded_area(board) * size_of::<u64>() + size_of::<Placements>();
        let cell_bytes = size_of::<f64>() + size_of::<Shot>();
        let slot_bytes = rules.fleet().len() * ship_bytes
            + board.area() * cell_bytes
            + 2 * size_of::<Solution>();

        let buckets = CACHE_BYTES / (WAYS * slot_bytes);
        let cache = (0..buckets).map(|_| Mutex::default()).collect();
        Solver::with_cache(rules, Solution::weigher(), cache)
    }

    fn with_cache(rules: &Rules, weigher: Weigher, cache: Arc<[Mutex<Bucket>]>) -> Solver {
        Solver {
            weigher,
            cache,
            counter: Counter::new(rules),
            position: Position::new(rules),
            shots: Vec::new(),
        }
    }

    /// The same as [`Chances::of`].
    pub fn chances(&mut self, view: &View, rng: &mut Rng) -> Option<Chances> {
        if view.rules() != self.position.rules() {
            return Chances::of(view, rng);
        }

        let bucket = &self.cache[hash(view.shots()) % self.cache.len()];
        let lock = || bucket.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(solution) = look_up(&mut lock(), view.shots()) {
            return Some(Chances::new(view, solution));
        }

        if !view.shots().starts_with(&self.shots) {
            self.position = Position::new(view.rules());
        }
        self.position.catch_up(view);
        view.shots().clone_into(&mut self.shots);

        let weigher = self.weigher.clone();
        let position = self.position.clone();
        let solution = Solution::find(weigher, &mut self.counter, position, rng)?;
        // Samples are never kept, since finding them again would skip draws from the stream.
        if solution.weights.counts().is_some() && self.counter.steps() >= MIN_STEPS_KEPT {
            offer(&mut lock(), view.shots(), &solution, self.counter.steps());
        }
        Some(Chances::new(view, solution))
    }
}

/// Fibonacci hashing. The hash only picks a bucket, so it may ignore what a sinking tells.
fn hash(shots: &[Shot]) -> usize {
    let mut hash = 0u64;
    for shot in shots {
        let cell = shot.cell();
        let word = (cell.row() << 6) | (cell.column() << 1) | usize::from(shot.is_hit());
        hash = (hash.rotate_left(23) ^ word as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }
    (hash >> 32) as usize
}

/// Finds the solution for these shots, and credits its slot with the steps saved.
fn look_up(bucket: &mut Bucket, shots: &[Shot]) -> Option<Arc<Solution>> {
    for slot in bucket {
        if let Some((known, solution)) = &slot.known
            && known == shots
        {
            slot.credit = slot.credit.saturating_add(slot.steps);
            return Some(Arc::clone(solution));
        }
    }
    None
}

/// Charges `steps` to the slot with the least credit, and takes the slot if that leaves it none.
fn offer(bucket: &mut Bucket, shots: &[Shot], solution: &Arc<Solution>, steps: u64) {
    if let Some(slot) = bucket.iter_mut().min_by_key(|slot| slot.credit) {
        slot.credit = slot.credit.saturating_sub(steps);
        if slot.credit == 0 {
            slot.known = Some((shots.to_vec(), Arc::clone(solution)));
            slot.steps = steps;
            slot.credit = steps;
        }
    }
}

impl Clone for Solver {
    fn clone(&self) -> Solver {
        Solver::with_cache(
            self.position.rules(),
            self.weigher.clone(),
            Arc::clone(&self.cache),
        )
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver")
            .field("rules", self.position.rules())
            .finish_non_exhaustive()
    }
}
