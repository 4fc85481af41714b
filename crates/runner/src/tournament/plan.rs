//! From what the user asked for to a tournament that can be played.

use bship_core::Catalog;

use crate::arena::{Arena, ArenaRequest, Pair};
use crate::contestant::check_player_count;
use crate::error::{Error, Result};
use crate::format::{PlayerInfo, Seed, TournamentSettings, without_number};

/// A tournament as it was asked for.
pub struct TournamentRequest {
    /// The game.
    pub arena: ArenaRequest,
    /// As typed.
    pub players: Vec<String>,
    /// The one player that meets all the others, who then do not meet each other.
    pub gauntlet: Option<String>,
    /// For each pairing.
    pub games: u64,
    /// What all luck comes from.
    pub seed: u64,
}

/// A tournament that has been checked and prepared.
pub struct TournamentPlan {
    pub(super) settings: TournamentSettings,
    pub(super) players: Vec<PlayerInfo>,
    pub(super) arena: Box<dyn Arena>,
}

impl TournamentRequest {
    /// Finds every fault that can be found before a game, and prepares the players.
    pub fn check(self, catalog: &Catalog) -> Result<TournamentPlan> {
        let (players, gauntlet) = self.labels(catalog)?;
        let (games, seed) = (self.games, Seed(self.seed));
        let mut settings = TournamentSettings {
            players,
            gauntlet,
            games,
            seed,
            ..Default::default()
        };
        let arena = self.arena.open(&mut settings, catalog)?;
        let info = |(index, label): (usize, &String)| {
            let mut info = PlayerInfo {
                player: label.clone(),
                ..PlayerInfo::default()
            };
            arena.describe(index, &mut info);
            info
        };
        let players = settings.players.iter().enumerate().map(info).collect();
        Ok(TournamentPlan {
            settings,
            players,
            arena,
        })
    }

    /// Every player's label, and the gauntlet's.
    fn labels(&self, catalog: &Catalog) -> Result<(Vec<String>, Option<String>)> {
        check_player_count(self.players.len())?;
        let named: Vec<String> = self.players.iter().chain(&self.gauntlet).cloned().collect();
        let mut labels = (self.arena.entrants(&named).iter())
            .map(|text| self.arena.label(text, catalog))
            .collect::<Result<Vec<_>>>()?;
        let gauntlet = self
            .gauntlet
            .as_ref()
            .map(|_| labels.remove(self.players.len()));
        if let Some(gauntlet) = gauntlet.as_ref().filter(|label| !labels.contains(label)) {
            labels.insert(0, gauntlet.clone());
        }
        check_player_count(labels.len())?;
        if labels.len() < 2 {
            return Err(Error::input(
                "a tournament needs two players; name them with --players A,B",
            ));
        }
        for index in 0..labels.len() {
            let is_twin = |earlier: &&String| without_number(earlier) == labels[index];
            let twins = labels[..index].iter().filter(is_twin).count();
            if twins > 0 {
                labels[index] += &format!("#{}", twins + 1);
            }
        }
        Ok((labels, gauntlet))
    }
}

/// Who meets whom, in the order of the files.
pub(super) fn pairings(settings: &TournamentSettings) -> Vec<Pair> {
    let players = 0..settings.players.len();
    match settings
        .players
        .iter()
        .position(|label| Some(label) == settings.gauntlet.as_ref())
    {
        Some(one) => players
            .filter(|&other| other != one)
            .map(|other| [one, other])
            .collect(),
        None => (players.clone())
            .flat_map(|one| (one + 1..players.end).map(move |other| [one, other]))
            .collect(),
    }
}
