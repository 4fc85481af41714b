//! Bends the voting rule, so that no fleet is sure to be found late.

use bship_core::{Board, Rng, View};

use super::map::{Map, pairwise};
use super::outlook::Outlook;
use super::votes::{self, CERTAIN};

/// Each number is the most that it adds to a cell's score, as a share of that. With all at 0, the
/// rule is the planner's.
#[derive(Clone, Copy, Default)]
pub(crate) struct Temper {
    /// Luck that is drawn for each cell once a game, while a hit is open.
    pub finishing_noise: f32,
    /// The same, while none is.
    pub hunting_noise: f32,
    /// A tilt of the whole board, in a direction that is drawn once a game.
    pub slope: f32,
    /// The long ships' chances, which the planner plays down while it hunts.
    pub long_ships: f32,
    /// For a cell that the border and hits shut in, once ships of only one length are left.
    pub nook: f32,
    /// For a placement of the shortest ship that is all nooks: while a hit is open, while hunting,
    /// and once ships of only one length are left.
    pub shelter: [f32; 3],
}

/// A temper with one game's luck.
#[derive(Clone)]
pub(super) struct Mood {
    temper: Temper,
    /// What each cell's score is multiplied by, while a hit is open and while hunting.
    factors: [Vec<f32>; 2],
}

impl Mood {
    pub(super) fn draw(temper: Temper, board: Board, rng: &mut Rng) -> Mood {
        let mut fraction = || rng.fraction() as f32;
        let slopes = [board.columns(), board.rows()]
            .map(|lines| temper.slope * (2.0 * fraction() - 1.0) / lines as f32);
        let factors = board.cells().map(|cell| {
            let height = slopes[0] * cell.column() as f32 + slopes[1] * cell.row() as f32;
            let (luck, tilt) = (fraction(), libm::expf(height));
            (
                1.0 + luck * temper.finishing_noise,
                tilt * (1.0 + luck * temper.hunting_noise),
            )
        });
        let factors = <(Vec<f32>, Vec<f32>)>::from_iter(factors).into();
        Mood { temper, factors }
    }

    /// The index of the cell to shoot.
    #[inline(always)]
    pub(super) fn choose<const N: usize>(
        &self,
        mut outlook: Outlook<N>,
        view: &View,
    ) -> Option<usize> {
        let (chance, temper, nooks) = (outlook.chance(), &self.temper, nooks::<N>(view));
        if chance.max() >= CERTAIN {
            return chance.best();
        }
        let (is_hunting, is_last) = (outlook.is_hunting(), outlook.free.len() == 1);
        if let Some(shortest) = outlook.free.first_mut() {
            let shelter =
                temper.shelter[usize::from(is_hunting) + usize::from(is_hunting && is_last)];
            let least = shortest.window.joined(&nooks, f32::min);
            let bent = |chance: f32, nook: f32| chance * (1.0 + shelter * nook).max(0.1);
            let placed = pairwise(&shortest.placed, &least, bent);
            shortest.cover = shortest.window.cover(&placed) * outlook.open;
        }
        let mut scores = votes::worths(&outlook);
        if is_hunting {
            let nook = temper.nook * f32::from(is_last);
            scores = (scores + chance * temper.long_ships) * (nooks * nook + 1.0);
        }
        (scores * Map::padded(&self.factors[usize::from(is_hunting)])).best()
    }
}

/// 0 for a cell with four neighbours that are not hit, and up to 3 for one with fewer. A ship that
/// lies in such cells is crossed by few other placements, so most programs come to it last.
#[inline(always)]
fn nooks<const N: usize>(view: &View) -> Map<N> {
    let (board, mut nooks) = (view.rules().board(), Map::ZERO);
    for (nook, cell) in nooks.0.iter_mut().zip(board.cells()) {
        let open = board
            .neighbours(cell)
            .filter(|&it| !view.hits().contains(it));
        *nook = 4.0 / open.count().max(1) as f32 - 1.0;
    }
    nooks
}
