use std::sync::Mutex;
use std::thread;
use std::time::Duration;

use super::{Processes, lock};

impl Processes {
    /// Does something with programs for each item, on at most so many threads, and returns the
    /// results in order. Once `is_stopped`, it ends all programs, so that the rest is soon done.
    pub fn side_by_side<T: Send, R: Send>(
        &self,
        items: Vec<T>,
        threads: usize,
        is_stopped: impl Fn() -> bool,
        action: impl Fn(T) -> R + Sync,
    ) -> Vec<R> {
        if items.is_empty() {
            return Vec::new();
        }
        let threads = threads.min(self.most_workers()).min(items.len());
        let (left, done) = (
            Mutex::new(items.into_iter().enumerate()),
            Mutex::new(Vec::new()),
        );
        let next = || lock(&left).next();
        let work = || {
            while let Some((index, item)) = next() {
                let result = action(item);
                lock(&done).push((index, result));
            }
        };
        thread::scope(|scope| {
            let spawn = |_| thread::Builder::new().spawn_scoped(scope, work).ok();
            let workers: Vec<_> = (0..threads).map_while(spawn).collect();
            while workers.iter().any(|worker| !worker.is_finished()) {
                if is_stopped() {
                    self.end_all();
                }
                thread::sleep(Duration::from_millis(5));
            }
        });
        // Anything is left only if no thread could be started.
        work();
        let mut done = std::mem::take(&mut *lock(&done));
        done.sort_by_key(|&(index, _)| index);
        done.into_iter().map(|(_, result)| result).collect()
    }
}
