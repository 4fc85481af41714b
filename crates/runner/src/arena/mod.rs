//! The games that a tournament can be held in. A tournament sees outcomes and never a move.

pub(crate) mod battleship;
mod duel;
mod referee;
mod tic_tac_toe;

use std::ops::Range;

use bship_core::{Keyword, Result, Rules, Streams};
use bship_run::{DuelRecord, Forfeit, Outcome, Pair, PlayerInfo, TournamentSettings};
use bship_tictactoe::Player;

use crate::programs::Referee;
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
    pub(crate) fn open(self, settings: &TournamentSettings, roster: &Roster<'_>) -> Result<Opened> {
        let entrants = Entrants::of(settings);
        match self {
            ArenaRequest::Battleship { rules, .. } => battleship::open(settings, rules, roster),
            ArenaRequest::TicTacToe => tic_tac_toe::open(entrants),
            ArenaRequest::Referee(referee) => Ok(referee::open(entrants, referee, roster)),
        }
    }
}

type Opened = (Box<dyn Arena>, Vec<PlayerInfo>);

/// What a court tells of its games beside their outcomes.
#[derive(Default)]
pub(crate) struct Notes {
    pub(crate) forfeits: Vec<Forfeit>,
    /// One for each game, if the run keeps any.
    pub(crate) records: Vec<DuelRecord>,
}

/// Plays a range of one pairing's games. It gives an outcome for each game, or one for all before a
/// referee, who alone can fail.
pub(crate) type Court<'a> =
    Box<dyn FnMut(Pair, Range<u64>, &mut Notes) -> Vec<Result<Outcome, String>> + 'a>;

/// A game with its players prepared.
pub(crate) trait Arena: Send + Sync {
    /// Whether another program takes part, so that games must be handed out one at a time.
    fn may_stall(&self) -> bool;

    /// A place for one thread to play.
    fn court(&self) -> Court<'_>;
}

/// All that the players' luck depends on.
pub(crate) struct Entrants {
    labels: Vec<String>,
    /// In a contest, so that nothing learned from one version of an entry helps the next.
    entry_hashes: Vec<Option<String>>,
    seed: u64,
}

impl Entrants {
    fn of(settings: &TournamentSettings) -> Entrants {
        let hash = |label: &String| settings.entry_hash(label).map(str::to_owned);
        Entrants {
            labels: settings.players.clone(),
            entry_hashes: settings.players.iter().map(hash).collect(),
            seed: settings.seed.0,
        }
    }

    fn labels(&self, pair: Pair) -> [&str; 2] {
        pair.map(|player| self.labels[player].as_str())
    }

    /// The streams of each side of a pair. They depend on these two and on no other player.
    fn streams(&self, purpose: &str, [one, other]: Pair) -> [Streams; 2] {
        [[one, other], [other, one]].map(|pair| {
            let hashes = pair
                .iter()
                .filter_map(|&it| self.entry_hashes[it].as_deref());
            let words = [purpose].into_iter().chain(self.labels(pair)).chain(hashes);
            Streams::new(self.seed, &Vec::from_iter(words))
        })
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
