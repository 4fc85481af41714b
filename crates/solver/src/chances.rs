use std::fmt;
use std::sync::Arc;

use bship_core::{Cell, Cpu, Layout, Rng, Rules, Ship, Shot, View, answer};

use crate::count::{Counter, Counts};
use crate::position::Position;
use crate::weigh::{Weigher, Weights};

/// About a twentieth of a second: enough for the empty classic board.
const BUDGET: u64 = 50_000_000;
/// The steps that the positions of one game share, and those that each has when they are spent.
const BUDGET_FOR_A_GAME: (u64, u64) = (8 * BUDGET, 200_000);
/// Enough for about half a percentage point.
const SAMPLES: usize = 20_000;
/// The budget and samples for each further ship of a layout that is drawn from sampled chances.
const EFFORT_FOR_A_DRAW: (u64, usize) = (200_000, 1000);
/// A sampled chance this near to 1 is 1 but for rounding.
const ROUNDING: f64 = 1e-12;

/// The chance of a ship on each cell, if every layout that fits a [`View`] is equally likely.
#[derive(Clone)]
pub struct Chances {
    solution: Arc<Solution>,
    likeliest: Option<Cell>,
}

/// All that follows from the answered shots.
pub(crate) struct Solution {
    position: Position,
    weigher: Weigher,
    pub(crate) weights: Weights<'static>,
    /// In reading order.
    cells: Vec<f64>,
}

impl Solution {
    pub(crate) fn weigher() -> Weigher {
        Weigher::new(Cpu::detect(), BUDGET, SAMPLES)
    }

    pub(crate) fn find(
        weigher: Weigher,
        counter: &mut Counter,
        position: Position,
        rng: &mut Rng,
    ) -> Option<Arc<Solution>> {
        let weights = weigher.weigh(counter, &position, rng).ok()?.into_owned();
        Some(Arc::new(Solution {
            cells: weights.cell_chances(),
            position,
            weigher,
            weights,
        }))
    }
}

impl Chances {
    /// Counts the layouts that fit where that is cheap, and samples them otherwise. A salvo's
    /// unanswered shots tell nothing. To ask at every shot, a [`Solver`](crate::Solver) is faster.
    ///
    /// `None` if no layout fits, or if those that do are too rare for sampling to find one.
    pub fn of(view: &View, rng: &mut Rng) -> Option<Chances> {
        let (mut counter, position) = (Counter::new(view.rules()), Position::of(view));
        let solution = Solution::find(Solution::weigher(), &mut counter, position, rng)?;
        Some(Chances::new(view, solution))
    }

    /// The same for each view of one game, within a budget for them all: on a large board, to count
    /// hundreds of positions would take half a minute.
    #[doc(hidden)]
    pub fn of_each<'a>(
        rules: &Rules,
        views: impl Iterator<Item = &'a View>,
        rng: &mut Rng,
    ) -> Vec<Option<Chances>> {
        let (mut left, least) = BUDGET_FOR_A_GAME;
        let (mut counter, mut weigher) = (Counter::new(rules), Solution::weigher());
        let chances = views.map(|view| {
            weigher.budget = least.max(left / 8);
            let solution = Solution::find(weigher.clone(), &mut counter, Position::of(view), rng);
            left = left.saturating_sub(counter.steps());
            Some(Chances::new(view, solution?))
        });
        chances.collect()
    }

    pub(crate) fn new(view: &View, solution: Arc<Solution>) -> Chances {
        let (board, unshot) = (view.rules().board(), view.unshot().iter().copied());
        // Chances order as their bits do, and whole numbers compare with no branch.
        let bits = |cell| solution.cells[board.index(cell)].to_bits();
        let most = unshot.clone().map(bits).max().filter(|&most| most > 0);
        let likeliest = unshot.filter(|&cell| Some(bits(cell)) == most).min();
        Chances {
            solution,
            likeliest,
        }
    }

    /// The chance that a ship covers the cell: 1 on a hit, and 0 on a miss or off the board.
    pub fn at(&self, cell: Cell) -> f64 {
        let board = self.solution.position.rules().board();
        match board.contains(cell) {
            true => self.solution.cells[board.index(cell)],
            false => 0.0,
        }
    }

    /// The chance that a ship of this length covers the cell.
    pub fn length_at(&self, length: usize, cell: Cell) -> f64 {
        let ships = self.ships_on(cell).filter(|it| it.1.length() == length);
        ships.fold(0.0, |sum, (.., chance)| sum + chance).min(1.0)
    }

    /// Each answer that a shot at the cell may get, with its chance; a miss comes first. There are
    /// none for a cell that has its answer or is off the board. Where the layouts were sampled, a
    /// rare answer may be missing.
    pub fn answers(&self, cell: Cell) -> Vec<(Shot, f64)> {
        let (position, mut answers) = (&self.solution.position, Vec::new());
        if !position.rules().board().contains(cell) || position.shot().contains(cell) {
            return answers;
        }
        let miss = 1.0 - self.at(cell);
        if miss > if self.is_exact() { 0.0 } else { ROUNDING } {
            answers.push((bship_core::miss(cell), miss));
        }
        for (index, ship, chance) in self.ships_on(cell) {
            let sinks = (ship.cells()).all(|it| it == cell || position.hits().contains(it));
            let shot = answer(position.rules().reveal(), index, ship, cell, sinks);
            match answers.iter_mut().find(|(known, _)| *known == shot) {
                Some((_, sum)) => *sum = (*sum + chance).min(1.0),
                None => answers.push((shot, chance)),
            }
        }
        answers
    }

    /// Whether the layouts were counted, not sampled.
    pub fn is_exact(&self) -> bool {
        self.solution.weights.counts().is_some()
    }

    /// The number of layouts that fit, with ships of equal length told apart. `None` if they were
    /// sampled.
    pub fn layouts(&self) -> Option<u128> {
        self.solution.weights.counts().map(Counts::layouts)
    }

    /// The unshot cell with the highest chance, the first in reading order of those that tie.
    /// `None` if no unshot cell has a chance, as when the fleet is sunk.
    pub fn likeliest(&self) -> Option<Cell> {
        self.likeliest
    }

    /// One of the layouts that fit. Where they were counted, each is equally likely. Otherwise that
    /// holds nearly, and the result is `None` if they are too rare to find.
    pub fn sample(&self, rng: &mut Rng) -> Option<Layout> {
        let (mut position, mut weigher) = (
            self.solution.position.clone(),
            self.solution.weigher.clone(),
        );
        (weigher.budget, weigher.samples) = match self.is_exact() {
            true => (u64::MAX, SAMPLES),
            false => EFFORT_FOR_A_DRAW,
        };
        let (mut counter, mut ships) = (Counter::new(position.rules()), Vec::new());
        // The chain rule: each ship is drawn by its chances given those before it.
        for index in 0..position.ships().len() {
            let weights = match index {
                0 => &self.solution.weights,
                _ => &weigher.weigh(&mut counter, &position, rng).ok()?,
            };
            let places = position.ships()[index]
                .iter()
                .filter(|it| !ships.contains(it));
            let ship = draw(
                places
                    .map(|it| (it, weights.placement_chance(it)))
                    .collect(),
                rng,
            )?;
            position.fix(index, ship);
            ships.push(ship);
        }
        Layout::new(position.rules(), &ships).ok()
    }

    /// Each ship's index in the fleet with each placement of it on the cell, and the chance of that.
    fn ships_on(&self, cell: Cell) -> impl Iterator<Item = (usize, Ship, f64)> {
        let (fleet, weights) = (self.solution.position.ships(), &self.solution.weights);
        let through = fleet.iter().enumerate().flat_map(move |(index, places)| {
            places.through(cell).map(move |ship| {
                // Ships that have one possible placement in common have all, and so equal chances.
                let twins = fleet.iter().filter(|other| other.contains(ship)).count();
                (index, ship, weights.placement_chance(ship) / twins as f64)
            })
        });
        through.filter(|&(.., chance)| chance > 0.0)
    }
}

/// One of the placements, in proportion to their weights.
fn draw(mut places: Vec<(Ship, f64)>, rng: &mut Rng) -> Option<Ship> {
    places.retain(|&(_, weight)| weight > 0.0);
    let mut left = rng.fraction() * places.iter().map(|(_, weight)| weight).sum::<f64>();
    let drawn = places.iter().find(|(_, weight)| {
        left -= weight;
        left < 0.0
    });
    Some(drawn.or(places.last())?.0)
}

impl fmt::Debug for Chances {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("Chances")
            .field("chances", &self.solution.cells))
        .field("likeliest", &self.likeliest)
        .field("layouts", &self.layouts())
        .finish_non_exhaustive()
    }
}
