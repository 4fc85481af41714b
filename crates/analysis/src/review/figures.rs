//! The figures that a review gives for each strategy.

use bship_core::{Cell, Layout, Rules, Ship, Shot, Touching, View, conflict};
use bship_solver::Chances;
use bship_stats::Difference;

use super::{Flaw, Phase};

/// A costly shot.
#[derive(Clone, Debug)]
pub struct Example {
    /// The game's number.
    pub game: u64,
    /// The shot's number in it, from 1.
    pub number: usize,
    /// The shot with its answer.
    pub shot: Shot,
    /// Its phase.
    pub phase: Phase,
    /// What it is an example of.
    pub flaw: Flaw,
    /// The planner's cell.
    pub better: Cell,
    /// Its cost, in shots.
    pub cost: f64,
    /// What the shooter saw.
    pub before: View,
    /// The chances in that view.
    pub chances: Option<Chances>,
}

/// A player's shots that have one flaw, as means for a game.
#[derive(Clone, Copy, Debug)]
pub struct FlawCost {
    /// What they have in common.
    pub flaw: Flaw,
    /// How many they are.
    pub shots: f64,
    /// The sum of their costs.
    pub cost: f64,
}

/// A trait of a layout. Every layout has one of the first two kinds, and one of the last two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LayoutKind {
    /// Two ships lie side by side.
    Touching,
    /// No two ships lie side by side.
    Apart,
    /// More than half of the ships reach the border.
    Outside,
    /// At most half of the ships reach the border.
    Inside,
}

impl LayoutKind {
    pub(super) const ALL: [LayoutKind; 4] =
        [Self::Touching, Self::Apart, Self::Outside, Self::Inside];

    /// The two kinds that a layout belongs to.
    pub(super) fn of(layout: &Layout, rules: &Rules) -> [LayoutKind; 2] {
        let ships = layout.ships();
        let touches_another = |&ship: &Ship| {
            let mut others = ships.iter().filter(|&&other| other != ship);
            others.any(|&other| conflict(ship, other, Touching::Corners))
        };
        let spacing = if ships.iter().any(touches_another) {
            Self::Touching
        } else {
            Self::Apart
        };

        let is_on_border = |cell| rules.board().neighbours(cell).count() < 4;
        let outside = ships.iter().filter(|ship| ship.cells().any(is_on_border));
        let location = if 2 * outside.count() > ships.len() {
            Self::Outside
        } else {
            Self::Inside
        };
        [spacing, location]
    }
}

/// One strategy's figures. All but the counts of games are means for a game.
#[derive(Clone, Debug)]
pub struct StrategyReview {
    /// Its label.
    pub strategy: String,
    /// How many of the run's first games the plain figures cover.
    pub games: u64,
    /// The score, which is the fleet's cells, the misses and the shots added for forfeits.
    pub shots: f64,
    /// The misses, by [`Phase`].
    pub misses: [f64; 3],
    /// The games forfeited.
    pub forfeits: u64,
    /// What their scores have beyond the fleet's cells and the misses.
    pub forfeit_shots: f64,
    /// The misses that could not have hit.
    pub impossible_shots: f64,
    /// The misses for which bounded work could not decide that.
    pub undecided_shots: f64,
    /// Its shots less those of the reference strategy.
    pub gap: Option<Difference>,
    /// The gap on each kind of layout that some of the games have and others do not.
    pub kinds: Vec<(LayoutKind, Difference)>,
    /// Where the gap was widest: the game, its layout and both scores.
    pub layouts: Vec<(u64, Layout, [u16; 2])>,
    /// How many of the run's first games the costs cover.
    pub costed_games: u64,
    /// The shots of those games that were beyond the model, and have no cost.
    pub uncosted_shots: f64,
    /// The sum of the shots' costs.
    pub cost: f64,
    /// Its flaws, the costliest first.
    pub flaws: Vec<FlawCost>,
    /// The flaw to fix first, if any stands clear of chance and of the model's error.
    pub advice: Option<FlawCost>,
    /// The costliest shots of the costliest flaws.
    pub examples: Vec<Example>,
}
