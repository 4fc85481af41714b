//! Two games played against each other, turn by turn.

use std::borrow::BorrowMut;

use crate::cell::Cell;
use crate::fault::Fault;
use crate::game::{Game, Shooter, Step};
use crate::rules::Turns;
use crate::shot::Shot;

/// The referee of two sides that take turns. It owns their games or borrows them.
#[derive(Clone)]
pub struct Duel<G = Game> {
    targets: [G; 2],
    mover: usize,
}

impl<G: BorrowMut<Game>> Duel<G> {
    /// Begins a duel on two games that have just been started. Side `i` shoots at `targets[i]`, and
    /// side 0 moves first.
    pub fn new(targets: [G; 2]) -> Duel<G> {
        Duel { targets, mover: 0 }
    }

    /// The game that holds this side's shots, and hides the other side's fleet.
    pub fn target(&self, side: usize) -> &Game {
        self.targets[side].borrow()
    }

    /// The side that shoots next. Once the duel is over, it is the winner.
    pub fn mover(&self) -> usize {
        self.mover
    }

    /// The side that has sunk the other's fleet, if either has.
    pub fn winner(&self) -> Option<usize> {
        self.target(self.mover).is_over().then_some(self.mover)
    }

    /// Fires one shot for the side to move. A shot that is refused changes nothing.
    #[inline(always)]
    pub fn shoot(&mut self, cell: Cell) -> Result<Step<'_>, Fault> {
        let [first, second] = self.targets.each_mut().map(G::borrow_mut);
        let (target, own) = match self.mover {
            0 => (first, second),
            _ => (second, first),
        };
        let step = target.shoot(cell)?;
        let answered = step.answered.len();
        let ends_turn = step.ends_turn;

        // The opponent's next salvo has one shot for each of its ships that is still afloat.
        own.own_ships = target.ships_afloat();
        self.mover ^= usize::from(ends_turn && !target.is_over());

        let shots = target.view().history();
        Ok(Step {
            answered: &shots[shots.len() - answered..],
            ends_turn,
        })
    }

    /// Lets the shooter play out the mover's turn, and returns its answered shots.
    #[inline]
    pub fn play_turn(&mut self, shooter: &mut dyn Shooter) -> Result<&[Shot], Fault> {
        let side = self.mover;
        let first = self.target(side).view().history().len();
        loop {
            let cell = shooter.shoot(self.target(side).view())?;
            let step = self.shoot(cell)?;
            for &shot in step.answered {
                shooter.on_result(shot);
            }
            if step.ends_turn {
                return Ok(&self.target(side).view().history()[first..]);
            }
        }
    }
}

/// One side of a duel.
pub struct Side<'a> {
    /// Who shoots for this side.
    pub shooter: &'a mut dyn Shooter,
    /// The started game that hides the other side's fleet.
    pub target: &'a mut Game,
}

/// Plays a duel to its end, side 0 first. Returns the winner's index, and the loser's fault if a
/// fault decided it.
pub fn duel([first, second]: [Side<'_>; 2]) -> (usize, Option<Fault>) {
    let shooters = [first.shooter, second.shooter];
    let mut duel = Duel::new([first.target, second.target]);
    while duel.winner().is_none() {
        let mover = duel.mover;
        let other = 1 - mover;
        match duel.play_turn(shooters[mover]) {
            Ok(shots) => {
                for &shot in shots {
                    shooters[other].on_enemy_shot(shot);
                }
            }
            Err(fault) => return (other, Some(fault)),
        }
    }
    (duel.mover, None)
}

/// How a duel would have gone, worked out from two solo games.
///
/// A strategy is not told of the enemy's shots, and except in salvos they do not change how many it
/// may fire. So each side can play its game to the end alone, which is faster than taking turns.
pub struct SoloDuel {
    /// The side whose game ended first: it won, unless it ended in a fault.
    pub ended_by: usize,
    /// The cells that each side had hit by then.
    pub hits: [usize; 2],
}

impl SoloDuel {
    /// Works out the duel in which side 0 moves first. Each game must be over, or have stopped at
    /// its shooter's fault.
    pub fn of(games: &[Game; 2]) -> SoloDuel {
        let last_turns = games.each_ref().map(last_turn);
        let ended_by = usize::from(last_turns[1] < last_turns[0]);

        // Side 0 has already played the round in which side 1 ends the duel, but not vice versa.
        let other = 1 - ended_by;
        let other_turns = last_turns[ended_by] - 1 + ended_by;
        let other_shots = shots_in_first_turns(&games[other], other_turns);

        let mut hits = [0; 2];
        hits[ended_by] = games[ended_by].hits();
        hits[other] = other_shots.iter().filter(|shot| shot.is_hit()).count();
        SoloDuel { ended_by, hits }
    }
}

/// The turn, counted from 1, in which a solo game was won or its shooter was at fault.
fn last_turn(game: &Game) -> usize {
    let shots = game.view().history().len();
    if game.view().rules().turns() == Turns::AgainOnHit {
        let misses = shots - game.hits();
        misses + 1
    } else {
        // The shot that was at fault is not in the history.
        shots + usize::from(!game.is_over())
    }
}

/// The shots that a solo game's shooter fired in its first `turns` turns.
fn shots_in_first_turns(game: &Game, turns: usize) -> &[Shot] {
    let shots = game.view().history();
    let count = if game.view().rules().turns() == Turns::AgainOnHit {
        let by_turn = shots.split_inclusive(|shot| !shot.is_hit());
        by_turn.take(turns).map(|turn| turn.len()).sum()
    } else {
        turns
    };
    &shots[..count]
}
