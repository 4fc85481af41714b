//! How late a shooter comes to each placement, by the games that have been seen.

use bship_core::{Board, PastGame, Rules, Ship, distinct_lengths};
use bship_solver::PlacementMap;

/// A cell that was never shot is taken to come after this share of the others that were not.
const UNSHOT_DELAY: f32 = 0.3;
/// A shooter who follows up hits needs no more misses than this to sink a ship.
const MISSES_TO_FINISH: usize = 5;

/// For each placement, a running mean of the shots that were fired before a ship there would have
/// been lost, as a share of the board.
#[derive(Clone)]
pub(crate) struct Lateness {
    board: Board,
    /// One map for each of the fleet's lengths.
    maps: Vec<PlacementMap>,
}

impl Lateness {
    pub(crate) fn new(rules: &Rules) -> Lateness {
        let board = rules.board();
        let maps = distinct_lengths(rules)
            .map(|length| PlacementMap::zero(board, length))
            .collect();
        Lateness { board, maps }
    }

    pub(crate) fn of(&self, ship: Ship) -> f32 {
        let map = self.maps.iter().find(|map| map.length() == ship.length());
        map.map_or(0.0, |map| map[ship])
    }

    /// Moves each mean by `share` of the way to what the game shows.
    ///
    /// `follow_up_rate` is the chance that the shooter sinks a ship once it has hit it. Such a ship
    /// is lost at its first hit, and any other at its last.
    pub(crate) fn observe(&mut self, game: &PastGame<'_>, share: f32, follow_up_rate: f32) {
        let board = self.board;
        let numbers = shot_numbers(board, game);
        let fired = numbers.iter().flatten().count() as f32;
        let area = board.area() as f32;
        let never = fired + UNSHOT_DELAY * (area - fired);
        let times: Vec<f32> = numbers
            .iter()
            .map(|number| number.map_or(never, |number| number as f32) / area)
            .collect();

        for map in &mut self.maps {
            for ship in map.ships() {
                let mut first = 1.0f32;
                let mut last = 0.0f32;
                for cell in ship.cells() {
                    first = first.min(times[board.index(cell)]);
                    last = last.max(times[board.index(cell)]);
                }
                map[ship] += share * (last + follow_up_rate * (first - last) - map[ship]);
            }
        }
    }
}

/// For each ship that was hit, whether the shooter went on to sink it at once, or was still at it
/// when the game ended.
pub(crate) fn follow_ups(board: Board, game: &PastGame<'_>) -> Vec<bool> {
    let numbers = shot_numbers(board, game);
    let mut follow_ups = Vec::new();
    for ship in game.layout().ships() {
        let hits = ship.cells().map(|cell| numbers[board.index(cell)]);
        let Some(first) = hits.clone().flatten().min() else {
            continue;
        };
        let last = hits.fold(first, |last, hit| last.max(hit.unwrap_or(usize::MAX)));

        let shots = game.shots().iter().filter(|shot| !shot.is_repeat());
        let misses = shots.take(last).skip(first).filter(|shot| !shot.is_hit());
        follow_ups.push(misses.count() <= MISSES_TO_FINISH);
    }
    follow_ups
}

/// For each cell that was shot, how many other cells were shot before it.
fn shot_numbers(board: Board, game: &PastGame<'_>) -> Vec<Option<usize>> {
    let mut numbers = vec![None; board.area()];
    let shots = game.shots().iter().filter(|shot| !shot.is_repeat());
    for (number, shot) in shots.enumerate() {
        numbers[board.index(shot.cell())] = Some(number);
    }
    numbers
}
