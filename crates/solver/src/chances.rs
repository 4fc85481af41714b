use bship_core::{Board, Cell, Rng, View};

use crate::count::Counter;
use crate::position::Position;
use crate::sample::Sampler;

/// About a twentieth of a second: enough for the empty classic board.
const BUDGET: u64 = 50_000_000;
/// Enough for about half a percentage point.
const SAMPLES: usize = 20_000;

/// The chance of a ship on each cell, if every layout that fits a [`View`] is equally likely.
#[derive(Clone, Debug)]
pub struct Chances {
    board: Board,
    /// In reading order.
    chances: Vec<f64>,
    likeliest: Option<Cell>,
    is_exact: bool,
}

impl Chances {
    /// Counts the layouts that fit where that is cheap, and samples them otherwise. A salvo's
    /// unanswered shots tell nothing.
    ///
    /// `None` if no layout fits, or if those that do are too rare for sampling to find one.
    pub fn of(view: &View, rng: &mut Rng) -> Option<Chances> {
        let position = Position::of(view);
        if let Some(counts) = Counter::new(view.rules()).count(&position, BUDGET) {
            let total = Some(counts.total_weight()).filter(|&total| total > 0)? as f64;
            let chances = counts
                .cell_weights()
                .into_iter()
                .map(|weight| weight as f64 / total);
            return Some(Chances::new(view, chances.collect(), true));
        }
        let estimate = Sampler::new(view.rules()).estimate(&position, SAMPLES, rng);
        Some(Chances::new(
            view,
            estimate.ok()?.any_ship().to_vec(),
            false,
        ))
    }

    fn new(view: &View, chances: Vec<f64>, is_exact: bool) -> Chances {
        let board = view.rules().board();
        let unshot = board
            .cells()
            .zip(&chances)
            .filter(|&(cell, _)| view.is_unshot(cell));
        let likeliest = unshot.fold((None, 0.0), |best, (cell, &chance)| {
            if chance > best.1 {
                (Some(cell), chance)
            } else {
                best
            }
        });
        Chances {
            board,
            likeliest: likeliest.0,
            chances,
            is_exact,
        }
    }

    /// The chance that a ship covers the cell: 1 on a hit, and 0 on a miss or off the board.
    pub fn at(&self, cell: Cell) -> f64 {
        match self.board.contains(cell) {
            true => self.chances[self.board.index(cell)],
            false => 0.0,
        }
    }

    /// Whether the layouts were counted, not sampled.
    pub fn is_exact(&self) -> bool {
        self.is_exact
    }

    /// The unshot cell with the highest chance, the first in reading order of those that tie.
    /// `None` if no unshot cell has a chance, as when the fleet is sunk.
    pub fn likeliest(&self) -> Option<Cell> {
        self.likeliest
    }
}
