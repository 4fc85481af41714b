//! The processes that are between games, kept within one budget for all of a run's bots.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

use bship_bots::Size;

/// What a process costs beyond its own memory: its guard, our buffers and the kernel's.
const OVERHEAD: u64 = 512 << 10;
/// One duel's bots are kept however large they are, since they have just been running together.
const ALWAYS_KEPT: usize = 2;

/// How much may be kept.
#[derive(Clone, Copy)]
pub(crate) struct Budget {
    pub(crate) processes: usize,
    pub(crate) memory: Size,
}

/// A cache that drops the least recently used first. It keeps nothing until it has a budget.
pub(crate) struct IdleBots<T>(Mutex<State<T>>);

struct State<T> {
    /// Each with its memory, the oldest first.
    bots: VecDeque<(T, u64)>,
    memory: u64,
    budget: Budget,
}

impl<T> IdleBots<T> {
    pub(crate) fn new() -> IdleBots<T> {
        IdleBots(Mutex::new(State {
            bots: VecDeque::new(),
            memory: 0,
            budget: Budget {
                processes: 0,
                memory: Size(0),
            },
        }))
    }

    pub(crate) fn set_budget(&self, budget: Budget) {
        self.lock().budget = budget;
    }

    /// Takes the most recently used of those that suit.
    pub(crate) fn take(&self, suits: impl Fn(&T) -> bool) -> Option<T> {
        let mut state = self.lock();
        let index = state.bots.iter().rposition(|(bot, _)| suits(bot))?;
        state.remove(index)
    }

    pub(crate) fn take_all(&self) -> Vec<T> {
        let mut state = self.lock();
        std::iter::from_fn(|| state.remove(0)).collect()
    }

    /// Keeps a bot that holds this much memory, and drops as many of the oldest as it takes.
    pub(crate) fn keep(&self, bot: T, memory: Size) {
        let memory = memory.0 + OVERHEAD;
        let mut state = self.lock();
        state.bots.push_back((bot, memory));
        state.memory += memory;

        let mut evicted = Vec::new();
        while state.is_over_budget() {
            evicted.extend(state.remove(0));
        }
        // Dropping a bot waits for it to quit, which must not hold up the other workers.
        drop(state);
        drop(evicted);
    }

    fn lock(&self) -> MutexGuard<'_, State<T>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T> State<T> {
    fn is_over_budget(&self) -> bool {
        let count = self.bots.len();
        count > self.budget.processes || (count > ALWAYS_KEPT && self.memory > self.budget.memory.0)
    }

    fn remove(&mut self, index: usize) -> Option<T> {
        let (bot, memory) = self.bots.remove(index)?;
        self.memory -= memory;
        Some(bot)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_budget(processes: usize, megabytes: u64) -> IdleBots<u32> {
        let idle = IdleBots::new();
        let memory = Size::megabytes(megabytes);
        idle.set_budget(Budget { processes, memory });
        idle
    }

    #[test]
    fn a_thousand_bots_are_kept_to_whichever_bound_is_met_first() {
        for (processes, megabytes_each, kept) in [(330, 0, 330), (330, 4, 227), (330, 400, 2)] {
            let idle = with_budget(processes, 1024);
            for bot in 0..1000 {
                idle.keep(bot, Size::megabytes(megabytes_each));
            }
            assert_eq!(idle.take_all(), (1000 - kept..1000).collect::<Vec<_>>());
        }
    }

    #[test]
    fn a_bot_that_plays_again_outlasts_the_others() {
        let idle = with_budget(10, 100);
        for bot in [1, 2, 3] {
            idle.keep(bot, Size::megabytes(30));
        }
        assert_eq!(idle.take(|&bot| bot == 1), Some(1));
        assert_eq!(idle.take(|&bot| bot == 1), None);
        for bot in [1, 4] {
            idle.keep(bot, Size::megabytes(30));
        }
        assert_eq!(idle.take_all(), [3, 1, 4]);
    }

    #[test]
    fn one_duels_bots_are_kept_whatever_their_memory_but_not_without_files() {
        for (processes, kept) in [(5, 2), (1, 1), (0, 0)] {
            let idle = with_budget(processes, 100);
            for bot in 0..3 {
                idle.keep(bot, Size::megabytes(5000));
            }
            assert_eq!(idle.take_all().len(), kept);
        }
    }
}
