//! The games that a tournament can be held in. A tournament sees outcomes and never a move.

mod battleship;
mod duel;
mod referee;
mod tic_tac_toe;

use std::ops::Range;

use bship_bots::Referee;
use bship_core::{Catalog, Hiding, Rules};
use bship_stats::Record;

use crate::contestant::{Bots, Forfeit};
use crate::error::Result;
use crate::format::{PlayerInfo, TournamentSettings};

/// The game of a tournament, as it was asked for.
pub enum ArenaRequest {
    /// Two fleets.
    Battleship {
        /// The rules.
        rules: Rules,
        /// How the fleet of a player that names no placement is hidden.
        placement: Hiding,
        /// The other programs that play.
        bots: Bots,
    },
    /// Three in a row.
    TicTacToe,
    /// Whatever another program judges.
    Referee(Referee),
}

impl ArenaRequest {
    /// The players `given`, and any that play without being named.
    pub(crate) fn entrants(&self, given: &[String]) -> Vec<String> {
        match self {
            ArenaRequest::Battleship { bots, .. } => bots.appended_to(given),
            _ => given.to_vec(),
        }
    }

    /// The label that a player as typed stands for.
    pub(crate) fn label(&self, text: &str, catalog: &Catalog) -> Result<String> {
        match self {
            ArenaRequest::Battleship { bots, .. } => battleship::label(text, catalog, bots),
            ArenaRequest::TicTacToe => tic_tac_toe::player(text).map(|one| one.name().to_owned()),
            ArenaRequest::Referee(_) => referee::label(text),
        }
    }

    /// Prepares the players of `settings`, and fills in the arena's own settings.
    pub(crate) fn open(
        self,
        settings: &mut TournamentSettings,
        catalog: &Catalog,
    ) -> Result<Box<dyn Arena>> {
        Ok(match self {
            ArenaRequest::Battleship {
                rules,
                placement,
                bots,
            } => Box::new(battleship::Battleship::open(
                settings, rules, placement, bots, catalog,
            )?),
            ArenaRequest::TicTacToe => Box::new(tic_tac_toe::TicTacToe::open(settings)?),
            ArenaRequest::Referee(referee) => Box::new(referee::Refereed::open(settings, referee)),
        })
    }
}

/// Two players, by their places in the tournament's list.
pub(crate) type Pair = [usize; 2];

/// Which of a pair moves first in a game: they take turns, starting with the first named.
pub(crate) fn first_mover(game: u64) -> usize {
    usize::from(game.is_multiple_of(2))
}

/// What one game came to, or a whole match, for the first of the pair.
#[derive(Debug, Default)]
pub(crate) struct Outcome {
    pub(crate) record: Record,
    /// Each side's points. A single game's are whole or half.
    pub(crate) scores: [f64; 2],
    /// The loser's fault, if that decided the game.
    pub(crate) forfeit: Option<Box<Forfeit>>,
}

impl Outcome {
    /// One game, won by this side of the pair or drawn.
    #[inline]
    pub(crate) fn of_game(winner: Option<usize>, scores: [f64; 2]) -> Outcome {
        let [wins, losses, draws] = [Some(0), Some(1), None].map(|case| u64::from(winner == case));
        Outcome {
            record: Record {
                wins,
                losses,
                draws,
            },
            scores,
            forfeit: None,
        }
    }

    /// The side that won a single game.
    #[inline]
    pub(crate) fn winner(&self) -> Option<usize> {
        (self.record.draws == 0).then_some(self.record.losses as usize)
    }
}

/// How an arena's games may be handed out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Grain {
    /// Many at a time.
    Blocks,
    /// One at a time, since a player may stall.
    Games,
    /// All of a pairing's at once, with one outcome.
    Matches,
}

/// Plays a range of one pairing's games and appends their outcomes, or says why it could not.
pub(crate) type Court<'a> =
    Box<dyn FnMut(Pair, Range<u64>, &mut Vec<Outcome>) -> Result<(), String> + 'a>;

/// A game with its players prepared.
pub(crate) trait Arena: Send + Sync {
    fn grain(&self) -> Grain;

    /// Adds what is known of this player's version.
    fn describe(&self, _player: usize, _info: &mut PlayerInfo) {}

    /// Checks, before the first game, that every player can play at all.
    fn try_out(&self, _threads: usize) -> Result<()> {
        Ok(())
    }

    /// A place for one thread to play. Only an arena of whole matches may fail there.
    fn court(&self) -> Court<'_>;
}

/// The streams of each side of a pair. They depend on the two labels and on no other player.
fn side_streams(
    settings: &TournamentSettings,
    purpose: &str,
    pair: Pair,
) -> [bship_core::Streams; 2] {
    let [one, other] = pair.map(|player| settings.players[player].as_str());
    [[purpose, one, other], [purpose, other, one]]
        .map(|words| bship_core::Streams::new(settings.seed.0, &words))
}
