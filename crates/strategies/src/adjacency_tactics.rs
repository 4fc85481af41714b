//! How most people play: shoot at random until a hit, then follow it up.

use bship_core::{Cell, Entry, Rng, Shot, Strategy, View};

use crate::notes::{Notes, Order};

pub(crate) fn entry() -> Entry {
    Entry::prepared(
        "adjacency-tactics",
        "random until a hit, then its neighbours, then along the line",
        |rules, options| {
            let fresh = AdjacencyTactics {
                notes: Notes::new(rules),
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
        "after a sinking, go back to the hits that it does not explain",
        &["on", "off"],
    )
}

#[derive(Clone)]
struct AdjacencyTactics {
    notes: Notes,
    chase: Chase,
    memory: bool,
}

impl Strategy for AdjacencyTactics {
    #[inline(always)]
    fn shoot(&mut self, view: &View, rng: &mut Rng) -> Cell {
        self.notes.read(
            view,
            #[inline(always)]
            |notes, shot| {
                if shot.is_sunk() && !self.memory {
                    notes.forget_open_hits();
                }
                self.chase.hear(shot, notes, rng);
            },
        );
        match self.chase.next_shot(&self.notes) {
            Some(cell) => cell,
            None => self.notes.any_candidate(view, rng),
        }
    }
}

/// Follows up the open hits: those that no sinking explains.
#[derive(Clone, Default)]
pub(crate) struct Chase {
    /// The open hit to shoot around; none while hunting.
    hit: Option<Cell>,
    /// The order for its neighbours, shuffled anew for each chase.
    order: Order,
}

impl Chase {
    #[inline(always)]
    pub(crate) fn hear(&mut self, shot: Shot, notes: &Notes, rng: &mut Rng) {
        if shot.is_hit() {
            if self.hit.is_none() {
                self.order = Order::shuffled(rng);
            }
            self.hit = Some(shot.cell());
            if !notes.open().contains(shot.cell()) {
                self.go_back(notes);
            }
        }
    }

    /// An end of the hit's line, or else one of its neighbours; `None` if it is time to hunt.
    #[inline(always)]
    pub(crate) fn next_shot(&mut self, notes: &Notes) -> Option<Cell> {
        loop {
            let (hit, candidates) = (self.hit?, notes.candidates());
            let end = candidates.line_end(notes.open(), hit);
            match end.or_else(|| candidates.neighbour(hit, self.order)) {
                Some(cell) => return Some(cell),
                None => self.go_back(notes),
            }
        }
    }

    /// Turns to an open hit that has a lead, one in a line first.
    #[inline]
    fn go_back(&mut self, notes: &Notes) {
        self.hit = None;
        if notes.has_open_hits() {
            self.hit = notes.best_lead();
        }
    }
}
