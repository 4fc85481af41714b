//! Hands out ranges of units to the workers, as long as the writer is not too far behind.

use std::ops::Range;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

pub(crate) struct Queue {
    state: Mutex<State>,
    has_room: Condvar,
    threads: u64,
}

struct State {
    /// The units that nobody has claimed.
    left: Range<u64>,
    /// How many more blocks may be claimed before one is written.
    room: u64,
}

impl Queue {
    /// At most `window` blocks are claimed and not yet written at any time.
    pub(crate) fn new(units: Range<u64>, threads: u64, window: u64) -> Queue {
        Queue {
            state: Mutex::new(State {
                left: units,
                room: window,
            }),
            has_room: Condvar::new(),
            threads,
        }
    }

    /// Waits for room, and takes about `size` units. `block_end` may move the block's end later.
    /// Returns `None` once there are no units left.
    pub(crate) fn claim(&self, size: u64, block_end: impl Fn(u64) -> u64) -> Option<Range<u64>> {
        let must_wait = |state: &mut State| state.room == 0 && !state.left.is_empty();
        let mut state = self
            .has_room
            .wait_while(self.lock(), must_wait)
            .unwrap_or_else(PoisonError::into_inner);
        let Range { start, end } = state.left;
        if start == end {
            // The other waiting workers must finish too.
            self.has_room.notify_all();
            return None;
        }

        // Blocks shrink near the end, so that the threads finish together.
        let size = size.min((end - start).div_ceil(self.threads));
        state.left.start = block_end(start + size).min(end);
        state.room -= 1;
        Some(start..state.left.start)
    }

    /// Makes room for one more block, after one has been written.
    pub(crate) fn release(&self) {
        self.lock().room += 1;
        self.has_room.notify_one();
    }

    /// Withdraws the units that are left.
    pub(crate) fn close(&self) {
        let mut state = self.lock();
        state.left.start = state.left.end;
        self.has_room.notify_all();
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
