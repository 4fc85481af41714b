//! When a player has cost too much time. It goes by the games in their order, and never by a clock.

use bship_core::Cause;

use super::Outcome;

/// Timeouts that are not in a row retire a player once they are so many times the limit.
const SCATTERED_TIMEOUTS: u64 = 10;

/// One player's timeouts and crashes.
#[derive(Clone, Copy, Default)]
pub struct Stalls {
    in_a_row: u64,
    timeouts: u64,
}

impl Stalls {
    /// Counts a game that it played on this side. Returns the reason to retire it, if any.
    pub fn add(&mut self, outcome: &Outcome, side: usize, limit: u64) -> Option<String> {
        let forfeit = outcome.forfeit;
        // A game that the opponent gave up says nothing of this side.
        if forfeit.is_some() && outcome.winner() == Some(side) {
            return None;
        }
        let has_stalled = matches!(forfeit, Some(Cause::Timeout | Cause::Crash));
        self.in_a_row = if has_stalled { self.in_a_row + 1 } else { 0 };
        self.timeouts += u64::from(forfeit == Some(Cause::Timeout));
        match self.in_a_row {
            1 if limit == 1 => Some("forfeited a game by timeout or crash".to_owned()),
            games if games == limit => Some(format!(
                "forfeited {games} games in a row by timeout or crash"
            )),
            _ => (self.timeouts == limit.saturating_mul(SCATTERED_TIMEOUTS))
                .then(|| format!("forfeited {} games by timeout", self.timeouts)),
        }
    }
}
