use bship_core::{Catalog, Game, Hiding, Keyword, RandomPlacer, Rules};

use super::duel::{Duellist, play};
use super::{Arena, Court, Grain, Pair, first_mover, side_streams};
use crate::contestant::{Bots, Contestant, Seat};
use crate::error::{Error, Result};
use crate::format::{PlayerInfo, RulesSettings, TournamentSettings, without_number};

fn split(player: &str) -> Result<(&str, Option<Hiding>)> {
    match player.split_once('@') {
        Some((shooter, placer)) => Ok((shooter, Some(Hiding::from_keyword(placer)?))),
        None => Ok((player, None)),
    }
}

pub(super) fn label(text: &str, catalog: &Catalog, bots: &Bots) -> Result<String> {
    let (shooter, placement) = split(text)?;
    let placer = placement.map_or(String::new(), |placement| {
        format!("@{}", placement.keyword())
    });
    Ok(Contestant::label_of(shooter, catalog, bots)? + &placer)
}

pub(super) struct Battleship {
    settings: TournamentSettings,
    rules: Rules,
    bots: Bots,
    /// Players that differ only in their placement share one, and so its tables and cache.
    contestants: Vec<Contestant>,
    placers: Vec<(Hiding, RandomPlacer)>,
    /// Each player's places in `contestants` and `placers`.
    players: Vec<(usize, usize)>,
}

impl Battleship {
    pub(super) fn open(
        settings: &mut TournamentSettings,
        rules: Rules,
        usual_placement: Hiding,
        bots: Bots,
        catalog: &Catalog,
    ) -> Result<Battleship> {
        settings.arena = "battleship".to_owned();
        settings.rules = Some(RulesSettings::of(&rules));
        settings.placement = Some(usual_placement.keyword().to_owned());
        settings.bots = bots.settings();
        [settings.start_timeout, settings.move_timeout] = bots.timeout_settings();
        let (mut contestants, mut placers, mut players) = (Vec::new(), Vec::new(), Vec::new());
        for label in &settings.players {
            let (shooter, placement) = split(without_number(label))?;
            let placement = placement.unwrap_or(usual_placement);
            let placer = find_or_add(
                &mut placers,
                |(known, _)| *known == placement,
                || {
                    Ok((
                        placement,
                        RandomPlacer::new(&rules, placement).map_err(Error::input)?,
                    ))
                },
            )?;
            let is_it = |known: &Contestant| known.label == shooter;
            let prepare = || Contestant::prepare(shooter, &rules, catalog, &bots);
            players.push((find_or_add(&mut contestants, is_it, prepare)?, placer));
        }
        Ok(Battleship {
            settings: settings.clone(),
            rules,
            bots,
            contestants,
            placers,
            players,
        })
    }

    fn duellists<'a, 'seat>(
        &'a self,
        pair: Pair,
        seats: &'a mut [Seat<'seat>],
    ) -> [Duellist<'a, 'seat>; 2] {
        let seats = seats
            .get_disjoint_mut(pair)
            .expect("a pairing has two players");
        let layout_streams = side_streams(&self.settings, "duel layout", pair);
        let own_streams = side_streams(&self.settings, "duel player", pair);
        let duellist = |side: usize, seat| Duellist {
            seat,
            placer: &self.placers[self.players[pair[side]].1].1,
            layout_streams: layout_streams[side].clone(),
            own_streams: own_streams[side].clone(),
        };
        let [one, other] = seats;
        [duellist(0, one), duellist(1, other)]
    }
}

fn find_or_add<T>(
    items: &mut Vec<T>,
    is_it: impl FnMut(&T) -> bool,
    make: impl FnOnce() -> Result<T>,
) -> Result<usize> {
    if let Some(index) = items.iter().position(is_it) {
        return Ok(index);
    }
    items.push(make()?);
    Ok(items.len() - 1)
}

impl Arena for Battleship {
    fn grain(&self) -> Grain {
        if self.contestants.iter().any(Contestant::is_bot) {
            Grain::Games
        } else {
            Grain::Blocks
        }
    }

    fn describe(&self, player: usize, info: &mut PlayerInfo) {
        let (contestant, placer) = self.players[player];
        let (placement, _) = self.placers[placer];
        info.revision = self.contestants[contestant].revision;
        info.placement = Some(placement.keyword().to_owned());
        info.placement_revision = Some(1);
    }

    fn try_out(&self, threads: usize) -> Result<()> {
        self.bots.try_out(&self.rules, threads)
    }

    fn court(&self) -> Court<'_> {
        let seat = |&(contestant, _): &(usize, _)| self.contestants[contestant].seat(&self.rules);
        let mut seats: Vec<_> = self.players.iter().map(seat).collect();
        let mut targets = [Game::new(&self.rules), Game::new(&self.rules)];
        Box::new(move |pair, games, outcomes| {
            let [mut one, mut other] = self.duellists(pair, &mut seats);
            outcomes.extend(games.map(|game| match first_mover(game) {
                0 => play(game, [&mut one, &mut other], &mut targets),
                _ => play(game, [&mut other, &mut one], &mut targets),
            }));
            Ok(())
        })
    }
}
