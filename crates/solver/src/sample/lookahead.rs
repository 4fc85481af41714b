//! Guesses how many layouts a half-made cover will lead to, so that the right ones are kept when
//! there are too many (the lookahead of an auxiliary particle filter). The guess only steers: it
//! cancels out of the final weights.
//!
//! Each hit has a factor, and a place is worth the product of its hits' factors. A cover's guess is
//! the product, over its ships, of the worth of the ship's place or, if it has none yet, of all
//! the places that are still open to it.

use std::ops::Range;

use bship_core::{Cell, MAX_SHIPS};

use super::masks::{Kind, PlacementId, PlacementMasks};

/// A place on hits for one kind of ship.
pub(super) struct Choice {
    pub(super) kind: usize,
    pub(super) placement: PlacementId,
    pub(super) worth: f64,
    /// The turn of its first hit. Later it would overlap the ship that covers that hit.
    turn: usize,
}

pub(super) struct Lookahead {
    /// Each hit's place in reading order, by its turn.
    pub(super) hits: Vec<usize>,
    /// By turn.
    choices: Vec<Choice>,
    /// For each kind, the worth of all its free places.
    free: [f64; MAX_SHIPS],
}

impl Lookahead {
    /// Every hit at a factor of 1, which does where no cover is dropped.
    pub(super) fn plain<const WORDS: usize>(
        masks: &PlacementMasks<WORDS>,
        kinds: &[Kind],
        hits: &[Cell],
    ) -> Lookahead {
        // Above 0, since it is divided by. Covers that leave such a ship free are dropped later.
        const NO_FREE_PLACE: f64 = 0.001;
        let hits: Vec<usize> = hits.iter().map(|&hit| masks.board.index(hit)).collect();
        let mut choices = Vec::with_capacity(kinds.iter().map(|kind| kind.on_hits.len()).sum());
        for (kind, Kind { on_hits, .. }) in kinds.iter().enumerate() {
            choices.extend(on_hits.iter().filter_map(|&placement| {
                let turn = hits
                    .iter()
                    .position(|&hit| masks.get(placement).body.contains(hit))?;
                Some(Choice {
                    kind,
                    placement,
                    worth: 1.0,
                    turn,
                })
            }));
        }
        choices.sort_by_key(|choice| choice.turn);
        let mut free = [0.0; _];
        for (free, kind) in free.iter_mut().zip(kinds) {
            *free = NO_FREE_PLACE.max(kind.free.len() as f64);
        }
        Lookahead {
            hits,
            choices,
            free,
        }
    }

    /// Sets the factors so that, if each ship chose its place alone by worth, each hit would be
    /// covered once on average (iterative scaling).
    pub(super) fn fit_factors<const WORDS: usize>(
        &mut self,
        masks: &PlacementMasks<WORDS>,
        kinds: &[Kind],
    ) {
        const SWEEPS: usize = 12;
        // Where no layout fits, factors would grow without end.
        const WORTHS: Range<f64> = 1e-6..1e12;
        let choices_on = |&hit: &usize| {
            let covers =
                |&index: &usize| masks.get(self.choices[index].placement).body.contains(hit);
            (0..self.choices.len()).filter(covers).collect()
        };
        let choices_on: Vec<Vec<usize>> = self.hits.iter().map(choices_on).collect();
        for _ in 0..SWEEPS {
            let mut totals = self.open_worth(0);
            for on_hit in &choices_on {
                let ships_on = |choice: &Choice| {
                    f64::from(kinds[choice.kind].ships.count_ones()) * choice.worth
                        / totals[choice.kind]
                };
                let ships: f64 = on_hit
                    .iter()
                    .map(|&index| ships_on(&self.choices[index]))
                    .sum();
                let rise = 1.0 / ships;
                let is_in_range =
                    |&index: &usize| WORTHS.contains(&(self.choices[index].worth * rise));
                if !on_hit.iter().all(is_in_range) {
                    continue;
                }
                for &index in on_hit {
                    let choice = &mut self.choices[index];
                    totals[choice.kind] += choice.worth * (rise - 1.0);
                    choice.worth *= rise;
                }
            }
        }
    }

    /// The places whose first hit has this turn.
    pub(super) fn choices_at(&self, turn: usize) -> &[Choice] {
        let from = |turn| self.choices.partition_point(|choice| choice.turn < turn);
        &self.choices[from(turn)..from(turn + 1)]
    }

    /// For each kind, the worth of the places that are open when this turn comes.
    pub(super) fn open_worth(&self, turn: usize) -> [f64; MAX_SHIPS] {
        let mut worth = self.free;
        for choice in self
            .choices
            .iter()
            .rev()
            .take_while(|choice| choice.turn >= turn)
        {
            worth[choice.kind] += choice.worth;
        }
        worth
    }
}
