//! Hides fleets that cover each cell as often as people's did. `data/README.md` has the source.

use std::sync::Arc;

use bship_core::{Entry, Rng, Rules, Ship};
use bship_solver::{Contact, Habit};

use crate::hiding::Hider;

/// The side of the board that people played on.
const SIDE: usize = 10;

/// Made by the example `fit_people` from the cell totals of github.com/cliambrown/battleship-data,
/// copyright (c) 2021 cliambrown, under the MIT licence.
#[rustfmt::skip]
const LIKING: [[f32; SIDE]; SIDE] = [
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

pub(crate) fn entry() -> Entry {
    Entry::placer(
        "people",
        "ship by ship, covering each cell as often as people did in 59,708 games",
        |rules, _| {
            let (hider, habit) = (Hider::new(rules)?, Arc::new(habit(rules, &LIKING)));
            Ok(move |rng: &mut Rng| hider.hide(&habit, rng))
        },
    )
}

/// A placement weighs e to the mean liking of its cells. On a board of another size, a line is
/// liked as the one that is as far from the nearer border.
pub fn habit(rules: &Rules, liking: &[[f32; SIDE]; SIDE]) -> Habit {
    let line = |line: usize, lines: usize| match lines - 1 - line {
        beyond if beyond < line => SIDE - 1 - beyond.min(SIDE / 2 - 1),
        _ => line.min(SIDE / 2 - 1),
    };
    let (columns, rows) = (rules.board().columns(), rules.board().rows());
    Habit::new(rules, Contact::INDIFFERENT, |ship: Ship| {
        let cells = ship.cells();
        let likings = cells.map(|it| liking[line(it.row(), rows)][line(it.column(), columns)]);
        libm::expf(likings.sum::<f32>() / ship.length() as f32)
    })
}
