//! Decides when to pause a bot between its turns, so that it cannot take the processor from others.
//!
//! Pausing costs several times as much as a quick answer, and most bots sleep between turns anyway.
//! So only a bot that is caught computing out of turn is paused, for twice as many turns each time.
//! A runtime that compiles in the background for a while then soon runs freely again.

use std::time::{Duration, Instant};

/// A bot may use this much more CPU time than its turns have lasted, between two checks.
const MAX_EXCESS: Duration = Duration::from_millis(10);
const FIRST_PENALTY: u64 = 64;

pub(super) struct Turns {
    /// Since when its turn has not been added to `on_turn`. It is `None` between turns.
    counting_since: Option<Instant>,
    /// How long its turns have lasted since the last check.
    on_turn: Duration,
    /// After how many more turns it is to be paused.
    pauses_left: u64,
    next_penalty: u64,
    is_paused: bool,
}

impl Turns {
    /// A program's start is its first turn.
    pub(super) fn new() -> Turns {
        Turns {
            counting_since: Some(Instant::now()),
            on_turn: Duration::ZERO,
            pauses_left: 0,
            next_penalty: FIRST_PENALTY,
            is_paused: false,
        }
    }

    /// Begins a turn unless one is going on, and returns whether to resume the bot.
    pub(super) fn begin(&mut self) -> bool {
        self.counting_since.get_or_insert_with(Instant::now);
        std::mem::take(&mut self.is_paused)
    }

    /// Ends any turn, and returns whether to pause the bot.
    pub(super) fn end(&mut self) -> bool {
        let Some(since) = self.counting_since.take() else {
            return false;
        };
        self.on_turn += since.elapsed();
        self.is_paused = self.pauses_left > 0;
        self.pauses_left = self.pauses_left.saturating_sub(1);
        self.is_paused
    }

    /// Takes the CPU time that it has used since the last check, and returns whether to pause it now.
    pub(super) fn check(&mut self, cpu: Duration) -> bool {
        let mut on_turn = std::mem::take(&mut self.on_turn);
        if let Some(since) = &mut self.counting_since {
            on_turn += since.elapsed();
            *since = Instant::now();
        }
        if cpu <= on_turn + MAX_EXCESS {
            return false;
        }

        if self.pauses_left == 0 {
            self.pauses_left = self.next_penalty;
            self.next_penalty = self.next_penalty.saturating_mul(2);
        }
        self.is_paused = self.counting_since.is_none();
        self.is_paused
    }
}
