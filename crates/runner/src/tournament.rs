//! Two-sided games in any arena: from a request to a plan.

use bship_core::{Error, Result};
use bship_scores::{Seed, TournamentBoard, TournamentSettings, check_player_count, without_number};

use crate::arena::{ArenaRequest, Entrants};
use crate::bots::recorded;
use crate::plan::{Plan, check_games};
use crate::roster::Roster;
use crate::rounds::Rounds;

/// The games of each pairing, unless another number is given.
pub const USUAL_DUELS: u64 = 1000;

/// A tournament as it was asked for.
#[derive(Clone)]
pub struct TournamentRequest {
    /// The game.
    pub arena: ArenaRequest,
    /// As typed; the arena's usual ones if not given. All bots play.
    pub players: Option<Vec<String>>,
    /// The one player that meets all the others, who then do not meet each other.
    pub gauntlet: Option<String>,
    /// For each pairing.
    pub games: Option<u64>,
    /// What all luck comes from.
    pub seed: u64,
}

impl TournamentRequest {
    /// The usual tournament in this arena.
    pub fn new(arena: ArenaRequest) -> TournamentRequest {
        TournamentRequest {
            arena,
            players: None,
            gauntlet: None,
            games: None,
            seed: 0,
        }
    }

    /// Finds every fault that can be found before a game, and prepares the players.
    pub fn check(self, roster: Roster<'_>) -> Result<Plan<TournamentBoard>> {
        let (labels, gauntlet) = self.labels(&roster)?;
        let (rules, placement, referee) = match &self.arena {
            ArenaRequest::Battleship { rules, placement } => (
                Some(rules.clone()),
                Some(roster.placer_label(placement)?),
                None,
            ),
            _ if roster.bots.names().len() > 0 => {
                return Err(Error::input("bots are for Battleship; leave them out"));
            }
            ArenaRequest::TicTacToe => (None, None, None),
            ArenaRequest::Referee(referee) => (None, None, Some(referee)),
        };
        let [start_timeout, move_timeout] = roster.bots.timeout_settings();
        let settings = TournamentSettings {
            arena: self.arena.name().to_owned(),
            players: labels.clone(),
            gauntlet,
            games: check_games(self.games.unwrap_or(USUAL_DUELS))?,
            seed: Seed(self.seed),
            rules: rules.clone(),
            placement,
            bots: roster.bots.settings(),
            start_timeout,
            move_timeout,
            confinement: roster.bots.confinement(),
            referee: referee.map(|referee| recorded(&referee.program)),
            match_timeout: referee.map(|it| humantime::format_duration(it.timeout).to_string()),
            program: roster.program.clone(),
        };
        let entrants = Entrants {
            labels,
            seed: self.seed,
        };
        let (arena, players) = self.arena.open(entrants, &roster)?;
        let is_guessable = !settings.bots.is_empty() && self.seed == 0;
        let warning = "a bot could know the default seed's layouts; a contest wants --seed random";
        Ok(Plan {
            board: TournamentBoard::new(settings, players),
            job: Box::new(Rounds::new(arena)),
            bots: roster.bots,
            rules,
            warnings: Vec::from_iter(is_guessable.then(|| warning.to_owned())),
        })
    }

    /// Every player's label, and the gauntlet's.
    fn labels(&self, roster: &Roster<'_>) -> Result<(Vec<String>, Option<String>)> {
        let players = (self.players.clone()).unwrap_or_else(|| self.arena.usual_players(roster));
        check_player_count(players.len())?;
        let named: Vec<String> = players.iter().chain(&self.gauntlet).cloned().collect();
        let mut labels = (roster.bots.appended_to(&named).iter())
            .map(|text| self.arena.label(text, roster))
            .collect::<Result<Vec<_>>>()?;
        let gauntlet = self.gauntlet.as_ref().map(|_| labels.remove(players.len()));
        if let Some(gauntlet) = gauntlet.as_ref().filter(|label| !labels.contains(label)) {
            labels.insert(0, gauntlet.clone());
        }
        check_player_count(labels.len())?;
        if labels.len() < 2 {
            return Err(Error::input(
                "a tournament needs two players; name them with --players",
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
