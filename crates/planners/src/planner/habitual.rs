//! The planner's rule, on the chances that an opponent's habit gives.

use bship_core::{Board, Cell, CellSet, Factory, Player, Rng, Rules, Strategy, View};
use bship_solver::{Cpu, Habit, HabitChances, PlacementMap, Position};

use super::biases::{Biases, GameBiases};
use super::cell_map::{ByPlacement, CellMap, Window};
use super::chance_maps::ChanceMaps;
use super::{Finishing, LARGE_MAP, SMALL_MAP};
use crate::counting::most_possible;
use crate::revision::latest_finishing;
use crate::salvo::with_supposed_misses;

/// The planner, for an opponent who is known to have this habit.
pub fn planner_against(habit: Habit) -> Player {
    Player::new(Habitual {
        finishing: latest_finishing(habit.rules()),
        habit,
        biases: Biases::default(),
    })
}

/// Makes the players that assume one habit in every game.
pub(crate) struct Habitual {
    pub habit: Habit,
    pub biases: Biases,
    pub finishing: Finishing,
}

impl Factory for Habitual {
    fn start(&self) -> impl Strategy {
        let shooter = HabitShooter::new(self.habit.rules(), self.biases, self.finishing);
        HabitualPlayer {
            habit: &self.habit,
            shooter,
        }
    }
}

struct HabitualPlayer<'a> {
    habit: &'a Habit,
    shooter: HabitShooter,
}

impl Strategy for HabitualPlayer<'_> {
    fn shoot(&mut self, view: &View, rng: &mut Rng) -> Cell {
        if let Some((cell, _)) = self.shooter.shoot(self.habit, view, rng) {
            return cell;
        }
        let unshot = view.unshot().iter().copied();
        most_possible(self.shooter.position(view), unshot).unwrap_or(Cell::new(0, 0))
    }
}

/// One game's shooter at fleets that are hidden by a habit.
pub(crate) struct HabitShooter {
    position: Position,
    biases: Biases,
    finishing: Finishing,
    /// These are drawn at the first shot.
    game_biases: Option<GameBiases>,
}

impl HabitShooter {
    pub(crate) fn new(rules: &Rules, biases: Biases, finishing: Finishing) -> HabitShooter {
        HabitShooter {
            position: Position::new(rules),
            biases,
            finishing,
            game_biases: None,
        }
    }

    /// The position after the view's shots.
    pub(crate) fn position(&mut self, view: &View) -> &Position {
        self.position.catch_up(view);
        &self.position
    }

    /// The shot, and the chance that the fleet is one of the habit's favourites. `None` if the
    /// habit finds no layout with a ship on an unshot cell.
    pub(crate) fn shoot(
        &mut self,
        habit: &Habit,
        view: &View,
        rng: &mut Rng,
    ) -> Option<(Cell, f64)> {
        let board = view.rules().board();
        let chances = habit.chances(self.position(view))?;
        let supposed = self.supposed_chances(habit, &chances, view);

        let biases = self
            .game_biases
            .get_or_insert_with(|| GameBiases::draw(self.biases, board, rng));
        let mut taken = self.position.shot().clone();
        taken.extend(view.pending().iter().copied());
        let index = supposed
            .and_then(|supposed| choose(biases, self.finishing, &supposed, view, &taken))
            .or_else(|| choose(biases, self.finishing, &chances, view, &taken))?;
        Some((board.cell(index), chances.favourite))
    }

    /// Within a salvo, the chances after its supposed misses.
    fn supposed_chances(
        &self,
        habit: &Habit,
        chances: &HabitChances,
        view: &View,
    ) -> Option<HabitChances> {
        if view.pending().is_empty() {
            return None;
        }

        let board = view.rules().board();
        let cells = chances.cells(board.area());
        let chance = |cell| cells[board.index(cell)].into();
        habit.chances(&with_supposed_misses(
            &self.position,
            view.pending(),
            chance,
        ))
    }
}

/// The index of the cell to shoot by these chances.
fn choose(
    biases: &GameBiases,
    finishing: Finishing,
    chances: &HabitChances,
    view: &View,
    taken: &CellSet,
) -> Option<usize> {
    let rules = view.rules();
    Cpu::detect().run(
        #[inline(always)]
        || {
            if rules.board().area() <= SMALL_MAP {
                biases.choose::<SMALL_MAP>(chance_maps(chances, rules, taken), finishing, view)
            } else {
                biases.choose::<LARGE_MAP>(chance_maps(chances, rules, taken), finishing, view)
            }
        },
    )
}

#[inline(always)]
fn chance_maps<const N: usize>(
    chances: &HabitChances,
    rules: &Rules,
    taken: &CellSet,
) -> ChanceMaps<N> {
    let mut maps = ChanceMaps::blank(rules, taken);
    for (window, placed) in windows(rules.board(), &chances.struck) {
        maps.hit = maps.hit + window.cover(&placed) * maps.open;
    }
    for (window, placed) in windows(rules.board(), &chances.free) {
        maps.add_free(window, placed, window.cover(&placed) * maps.open);
    }
    maps
}

/// The maps that have any chance, in the planner's form.
#[inline(always)]
fn windows<const N: usize>(
    board: Board,
    maps: &[PlacementMap],
) -> impl Iterator<Item = (Window, ByPlacement<N>)> {
    maps.iter().filter(|map| map.sum() > 0.0).map(move |map| {
        let window = Window::new(Cpu::detect(), board, map.length());
        (window, map.by_direction().map(CellMap::padded))
    })
}
