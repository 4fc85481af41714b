//! Running totals of wins, points and forfeits.

use bship_core::{Cause, Keyword};
use bship_stats::{Record, score_percent};

use crate::run::figure;

/// The totals of some games, from one player's side. In each array, its own entry comes first.
#[derive(Clone, Copy, Default)]
pub(super) struct Totals {
    pub(super) record: Record,
    pub(super) scores: [f64; 2],
    /// Each side's forfeits, by cause.
    pub(super) forfeits: [[u64; Cause::ALL.len()]; 2],
}

impl Totals {
    #[inline]
    pub(super) fn add(&mut self, record: Record, scores: [f64; 2]) {
        self.record += record;
        self.scores = [self.scores[0] + scores[0], self.scores[1] + scores[1]];
    }

    /// Adds the totals of other games, such as those against another opponent.
    pub(super) fn merge(&mut self, other: &Totals) {
        self.add(other.record, other.scores);
        let counts = self.forfeits.as_flattened_mut();
        for (count, more) in counts.iter_mut().zip(other.forfeits.as_flattened()) {
            *count += more;
        }
    }

    /// The games that a side forfeited by this cause or, for `None`, lost without a forfeit.
    pub(super) fn losses_by(&self, side: usize, cause: Option<Cause>) -> u64 {
        match cause {
            Some(cause) => self.forfeits[side][cause as usize],
            None => [self.record.losses, self.record.wins][side] - self.forfeits_of(side),
        }
    }

    pub(super) fn forfeits_of(&self, side: usize) -> u64 {
        self.forfeits[side].iter().sum()
    }

    /// The same games from the opponent's side.
    pub(super) fn reversed(self) -> Totals {
        Totals {
            record: self.record.reversed(),
            scores: [self.scores[1], self.scores[0]],
            forfeits: [self.forfeits[1], self.forfeits[0]],
        }
    }

    pub(super) fn score_percent(&self) -> f64 {
        figure(score_percent(self.scores[0], self.scores[1]))
    }
}
