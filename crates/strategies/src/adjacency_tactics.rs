//! How most people play: shoot at random until a hit, then follow it up (hunt and target).
//!
//! This file uses the stable API alone, so a copy of it compiles in any crate.

use bship_bench::{Cell, Deductions, Entry, NeighbourOrder, Rng, Rules, Shot, Strategy, View};

pub(crate) fn entry() -> Entry {
    entry_with(Deductions::new)
}

pub(crate) fn entry_with(new_deductions: fn(&Rules) -> Deductions) -> Entry {
    Entry::prepared(
        "adjacency-tactics",
        "random until a hit, then its neighbours, then along the line",
        move |rules, options| {
            let fresh = AdjacencyTactics {
                deductions: new_deductions(rules),
                chase: Chase::default(),
                memory: options.choice("memory") == "on",
            };
            Ok(move || fresh.clone())
        },
    )
    .alias("adjacency")
    .alias("hunt")
    .choice_option(
        "memory",
        "after sinking a ship, go back to any hits on other ships",
        &["on", "off"],
    )
}

#[derive(Clone)]
struct AdjacencyTactics {
    deductions: Deductions,
    chase: Chase,
    /// Whether a sinking leaves open the hits that it does not explain.
    memory: bool,
}

impl Strategy for AdjacencyTactics {
    #[inline(always)]
    fn shoot(&mut self, view: &View, rng: &mut Rng) -> Cell {
        while let Some(shot) = self.deductions.read_next(view) {
            if shot.is_sunk() && !self.memory {
                self.deductions.forget_open_hits();
            }
            self.chase.observe(shot, &self.deductions, rng);
        }

        match self.chase.next_shot(&self.deductions) {
            Some(cell) => cell,
            None => self.deductions.any_candidate(view, rng),
        }
    }
}

/// Follows up the open hits: those that no sinking explains.
#[derive(Clone, Default)]
pub(crate) struct Chase {
    /// The open hit to shoot around, or `None` while hunting.
    hit: Option<Cell>,
    /// The order in which its neighbours are tried, shuffled for each chase.
    order: NeighbourOrder,
}

impl Chase {
    /// Updates the chase after a shot that `deductions` has just read.
    #[inline(always)]
    pub(crate) fn observe(&mut self, shot: Shot, deductions: &Deductions, rng: &mut Rng) {
        if shot.is_hit() {
            if self.hit.is_none() {
                self.order = NeighbourOrder::shuffled(rng);
            }
            self.hit = Some(shot.cell());
            if !deductions.is_open(shot.cell()) {
                self.hit = deductions.best_lead();
            }
        }
        if deductions.was_revised() && !self.hit.is_some_and(|hit| deductions.is_open(hit)) {
            self.hit = deductions.best_lead();
        }
    }

    /// An end of the hit's line, or else one of its neighbours. `None` means that it is time to hunt.
    #[inline(always)]
    pub(crate) fn next_shot(&mut self, deductions: &Deductions) -> Option<Cell> {
        loop {
            let hit = self.hit?;
            if let Some(cell) = deductions.line_end(hit) {
                return Some(cell);
            }
            if let Some(cell) = deductions.neighbour(hit, self.order) {
                return Some(cell);
            }
            self.hit = deductions.best_lead();
        }
    }
}
