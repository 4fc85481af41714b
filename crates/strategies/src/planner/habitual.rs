//! The planner's rule, on the chances that an opponent's habit gives.

use bship_core::{Board, Cell, CellSet, Factory, Player, Rng, Rules, Strategy, View};
use bship_solver::{Cpu, Habit, HabitChances, PlacementMap, Position};

use super::map::{Map, Placed, Window};
use super::outlook::Outlook;
use super::temper::{Mood, Temper};
use super::{LARGE_MAP, SMALL_MAP};
use crate::counting::most_possible;
use crate::salvo::with_supposed_misses;

/// The planner, for an opponent who is known to have this habit.
pub fn planner_against(habit: Habit) -> Player {
    let temper = Temper::default();
    Player::new(Habitual { habit, temper })
}

/// Makes the players that assume one habit in every game.
pub(crate) struct Habitual {
    pub habit: Habit,
    pub temper: Temper,
}

impl Factory for Habitual {
    fn start(&self) -> impl Strategy {
        let shooter = HabitShooter::new(self.habit.rules(), self.temper);
        HabitualPlayer(&self.habit, shooter)
    }
}

struct HabitualPlayer<'a>(&'a Habit, HabitShooter);

impl Strategy for HabitualPlayer<'_> {
    fn shoot(&mut self, view: &View, rng: &mut Rng) -> Cell {
        let HabitualPlayer(habit, shooter) = self;
        let shot = shooter.shoot(habit, view, rng).map(|(cell, _)| cell);
        shot.or_else(|| most_possible(shooter.position(view), view.unshot().iter().copied()))
            .unwrap_or(Cell::new(0, 0))
    }
}

/// One game's shooter at fleets that are hidden by a habit.
pub(crate) struct HabitShooter {
    position: Position,
    temper: Temper,
    /// Drawn at the first shot.
    mood: Option<Mood>,
}

impl HabitShooter {
    pub(crate) fn new(rules: &Rules, temper: Temper) -> HabitShooter {
        HabitShooter {
            position: Position::new(rules),
            temper,
            mood: None,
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
        let (board, chances) = (view.rules().board(), habit.chances(self.position(view))?);
        let supposed = view.pending().first().and_then(|_| {
            let cells = chances.cells(board.area());
            let chance = |cell| cells[board.index(cell)].into();
            habit.chances(&with_supposed_misses(
                &self.position,
                view.pending(),
                chance,
            ))
        });
        let mood = (self.mood).get_or_insert_with(|| Mood::draw(self.temper, board, rng));
        let mut taken = self.position.shot().clone();
        taken.extend(view.pending().iter().copied());
        let choose = |chances: &HabitChances| {
            Cpu::detect().run(
                #[inline(always)]
                || match board.area() {
                    ..=SMALL_MAP => {
                        mood.choose::<SMALL_MAP>(outlook(chances, view.rules(), &taken), view)
                    }
                    _ => mood.choose::<LARGE_MAP>(outlook(chances, view.rules(), &taken), view),
                },
            )
        };
        let index = (supposed.as_ref().and_then(choose)).or_else(|| choose(&chances))?;
        Some((board.cell(index), chances.favourite))
    }
}

#[inline(always)]
fn outlook<const N: usize>(chances: &HabitChances, rules: &Rules, taken: &CellSet) -> Outlook<N> {
    let mut outlook = Outlook::blank(rules, taken);
    for (window, placed) in windows(rules.board(), &chances.struck) {
        outlook.hit = outlook.hit + window.cover(&placed) * outlook.open;
    }
    for (window, placed) in windows(rules.board(), &chances.free) {
        outlook.add_free(window, placed, window.cover(&placed) * outlook.open);
    }
    outlook
}

/// The maps that have any chance, in the planner's form.
#[inline(always)]
fn windows<const N: usize>(
    board: Board,
    maps: &[PlacementMap],
) -> impl Iterator<Item = (Window, Placed<N>)> {
    (maps.iter().filter(|map| map.sum() > 0.0)).map(move |map| {
        let window = Window::new(Cpu::detect(), board, map.length());
        (window, map.by_direction().map(Map::padded))
    })
}
