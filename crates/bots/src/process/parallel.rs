//! A parallel map for work that waits on programs, such as building or starting each bot.

use std::sync::Mutex;
use std::thread;
use std::time::Duration;

use super::{Processes, lock};

const STOP_CHECK_INTERVAL: Duration = Duration::from_millis(5);

impl Processes {
    /// Calls `action` on each item, on at most `threads` threads, and returns the results in order.
    /// Once `is_stopped`, it ends all programs, so that the remaining calls return soon.
    /// That is asked on this thread, and is told how many calls have returned.
    pub fn parallel_map<T: Send, R: Send>(
        &self,
        items: Vec<T>,
        threads: usize,
        is_stopped: impl Fn(u64) -> bool,
        action: impl Fn(T) -> R + Sync,
    ) -> Vec<R> {
        if items.is_empty() {
            return Vec::new();
        }
        let threads = threads.min(self.max_workers()).min(items.len());

        let queue = Mutex::new(items.into_iter().enumerate());
        let results = Mutex::new(Vec::new());
        let work = || {
            loop {
                let Some((index, item)) = lock(&queue).next() else {
                    break;
                };
                let result = action(item);
                lock(&results).push((index, result));
            }
        };

        thread::scope(|scope| {
            let workers: Vec<_> = (0..threads)
                .map_while(|_| thread::Builder::new().spawn_scoped(scope, work).ok())
                .collect();
            while workers.iter().any(|worker| !worker.is_finished()) {
                let finished = lock(&results).len();
                if is_stopped(finished as u64) {
                    self.end_all();
                }
                thread::sleep(STOP_CHECK_INTERVAL);
            }
        });
        // Items are left only if no thread could be started.
        work();

        let mut results = std::mem::take(&mut *lock(&results));
        results.sort_by_key(|&(index, _)| index);
        results.into_iter().map(|(_, result)| result).collect()
    }
}
