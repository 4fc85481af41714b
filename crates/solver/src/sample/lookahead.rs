//! Guesses how many layouts a half-made cover will lead to, so that the right ones are kept when
//! there are too many (the lookahead of an auxiliary particle filter). The guess only steers: it
//! cancels out of the final weights.
//!
//! Each hit has a factor, and a placement is worth the product of its hits' factors. A cover's guess
//! is a product over its ships: the worth of the ship's placement or, if it has none yet, of all the
//! placements that are still open to it.
//!
//! A hit's *turn* is its index in the order in which the hits are covered.

use std::ops::Range;

use bship_core::{Cell, MAX_SHIPS};

use super::masks::{KindPlacements, PlacementId, PlacementMasks};

/// A placement on hits for one kind of ship.
pub(super) struct HitPlacement {
    pub(super) kind: usize,
    pub(super) placement: PlacementId,
    pub(super) worth: f64,
    /// The turn of its first hit. Later it would overlap the ship that covers that hit.
    turn: usize,
}

pub(super) struct Lookahead {
    /// Each hit's cell index, by its turn.
    pub(super) hits: Vec<usize>,
    /// All placements on hits, sorted by turn.
    choices: Vec<HitPlacement>,
    /// For each kind, the worth of all its free placements.
    free: [f64; MAX_SHIPS],
}

impl Lookahead {
    /// Gives every hit a factor of 1, which is enough as long as no cover is dropped.
    pub(super) fn plain<const WORDS: usize>(
        masks: &PlacementMasks<WORDS>,
        kinds: &[KindPlacements],
        hits: &[Cell],
    ) -> Lookahead {
        // The worth of a kind with no free placement is above 0, since it is a divisor. Covers that
        // leave such a ship free are dropped later.
        const NO_FREE_PLACE: f64 = 0.001;

        let hits: Vec<usize> = hits.iter().map(|&hit| masks.board.index(hit)).collect();
        let mut choices = Vec::with_capacity(kinds.iter().map(|kind| kind.on_hits.len()).sum());
        for (kind, KindPlacements { on_hits, .. }) in kinds.iter().enumerate() {
            for &placement in on_hits {
                let body = &masks.get(placement).body;
                if let Some(turn) = hits.iter().position(|&hit| body.contains(hit)) {
                    choices.push(HitPlacement {
                        kind,
                        placement,
                        worth: 1.0,
                        turn,
                    });
                }
            }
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

    /// Sets the factors so that, if each ship chose its placement alone by worth, each hit would
    /// be covered once on average (iterative scaling).
    pub(super) fn fit_factors<const WORDS: usize>(
        &mut self,
        masks: &PlacementMasks<WORDS>,
        kinds: &[KindPlacements],
    ) {
        const SWEEPS: usize = 12;
        // Where no layout fits, factors would grow without end.
        const WORTHS: Range<f64> = 1e-6..1e12;

        let choices_on: Vec<Vec<usize>> = self
            .hits
            .iter()
            .map(|&hit| self.choices_on(masks, hit))
            .collect();
        for _ in 0..SWEEPS {
            let mut totals = self.open_worth(0);
            for on_hit in &choices_on {
                let mut expected_ships = 0.0;
                for &index in on_hit {
                    let choice = &self.choices[index];
                    let twins = f64::from(kinds[choice.kind].ships.count_ones());
                    expected_ships += twins * choice.worth / totals[choice.kind];
                }

                let rise = 1.0 / expected_ships;
                let mut new_worths = on_hit.iter().map(|&index| self.choices[index].worth * rise);
                if !new_worths.all(|worth| WORTHS.contains(&worth)) {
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

    /// The indices of the placements that cover a hit.
    fn choices_on<const WORDS: usize>(
        &self,
        masks: &PlacementMasks<WORDS>,
        hit: usize,
    ) -> Vec<usize> {
        (0..self.choices.len())
            .filter(|&index| masks.get(self.choices[index].placement).body.contains(hit))
            .collect()
    }

    /// The placements whose first hit has this turn.
    pub(super) fn choices_at(&self, turn: usize) -> &[HitPlacement] {
        let from = |turn| self.choices.partition_point(|choice| choice.turn < turn);
        &self.choices[from(turn)..from(turn + 1)]
    }

    /// For each kind, the worth of the placements that are open when this turn comes.
    pub(super) fn open_worth(&self, turn: usize) -> [f64; MAX_SHIPS] {
        let mut worth = self.free;
        for choice in self.choices.iter().rev() {
            if choice.turn < turn {
                break;
            }
            worth[choice.kind] += choice.worth;
        }
        worth
    }
}
