//! The games that a tournament can be held in. A tournament sees outcomes and never a move.

mod battleship;
mod duel;
mod referee;
mod tic_tac_toe;

use std::ops::Range;

use bship_bots::Referee;
use bship_core::{Keyword, Result, Rules, Streams};
use bship_scores::{Forfeit, Outcome, Pair, PlayerInfo};
use bship_tictactoe::Player;

use crate::roster::Roster;

/// The game of a tournament, as it was asked for.
#[derive(Clone)]
pub enum ArenaRequest {
    /// Two fleets.
    Battleship {
        /// The rules.
        rules: Rules,
        /// The placer, as typed, of each player that names none.
        placement: String,
    },
    /// Three in a row.
    TicTacToe,
    /// Whatever another program judges.
    Referee(Referee),
}

impl ArenaRequest {
    pub(crate) fn name(&self) -> &'static str {
        match self {
            ArenaRequest::Battleship { .. } => "battleship",
            ArenaRequest::TicTacToe => "tic-tac-toe",
            ArenaRequest::Referee(_) => "referee",
        }
    }

    /// Who plays, beside any bots, when nobody is named.
    pub(crate) fn usual_players(&self, roster: &Roster<'_>) -> Vec<String> {
        match self {
            ArenaRequest::Battleship { .. } if roster.bots.names().len() < 2 => {
                roster.usual_strategies()
            }
            ArenaRequest::TicTacToe => Player::ALL.iter().map(|it| it.1.to_owned()).collect(),
            _ => Vec::new(),
        }
    }

    /// The label that a player as typed stands for.
    pub(crate) fn label(&self, text: &str, roster: &Roster<'_>) -> Result<String> {
        match self {
            ArenaRequest::Battleship { .. } => battleship::label(text, roster),
            ArenaRequest::TicTacToe => Ok(Player::from_keyword(text)?.name().to_owned()),
            ArenaRequest::Referee(_) => referee::label(text),
        }
    }

    /// Prepares the players, and says what is known of each one's version.
    pub(crate) fn open(self, entrants: Entrants, roster: &Roster<'_>) -> Result<Opened> {
        match self {
            ArenaRequest::Battleship { rules, placement } => {
                battleship::open(entrants, rules, &placement, roster)
            }
            ArenaRequest::TicTacToe => tic_tac_toe::open(entrants),
            ArenaRequest::Referee(referee) => Ok(referee::open(entrants, referee, roster)),
        }
    }
}

type Opened = (Box<dyn Arena>, Vec<PlayerInfo>);

/// Plays a range of one pairing's games, and adds to a list how any forfeits came about. It gives
/// an outcome for each game, or one for all before a referee, who alone can fail.
pub(crate) type Court<'a> =
    Box<dyn FnMut(Pair, Range<u64>, &mut Vec<Forfeit>) -> Vec<Result<Outcome, String>> + 'a>;

/// A game with its players prepared.
pub(crate) trait Arena: Send + Sync {
    /// Whether another program takes part, so that games must be handed out one at a time.
    fn may_stall(&self) -> bool;

    /// A place for one thread to play.
    fn court(&self) -> Court<'_>;
}

/// The players' labels, and with the seed all that their luck depends on.
pub(crate) struct Entrants {
    pub(crate) labels: Vec<String>,
    pub(crate) seed: u64,
}

impl Entrants {
    fn of(&self, pair: Pair) -> [&str; 2] {
        pair.map(|player| self.labels[player].as_str())
    }

    /// The streams of each side of a pair. They depend on the two labels and on no other player.
    fn streams(&self, purpose: &str, pair: Pair) -> [Streams; 2] {
        let [one, other] = self.of(pair);
        [[purpose, one, other], [purpose, other, one]].map(|words| Streams::new(self.seed, &words))
    }

    /// Each player, with nothing known of its version.
    fn infos(&self) -> Vec<PlayerInfo> {
        let info = |label: &String| PlayerInfo {
            player: label.clone(),
            ..PlayerInfo::default()
        };
        self.labels.iter().map(info).collect()
    }
}
