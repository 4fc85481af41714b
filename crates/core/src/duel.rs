use crate::fault::Fault;
use crate::game::{Game, Shooter};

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
