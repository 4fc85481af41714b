use crate::fault::Fault;
use crate::game::{Game, Shooter};
use crate::rules::Turns;

/// One side of a duel.
pub struct Side<'a> {
    /// Who shoots for this side.
    pub shooter: &'a mut dyn Shooter,
    /// The started game that hides the other side's fleet.
    pub target: &'a mut Game,
}

/// Plays turn by turn, side 0 first. Returns the winner's index, and the loser's fault if a fault
/// decided it.
pub fn duel(sides: [Side<'_>; 2]) -> (usize, Option<Fault>) {
    let [mut first, mut second] = sides;
    loop {
        match take_turn(&mut first, &mut second) {
            Ok(false) => {}
            Ok(true) => return (0, None),
            Err(fault) => return (1, Some(fault)),
        }
        match take_turn(&mut second, &mut first) {
            Ok(false) => {}
            Ok(true) => return (1, None),
            Err(fault) => return (0, Some(fault)),
        }
    }
}

/// Returns whether the mover has won.
#[inline(always)]
fn take_turn(mover: &mut Side<'_>, other: &mut Side<'_>) -> Result<bool, Fault> {
    let own_ships = other.target.ships_afloat();
    for &shot in mover.target.play_turn(mover.shooter, own_ships)? {
        other.shooter.hear_enemy(shot);
    }
    Ok(mover.target.is_over())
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
        let last_turn = |side: usize| match (games[side].view().shots().len(), again_on_hit) {
            (shots, true) => shots - hits[side] + 1,
            (shots, false) => shots + usize::from(!games[side].is_over()),
        };
        let ended_by = usize::from(last_turn(1) < last_turn(0));
        let (other, turns_had) = (1 - ended_by, last_turn(ended_by) - 1 + ended_by);
        let mut shots = games[other].view().shots();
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
