//! The bottom of the scale.

use bship_core::{Cell, Entry, Rng, Strategy, View};

pub(crate) fn entry() -> Entry {
    Entry::new("random", "any unshot cell", || Random)
}

struct Random;

impl Strategy for Random {
    #[inline(always)]
    fn shoot(&mut self, view: &View, rng: &mut Rng) -> Cell {
        let unshot = view.unshot();
        unshot[rng.below(unshot.len())]
    }
}
