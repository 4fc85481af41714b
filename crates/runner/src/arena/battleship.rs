//! Tournaments of Battleship, in which a player is a shooter and a placer.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use bship_core::{
    Error, FleetSource, Game, LayoutList, MatchPlacer, Placer, PlayerSpec, Result, Rng, Rules,
};
use bship_run::{
    DuelOutcome, LayoutsSettings, MatchLength, Pair, PlayerInfo, RetirementRule, Stalls,
    TournamentSettings,
};

use super::duel::{Duellist, play_duel};
use super::{DuelDetails, Entrants, PairingPlayer, Prepared, PreparedGame};
use crate::contestant::Contestant;
use crate::match_games::MatchGames;
use crate::roster::{Roster, prepare_placer};

struct Battleship {
    entrants: Entrants,
    rules: Rules,
    keeps_records: bool,
    matches: Option<MatchLength>,
    match_games: MatchGames,
    retirement_rule: Option<RetirementRule>,
    /// Whether a bot must gain nothing by remembering an opponent: in a contest without matches.
    forbids_memory: bool,
    /// For each player, whether its placer makes all layouts equally likely.
    has_uniform_placer: Vec<bool>,
    /// Players that differ only in their placer share a contestant, and so its tables and cache.
    players: Vec<(Arc<Contestant>, Arc<dyn Placer>)>,
}

/// Two or more bots play among themselves. One bot, or none, meets the default strategies.
pub(super) fn default_players(roster: &Roster<'_>) -> Vec<String> {
    if roster.programs.bot_names().len() < 2 {
        roster.default_strategies()
    } else {
        Vec::new()
    }
}

pub(super) fn label(text: &str, roster: &Roster<'_>) -> Result<String> {
    let typed = PlayerSpec::parse(text);
    if typed.copy.is_some() {
        // Copies are numbered by the tournament, so this names nobody and gives that error.
        return roster.shooter_label(text);
    }
    let player = PlayerSpec {
        shooter: roster.shooter_label(&typed.shooter)?,
        placer: typed
            .placer
            .map(|placer| roster.placer_label(&placer))
            .transpose()?,
        copy: None,
    };
    Ok(player.to_string())
}

pub(super) fn prepare(settings: &TournamentSettings, roster: &Roster<'_>) -> Result<Prepared> {
    let Some(rules) = &settings.rules else {
        return Err(Error::input("a tournament of Battleship needs its rules"));
    };
    // A run with `--layouts` has no default placer, and the file takes its place under "".
    let default_placer = settings.placement.clone().unwrap_or_default();
    let mut placers = BTreeMap::new();
    if let Some(list) = settings.layouts.as_ref().and_then(|file| file.list.clone()) {
        placers.insert(
            default_placer.clone(),
            (drawing_from(list), PlayerInfo::default()),
        );
    }

    let mut contestants = BTreeMap::new();
    let mut players = Vec::new();
    let mut infos = Vec::new();
    for label in &settings.players {
        let PlayerSpec {
            shooter, placer, ..
        } = PlayerSpec::parse(label);
        let placer = placer.unwrap_or_else(|| default_placer.clone());
        if !placers.contains_key(&placer) {
            placers.insert(placer.clone(), prepare_fleets(&placer, rules, roster)?);
        }
        if !contestants.contains_key(&shooter) {
            contestants.insert(
                shooter.clone(),
                Arc::new(roster.contestant(&shooter, rules)?),
            );
        }

        let contestant = &contestants[&shooter];
        let (placer, placer_info) = &placers[&placer];
        infos.push(PlayerInfo {
            player: label.clone(),
            revision: contestant.version.revision,
            options: contestant.version.options.clone(),
            ..placer_info.clone()
        });
        players.push((Arc::clone(contestant), Arc::clone(placer)));
    }

    let game = Battleship {
        entrants: Entrants::of(settings),
        rules: rules.clone(),
        keeps_records: settings.has_records(),
        matches: settings.matches,
        match_games: MatchGames::new(),
        retirement_rule: RetirementRule::of(settings),
        forbids_memory: settings.contest.is_some() && settings.matches.is_none(),
        has_uniform_placer: infos
            .iter()
            .map(|info| info.placement.as_deref() == Some("uniform"))
            .collect(),
        players,
    };
    Ok((Box::new(game), infos))
}

/// The placer that a label stands for, and the part of a player's version that describes it.
fn prepare_fleets(
    label: &str,
    rules: &Rules,
    roster: &Roster<'_>,
) -> Result<(Arc<dyn Placer>, PlayerInfo)> {
    let source = roster.catalog.fleet_source(label)?;
    let mut info = PlayerInfo {
        placement: Some(source.to_string()),
        ..PlayerInfo::default()
    };
    let placer = match source {
        FleetSource::Placer(choice) => {
            info.placement_revision = Some(choice.revision(rules));
            prepare_placer(&choice, rules)?
        }
        FleetSource::File(path) => {
            let list = (roster.read_layouts)(&path, rules)?;
            info.layouts = Some(LayoutsSettings {
                list: None,
                ..LayoutsSettings::of(list.clone())
            });
            drawing_from(Arc::new(list))
        }
    };
    Ok((placer, info))
}

/// A file's layouts are drawn at random. In order, each would always go with the same first mover.
fn drawing_from(list: Arc<LayoutList>) -> Arc<dyn Placer> {
    Arc::new(move |rng: &mut Rng| list.cyclic(rng.below(list.count()) as u64))
}

impl PreparedGame for Battleship {
    fn may_stall(&self) -> bool {
        self.players
            .iter()
            .any(|(contestant, _)| contestant.is_bot())
    }

    fn match_games(&self) -> u64 {
        self.match_games.count()
    }

    fn pairing_player(&self) -> PairingPlayer<'_> {
        let mut targets = [Game::new(&self.rules), Game::new(&self.rules)];
        Box::new(move |pair, games, details| {
            let series = match self.matches {
                Some(matches) => matches.spanning(games.clone()).collect(),
                None => vec![games.clone()],
            };
            let mut results = Results {
                first_game: games.start,
                outcomes: Vec::with_capacity((games.end - games.start) as usize),
                details,
            };
            for games in series {
                if self
                    .play_series(pair, games, &mut targets, &mut results)
                    .is_break()
                {
                    break;
                }
            }
            results.outcomes
        })
    }
}

/// Where a pairing's results go.
struct Results<'a> {
    /// A match's games before this one are played only for what they teach.
    first_game: u64,
    outcomes: Vec<Result<DuelOutcome, String>>,
    details: &'a mut DuelDetails,
}

impl Battleship {
    /// Plays one match, or some games that are in no match. Breaks if a player will be retired.
    fn play_series(
        &self,
        pair: Pair,
        games: Range<u64>,
        targets: &mut [Game; 2],
        results: &mut Results<'_>,
    ) -> ControlFlow<()> {
        let layout_streams = self.entrants.streams("duel layout", pair);
        let player_streams = self.entrants.streams("duel player", pair);
        let mut duellists = [0, 1].map(|side| {
            let (contestant, placer) = &self.players[pair[side]];
            let label = &self.entrants.labels[pair[side]];
            Duellist {
                instance: contestant.instance(&self.rules, self.matches),
                label,
                placer: match self.matches {
                    Some(_) => MatchPlacer::new(&**placer),
                    None => MatchPlacer::without_memory(&**placer),
                },
                may_hide: contestant.may_hide() && PlayerSpec::parse(label).placer.is_none(),
                is_in_match: self.matches.is_some(),
                opponent_to_forget: self.forbids_memory.then_some(pair[1 - side]),
                has_uniform_fleet: self.has_uniform_placer[pair[side]],
                layout_streams: &layout_streams[side],
                player_streams: &player_streams[side],
            }
        });

        // The scoreboard counts a match's games in a row, so enough stalls within one match are
        // sure to retire their player, and the rest of it need not be played.
        let retirement_rule = self.matches.and(self.retirement_rule);
        let mut stalls = [Stalls::default(); 2];
        let mut flow = ControlFlow::Continue(());
        for game in games {
            if game < results.first_game {
                let mut unwanted = DuelDetails::default();
                play_duel(game, &mut duellists, targets, &mut unwanted, false);
                continue;
            }
            let outcome = play_duel(
                game,
                &mut duellists,
                targets,
                results.details,
                self.keeps_records,
            );
            results.outcomes.push(Ok(outcome));
            if self.matches.is_some() {
                self.match_games.add_one();
            }
            if let Some(rule) = retirement_rule {
                stalls[0].add(&outcome, 0);
                stalls[1].add(&outcome, 1);
                if stalls.iter().any(|&side| rule.is_sure_to_retire(side)) {
                    flow = ControlFlow::Break(());
                    break;
                }
            }
        }

        for duellist in duellists {
            duellist.instance.release();
        }
        flow
    }
}
