//! Decides when a player that keeps timing out or crashing is taken out of a tournament.
//!
//! The decision depends only on the games in their order, and never on a clock, so reading a
//! journal back retires the same players at the same games.

use bship_core::Cause;

use super::DuelOutcome;
use crate::TournamentSettings;

/// In a tournament, timeouts that are not in a row retire a player at this multiple of the limit.
const SCATTERED_TIMEOUTS_FACTOR: u64 = 10;
/// In a contest, an entry is judged by this multiple of the limit of its first games.
const FIRST_GAMES_FACTOR: u64 = 20;
/// After those, only this multiple of the limit in a row retires it. Chance does not bring that about
/// in an entry that has passed, so it only spares the contest one that has broken down for good.
const BREAKDOWN_FACTOR: u64 = 10;

/// Counts one player's timeouts and crashes, which are its *stalls*.
#[derive(Clone, Copy, Default)]
pub struct Stalls {
    games: u64,
    total: u64,
    /// The stalls since its last game without one.
    in_a_row: u64,
    timeouts: u64,
}

impl Stalls {
    /// Counts a game that the player played on this `side`.
    pub fn add(&mut self, outcome: &DuelOutcome, side: usize) {
        // A game that the opponent forfeited says nothing about this side.
        if outcome.forfeit.is_some() && outcome.winner() == Some(side) {
            return;
        }

        self.games += 1;
        self.timeouts += u64::from(outcome.forfeit == Some(Cause::Timeout));
        if matches!(outcome.forfeit, Some(Cause::Timeout | Cause::Crash)) {
            self.total += 1;
            self.in_a_row += 1;
        } else {
            self.in_a_row = 0;
        }
    }
}

/// When stalls retire a player. Each rule holds the limit that `retire_after` gives.
#[derive(Clone, Copy)]
pub enum RetirementRule {
    /// After that many in a row, or after many timeouts in all.
    Tournament(u64),
    /// Once they outnumber its other games by that many, within its first games. Any short streak
    /// turns up in the end, so the other rule would retire more entries the more games there are.
    Contest(u64),
}

impl RetirementRule {
    /// The rule of a run that retires players.
    pub fn of(settings: &TournamentSettings) -> Option<RetirementRule> {
        let limit = settings.retire_after?;
        Some(match settings.contest {
            Some(_) => RetirementRule::Contest(limit),
            None => RetirementRule::Tournament(limit),
        })
    }

    /// Whether these stalls in consecutive games retire a player, whatever came before them.
    pub fn is_sure_to_retire(self, stalls: Stalls) -> bool {
        match self {
            RetirementRule::Tournament(_) => self.reason(stalls).is_some(),
            RetirementRule::Contest(limit) => {
                stalls.in_a_row >= limit.saturating_mul(BREAKDOWN_FACTOR)
            }
        }
    }

    /// The reason to retire a player with these stalls, if there is one.
    pub(super) fn reason(self, stalls: Stalls) -> Option<String> {
        let Stalls {
            games,
            total,
            in_a_row,
            timeouts,
        } = stalls;
        let streak = || match in_a_row {
            1 => "forfeited a game by timeout or crash".to_owned(),
            _ => format!("forfeited {in_a_row} games in a row by timeout or crash"),
        };
        match self {
            RetirementRule::Tournament(limit) => {
                if in_a_row >= limit {
                    Some(streak())
                } else if timeouts >= limit.saturating_mul(SCATTERED_TIMEOUTS_FACTOR) {
                    Some(format!("forfeited {timeouts} games by timeout"))
                } else {
                    None
                }
            }
            RetirementRule::Contest(limit) => {
                let fails_early = games <= limit.saturating_mul(FIRST_GAMES_FACTOR)
                    && total >= limit.saturating_add(games - total);
                if self.is_sure_to_retire(stalls) || (fails_early && total == games) {
                    Some(streak())
                } else if fails_early {
                    Some(format!(
                        "forfeited {total} of its first {games} games by timeout or crash"
                    ))
                } else {
                    None
                }
            }
        }
    }
}
