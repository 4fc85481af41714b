use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use bship_core::{Cell, Shot};

/// Each has its own lock, so that threads seldom wait.
const SHARDS: usize = 64;

/// As many as the hash tables hold before they double again, which is about 45 MB.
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
pub(super) struct Node {
    pub history: History,
    pub choice: Option<Cell>,
}

/// The choices made so far in a run, as a trie of histories that stops growing when it is full.
pub(super) struct Memo {
    shards: Vec<Mutex<HashMap<(History, Event), Node>>>,
    shard_entries: usize,
}

impl Memo {
    pub(super) fn new(entries: usize) -> Memo {
        Memo {
            shards: (0..SHARDS).map(|_| Mutex::default()).collect(),
            shard_entries: entries.min(MEMO_ENTRIES) / SHARDS,
        }
    }

    pub(super) fn find(&self, before: History, event: Event) -> Option<Node> {
        let shard = self.shards[shard_of(before, event)].lock();
        let nodes = shard.unwrap_or_else(PoisonError::into_inner);
        nodes.get(&(before, event)).copied()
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
        let mut nodes = shard.unwrap_or_else(PoisonError::into_inner);
        if let Some(node) = nodes.get_mut(&(before, event)) {
            node.choice = node.choice.or(choice);
            return Some(node.history);
        }
        (nodes.len() < self.shard_entries).then(|| {
            let history = History((nodes.len() * SHARDS + index) as u32);
            nodes.insert((before, event), Node { history, choice });
            history
        })
    }
}

/// Even the few histories that every game passes through are spread over the shards.
fn shard_of(before: History, event: Event) -> usize {
    let (cell, is_hit) = match event {
        Event::Start => return 0,
        Event::Answered(shot) => (shot.cell(), shot.is_hit()),
        Event::Aimed(cell) => (cell, false),
    };
    let mixed = before.0 as usize / SHARDS + before.0 as usize % SHARDS + usize::from(is_hit);
    (mixed + 27 * cell.row() + cell.column()) % SHARDS
}
