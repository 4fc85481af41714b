//! The public view of a solved position: the chances of cells, lengths and answers.

use std::fmt;
use std::sync::Arc;

use bship_core::{Cell, Cpu, Layout, Rng, Rules, Ship, Shot, View, answer};

use crate::count::{Counter, Counts};
use crate::position::Position;
use crate::weigh::{Weigher, Weights};

/// The steps for one count: about a twentieth of a second, and enough for the empty classic board.
const BUDGET: u64 = 50_000_000;
/// The samples where a count costs more. They give the chances to about half a percentage point.
const SAMPLES: usize = 20_000;

/// The steps that all the positions of one game share.
const GAME_BUDGET: u64 = 8 * BUDGET;
/// The steps that each position of a game still gets once the shared ones are spent.
const MIN_POSITION_BUDGET: u64 = 200_000;
/// Where the board's cells times the ships exceed this, a whole game's positions get fewer samples each.
const MAX_SIZE_FOR_ALL_SAMPLES: usize = 3500;

/// The steps and the samples for each further ship, when a layout is drawn from sampled chances.
const DRAW_BUDGET: u64 = 200_000;
const DRAW_SAMPLES: usize = 1000;

/// A sampled chance this near to 1 differs from it only by rounding.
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
    /// The chance of a ship on each cell, in reading order.
    cells: Vec<f64>,
}

/// One ship of the fleet on one placement, and the chance that it lies there.
struct ShipChance {
    /// The ship's index in the fleet.
    index: usize,
    ship: Ship,
    chance: f64,
}

impl Solution {
    /// The weigher with the effort that [`Chances`] promises.
    pub(crate) fn weigher() -> Weigher {
        Weigher::new(Cpu::detect(), BUDGET, SAMPLES)
    }

    /// Solves a position. Returns `None` if no layout was found.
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
        let mut counter = Counter::new(view.rules());
        let position = Position::of(view);
        let solution = Solution::find(Solution::weigher(), &mut counter, position, rng)?;
        Some(Chances::new(view, solution))
    }

    /// The chances for each view of one game, within one budget for them all. On a large board,
    /// counting hundreds of positions would take half a minute.
    #[doc(hidden)]
    pub fn of_each<'a>(
        rules: &Rules,
        views: impl Iterator<Item = &'a View>,
        rng: &mut Rng,
    ) -> Vec<Option<Chances>> {
        let mut counter = Counter::new(rules);
        let mut weigher = Solution::weigher();
        let size = rules.board().area() * rules.fleet().len();
        weigher.samples = SAMPLES.min(SAMPLES * MAX_SIZE_FOR_ALL_SAMPLES / size);
        let mut steps_left = GAME_BUDGET;

        let mut chances = Vec::new();
        for view in views {
            weigher.budget = MIN_POSITION_BUDGET.max(steps_left / 8);
            let solution = Solution::find(weigher.clone(), &mut counter, Position::of(view), rng);
            steps_left = steps_left.saturating_sub(counter.steps());
            chances.push(solution.map(|solution| Chances::new(view, solution)));
        }
        chances
    }

    pub(crate) fn new(view: &View, solution: Arc<Solution>) -> Chances {
        let board = view.rules().board();
        let unshot = view.unshot().iter().copied();
        // Floats that are not negative order as their bits do, and integers compare without a branch.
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
        if board.contains(cell) {
            self.solution.cells[board.index(cell)]
        } else {
            0.0
        }
    }

    /// The chance that a ship of this length covers the cell.
    pub fn length_at(&self, length: usize, cell: Cell) -> f64 {
        let mut sum = 0.0;
        for ShipChance { ship, chance, .. } in self.ships_on(cell) {
            if ship.length() == length {
                sum += chance;
            }
        }
        sum.min(1.0)
    }

    /// Each answer that a shot at the cell may get, with its chance; a miss comes first. There are
    /// none for a cell that has its answer or is off the board. Where the layouts were sampled, a
    /// rare answer may be missing.
    pub fn answers(&self, cell: Cell) -> Vec<(Shot, f64)> {
        let position = &self.solution.position;
        if !position.rules().board().contains(cell) || position.shot().contains(cell) {
            return Vec::new();
        }

        let mut answers = Vec::new();
        let miss = 1.0 - self.at(cell);
        let negligible = if self.is_exact() { 0.0 } else { ROUNDING };
        if miss > negligible {
            answers.push((bship_core::miss(cell), miss));
        }

        for ShipChance {
            index,
            ship,
            chance,
        } in self.ships_on(cell)
        {
            let sinks = ship
                .cells()
                .all(|part| part == cell || position.hits().contains(part));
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
        let mut position = self.solution.position.clone();
        let mut counter = Counter::new(position.rules());
        let mut weigher = self.solution.weigher.clone();
        if self.is_exact() {
            weigher.budget = u64::MAX;
            weigher.samples = SAMPLES;
        } else {
            weigher.budget = DRAW_BUDGET;
            weigher.samples = DRAW_SAMPLES;
        }

        // By the chain rule, each ship is drawn by its chances given the ships before it.
        let mut ships = Vec::new();
        for index in 0..position.ships().len() {
            let weights = if index == 0 {
                &self.solution.weights
            } else {
                &weigher.weigh(&mut counter, &position, rng).ok()?
            };
            let placements = position.ships()[index]
                .iter()
                .filter(|ship| !ships.contains(ship))
                .map(|ship| (ship, weights.placement_chance(ship)))
                .collect();
            let ship = draw_weighted(placements, rng)?;
            position.fix(index, ship);
            ships.push(ship);
        }
        Layout::new(position.rules(), &ships).ok()
    }

    /// Every way for a ship of the fleet to lie on the cell that has a chance above 0.
    fn ships_on(&self, cell: Cell) -> impl Iterator<Item = ShipChance> {
        let fleet = self.solution.position.ships();
        let weights = &self.solution.weights;
        let through = fleet
            .iter()
            .enumerate()
            .flat_map(move |(index, placements)| {
                placements.through(cell).map(move |ship| {
                    // Ships that share one possible placement share them all, and have equal chances.
                    let twins = fleet.iter().filter(|other| other.contains(ship)).count();
                    let chance = weights.placement_chance(ship) / twins as f64;
                    ShipChance {
                        index,
                        ship,
                        chance,
                    }
                })
            });
        through.filter(|way| way.chance > 0.0)
    }
}

/// Draws one of the placements, in proportion to their weights.
fn draw_weighted(mut placements: Vec<(Ship, f64)>, rng: &mut Rng) -> Option<Ship> {
    placements.retain(|&(_, weight)| weight > 0.0);
    let total: f64 = placements.iter().map(|(_, weight)| weight).sum();

    let mut left = rng.fraction() * total;
    for &(ship, weight) in &placements {
        left -= weight;
        if left < 0.0 {
            return Some(ship);
        }
    }
    // Rounding may leave a little over.
    placements.last().map(|&(ship, _)| ship)
}

impl fmt::Debug for Chances {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Chances")
            .field("chances", &self.solution.cells)
            .field("likeliest", &self.likeliest)
            .field("layouts", &self.layouts())
            .finish_non_exhaustive()
    }
}
