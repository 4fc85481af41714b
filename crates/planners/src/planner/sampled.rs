//! The chances where counting costs too much.
//!
//! On an open board the noise of sampled chances drowns the small differences between cells, and an
//! even spread of the free ships is nearer the truth. On a crowded board the ships push each other
//! to the border, which only the samples show. So the planner uses a blend of the two.

use bship_core::{Board, CellSet, Direction, Rules, Ship, Touching, zone};
use bship_solver::{Cpu, Estimate};

use super::cell_map::{ByPlacement, CellMap, Window, zip_placements};
use super::chance_maps::ChanceMaps;

/// The number of layouts that are drawn for a position.
pub(super) const SAMPLES: usize = 1000;

/// The chances that an estimate gives, with those of the free ships smoothed.
#[inline(never)]
pub(super) fn chance_maps<const N: usize>(
    estimate: &Estimate,
    rules: &Rules,
    taken: &CellSet,
) -> ChanceMaps<N> {
    let board = rules.board();
    let mut maps = ChanceMaps::blank(rules, taken);
    let open = maps.open;
    let hit = map_of(estimate.hit_ships());
    maps.hit = hit * open;

    let room = room_beside(board, rules.touching(), &hit, open);
    for (length, chances) in estimate.free_ships() {
        let window = Window::new(Cpu::PORTABLE, board, length);
        let fits = window.joined(&room, f32::min);
        let fits = zip_placements(&fits, &starts(board, length), |fit, start| fit * start);
        let places = (fits[0] + fits[1]).sum();
        let drawn = map_of(chances);
        if places > 0.0 {
            let ships_per_place = drawn.sum() / length as f32 / places.max(f32::EPSILON);
            let placed = fits.map(|fit| fit * ships_per_place);
            let cover = blend(window.cover(&placed) * open, drawn * open);
            maps.add_free(window, placed, cover);
        }
    }
    maps
}

/// Moves towards the samples by the share of the gap that their noise cannot explain
/// (James and Stein's shrinkage). A small chance p has a variance of about p ÷ samples.
fn blend<const N: usize>(even: CellMap<N>, drawn: CellMap<N>) -> CellMap<N> {
    let gap = drawn - even;
    let noise = drawn.sum() / SAMPLES as f32;
    let trust = 1.0 - noise / (gap * gap).sum().max(f32::EPSILON);
    even + gap * trust.max(0.0)
}

fn map_of<const N: usize>(chances: &[f64]) -> CellMap<N> {
    let mut map = CellMap::ZERO;
    for (value, &chance) in map.0.iter_mut().zip(chances) {
        *value = chance as f32;
    }
    map
}

/// About the chance that the ships which are hit leave each open cell to another ship.
fn room_beside<const N: usize>(
    board: Board,
    touching: Touching,
    hit: &CellMap<N>,
    open: CellMap<N>,
) -> CellMap<N> {
    let mut room = open;
    for (cell, &chance) in board.cells().zip(&hit.0) {
        if chance > 0.0 {
            for near in zone(board, touching, cell, cell) {
                let room = &mut room.0[board.index(near)];
                *room = room.min(1.0 - chance);
            }
        }
    }
    room
}

/// 1 for each placement that lies on the board.
fn starts<const N: usize>(board: Board, length: usize) -> ByPlacement<N> {
    let mut starts = [CellMap::ZERO; 2];
    for ship in Ship::all(board, length) {
        let down = ship.direction() == Direction::Down;
        starts[usize::from(down)].0[board.index(ship.start())] = 1.0;
    }
    starts
}
