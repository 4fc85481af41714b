//! One game of Battleship between two contestants.
//!
//! The sides have two orders. A pairing's order is fixed, and outcomes and records use it. The
//! order of moving alternates from game to game, and everything else here uses that. `targets[side]`
//! is the game in which `side` shoots, so it holds the other side's fleet.

use bship_core::{
    Cause, Fault, Game, Layout, MatchPlacer, MatchPlayer, PastGame, Player, Shooter, Side,
    SoloDuel, Streams, Turns, bot_seed, duel,
};
use bship_run::{DuelOutcome, DuelRecord, Forfeit, first_mover};

use super::DuelDetails;
use crate::contestant::Instance;
use crate::programs::Ending;
use crate::solo::texts;

/// One side of a pairing, on one thread.
pub(super) struct Duellist<'a> {
    pub(super) instance: Instance<'a>,
    pub(super) label: &'a str,
    pub(super) placer: MatchPlacer<'a>,
    /// Whether its strategy is asked for a fleet before the placer is.
    pub(super) may_hide: bool,
    pub(super) is_in_match: bool,
    /// The opponent's index, if a bot must gain nothing by remembering their earlier games.
    pub(super) opponent_to_forget: Option<usize>,
    /// Whether its fleet is drawn from all layouts alike. That ends once it hides one itself.
    pub(super) has_uniform_fleet: bool,
    pub(super) layout_streams: &'a Streams,
    pub(super) player_streams: &'a Streams,
}

/// Both sides, in the order of moving.
type Sides<'a, 'b> = [&'a mut Duellist<'b>; 2];

/// How a game ended, in the order of moving.
struct DuelEnd {
    winner: usize,
    hits: [usize; 2],
    /// False if a side forfeited while placing. The targets then still hold the game before.
    has_fleets: bool,
    /// The loser's. It is boxed because it is large and rare.
    forfeit: Option<Box<(Cause, Forfeit)>>,
}

/// Plays one game between two duellists, which are in the pairing's order.
pub(super) fn play_duel(
    game: u64,
    duellists: &mut [Duellist<'_>; 2],
    targets: &mut [Game; 2],
    details: &mut DuelDetails,
    keeps_record: bool,
) -> DuelOutcome {
    // Swapping the two orders is its own inverse, so this maps either one to the other.
    let other_order = [first_mover(game), 1 - first_mover(game)];
    let mut sides = duellists.each_mut();
    sides.swap(0, first_mover(game));

    let end = match hide_fleets(game, &mut sides, targets) {
        Err(end) => end,
        Ok(()) => {
            let needs_turns = keeps_record || targets[0].view().rules().turns() == Turns::Salvo;
            match (&sides[0].instance, &sides[1].instance) {
                (&Instance::Strategy(first), &Instance::Strategy(second)) if !needs_turns => {
                    play_apart(game, [first, second], &mut sides, targets)
                }
                _ => take_turns(game, &mut sides, targets),
            }
        }
    };

    let points = other_order.map(|side| end.hits[side] as f64);
    let mut outcome = DuelOutcome::of_game(Some(other_order[end.winner]), points);
    if keeps_record {
        details
            .records
            .push(record(game, other_order, &sides, targets, &end));
    }
    if let Some(boxed) = end.forfeit {
        let (cause, mut forfeit) = *boxed;
        forfeit.opponent = Some(sides[end.winner].label.to_owned());
        details.forfeits.push(forfeit);
        outcome.forfeit = Some(cause);
    } else if sides
        .iter()
        .all(|side| matches!(side.instance, Instance::Bot(_)))
    {
        outcome.fingerprint = Some(fingerprint(game, targets));
    }
    outcome
}

/// The first mover places first, and the first fault ends the game.
fn hide_fleets(
    game: u64,
    sides: &mut Sides<'_, '_>,
    targets: &mut [Game; 2],
) -> Result<(), DuelEnd> {
    for side in 0..2 {
        match sides[side].hide_fleet(game) {
            Ok(layout) => targets[1 - side].start(&layout),
            Err(fault) => {
                // The other side knows of this game only if it has placed already.
                if side == 1 {
                    sides[0].instance.end(Ending::Won, None);
                }
                return Err(DuelEnd {
                    winner: 1 - side,
                    hits: [0, 0],
                    has_fleets: false,
                    forfeit: Some(sides[side].forfeit(&fault, game)),
                });
            }
        }
    }

    // Between uniform fleets there is nothing to learn: no fleet tells of the next, and nobody
    // places one away from the other's habits. So those games are spared the cost of new processes.
    if sides.iter().any(|side| !side.has_uniform_fleet) {
        for side in sides {
            if let (Instance::Bot(bot), Some(opponent)) =
                (&mut side.instance, side.opponent_to_forget)
            {
                bot.note_opponent(opponent);
            }
        }
    }
    Ok(())
}

/// The fast path. Neither side's shots depend on the other's, so each plays a whole solo game, and
/// the duel's result follows from the two.
fn play_apart(
    game: u64,
    players: [&Player; 2],
    sides: &mut Sides<'_, '_>,
    targets: &mut [Game; 2],
) -> DuelEnd {
    let mut forfeits = [0, 1].map(|side| {
        let rng = sides[side].player_streams.game(game);
        let fault = players[side].play_solo(&mut targets[side], rng).err()?;
        Some(sides[side].forfeit(&fault, game))
    });
    let SoloDuel { ended_by, hits } = SoloDuel::of(targets);
    let forfeit = forfeits[ended_by].take();
    DuelEnd {
        winner: if forfeit.is_some() {
            1 - ended_by
        } else {
            ended_by
        },
        hits,
        has_fleets: true,
        forfeit,
    }
}

fn take_turns(game: u64, sides: &mut Sides<'_, '_>, targets: &mut [Game; 2]) -> DuelEnd {
    let [first_target, second_target] = targets;
    let (winner, fault) = match sides.each_mut().map(|side| side.shooter(game)) {
        [Ok(mut first), Ok(mut second)] => duel([
            Side {
                shooter: &mut *first,
                target: first_target,
            },
            Side {
                shooter: &mut *second,
                target: second_target,
            },
        ]),
        [Err(fault), _] => (1, Some(fault)),
        [_, Err(fault)] => (0, Some(fault)),
    };

    let as_shot_by = |side: usize| PastGame::of(&targets[side], Some(&targets[1 - side]));
    let loser = 1 - winner;
    let forfeit = fault.map(|fault| sides[loser].forfeit(&fault, game));
    sides[winner]
        .instance
        .end(Ending::Won, Some(&as_shot_by(winner)));
    if forfeit.is_none() {
        sides[loser]
            .instance
            .end(Ending::Lost, Some(&as_shot_by(loser)));
    }
    for (side, duellist) in sides.iter_mut().enumerate() {
        if duellist.is_in_match {
            duellist.placer.learn(&as_shot_by(1 - side));
        }
    }
    DuelEnd {
        winner,
        hits: targets.each_ref().map(Game::hits),
        has_fleets: true,
        forfeit,
    }
}

/// `pairing` has the sides of the pairing's player and opponent.
fn record(
    game: u64,
    pairing: [usize; 2],
    sides: &Sides<'_, '_>,
    targets: &[Game; 2],
    end: &DuelEnd,
) -> DuelRecord {
    let [player, opponent] = pairing;
    let mut record = DuelRecord {
        game,
        player: sides[player].label.to_owned(),
        opponent: sides[opponent].label.to_owned(),
        winner: sides[end.winner].label.to_owned(),
        layouts: Default::default(),
        shots: Default::default(),
        forfeit: None,
        reason: String::new(),
        evidence: String::new(),
    };
    if end.has_fleets {
        record.layouts = pairing.map(|side| texts(targets[1 - side].layout().ships()));
        record.shots = pairing.map(|side| texts(targets[side].view().history()));
    }
    if let Some((_, forfeit)) = end.forfeit.as_deref() {
        record.forfeit = Some(forfeit.cause.to_owned());
        record.reason.clone_from(&forfeit.reason);
        record.evidence.clone_from(&forfeit.evidence);
    }
    record
}

/// A hash of the whole game, by which the scoreboard notices two bots that repeat their games. It
/// is stored, so it must be the same with every compiler and on every machine: it is 32-bit FNV-1a.
fn fingerprint(game: u64, targets: &[Game; 2]) -> u32 {
    const OFFSET_BASIS: u32 = 0x811c_9dc5;
    const PRIME: u32 = 0x0100_0193;

    let mut bytes = vec![first_mover(game) as u8];
    for target in targets {
        let ships = target.layout().ships().iter().flat_map(|ship| ship.cells());
        let shots = target.view().history().iter().map(|shot| shot.cell());
        for cell in ships.chain(shots) {
            bytes.extend([cell.column() as u8, cell.row() as u8]);
        }
        bytes.push(u8::MAX);
    }
    let mix = |hash: u32, byte: u8| (hash ^ u32::from(byte)).wrapping_mul(PRIME);
    bytes.into_iter().fold(OFFSET_BASIS, mix)
}

impl Duellist<'_> {
    /// A bot or a Python strategy may hide its own fleet. Otherwise the player's placer does.
    fn hide_fleet(&mut self, game: u64) -> Result<Layout, Fault> {
        let mut rng = self.layout_streams.game(game);
        let own_fleet = match &mut self.instance {
            Instance::Bot(bot) => {
                if let Some(opponent) = self.opponent_to_forget {
                    bot.forget_opponent(opponent);
                }
                bot.begin(game, bot_seed(self.player_streams, game))?;
                bot.place()?
            }
            _ if !self.may_hide => None,
            Instance::Strategy(player) => MatchPlayer::new(player).place(&mut rng)?,
            Instance::InMatch(player) => player.place(&mut rng)?,
        };
        let Some(layout) = own_fleet else {
            return self.placer.place(&mut rng);
        };
        self.has_uniform_fleet = false;
        Ok(layout)
    }

    fn shooter(&mut self, game: u64) -> Result<Box<dyn Shooter + '_>, Fault> {
        match &mut self.instance {
            Instance::Strategy(player) => player.shooter(self.player_streams.game(game)),
            Instance::InMatch(player) => {
                player.begin(self.player_streams.game(game))?;
                Ok(Box::new(player))
            }
            Instance::Bot(bot) => Ok(Box::new(bot.shooter())),
        }
    }

    fn forfeit(&mut self, fault: &Fault, game: u64) -> Box<(Cause, Forfeit)> {
        Box::new(self.instance.forfeit(fault, self.label, game))
    }
}
