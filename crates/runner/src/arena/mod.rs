//! How each [`Arena`] names its players and plays its games. A tournament sees only outcomes, and
//! never a move.

mod battleship;
mod duel;
mod referee;
mod tic_tac_toe;

use std::ops::Range;

use bship_core::{Result, Streams};
use bship_run::{Arena, DuelOutcome, DuelRecord, Forfeit, Pair, PlayerInfo, TournamentSettings};

use crate::roster::Roster;

/// Who plays, beside any bots, when nobody is named.
pub(crate) fn default_players(arena: Arena, roster: &Roster<'_>) -> Vec<String> {
    match arena {
        Arena::Battleship => battleship::default_players(roster),
        Arena::TicTacToe => tic_tac_toe::default_players(),
        Arena::Referee => Vec::new(),
    }
}

/// The label of the player that `text` stands for.
pub(crate) fn label(arena: Arena, text: &str, roster: &Roster<'_>) -> Result<String> {
    match arena {
        Arena::Battleship => battleship::label(text, roster),
        Arena::TicTacToe => tic_tac_toe::label(text),
        Arena::Referee => referee::label(text),
    }
}

/// Prepares the players, and says what is known of each one's version.
pub(crate) fn prepare(settings: &TournamentSettings, roster: &Roster<'_>) -> Result<Prepared> {
    match settings.arena {
        Arena::Battleship => battleship::prepare(settings, roster),
        Arena::TicTacToe => tic_tac_toe::prepare(settings),
        Arena::Referee => referee::prepare(settings, roster),
    }
}

type Prepared = (Box<dyn PreparedGame>, Vec<PlayerInfo>);

/// A game with its players prepared, shared by all threads.
pub(crate) trait PreparedGame: Send + Sync {
    /// Whether another program takes part, so that games must be handed out one at a time.
    fn may_stall(&self) -> bool;

    /// Called once on each thread.
    fn pairing_player(&self) -> PairingPlayer<'_>;

    /// The duels that have been played in matches so far.
    fn match_games(&self) -> u64 {
        0
    }
}

/// Plays a range of one pairing's games, and returns an outcome for each. A referee returns one
/// outcome for them all, or the reason why it failed.
pub(crate) type PairingPlayer<'a> =
    Box<dyn FnMut(Pair, Range<u64>, &mut DuelDetails) -> Vec<Result<DuelOutcome, String>> + 'a>;

/// Optional details of some duels: their records, and the evidence for their forfeits.
#[derive(Default)]
pub(crate) struct DuelDetails {
    pub(crate) forfeits: Vec<Forfeit>,
    /// One for each game, if the run keeps records.
    pub(crate) records: Vec<DuelRecord>,
}

/// Everything that the players' random streams are derived from.
struct Entrants {
    labels: Vec<String>,
    /// In a contest each version of an entry meets other layouts, so that nothing learned from
    /// one version helps the next.
    entry_hashes: Vec<Option<String>>,
    seed: u64,
}

impl Entrants {
    fn of(settings: &TournamentSettings) -> Entrants {
        let entry_hashes = settings
            .players
            .iter()
            .map(|label| settings.entry_hash(label).map(str::to_owned))
            .collect();
        Entrants {
            labels: settings.players.clone(),
            entry_hashes,
            seed: settings.seed.0,
        }
    }

    /// The streams of each side of a pair. They depend on these two and on no other player.
    fn streams(&self, purpose: &str, [one, other]: Pair) -> [Streams; 2] {
        [[one, other], [other, one]].map(|pair| {
            let mut words = vec![purpose];
            words.extend(pair.map(|player| self.labels[player].as_str()));
            words.extend(
                pair.iter()
                    .filter_map(|&player| self.entry_hashes[player].as_deref()),
            );
            Streams::new(self.seed, &words)
        })
    }
}

/// A player of which nothing but the label is known.
fn unversioned(label: &str) -> PlayerInfo {
    PlayerInfo {
        player: label.to_owned(),
        ..PlayerInfo::default()
    }
}
