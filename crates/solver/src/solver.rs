//! Chances for position after position, with reused memory and a shared cache.

use std::fmt;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bship_core::{Rng, Rules, Shot, View};

use crate::chances::{Chances, Solution};
use crate::count::{Counter, padded_area};
use crate::placements::Placements;
use crate::position::Position;
use crate::weigh::Weigher;

const CACHE_BYTES: usize = 64 << 20;

/// Gives what [`Chances::of`] gives, but faster when it is asked at every shot.
///
/// Make one for a run, and give each game a clone. Clones share a cache of counted positions, which
/// holds at most 64 MiB. It changes speed, never an answer or a draw from the stream.
pub struct Solver {
    weigher: Weigher,
    cache: Arc<[Mutex<Slot>]>,
    counter: Counter,
    /// The last position that was worked out, and its shots. The next most often continues it.
    position: Position,
    shots: Vec<Shot>,
}

/// One place in a direct-mapped transposition table.
#[derive(Default)]
struct Slot {
    shots: Vec<Shot>,
    solution: Option<Arc<Solution>>,
    /// The steps that the count took.
    steps: u64,
    /// The steps that it has saved, less those that its rivals for the slot have cost. It is
    /// replaced when none are left (Boyer and Moore's majority vote, weighted).
    credit: u64,
}

impl Solver {
    /// A solver for these rules, with an empty cache. Views under other rules gain no speed.
    pub fn new(rules: &Rules) -> Solver {
        let board = rules.board();
        let for_a_ship = 2 * padded_area(board) * size_of::<u64>() + size_of::<Placements>();
        let for_a_cell = size_of::<f64>() + size_of::<Shot>();
        let bytes = rules.fleet().len() * for_a_ship
            + board.area() * for_a_cell
            + 2 * size_of::<Solution>();
        let cache = (0..CACHE_BYTES / bytes).map(|_| Mutex::default()).collect();
        Solver::sharing(rules, Solution::weigher(), cache)
    }

    fn sharing(rules: &Rules, weigher: Weigher, cache: Arc<[Mutex<Slot>]>) -> Solver {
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
        let solution = (self.look_up(view.shots())).or_else(|| self.work_out(view, rng))?;
        Some(Chances::new(view, solution))
    }

    fn look_up(&self, shots: &[Shot]) -> Option<Arc<Solution>> {
        let mut slot = self.slot(shots);
        let solution = slot
            .solution
            .as_ref()
            .filter(|_| slot.shots == shots)
            .cloned()?;
        slot.credit = slot.credit.saturating_add(slot.steps);
        Some(solution)
    }

    fn work_out(&mut self, view: &View, rng: &mut Rng) -> Option<Arc<Solution>> {
        if !view.shots().starts_with(&self.shots) {
            self.position = Position::new(view.rules());
        }
        self.position.catch_up(view);
        view.shots().clone_into(&mut self.shots);
        let (weigher, position) = (self.weigher.clone(), self.position.clone());
        let solution = Solution::find(weigher, &mut self.counter, position, rng)?;
        // Samples are never kept, since finding them again would skip draws from the stream.
        if solution.weights.counts().is_some() {
            let (mut slot, steps) = (self.slot(view.shots()), self.counter.steps());
            slot.credit = slot.credit.saturating_sub(steps);
            if slot.credit == 0 {
                *slot = Slot {
                    shots: view.shots().to_vec(),
                    solution: Some(Arc::clone(&solution)),
                    steps,
                    credit: steps,
                };
            }
        }
        Some(solution)
    }

    fn slot(&self, shots: &[Shot]) -> MutexGuard<'_, Slot> {
        let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(shots);
        let slot = self.cache[hash as usize % self.cache.len()].lock();
        slot.unwrap_or_else(PoisonError::into_inner)
    }
}

impl Clone for Solver {
    fn clone(&self) -> Solver {
        Solver::sharing(
            self.position.rules(),
            self.weigher.clone(),
            Arc::clone(&self.cache),
        )
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("Solver")
            .field("rules", self.position.rules()))
        .finish_non_exhaustive()
    }
}
