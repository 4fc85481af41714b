//! The result of one game of a tournament, as an arena reports it.

use bship_core::Cause;
use bship_stats::Record;

use super::figures::DuelRecord;

/// Which side of a pair moves first in this game. They take turns, starting with side 0 in game 1.
pub fn first_mover(game: u64) -> usize {
    usize::from(game.is_multiple_of(2))
}

/// The result of one game, or of all of a pairing's games if an outside referee ran them.
#[derive(Clone, Copy, Debug, Default)]
pub struct DuelOutcome {
    /// The wins, losses and draws of the first player of the pair.
    pub record: Record,
    /// Each side's points. Those of a single game are multiples of a half.
    pub scores: [f64; 2],
    /// The cause, if the loser forfeited.
    pub forfeit: Option<Cause>,
    /// A hash of the whole game, if the players might repeat one.
    pub fingerprint: Option<u32>,
}

impl DuelOutcome {
    /// The first player's points less the second's, in a game whose points are whole.
    pub fn lead(&self) -> i64 {
        (self.scores[0] - self.scores[1]) as i64
    }

    /// One game, which the side `winner` won, or which was drawn.
    #[inline]
    pub fn of_game(winner: Option<usize>, scores: [f64; 2]) -> DuelOutcome {
        let record = Record {
            wins: u64::from(winner == Some(0)),
            losses: u64::from(winner == Some(1)),
            draws: u64::from(winner.is_none()),
        };
        DuelOutcome {
            record,
            scores,
            ..DuelOutcome::default()
        }
    }

    /// The side that won a single game, or `None` for a draw.
    #[inline]
    pub fn winner(&self) -> Option<usize> {
        (self.record.draws == 0).then_some(self.record.losses as usize)
    }
}

/// One row of a tournament's blocks: a game of a pairing, or all of its games if an outside referee
/// ran them.
#[derive(Clone, Debug)]
pub struct DuelRow {
    /// The pairing's index in [`TournamentBoard::pairings`](crate::TournamentBoard::pairings).
    pub pairing: usize,
    /// The game's number within the pairing, from 1.
    pub game: u64,
    /// The result, or the reason why an outside referee gave none.
    pub outcome: Result<DuelOutcome, String>,
    /// The fleets and shots, if the run keeps them.
    pub record: Option<Box<DuelRecord>>,
}
