//! Tells which independent units each game of a pairing belongs to.

use bship_core::Streams;
use bship_stats::{DuelUnits, UnitGame, Units};

use super::figures::{PlayerInfo, RepeatedGames, TournamentRun};
use super::{DuelOutcome, Pair};
use crate::{LayoutsSettings, TournamentSettings};

/// The random streams of each side of a pairing, for one purpose. They depend on these two players
/// and on no other. In a contest they depend on the entries' hashes too, so that nothing learned from
/// one version of an entry helps the next.
pub fn duel_streams(settings: &TournamentSettings, purpose: &str, pair: Pair) -> [Streams; 2] {
    let [first, second] = pair.map(|player| settings.players[player].as_str());
    [[first, second], [second, first]].map(|labels| {
        let mut words = vec![purpose];
        words.extend(labels);
        words.extend(labels.iter().filter_map(|label| settings.entry_hash(label)));
        Streams::new(settings.seed.0, &words)
    })
}

/// One pairing's wins by unit, and what is needed to find each game's units.
pub(super) struct PairingUnits {
    pub(super) sums: DuelUnits,
    /// The size of the layouts file that both sides draw from, and the streams that they draw with.
    shared_layouts: Option<(usize, [Streams; 2])>,
    /// The distinct games that an old `run.json` lists, whose journal has no fingerprints.
    assumed_fingerprints: Vec<u32>,
}

impl PairingUnits {
    pub(super) fn new(
        settings: &TournamentSettings,
        players: &[PlayerInfo],
        pair: Pair,
    ) -> PairingUnits {
        let [first, second] = pair.map(|player| players.get(player));
        let layouts = first
            .zip(second)
            .and_then(|pair| shared_layouts(settings, pair.into()));
        let units = Units {
            match_length: settings.games_in_match(),
            layouts,
        };
        PairingUnits {
            sums: DuelUnits::new(units),
            shared_layouts: layouts
                .map(|count| (count as usize, duel_streams(settings, "duel layout", pair))),
            assumed_fingerprints: Vec::new(),
        }
    }

    /// Takes the games that come without a fingerprint to go round these ones in turn.
    pub(super) fn assume_fingerprints(&mut self, fingerprints: &[u32]) {
        self.assumed_fingerprints = fingerprints.to_vec();
    }

    /// Counts the next game, and gives its outcome any fingerprint that is assumed.
    #[inline]
    pub(super) fn add(&mut self, game: u64, outcome: &mut DuelOutcome) {
        let assumed = &self.assumed_fingerprints;
        if !assumed.is_empty() && outcome.forfeit.is_none() {
            outcome.fingerprint = Some(assumed[((game - 1) % assumed.len() as u64) as usize]);
        }

        // A side's layout is its stream's first draw, so no journal need hold it.
        let layouts = match &self.shared_layouts {
            Some((count, streams)) => streams
                .each_ref()
                .map(|side| side.game(game).below(*count) as u64),
            None => [0, 0],
        };
        self.sums.add(UnitGame {
            has_won: outcome.winner() == Some(0),
            layouts,
            fingerprint: outcome.fingerprint,
        });
    }

    /// Describes the pairing if at least half of its games were repeats of a few.
    pub(super) fn repeated_games(&self, [player, opponent]: [&str; 2]) -> Option<RepeatedGames> {
        let (games, fingerprints) = self.sums.distinct_games()?;
        if games < 2 * fingerprints.len() as u64 {
            return None;
        }
        Some(RepeatedGames {
            player: player.to_owned(),
            opponent: opponent.to_owned(),
            games,
            fingerprints: fingerprints.to_vec(),
        })
    }
}

impl TournamentRun {
    /// The number of layouts in the file that both of these players draw from, if there is one.
    pub fn shared_layouts(&self, labels: [&str; 2]) -> Option<u64> {
        let [first, second] =
            labels.map(|label| self.players.iter().find(|info| info.player == label));
        shared_layouts(&self.settings, [first?, second?])
    }
}

/// A file that both sides draw from is a sample of the layouts that they might meet, so its layouts
/// are units. A file that only one side uses is that player's way of hiding, like any placer.
fn shared_layouts(settings: &TournamentSettings, players: [&PlayerInfo; 2]) -> Option<u64> {
    let [first, second] = players.map(|player| layouts_file(settings, player));
    let file = first?;
    (file.sha256 == second?.sha256 && file.count > 0).then_some(file.count)
}

/// A player that names no placement draws from the run's file, if there is one.
fn layouts_file<'a>(
    settings: &'a TournamentSettings,
    player: &'a PlayerInfo,
) -> Option<&'a LayoutsSettings> {
    match player.placement {
        Some(_) => player.layouts.as_ref(),
        None => settings.layouts.as_ref(),
    }
}
