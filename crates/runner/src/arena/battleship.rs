use bship_bots::Ending;
use bship_core::{
    Catalog, Fault, Game, Keyword, Layout, Placement, Placer, Rules, Shooter, Side, Streams,
    bot_seed, duel,
};

use super::{Arena, Court, Grain, Outcome, Pair, first_mover, side_streams};
use crate::contestant::{Bots, Contestant, Seat};
use crate::error::{Error, Result};
use crate::format::{PlayerInfo, RulesSettings, TournamentSettings, without_number};

/// Splits `shooter[@placer]`.
fn read_player(text: &str) -> Result<(&str, Option<Placement>)> {
    let Some((shooter, placer)) = text.split_once('@') else {
        return Ok((text, None));
    };
    Ok((
        shooter,
        Some(Placement::from_keyword(placer).map_err(Error::input)?),
    ))
}

pub(super) fn label(text: &str, catalog: &Catalog, bots: &Bots) -> Result<String> {
    let (shooter, placement) = read_player(text)?;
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
    placers: Vec<(Placement, Placer)>,
    /// Each player's places in `contestants` and `placers`.
    players: Vec<(usize, usize)>,
}

/// One side of a pairing, on one thread.
struct Duellist<'a, 'seat> {
    seat: &'a mut Seat<'seat>,
    placer: &'a Placer,
    layout_streams: Streams,
    own_streams: Streams,
}

impl Battleship {
    pub(super) fn open(
        settings: &mut TournamentSettings,
        rules: Rules,
        usual_placement: Placement,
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
            let (shooter, placement) = read_player(without_number(label))?;
            let placement = placement.unwrap_or(usual_placement);
            let placer = find_or_add(
                &mut placers,
                |(known, _)| *known == placement,
                || {
                    Ok((
                        placement,
                        Placer::new(&rules, placement).map_err(Error::input)?,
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
        info.placement_revision = Some(placement.revision());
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

/// Plays one game. `sides` are in the order of moving; the outcome is in the pairing's order.
fn play(game: u64, mut sides: [&mut Duellist<'_, '_>; 2], targets: &mut [Game; 2]) -> Outcome {
    let mut hits = [0, 0];
    let (winner, fault, begun) = match hide_fleets(game, &mut sides, targets) {
        Err((loser, fault)) => (1 - loser, Some(fault), loser + 1),
        Ok(()) => {
            let (winner, fault) = shoot_it_out(game, &mut sides, targets);
            hits = targets.each_ref().map(Game::hits);
            (winner, fault, 2)
        }
    };
    let forfeit = fault.map(|fault| sides[1 - winner].seat.forfeit(fault));
    for (index, side) in sides.iter_mut().enumerate().take(begun) {
        match side.seat {
            Seat::Bot(bot) if index == winner => bot.end(Ending::Won),
            Seat::Bot(bot) if forfeit.is_none() => bot.end(Ending::Lost),
            _ => {}
        }
    }
    let first = first_mover(game);
    let scores = [hits[first] as f64, hits[1 - first] as f64];
    Outcome {
        forfeit,
        ..Outcome::of_game(Some(winner ^ first), scores)
    }
}

/// The first mover places first, and the first fault ends it.
fn hide_fleets(
    game: u64,
    sides: &mut [&mut Duellist<'_, '_>; 2],
    targets: &mut [Game; 2],
) -> Result<(), (usize, Fault)> {
    for (index, side) in sides.iter_mut().enumerate() {
        targets[1 - index].start(&side.hide_fleet(game).map_err(|fault| (index, fault))?);
    }
    Ok(())
}

fn shoot_it_out(
    game: u64,
    sides: &mut [&mut Duellist<'_, '_>; 2],
    targets: &mut [Game; 2],
) -> (usize, Option<Fault>) {
    let [mut first, mut second] = match sides.each_mut().map(|side| side.shooter(game)) {
        [Ok(first), Ok(second)] => [first, second],
        [Err(fault), _] => return (1, Some(fault)),
        [_, Err(fault)] => return (0, Some(fault)),
    };
    let [first_target, second_target] = targets;
    duel([
        Side {
            shooter: &mut *first,
            target: first_target,
        },
        Side {
            shooter: &mut *second,
            target: second_target,
        },
    ])
}

impl Duellist<'_, '_> {
    fn hide_fleet(&mut self, game: u64) -> Result<Layout, Fault> {
        if let Seat::Bot(bot) = self.seat {
            bot.begin(game, bot_seed(&self.own_streams, game))?;
            if let Some(layout) = bot.place()? {
                return Ok(layout);
            }
        }
        Ok(self.placer.draw(&mut self.layout_streams.game(game)))
    }

    fn shooter(&mut self, game: u64) -> Result<Box<dyn Shooter + '_>, Fault> {
        match self.seat {
            Seat::Strategy(player) => player.shooter(self.own_streams.game(game)),
            Seat::Bot(bot) => Ok(Box::new(&mut **bot)),
        }
    }
}
