//! Who meets whom: a round robin, a gauntlet, or a contest in which each player meets some others.
//!
//! For the last, the players stand in a ring, in the order of a hash of the seed and their labels.
//! Each meets those within some distance on either side. A second ring, in another order, joins
//! parts of the first that are far apart, so that any two ratings can be compared. This gives:
//!
//! - Nearly the same number of opponents for everyone, which nobody can choose.
//! - A schedule that depends on the set of labels alone. A new player brings its own pairings, and
//!   no others: it only moves some neighbours out of each other's reach.
//! - An order of play in which only a few bots are needed at a time, as it goes round each ring.

use std::collections::HashSet;

use bship_core::Streams;

use crate::TournamentSettings;

/// Two players, by their indices in the tournament's list.
pub type Pair = [usize; 2];

/// The pairings, in the order in which each round plays them.
pub(super) fn pairings_of(settings: &TournamentSettings) -> Vec<Pair> {
    let count = settings.players.len();
    let mut labels = settings.players.iter();
    if let Some(challenger) = labels.position(|label| Some(label) == settings.gauntlet.as_ref()) {
        return (0..count)
            .filter(|&other| other != challenger)
            .map(|other| [challenger, other])
            .collect();
    }
    match settings.limited_opponents() {
        Some(opponents) => ring_pairings(settings, opponents),
        None => (0..count)
            .flat_map(|first| (first + 1..count).map(move |second| [first, second]))
            .collect(),
    }
}

fn ring_pairings(settings: &TournamentSettings, opponents: u64) -> Vec<Pair> {
    let count = settings.players.len();
    let mut pairings = Vec::new();
    let mut seen = HashSet::new();
    for (name, reach) in ["first", "second"]
        .into_iter()
        .zip(reaches(count, opponents))
    {
        let mut ring: Vec<usize> = (0..count).collect();
        ring.sort_by_cached_key(|&player| {
            let purpose = ["ring", name, &settings.players[player]];
            Streams::new(settings.seed.0, &purpose).game(1).bits()
        });

        // Pairings with the same midpoint share no player. Playing those one after another lets
        // several workers play at once without a second process of any bot.
        for place in 0..count {
            for distance in (2..=reach).step_by(2).chain((1..=reach).step_by(2)) {
                let behind = (place + count - distance / 2) % count;
                let mut pair = [ring[behind], ring[(behind + distance) % count]];
                pair.sort_unstable();
                if seen.insert(pair) {
                    pairings.push(pair);
                }
            }
        }
    }
    pairings
}

/// How far to either side a player's opponents stand in each ring. It allows for those who are near
/// in both, and never grows with the number of players.
fn reaches(players: usize, opponents: u64) -> [usize; 2] {
    let others = (players - 1) as f64;
    let mut total: usize = 1;
    loop {
        let reaches = [total.div_ceil(2), total / 2];
        let [first, second] = reaches.map(|reach| (2.0 * reach as f64).min(others));
        let expected = first + second - first * second / others;
        if expected + 1.0 >= opponents as f64 {
            return reaches;
        }
        total += 1;
    }
}
