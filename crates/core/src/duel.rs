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
    /// Each side shoots at the game with its index, which has just been started. Side 0 is first.
    pub fn new(targets: [G; 2]) -> Duel<G> {
        Duel { targets, mover: 0 }
    }

    /// The game that holds this side's shots, and hides the other side's fleet.
    pub fn target(&self, side: usize) -> &Game {
        self.targets[side].borrow()
    }

    /// The side whose shot is next, or else the winner.
    pub fn mover(&self) -> usize {
        self.mover
    }

    /// The side that has sunk the other's fleet.
    pub fn winner(&self) -> Option<usize> {
        self.target(self.mover).is_over().then_some(self.mover)
    }

    /// Takes one shot of the mover's. A shot that is refused changes nothing.
    #[inline(always)]
    pub fn shoot(&mut self, cell: Cell) -> Result<Step<'_>, Fault> {
        let [first, second] = self.targets.each_mut().map(G::borrow_mut);
        let (target, own) = match self.mover {
            0 => (first, second),
            _ => (second, first),
        };
        let answers = target.shoot(cell)?;
        let (answered, ends_turn) = (answers.answered.len(), answers.ends_turn);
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
            let step = self.shoot(shooter.shoot(self.target(side).view())?)?;
            (step.answered.iter()).for_each(|&shot| shooter.hear_result(shot));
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
        let (mover, other) = (duel.mover, 1 - duel.mover);
        match duel.play_turn(shooters[mover]) {
            Ok(shots) => (shots.iter()).for_each(|&shot| shooters[other].hear_enemy(shot)),
            Err(fault) => return (other, Some(fault)),
        }
    }
    (duel.mover, None)
}

/// How a duel would have gone, worked out from two solo games.
///
/// A strategy hears nothing of the enemy's shots, and except in salvos they cost it none of its own.
/// So each side may play to its end alone, which is faster than taking turns.
pub struct SoloDuel {
    /// The side whose game ended first: it won, unless it ended in a fault.
    pub ended_by: usize,
    /// The cells that each side had hit by then.
    pub hits: [usize; 2],
}

impl SoloDuel {
    /// Side 0 moves first. Each game is over, or was left at its shooter's fault.
    pub fn of(games: &[Game; 2]) -> SoloDuel {
        let again_on_hit = games[0].view().rules().turns() == Turns::AgainOnHit;
        let mut hits = games.each_ref().map(Game::hits);
        let last_turn = |side: usize| match (games[side].view().history().len(), again_on_hit) {
            (shots, true) => shots - hits[side] + 1,
            (shots, false) => shots + usize::from(!games[side].is_over()),
        };
        let ended_by = usize::from(last_turn(1) < last_turn(0));
        let (other, turns_had) = (1 - ended_by, last_turn(ended_by) - 1 + ended_by);
        let mut shots = games[other].view().history();
        if again_on_hit {
            let turns = shots.split_inclusive(|shot| !shot.is_hit()).take(turns_had);
            shots = &shots[..turns.map(<[_]>::len).sum()];
        } else {
            shots = &shots[..turns_had];
        }
        hits[other] = shots.iter().filter(|shot| shot.is_hit()).count();
        SoloDuel { ended_by, hits }
    }
}
