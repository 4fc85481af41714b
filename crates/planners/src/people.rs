//! Hides fleets that cover each cell as often as people's did. `data/README.md` has the source.

use std::sync::Arc;

use bship_core::{Entry, Layout, Placer, Rng, Rules, Ship};
use bship_solver::{Contact, Habit};

use crate::hiding::Hider;

/// The side of the board that people played on.
const SIDE: usize = 10;

/// How much people prefer each cell, on a logarithmic scale.
///
/// The example `fit_people` made it from the cell totals of github.com/cliambrown/battleship-data,
/// copyright (c) 2021 cliambrown, under the MIT licence.
#[rustfmt::skip]
const PREFERENCES: [[f32; SIDE]; SIDE] = [
    [ 2.52,  0.20,  0.42,  0.24,  0.47,  0.20,  0.21,  0.32,  0.63,  1.89],
    [ 0.18,  0.62,  0.07,  0.06, -0.12,  0.01, -0.00,  0.07,  0.42,  0.70],
    [ 0.54,  0.04, -0.21, -0.25, -0.45, -0.50, -0.30, -0.05, -0.02,  0.54],
    [ 0.32,  0.07, -0.26, -0.41, -0.51, -0.43, -0.23, -0.48,  0.26,  0.24],
    [ 0.42, -0.01, -0.37, -0.52, -0.28, -0.31, -0.54, -0.25, -0.22,  0.32],
    [ 0.20,  0.07, -0.39, -0.37, -0.46, -0.27, -0.48, -0.34, -0.17,  0.33],
    [ 0.19,  0.14, -0.26, -0.38, -0.42, -0.52, -0.34, -0.36,  0.05,  0.16],
    [ 0.49, -0.11, -0.14, -0.36, -0.31, -0.38, -0.37, -0.14,  0.01,  0.22],
    [ 0.37,  0.46,  0.02,  0.20, -0.28,  0.01, -0.08,  0.15,  0.22,  0.55],
    [ 1.99,  0.58,  0.50,  0.14,  0.46,  0.07,  0.27,  0.05,  0.70,  2.36],
];

/// The placer `people`.
pub fn entry() -> Entry {
    Entry::placer(
        "people",
        "ship by ship, covering each cell as often as people did in 59,708 games",
        |rules, _| {
            Ok(People {
                hider: Hider::new(rules)?,
                habit: Arc::new(habit(rules, &PREFERENCES)),
            })
        },
    )
}

#[derive(Clone)]
struct People {
    hider: Hider,
    habit: Arc<Habit>,
}

impl Placer for People {
    fn place(&self, rng: &mut Rng) -> Layout {
        self.hider.hide(&self.habit, rng)
    }

    fn ship_by_ship_weights(&self) -> Option<Box<dyn Fn(Ship) -> f64 + '_>> {
        if !Hider::always_follows(&self.habit) {
            return None;
        }
        Some(Box::new(|ship| self.habit.map(ship.length())[ship].into()))
    }
}

/// The habit in which a placement weighs e to the mean preference of its cells.
pub fn habit(rules: &Rules, preferences: &[[f32; SIDE]; SIDE]) -> Habit {
    let board = rules.board();
    Habit::new(rules, Contact::INDIFFERENT, |ship: Ship| {
        let of_cells = ship.cells().map(|cell| {
            let row = matching_line(cell.row(), board.rows());
            let column = matching_line(cell.column(), board.columns());
            preferences[row][column]
        });
        libm::expf(of_cells.sum::<f32>() / ship.length() as f32)
    })
}

/// The row or column of people's board that is as far from the nearer border as this one is.
fn matching_line(line: usize, lines: usize) -> usize {
    let from_end = lines - 1 - line;
    if from_end < line {
        SIDE - 1 - from_end.min(SIDE / 2 - 1)
    } else {
        line.min(SIDE / 2 - 1)
    }
}

#[cfg(test)]
mod tests {
    use bship_core::{Catalog, Role};

    use super::*;

    #[test]
    fn people_covers_each_cell_as_often_as_people_did() {
        const FLEETS: u32 = 100_000;
        let catalog = Catalog::new([entry()]);
        let choice = catalog.choose_as(Role::Placer, "people").unwrap();
        let placer = choice.prepare_placer(&Rules::classic()).unwrap();

        let mut rng = Rng::seeded(2);
        let mut shares = [0.0; 100];
        for _ in 0..FLEETS {
            for ship in placer.place(&mut rng).ships() {
                for cell in ship.cells() {
                    shares[10 * cell.row() + cell.column()] += 1.0 / f64::from(FLEETS);
                }
            }
        }

        let expected: Vec<f64> = include_str!("../data/people.csv")
            .trim()
            .split([',', '\n'])
            .map(|total| total.trim().parse::<f64>().unwrap() / 59_708.0)
            .collect();
        assert_eq!(expected.len(), shares.len());
        for (share, expected) in shares.into_iter().zip(expected) {
            assert!((share - expected).abs() < 0.005, "{share} for {expected}");
        }
    }
}
