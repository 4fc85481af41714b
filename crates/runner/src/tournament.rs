//! Two-sided games in any arena: from a request to a plan.

use std::ops::RangeInclusive;

use bship_core::{Error, LayoutList, Result};
use bship_run::{
    DuelRecord, LayoutsSettings, MAX_GAMES, Seed, Stop, TournamentBoard, TournamentSettings,
    check_player_count, without_number,
};

use crate::arena::{ArenaRequest, Notes, battleship};
use crate::bots::recorded;
use crate::panics;
use crate::plan::{Plan, check_count, check_matches};
use crate::roster::Roster;
use crate::rounds::Rounds;

/// The games of each pairing, unless another number is given.
pub const DEFAULT_DUELS: u64 = 1000;
const DEFAULT_CAP: u64 = 1_000_000;
/// The distance from an even win percent that does not matter, unless another is given.
pub const DEFAULT_WIN_MARGIN: f64 = 2.0;
const WIN_MARGINS: RangeInclusive<f64> = 0.0..=25.0;

/// A tournament as it was asked for.
#[derive(Clone)]
pub struct TournamentRequest {
    /// The game.
    pub arena: ArenaRequest,
    /// As typed; the arena's usual ones if not given. All bots play.
    pub players: Option<Vec<String>>,
    /// The one player that meets all the others, who then do not meet each other.
    pub gauntlet: Option<String>,
    /// For each pairing; the cap if there is a margin.
    pub games: Option<u64>,
    /// The games in each match, through which players and placers keep their memory.
    pub matches: Option<u64>,
    /// What all luck comes from.
    pub seed: u64,
    /// The fleets of the players that name no placer, in place of the arena's placer.
    pub layouts: Option<LayoutList>,
    /// Whether to keep every shot.
    pub record: bool,
    /// With a margin, each pairing stops once it is decided.
    pub margin: Option<f64>,
    /// The timeouts or crashes in a row that retire a player.
    pub retire_after: Option<u64>,
    /// In a contest, the folder of the entries that are the roster's bots.
    pub contest: Option<String>,
}

impl TournamentRequest {
    /// The usual tournament in this arena.
    pub fn new(arena: ArenaRequest) -> TournamentRequest {
        TournamentRequest {
            arena,
            players: None,
            gauntlet: None,
            games: None,
            matches: None,
            seed: 0,
            layouts: None,
            record: false,
            margin: None,
            retire_after: None,
            contest: None,
        }
    }

    /// Finds every fault that can be found before a game, and prepares the players.
    pub fn check(self, roster: Roster<'_>) -> Result<Plan<TournamentBoard>> {
        self.refuse_clashes()?;
        let (labels, gauntlet) = self.labels(&roster)?;
        let (rules, placement, referee) = match &self.arena {
            ArenaRequest::Battleship { rules, placement } => (
                Some(rules.clone()),
                Some(roster.placer_label(placement)?).filter(|_| self.layouts.is_none()),
                None,
            ),
            _ if roster.bots.names().len() > 0 => {
                return Err(Error::input("bots are for Battleship; leave them out"));
            }
            ArenaRequest::TicTacToe => (None, None, None),
            ArenaRequest::Referee(referee) => (None, None, Some(referee)),
        };
        let usual = self.margin.map_or(DEFAULT_DUELS, |_| DEFAULT_CAP);
        let (games, matches) = check_matches(self.games, usual, self.matches, labels.len())?;
        let [start_timeout, move_timeout] = roster.bots.timeout_settings();
        let settings = TournamentSettings {
            arena: self.arena.name().to_owned(),
            players: labels,
            gauntlet,
            games,
            matches,
            seed: Seed(self.seed),
            rules: rules.clone(),
            placement,
            layouts: self.layouts.map(LayoutsSettings::of),
            record: self.record,
            margin: self.margin,
            retire_after: self.retire_after,
            contest: self.contest,
            bots: roster.bots.settings(),
            start_timeout,
            move_timeout,
            confinement: roster.bots.confinement(),
            referee: referee.map(|referee| recorded(&referee.program)),
            match_timeout: referee.map(|it| humantime::format_duration(it.timeout).to_string()),
            program: roster.program.clone(),
        };
        let (arena, players) = self.arena.open(&settings, &roster)?;
        let is_guessable = !settings.bots.is_empty() && self.seed == 0;
        let warning = "a bot could know the default seed's layouts; a contest wants --seed random";
        let entries =
            (players.iter().flat_map(|it| it.entries())).map(|(role, name, _)| (role, name));
        let duels = self.margin.map_or(games, |_| games.min(DEFAULT_DUELS));
        let slowness = |rules| roster.slowness(entries, rules, duels * (players.len() as u64 - 1));
        let mut warnings = rules.as_ref().map(slowness).unwrap_or_default();
        warnings.extend(is_guessable.then(|| warning.to_owned()));
        Ok(Plan {
            job: Box::new(Rounds::new(arena, &settings)),
            board: TournamentBoard::new(settings, players),
            bots: roster.bots,
            rules,
            warnings,
        })
    }

    fn refuse_clashes(&self) -> Result<()> {
        (self.retire_after.iter())
            .try_for_each(|&games| check_count("retire-after", games, MAX_GAMES))?;
        let needs_fleets = self.record || self.layouts.is_some() || self.retire_after.is_some();
        Err(Error::input(match (&self.arena, self.margin) {
            (_, Some(margin)) if !WIN_MARGINS.contains(&margin) => format!(
                "--margin is from 0 to {} points of the win percent, not {margin}",
                WIN_MARGINS.end()
            ),
            (ArenaRequest::Referee(_), Some(_)) => {
                "a referee plays all of a pairing's games at once; leave out --until-decided".into()
            }
            (ArenaRequest::Referee(_) | ArenaRequest::TicTacToe, _) if needs_fleets => {
                "--record, --layouts and --retire-after are for Battleship; leave them out".into()
            }
            (ArenaRequest::Referee(_) | ArenaRequest::TicTacToe, _) if self.matches.is_some() => {
                "--match is for Battleship, whose players can learn; leave it out".into()
            }
            _ => return Ok(()),
        }))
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

/// Plays one duel of a stored tournament of Battleship again, whose settings have their layouts.
/// The players are the roster's: the commands in `settings` are never run.
pub fn play_duel_again(
    settings: &TournamentSettings,
    labels: [&str; 2],
    game: u64,
    roster: &Roster<'_>,
    stop: &Stop,
) -> Result<DuelRecord> {
    let rules =
        (settings.rules.clone()).ok_or_else(|| Error::input("only Battleship has shots"))?;
    let only_these = TournamentSettings {
        players: labels.map(str::to_owned).into(),
        record: true,
        retire_after: None,
        ..settings.clone()
    };
    roster.bots.try_out(&rules, 1, stop)?;
    let ((arena, _), mut notes) = (
        battleship::open(&only_these, rules, roster)?,
        Notes::default(),
    );
    panics::quietly(|| arena.court()([0, 1], game..game + 1, &mut notes));
    match roster.bots.processes.failure() {
        Some(failure) => Err(Error::failed(failure)),
        None => Ok(notes.records.remove(0)),
    }
}
