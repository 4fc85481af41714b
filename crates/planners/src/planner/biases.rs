//! Biases the voting rule, so that no fleet is sure to be found late.

use bship_core::{Board, Rng, View};

use super::cell_map::{CellMap, zip_placements};
use super::chance_maps::ChanceMaps;
use super::votes::{self, Finishing};

/// Each number is the most that a bias adds to a cell's score, as a share of that score. With all
/// at 0, the rule is the planner's.
#[derive(Clone, Copy, Default)]
pub(crate) struct Biases {
    /// Noise that is drawn for each cell once a game, and applies while a hit is open.
    pub finishing_noise: f32,
    /// The same noise, while no hit is open.
    pub hunting_noise: f32,
    /// A tilt of the whole board, in a direction that is drawn once a game.
    pub slope: f32,
    /// This restores the long ships' chances, which the planner plays down while it hunts.
    pub long_ships: f32,
    /// This favours a cell that the border and hits enclose, once ships of only one length are left.
    pub enclosed_cell: f32,
    /// This favours a placement of the shortest ship whose cells are all enclosed. The three values
    /// apply while a hit is open, while hunting, and while hunting ships of only one length.
    pub enclosed_ship: [f32; 3],
}

/// The biases with one game's random draws.
#[derive(Clone)]
pub(super) struct GameBiases {
    biases: Biases,
    /// What each cell's score is multiplied by while a hit is open.
    finishing_factors: Vec<f32>,
    /// The same while hunting.
    hunting_factors: Vec<f32>,
}

impl GameBiases {
    pub(super) fn draw(biases: Biases, board: Board, rng: &mut Rng) -> GameBiases {
        let [column_slope, row_slope] = [board.columns(), board.rows()]
            .map(|lines| biases.slope * (2.0 * rng.fraction() as f32 - 1.0) / lines as f32);

        let mut finishing_factors = Vec::with_capacity(board.area());
        let mut hunting_factors = Vec::with_capacity(board.area());
        for cell in board.cells() {
            let height = column_slope * cell.column() as f32 + row_slope * cell.row() as f32;
            let noise = rng.fraction() as f32;
            finishing_factors.push(1.0 + noise * biases.finishing_noise);
            hunting_factors.push(libm::expf(height) * (1.0 + noise * biases.hunting_noise));
        }
        GameBiases {
            biases,
            finishing_factors,
            hunting_factors,
        }
    }

    /// The index of the cell to shoot.
    #[inline(always)]
    pub(super) fn choose<const N: usize>(
        &self,
        mut maps: ChanceMaps<N>,
        finishing: Finishing,
        view: &View,
    ) -> Option<usize> {
        if let Some(index) = votes::certain_hit(&maps, finishing) {
            return Some(index);
        }

        let chance = maps.chance();
        let biases = &self.biases;
        let enclosure = enclosure::<N>(view);
        let is_hunting = maps.is_hunting();
        let is_last_length = maps.free.len() == 1;
        if let Some(shortest) = maps.free.first_mut() {
            let bias = match (is_hunting, is_last_length) {
                (false, _) => biases.enclosed_ship[0],
                (true, false) => biases.enclosed_ship[1],
                (true, true) => biases.enclosed_ship[2],
            };
            let least = shortest.window.joined(&enclosure, f32::min);
            let placed = zip_placements(&shortest.placed, &least, |chance, enclosure| {
                chance * (1.0 + bias * enclosure).max(0.1)
            });
            shortest.cover = shortest.window.cover(&placed) * maps.open;
        }

        let mut scores = votes::elect_and_score(&maps, finishing);
        let factors = if is_hunting {
            let bias = biases.enclosed_cell * f32::from(is_last_length);
            scores = (scores + chance * biases.long_ships) * (enclosure * bias + 1.0);
            &self.hunting_factors
        } else {
            &self.finishing_factors
        };
        (scores * CellMap::padded(factors)).argmax()
    }
}

/// 0 for a cell with four neighbours that are not hit, and up to 3 for one with fewer. A ship that
/// lies in such cells is crossed by few other placements, so most programs come to it last.
#[inline(always)]
fn enclosure<const N: usize>(view: &View) -> CellMap<N> {
    let board = view.rules().board();
    let mut enclosure = CellMap::ZERO;
    for (value, cell) in enclosure.0.iter_mut().zip(board.cells()) {
        let unhit = board
            .neighbours(cell)
            .filter(|&next| !view.hits().contains(next));
        *value = 4.0 / unhit.count().max(1) as f32 - 1.0;
    }
    enclosure
}
