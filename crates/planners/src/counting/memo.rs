//! The choices that a counting player has made so far in a run, for any thread to look up.

use std::sync::{Mutex, PoisonError};

use bship_core::{Cell, Shot};
use rustc_hash::FxHashMap;

/// Each shard has its own lock, so that threads seldom wait.
const SHARDS: usize = 64;

/// The default capacity. It is what the hash tables hold before they double again, about 45 MB.
pub(crate) const MEMO_ENTRIES: usize = SHARDS * 28_000;

/// What can happen between two choices.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Event {
    Start,
    Answered(Shot),
    /// A shot of a salvo, before its answer.
    Aimed(Cell),
}

/// Names a whole history of events. A picture of the board would not do, since the order of the
/// shots matters.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct History(u32);

impl History {
    pub(super) const EMPTY: History = History(u32::MAX);
}

/// A history, and the shot that is chosen after it, if anyone has had to choose there.
#[derive(Clone, Copy)]
pub(super) struct MemoEntry {
    pub history: History,
    pub choice: Option<Cell>,
}

/// A trie of histories, stored as a hash table of its edges. It stops growing when it is full.
pub(super) struct Memo {
    shards: Vec<Mutex<FxHashMap<(History, Event), MemoEntry>>>,
    shard_entries: usize,
}

impl Memo {
    pub(super) fn new(entries: usize) -> Memo {
        Memo {
            shards: (0..SHARDS).map(|_| Mutex::default()).collect(),
            shard_entries: entries.min(MEMO_ENTRIES) / SHARDS,
        }
    }

    /// What is known of the history that `event` leads to from `before`.
    pub(super) fn find(&self, before: History, event: Event) -> Option<MemoEntry> {
        let shard = self.shards[shard_of(before, event)].lock();
        let entries = shard.unwrap_or_else(PoisonError::into_inner);
        entries.get(&(before, event)).copied()
    }

    /// Adds a history, with its choice if there is one. Gives `None` if there is no room.
    pub(super) fn add(
        &self,
        before: History,
        event: Event,
        choice: Option<Cell>,
    ) -> Option<History> {
        let index = shard_of(before, event);
        let shard = self.shards[index].lock();
        let mut entries = shard.unwrap_or_else(PoisonError::into_inner);
        if let Some(entry) = entries.get_mut(&(before, event)) {
            entry.choice = entry.choice.or(choice);
            return Some(entry.history);
        }
        if entries.len() >= self.shard_entries {
            return None;
        }

        let history = History((entries.len() * SHARDS + index) as u32);
        entries.insert((before, event), MemoEntry { history, choice });
        Some(history)
    }
}

/// Picks a shard so that even the few histories that every game passes through are spread out.
fn shard_of(before: History, event: Event) -> usize {
    let (cell, is_hit) = match event {
        Event::Start => return 0,
        Event::Answered(shot) => (shot.cell(), shot.is_hit()),
        Event::Aimed(cell) => (cell, false),
    };
    let mixed = before.0 as usize / SHARDS + before.0 as usize % SHARDS + usize::from(is_hit);
    (mixed + 27 * cell.row() + cell.column()) % SHARDS
}
