//! Counts the placements over each cell, with each ship taken as if it were alone.

use bship_core::{MAX_SIDE, Touching};

use super::situation::{HIT, OPEN, Target};

/// A placement's weight by the open hits that it covers, as `density` has it.
const WEIGHT_BY_HITS: [u32; 4] = [1, 30, 900, 27_000];

/// Which ships can lie on a cell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ground {
    /// None.
    Taken,
    /// Any.
    Clear,
    /// Only one that covers an open hit, since it touches one and ships may not touch.
    NearOpenHit,
    OpenHit,
}

impl Ground {
    pub(super) fn of(target: &Target, touching: Touching) -> Ground {
        let touched = match touching {
            Touching::Corners => target.beside,
            Touching::None => target.around,
            _ => 0,
        };
        if touched & HIT == 0 {
            Ground::Clear
        } else if target.beside & OPEN != 0 {
            Ground::NearOpenHit
        } else {
            Ground::Taken
        }
    }
}

/// For each cell of a grid with a margin of [`Ground::Taken`], a [`Target`]'s `room`, `fleet_room` and
/// `score`. `afloat` and `fleet` count the ships of each length.
pub(super) fn count_placements(
    grounds: &[Ground],
    stride: usize,
    afloat: &[u32; MAX_SIDE + 1],
    fleet: &[u32; MAX_SIDE + 1],
) -> Vec<[u32; 3]> {
    let longest = fleet.iter().rposition(|&ships| ships > 0).unwrap_or(0);
    let mut counts = vec![[0_u32; 3]; grounds.len()];
    for step in [1, stride] {
        // A placement is added at its first cell and taken off after its last: a difference array.
        let mut changes = vec![[0_u32; 3]; grounds.len()];
        for start in (0..grounds.len()).filter(|&start| grounds[start] != Ground::Taken) {
            let mut hits = 0;
            let mut is_clear = true;
            for length in 1..=longest {
                let end = start + (length - 1) * step;
                if grounds[end] == Ground::Taken {
                    break;
                }
                hits += usize::from(grounds[end] == Ground::OpenHit);
                is_clear &= grounds[end] == Ground::Clear;
                // A ship of one cell has no direction, and is counted once.
                if length == 1 && step != 1 {
                    continue;
                }

                let room = u32::from(is_clear);
                let weight = u32::from(is_clear || hits > 0) * WEIGHT_BY_HITS[hits.min(3)];
                let added = [
                    afloat[length] * room,
                    fleet[length] * room,
                    afloat[length] * weight,
                ];
                for (kind, added) in added.into_iter().enumerate() {
                    changes[start][kind] = changes[start][kind].wrapping_add(added);
                    changes[end + step][kind] = changes[end + step][kind].wrapping_sub(added);
                }
            }
        }

        for at in step..grounds.len() {
            for kind in 0..3 {
                changes[at][kind] = changes[at][kind].wrapping_add(changes[at - step][kind]);
                counts[at][kind] += changes[at][kind];
            }
        }
    }
    counts
}

#[cfg(test)]
mod tests {
    use bship_core::{Game, RandomPlacement, RandomPlacer, Reveal, Rng, Rules, Ship};

    use super::super::tracker::Tracker;
    use super::*;

    #[test]
    fn the_counts_are_those_of_a_list_of_the_placements() {
        let rules = Rules::classic().with_reveal(Reveal::Cells);
        let placer = RandomPlacer::new(&rules, RandomPlacement::Uniform).unwrap();
        let mut game = Game::new(&rules);
        for mut rng in (0..3).map(Rng::seeded) {
            game.start(&placer.draw(&mut rng));
            let mut tracker = Tracker::new(&rules, None);
            while !game.is_over() {
                let view = game.view();
                let open = view.unexplained_hits();
                let afloat = view.ships_afloat();
                let ships = afloat
                    .iter()
                    .flat_map(|&length| Ship::all(rules.board(), length));
                let ships: Vec<Ship> = ships
                    .filter(|ship| {
                        ship.cells()
                            .all(|cell| view.is_unshot(cell) || open.contains(cell))
                    })
                    .collect();

                for target in tracker.situation(view).targets {
                    let covering = ships.iter().filter(|ship| ship.covers(target.cell));
                    let hits = covering
                        .map(|ship| ship.cells().filter(|&cell| open.contains(cell)).count());
                    let room = hits.clone().filter(|&hits| hits == 0).count();
                    let score: u32 = hits.map(|hits| WEIGHT_BY_HITS[hits.min(3)]).sum();
                    assert_eq!((target.room as usize, target.score), (room, score));
                }
                let cell = rng.pick(view.unshot()).unwrap();
                game.shoot(cell).unwrap();
            }
        }
    }
}
