//! The first shots of a game, which all the games of a run share.
//!
//! Until a ship sinks, `density`'s choice depends only on its tie order and on which of its shots were
//! hits. So a game looks its choice up where an earlier game has been, and writes it down elsewhere.
//! That saves a fifth of the counting.

use std::sync::atomic::{AtomicU16, Ordering};

use bship_core::{Cell, Shot};

/// The book goes this many shots deep. Few classic games go further with no sinking.
const MAX_SHOTS: usize = 14;
const UNKNOWN: u16 = u16::MAX;

/// A binary tree of choices, stored like a heap. The root is at 1, and the choice at `node` is
/// followed by that at `2 * node` after a miss and `2 * node + 1` after a hit.
pub(super) struct OpeningBook {
    /// Each is a cell's column and row as two bytes, or [`UNKNOWN`].
    choices: Vec<AtomicU16>,
}

/// A game's place in the book.
#[derive(Clone, Copy)]
pub(super) struct Bookmark<'a> {
    book: &'a OpeningBook,
    node: usize,
}

impl OpeningBook {
    pub(super) fn new() -> OpeningBook {
        OpeningBook {
            choices: (0..1 << MAX_SHOTS)
                .map(|_| AtomicU16::new(UNKNOWN))
                .collect(),
        }
    }

    /// The place before the first shot.
    #[inline(always)]
    pub(super) fn start(&self) -> Bookmark<'_> {
        Bookmark {
            book: self,
            node: 1,
        }
    }
}

impl Bookmark<'_> {
    /// The choice here, if some game has made it.
    #[inline(always)]
    pub(super) fn choice(self) -> Option<Cell> {
        let choice = self.book.choices[self.node].load(Ordering::Relaxed);
        if choice == UNKNOWN {
            return None;
        }
        let [column, row] = choice.to_le_bytes();
        Some(Cell::new(column.into(), row.into()))
    }

    /// Writes down the choice here. A thread that comes second has the same one.
    #[cold]
    pub(super) fn write(self, choice: Cell) {
        let bytes = [choice.column() as u8, choice.row() as u8];
        self.book.choices[self.node].store(u16::from_le_bytes(bytes), Ordering::Relaxed);
    }

    /// The place after a shot. The game leaves the book if the answer says more than hit or miss, or
    /// if the shot was not the book's, as when another strategy only asks this one for advice.
    #[inline(always)]
    pub(super) fn after(self, shot: Shot) -> Option<Self> {
        let node = 2 * self.node + usize::from(shot.is_hit());
        let says_more = shot.is_sunk() || shot.ship_index().is_some();
        if says_more || self.choice() != Some(shot.cell()) || node >= self.book.choices.len() {
            return None;
        }
        Some(Bookmark { node, ..self })
    }
}
