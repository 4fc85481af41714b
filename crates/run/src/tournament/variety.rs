//! Two bots with no luck of their own play the same game each time, which is one result and not many.

use super::figures::RepeatedGames;

/// More different games than this are variety enough.
const FEW: usize = 32;

/// The different games of one pairing, as long as they are few.
#[derive(Clone, Default)]
pub(super) struct Variety {
    games: u64,
    fingerprints: Vec<u32>,
}

impl Variety {
    pub(super) fn add(&mut self, fingerprint: u32) {
        self.games = self.games.saturating_add(1);
        if self.fingerprints.len() <= FEW && !self.fingerprints.contains(&fingerprint) {
            self.fingerprints.push(fingerprint);
        }
    }

    /// The facts, if at least half of the games were repeats of a few.
    pub(super) fn if_poor(&self, [player, opponent]: [String; 2]) -> Option<RepeatedGames> {
        let different = self.fingerprints.len();
        ((1..=FEW).contains(&different) && 2 * different as u64 <= self.games).then(|| {
            RepeatedGames {
                player,
                opponent,
                games: self.games,
                fingerprints: self.fingerprints.clone(),
            }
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
