//! The figures that a review gives for each strategy.

use bship_core::{Cell, Layout, Rules, Ship, Shot, Touching, View, conflict};
use bship_solver::Chances;
use bship_stats::Difference;

use super::{Flaw, Measured, Phase, Reason, Study};

/// A shot that shows a flaw.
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
    /// Why that is better.
    pub reason: Reason,
    /// Its chance of a hit less the shot's.
    pub extra_chance: f64,
    /// The shot's cost, if the review has costs.
    pub cost: Option<f64>,
    /// What the shooter saw.
    pub before: View,
    /// The chances in that view.
    pub chances: Option<Chances>,
}

impl Example {
    /// How plainly it shows its flaw.
    pub(super) fn severity(&self) -> f64 {
        self.cost.unwrap_or(self.extra_chance)
    }
}

/// A flaw that a player commits again and again.
#[derive(Clone, Copy, Debug)]
pub struct Habit {
    /// The flaw.
    pub flaw: Flaw,
    /// The shots that have it, as a mean for a game.
    pub shots: f64,
    /// The games in which it was seen.
    pub games: u64,
    /// The shots a game that fixing it alone would save. It is not measured for a single game, or for
    /// a player who is not behind the planner.
    pub gain: Option<Measured>,
    /// The sum of those shots' costs, as a mean for a game, if the review has costs.
    pub cost: Option<f64>,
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
    /// The score with the luck taken out, if each layout's chance is known.
    pub adjusted_shots: Option<f64>,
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
    /// The same with the luck taken out, if each layout's chance is known.
    pub adjusted_gap: Option<Difference>,
    /// Its misses less those of the reference strategy, by [`Phase`].
    pub phase_gaps: Option<[Difference; 3]>,
    /// The gap on each kind of layout that some of the games have and others do not.
    pub kinds: Vec<(LayoutKind, Difference)>,
    /// Where the gap was widest: the game, its layout and both scores.
    pub layouts: Vec<(u64, Layout, [u16; 2])>,
    /// How many of the run's first games were compared with the planner's shot by shot.
    pub costed_games: u64,
    /// The shots of those games that were beyond the model, and have no cost.
    pub uncosted_shots: f64,
    /// The sum of the shots' costs, if the review has costs.
    pub cost: Option<Measured>,
    /// Its habits, and the advice.
    pub study: Study,
    /// Shots that show the habit to fix first, or else its other habits.
    pub examples: Vec<Example>,
}

impl StrategyReview {
    /// The gap with the luck taken out where that can be done, and otherwise the plain one.
    pub fn best_gap(&self) -> Option<Difference> {
        self.adjusted_gap.or(self.gap)
    }
}
