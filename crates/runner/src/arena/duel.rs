//! One game of Battleship between two contestants.

use std::hash::{DefaultHasher, Hash, Hasher};

use bship_core::{
    Cause, Fault, Game, Layout, MatchPlacer, PastGame, Player, Shooter, Side, SoloDuel, Streams,
    Turns, bot_seed, duel,
};
use bship_run::{DuelRecord, Forfeit, Outcome, first_mover};

use super::Notes;
use crate::contestant::Seat;
use crate::programs::Ending;

/// One side of a pairing, on one thread.
pub(super) struct Duellist<'a> {
    pub(super) seat: Seat<'a>,
    pub(super) label: &'a str,
    pub(super) placer: MatchPlacer<'a>,
    pub(super) is_in_match: bool,
    pub(super) layout_streams: &'a Streams,
    pub(super) own_streams: &'a Streams,
}

/// Both sides, in the order of moving.
type Sides<'a, 'b> = [&'a mut Duellist<'b>; 2];

/// How a game ended, in the order of moving.
struct End {
    winner: usize,
    hits: [usize; 2],
    forfeit: Option<Box<(Cause, Forfeit)>>,
}

/// Plays one game on two referees. The outcome is in the pairing's order.
pub(super) fn play(
    game: u64,
    mut sides: Sides<'_, '_>,
    targets: &mut [Game; 2],
    notes: &mut Notes,
    keeps_record: bool,
) -> Outcome {
    let takes_turns = keeps_record || targets[0].view().rules().turns() == Turns::Salvo;
    let hidden = hide_fleets(game, &mut sides, targets);
    let has_fleets = hidden.is_ok();
    let End {
        winner,
        hits,
        forfeit,
    } = match hidden {
        Err(end) => end,
        Ok(()) => match (&sides[0].seat, &sides[1].seat) {
            (&Seat::Strategy(first), &Seat::Strategy(second)) if !takes_turns => {
                play_apart(game, [first, second], &mut sides, targets)
            }
            _ => take_turns(game, &mut sides, targets),
        },
    };
    let first = first_mover(game);
    let scores = [hits[first] as f64, hits[1 - first] as f64];
    let mut outcome = Outcome::of_game(Some(winner ^ first), scores);
    if keeps_record {
        let ([player, opponent], fault) = ([first, 1 - first], forfeit.as_ref().map(|it| &it.1));
        let fleet = |side: usize| texts(targets[1 - side].layout().ships(), has_fleets);
        let shots = |side: usize| texts(targets[side].view().history(), has_fleets);
        notes.records.push(DuelRecord {
            game,
            player: sides[player].label.to_owned(),
            opponent: sides[opponent].label.to_owned(),
            winner: sides[winner].label.to_owned(),
            layouts: [player, opponent].map(fleet),
            shots: [player, opponent].map(shots),
            forfeit: fault.map(|it| it.cause.to_owned()),
            reason: fault.map(|it| it.reason.clone()).unwrap_or_default(),
            evidence: fault.map(|it| it.evidence.clone()).unwrap_or_default(),
        });
    }
    if let Some((cause, mut forfeit)) = forfeit.map(|boxed| *boxed) {
        forfeit.opponent = Some(sides[winner].label.to_owned());
        notes.forfeits.push(forfeit);
        outcome.forfeit = Some(cause);
    } else if sides.iter().all(|side| matches!(side.seat, Seat::Bot(_))) {
        let mut hasher = DefaultHasher::new();
        let games = targets
            .each_ref()
            .map(|it| (it.layout(), it.view().history()));
        (first, games).hash(&mut hasher);
        outcome.fingerprint = Some(hasher.finish() as u32);
    }
    outcome
}

/// Until both fleets are hidden, a referee still holds the game before.
fn texts(items: &[impl ToString], has_fleets: bool) -> Vec<String> {
    (items.iter().filter(|_| has_fleets).map(ToString::to_string)).collect()
}

/// The first mover places first, and the first fault ends the game.
fn hide_fleets(game: u64, sides: &mut Sides<'_, '_>, targets: &mut [Game; 2]) -> Result<(), End> {
    for side in 0..2 {
        match sides[side].hide_fleet(game) {
            Ok(layout) => targets[1 - side].start(&layout),
            Err(fault) => {
                // Only a side that has placed knows of this game.
                sides[..side]
                    .iter_mut()
                    .for_each(|earlier| earlier.seat.end(Ending::Won, None));
                let forfeit = Some(sides[side].forfeit(&fault, game));
                return Err(End {
                    winner: 1 - side,
                    hits: [0, 0],
                    forfeit,
                });
            }
        }
    }
    Ok(())
}

fn play_apart(
    game: u64,
    players: [&Player; 2],
    sides: &mut Sides<'_, '_>,
    targets: &mut [Game; 2],
) -> End {
    let mut forfeits = [0, 1].map(|side| {
        let played =
            players[side].play_solo(&mut targets[side], sides[side].own_streams.game(game));
        played.err().map(|fault| sides[side].forfeit(&fault, game))
    });
    let SoloDuel { ended_by, hits } = SoloDuel::of(targets);
    let forfeit = forfeits[ended_by].take();
    End {
        winner: ended_by ^ usize::from(forfeit.is_some()),
        hits,
        forfeit,
    }
}

fn take_turns(game: u64, sides: &mut Sides<'_, '_>, targets: &mut [Game; 2]) -> End {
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
    let shot_at_by = |side: usize| PastGame::of(&targets[side], Some(&targets[1 - side]));
    let loser = 1 - winner;
    let forfeit = fault.map(|fault| sides[loser].forfeit(&fault, game));
    (sides[winner].seat).end(Ending::Won, Some(&shot_at_by(winner)));
    if forfeit.is_none() {
        (sides[loser].seat).end(Ending::Lost, Some(&shot_at_by(loser)));
    }
    for (side, duellist) in sides.iter_mut().enumerate().filter(|it| it.1.is_in_match) {
        duellist.placer.learn(&shot_at_by(1 - side));
    }
    End {
        winner,
        hits: targets.each_ref().map(Game::hits),
        forfeit,
    }
}

impl Duellist<'_> {
    fn hide_fleet(&mut self, game: u64) -> Result<Layout, Fault> {
        if let Seat::Bot(bot) = &mut self.seat {
            bot.begin(game, bot_seed(self.own_streams, game))?;
            if let Some(layout) = bot.place()? {
                return Ok(layout);
            }
        }
        self.placer.place(&mut self.layout_streams.game(game))
    }

    fn shooter(&mut self, game: u64) -> Result<Box<dyn Shooter + '_>, Fault> {
        match &mut self.seat {
            Seat::Strategy(player) => player.shooter(self.own_streams.game(game)),
            Seat::InMatch(player) => {
                player.begin(self.own_streams.game(game))?;
                Ok(Box::new(player))
            }
            Seat::Bot(bot) => Ok(Box::new(&mut **bot)),
        }
    }

    fn forfeit(&mut self, fault: &Fault, game: u64) -> Box<(Cause, Forfeit)> {
        Box::new(self.seat.forfeit(fault, self.label, game))
    }
}
