//! Shoots at random. It is the baseline that every other strategy should beat.

use bship_core::{Cell, Entry, Rng, Strategy, View};

pub(crate) fn entry() -> Entry {
    Entry::new("random", "any unshot cell", || Random { index: 0 })
}

struct Random {
    /// Where the last shot stands in [`View::unshot`].
    index: usize,
}

impl Strategy for Random {
    #[inline(always)]
    fn shoot(&mut self, view: &View, rng: &mut Rng) -> Cell {
        let unshot = view.unshot();
        self.index = rng.below(unshot.len());
        unshot[self.index]
    }

    #[inline(always)]
    fn index_hint(&self) -> Option<usize> {
        Some(self.index)
    }
}
