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
    maps: Vec<PlacementMap>,
}

impl Lateness {
    pub(crate) fn new(rules: &Rules) -> Lateness {
        let board = rules.board();
        let maps = distinct_lengths(rules).map(|it| PlacementMap::zero(board, it));
        Lateness {
            board,
            maps: maps.collect(),
        }
    }

    pub(crate) fn of(&self, ship: Ship) -> f32 {
        let mut maps = self.maps.iter().filter(|map| map.length() == ship.length());
        maps.next().map_or(0.0, |map| map[ship])
    }

    /// Moves each mean this share of the way to what the game shows. A ship is lost at its first
    /// hit as far as the shooter has `diligence`, and otherwise at its last.
    pub(crate) fn watch(&mut self, game: &PastGame<'_>, share: f32, diligence: f32) {
        let (board, turns) = (self.board, turns(self.board, game));
        let (fired, area) = (turns.iter().flatten().count() as f32, board.area() as f32);
        let never = fired + UNSHOT_DELAY * (area - fired);
        let time = |turn: &Option<usize>| turn.map_or(never, |turn| turn as f32) / area;
        let times: Vec<f32> = turns.iter().map(time).collect();
        for map in &mut self.maps {
            for ship in map.ships() {
                let times = ship.cells().map(|cell| times[board.index(cell)]);
                let (first, last) = times.fold((1.0f32, 0.0f32), |(first, last), time| {
                    (first.min(time), last.max(time))
                });
                map[ship] += share * (last + diligence * (first - last) - map[ship]);
            }
        }
    }
}

/// For each ship that was hit, whether the shooter went on to sink it at once, or was still at it
/// when the game ended.
pub(crate) fn follow_ups(board: Board, game: &PastGame<'_>) -> Vec<bool> {
    let turns = turns(board, game);
    let shots = || game.shots().iter().filter(|shot| !shot.is_repeat());
    let is_followed_up = |ship: &Ship| {
        let turns = ship.cells().map(|cell| turns[board.index(cell)]);
        let first = turns.clone().flatten().min()?;
        let last = turns.map(|turn| turn.unwrap_or(usize::MAX)).max()?;
        let between = shots().take(last).skip(first);
        Some(between.filter(|shot| !shot.is_hit()).count() <= MISSES_TO_FINISH)
    };
    (game.layout().ships().iter().filter_map(is_followed_up)).collect()
}

/// For each cell that was shot, how many others were before it.
fn turns(board: Board, game: &PastGame<'_>) -> Vec<Option<usize>> {
    let mut turns = vec![None; board.area()];
    let shots = game.shots().iter().filter(|shot| !shot.is_repeat());
    (shots.enumerate()).for_each(|(turn, shot)| turns[board.index(shot.cell())] = Some(turn));
    turns
}
