//! Detects repeated games. Two deterministic bots play the same game each time, which is one result
//! and not many.

use super::figures::RepeatedGames;

/// A pairing with more distinct games than this is not tracked any further.
const MAX_DISTINCT: usize = 32;

/// The distinct games of one pairing, as long as they are few.
#[derive(Clone, Default)]
pub(super) struct Variety {
    games: u64,
    fingerprints: Vec<u32>,
}

impl Variety {
    pub(super) fn add(&mut self, fingerprint: u32) {
        self.games = self.games.saturating_add(1);
        if self.fingerprints.len() <= MAX_DISTINCT && !self.fingerprints.contains(&fingerprint) {
            self.fingerprints.push(fingerprint);
        }
    }

    /// Describes the pairing if at least half of its games were repeats of a few.
    pub(super) fn repeats(&self, [player, opponent]: [&str; 2]) -> Option<RepeatedGames> {
        let distinct = self.fingerprints.len();
        if !(1..=MAX_DISTINCT).contains(&distinct) || self.games < 2 * distinct as u64 {
            return None;
        }
        Some(RepeatedGames {
            player: player.to_owned(),
            opponent: opponent.to_owned(),
            games: self.games,
            fingerprints: self.fingerprints.clone(),
        })
    }
}

impl From<&RepeatedGames> for Variety {
    fn from(seen: &RepeatedGames) -> Variety {
        Variety {
            games: seen.games,
            fingerprints: seen.fingerprints.clone(),
        }
    }
}
