//! How most people play: shoot at random until a hit, then follow it up.

use bship_core::{Cell, Entry, Rng, Strategy, View};

use crate::notes::{Cross, Notes};

pub(crate) fn entry() -> Entry {
    Entry::prepared(
        "adjacency-tactics",
        "random until a hit, then its neighbours, then along the line",
        |rules, options| {
            let fresh = AdjacencyTactics {
                notes: Notes::new(rules),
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
    memory: bool,
}

impl Strategy for AdjacencyTactics {
    #[inline(always)]
    fn shoot(&mut self, view: &View, rng: &mut Rng) -> Cell {
        let news = self.notes.read(view);
        if !self.memory && news.iter().any(|shot| shot.is_sunk()) {
            self.notes.forget_open_hits();
        }
        match follow_up(&self.notes, rng) {
            Some(cell) => cell,
            None => self.notes.any_candidate(view, rng),
        }
    }
}

/// An end of a line of open hits, or else a neighbour of an open hit.
#[inline(always)]
pub(crate) fn follow_up(notes: &Notes, rng: &mut Rng) -> Option<Cell> {
    for hit in notes.open_hits() {
        let ends = notes.open().through(hit).line_ends() & notes.candidates().through(hit);
        if let Some(cell) = ends.pick(rng) {
            return Some(cell);
        }
    }
    for hit in notes.open_hits() {
        let neighbours = Cross::around(hit) & notes.candidates().through(hit);
        if let Some(cell) = neighbours.pick(rng) {
            return Some(cell);
        }
    }
    None
}
