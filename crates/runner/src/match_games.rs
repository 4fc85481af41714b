//! Counts the games of matches as they are played. A match is handed over only at its end, which may be
//! minutes away, so progress would otherwise stand still.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const SLOTS: usize = 64;

/// A counter with a slot for each worker, so that quick games do not contend for it.
pub(crate) struct MatchGames([Slot; SLOTS]);

/// It has a cache line to itself.
#[repr(align(128))]
struct Slot(AtomicU64);

impl MatchGames {
    pub(crate) fn new() -> MatchGames {
        MatchGames([const { Slot(AtomicU64::new(0)) }; SLOTS])
    }

    pub(crate) fn add_one(&self) {
        let worker = rayon::current_thread_index().unwrap_or(0);
        self.0[worker % SLOTS].0.fetch_add(1, Relaxed);
    }

    pub(crate) fn count(&self) -> u64 {
        self.0.iter().map(|slot| slot.0.load(Relaxed)).sum()
    }
}
