//! Decides when a player that keeps timing out or crashing is taken out of a tournament.
//!
//! The decision depends only on the games in their order, and never on a clock, so reading a
//! journal back retires the same players at the same games.

use bship_core::Cause;

use super::DuelOutcome;

/// Timeouts that are not in a row retire a player once they reach this multiple of the limit.
const SCATTERED_TIMEOUTS_FACTOR: u64 = 10;

/// Counts one player's timeouts and crashes.
#[derive(Clone, Copy, Default)]
pub struct Stalls {
    /// The timeouts and crashes since its last game without one.
    in_a_row: u64,
    timeouts: u64,
}

impl Stalls {
    /// Counts a game that the player played on this `side`. Returns the reason to retire it, if it
    /// has just reached the `limit`.
    pub fn add(&mut self, outcome: &DuelOutcome, side: usize, limit: u64) -> Option<String> {
        // A game that the opponent forfeited says nothing about this side.
        if outcome.forfeit.is_some() && outcome.winner() == Some(side) {
            return None;
        }

        match outcome.forfeit {
            Some(Cause::Timeout) => {
                self.in_a_row += 1;
                self.timeouts += 1;
            }
            Some(Cause::Crash) => self.in_a_row += 1,
            _ => self.in_a_row = 0,
        }

        if self.in_a_row == limit && limit == 1 {
            Some("forfeited a game by timeout or crash".to_owned())
        } else if self.in_a_row == limit {
            Some(format!(
                "forfeited {limit} games in a row by timeout or crash"
            ))
        } else if self.timeouts == limit.saturating_mul(SCATTERED_TIMEOUTS_FACTOR) {
            Some(format!("forfeited {} games by timeout", self.timeouts))
        } else {
            None
        }
    }
}
