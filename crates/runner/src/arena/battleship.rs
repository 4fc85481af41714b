use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use bship_core::{Game, LayoutList, MatchPlacer, Placer, Result, Rng, Rules};
use bship_run::{
    LayoutsSettings, MatchLength, Outcome, Pair, PlayerInfo, Stalls, TournamentSettings,
    first_mover, without_number,
};

use super::duel::{Duellist, play};
use super::{Arena, Court, Entrants, Notes, Opened};
use crate::bots::Bots;
use crate::contestant::Contestant;
use crate::roster::{FleetSource, Roster};

/// Reads `shooter[@placer]`.
pub(super) fn label(text: &str, roster: &Roster<'_>) -> Result<String> {
    let Some((shooter, placer)) = text.split_once('@') else {
        return roster.label(text);
    };
    Ok(format!(
        "{}@{}",
        roster.label(shooter)?,
        roster.placer_label(placer)?
    ))
}

struct Battleship {
    entrants: Entrants,
    rules: Rules,
    bots: Bots,
    keeps_records: bool,
    matches: Option<MatchLength>,
    retire_after: Option<u64>,
    /// Players that differ only in their placer share a contestant, and so its tables and cache.
    players: Vec<(Arc<Contestant>, Arc<dyn Placer>)>,
}

pub(crate) fn open(
    settings: &TournamentSettings,
    rules: Rules,
    roster: &Roster<'_>,
) -> Result<Opened> {
    let (mut contestants, mut placers) = (BTreeMap::new(), BTreeMap::new());
    let (mut players, mut infos) = (Vec::new(), Vec::new());
    let usual_placer = settings.placement.as_deref().unwrap_or_default();
    if let Some(list) = settings.layouts.as_ref().and_then(|it| it.list.clone()) {
        placers.insert(usual_placer, (drawing_from(list), PlayerInfo::default()));
    }
    for label in &settings.players {
        let name = without_number(label);
        let (shooter, placer) = name.split_once('@').unwrap_or((name, usual_placer));
        if !placers.contains_key(placer) {
            placers.insert(placer, prepare_placer(placer, &rules, roster)?);
        }
        if !contestants.contains_key(shooter) {
            contestants.insert(shooter, Arc::new(roster.contestant(shooter, &rules)?));
        }
        let (contestant, (placer, hiding)) = (&contestants[shooter], &placers[placer]);
        infos.push(PlayerInfo {
            player: label.clone(),
            revision: contestant.version.revision,
            options: contestant.version.options.clone(),
            ..hiding.clone()
        });
        players.push((Arc::clone(contestant), Arc::clone(placer)));
    }
    let bots = roster.bots.clone();
    Ok((
        Box::new(Battleship {
            entrants: Entrants::of(settings),
            keeps_records: settings.has_records(),
            matches: settings.matches,
            retire_after: settings.retire_after,
            rules,
            bots,
            players,
        }),
        infos,
    ))
}

/// A file's layouts are drawn at random: in order, each would go with the same first mover.
fn drawing_from(list: Arc<LayoutList>) -> Arc<dyn Placer> {
    Arc::new(move |rng: &mut Rng| list.cyclic(rng.below(list.count()) as u64))
}

fn prepare_placer(
    text: &str,
    rules: &Rules,
    roster: &Roster<'_>,
) -> Result<(Arc<dyn Placer>, PlayerInfo)> {
    let mut info = PlayerInfo {
        placement: Some(roster.placer_label(text)?),
        ..PlayerInfo::default()
    };
    match roster.fleet_source(text, rules)? {
        FleetSource::Placer(placer, revision) => {
            info.placement_revision = Some(revision);
            Ok((placer, info))
        }
        FleetSource::File(list) => {
            info.layouts = Some(LayoutsSettings {
                list: None,
                ..LayoutsSettings::of(list.clone())
            });
            Ok((drawing_from(Arc::new(list)), info))
        }
    }
}

impl Arena for Battleship {
    fn may_stall(&self) -> bool {
        (self.players.iter()).any(|(contestant, _)| contestant.is_bot())
    }

    fn court(&self) -> Court<'_> {
        let mut targets = [Game::new(&self.rules), Game::new(&self.rules)];
        Box::new(move |pair, games, notes| {
            let (first, mut outcomes) = (games.start, Vec::with_capacity(games.clone().count()));
            let mut sit = |games| self.sit(pair, games, first, &mut targets, notes, &mut outcomes);
            match self.matches {
                Some(matches) => matches.spanning(games).all(sit),
                None => sit(games),
            };
            outcomes
        })
    }
}

impl Battleship {
    /// Seats a pair for one match, or for games that are in none. The games before `first` are played
    /// only for what they teach. Returns whether the pairing may want more.
    fn sit(
        &self,
        pair: Pair,
        games: Range<u64>,
        first: u64,
        targets: &mut [Game; 2],
        notes: &mut Notes,
        outcomes: &mut Vec<Result<Outcome, String>>,
    ) -> bool {
        let layout_streams = self.entrants.streams("duel layout", pair);
        let own_streams = self.entrants.streams("duel player", pair);
        let contestants = pair.map(|player| &self.players[player].0);
        let mut duellists = [0, 1].map(|side| Duellist {
            seat: contestants[side].seat(&self.rules, &self.bots, self.matches),
            label: &self.entrants.labels[pair[side]],
            placer: MatchPlacer::new(&*self.players[pair[side]].1),
            is_in_match: self.matches.is_some(),
            layout_streams: &layout_streams[side],
            own_streams: &own_streams[side],
        });
        // A match's games are counted in a row, so stalls within it are sure to retire their player.
        let (limit, mut stalls) = (self.matches.and(self.retire_after), [Stalls::default(); 2]);
        let goes_on = games.into_iter().all(|game| {
            let mut sides = duellists.each_mut();
            sides.swap(0, first_mover(game));
            if game < first {
                play(game, sides, targets, &mut Notes::default(), false);
                return true;
            }
            let outcome = play(game, sides, targets, notes, self.keeps_records);
            outcomes.push(Ok(outcome));
            limit.is_none_or(|limit| {
                (0..2).all(|side| stalls[side].add(&outcome, side, limit).is_none())
            })
        });
        for (contestant, duellist) in contestants.into_iter().zip(duellists) {
            contestant.unseat(duellist.seat, &self.bots);
        }
        goes_on
    }
}
