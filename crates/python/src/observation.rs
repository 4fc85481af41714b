//! A view as arrays: its board, its planes for a learner, and its chances.

use std::cell::RefCell;

use bship_bench::Solver;
use bship_core::{Board, Rng, Rules, Shot, Sinkings, View};
use pyo3::prelude::*;

use crate::arguments::value_error;
use crate::arrays::array;
use crate::view::PyView;

// The planes. Each of the first four is 1 where `board` has its number.
const UNSHOT: usize = 0;
const MISS: usize = 1;
const HIT: usize = 2;
const SUNK: usize = 3;
const LENGTH: usize = 4;
pub(crate) const PLANES: usize = 5;
/// On the board, a cell that is in none of those four.
const PENDING: usize = 4;

/// The planes of a view, one after another.
pub(crate) fn planes(view: &View) -> Vec<i8> {
    let board = view.rules().board();
    let mut planes = vec![0; PLANES * board.area()];
    for &cell in view.unshot() {
        planes[board.index(cell)] = 1;
    }
    add_answers(
        &mut planes,
        &mut Sinkings::new(view.rules()),
        view,
        view.shots(),
    );
    planes
}

/// Adds a view's latest answers to the planes of what came before.
#[inline]
pub(crate) fn add_answers(
    planes: &mut [i8],
    sinkings: &mut Sinkings,
    view: &View,
    answers: &[Shot],
) {
    let board = view.rules().board();
    let mut set = |plane, cell, value| planes[plane * board.area() + board.index(cell)] = value;
    for &shot in answers.iter().filter(|shot| !shot.is_repeat()) {
        if !shot.is_hit() {
            set(MISS, shot.cell(), 1);
            continue;
        }
        set(HIT, shot.cell(), 1);
        set(LENGTH, shot.cell(), shot.ship_length().unwrap_or(0) as i8);
        if let Some(explained) = sinkings.add(view, shot) {
            for cell in explained.iter() {
                set(HIT, cell, 0);
                set(SUNK, cell, 1);
            }
        }
    }
}

/// Each cell's number for `View.board`.
pub(crate) fn board(view: &View) -> Vec<i8> {
    let planes = planes(view);
    let area = view.rules().board().area();
    let number = |cell| (UNSHOT..=SUNK).find(|plane| planes[plane * area + cell] == 1);
    (0..area)
        .map(|cell| number(cell).unwrap_or(PENDING) as i8)
        .collect()
}

/// Each cell's chance of a ship. Samples come from a fixed stream, so a view has one answer.
pub(crate) fn cell_chances(py: Python<'_>, view: &View) -> PyResult<Option<Vec<f64>>> {
    thread_local!(static SOLVER: RefCell<Option<(Rules, Solver)>> = const { RefCell::new(None) });
    let rules = view.rules();
    py.check_signals()?;
    let chances = py.detach(|| {
        SOLVER.with_borrow_mut(|kept| {
            kept.take_if(|(solved, _)| solved != rules);
            let (_, solver) = kept.get_or_insert_with(|| (rules.clone(), Solver::new(rules)));
            solver.chances(view, &mut Rng::seeded(0))
        })
    });
    Ok(chances.map(|chances| rules.board().cells().map(|cell| chances.at(cell)).collect()))
}

/// The chance of a ship on each cell, by [row, column], if every layout that fits the view is
/// equally likely. It is 1 on a hit. Layouts are counted where that is cheap, and else sampled.
#[pyfunction]
pub(crate) fn chances<'py>(py: Python<'py>, view: &PyView) -> PyResult<Bound<'py, PyAny>> {
    let board = view.view.rules().board();
    let Some(chances) = cell_chances(py, &view.view)? else {
        return Err(value_error(
            "no layout was found that fits these shots; check them and the rules",
        ));
    };
    array(py, &[board.rows(), board.columns()], chances)
}

/// A stack of observations with their masks, as it is gathered.
pub(crate) struct Observations {
    board: Board,
    planes: Planes,
    masks: Vec<bool>,
}

enum Planes {
    Plain(Vec<i8>),
    /// The chances are one more plane, of zeros where sampling found no layout.
    WithChances(Vec<f32>),
}

impl Observations {
    pub(crate) fn new(board: Board, with_chances: bool, expected: usize) -> Observations {
        let cells = expected * board.area();
        let planes = if with_chances {
            Planes::WithChances(Vec::with_capacity((PLANES + 1) * cells))
        } else {
            Planes::Plain(Vec::with_capacity(PLANES * cells))
        };
        Observations {
            board,
            planes,
            masks: Vec::with_capacity(cells),
        }
    }

    #[inline]
    pub(crate) fn add(&mut self, py: Python<'_>, planes: &[i8], view: &View) -> PyResult<()> {
        let area = self.board.area();
        match &mut self.planes {
            Planes::Plain(values) => values.extend_from_slice(planes),
            Planes::WithChances(values) => {
                let chances = cell_chances(py, view)?.unwrap_or_else(|| vec![0.0; area]);
                values.extend(planes.iter().map(|&value| f32::from(value)));
                values.extend(chances.iter().map(|&chance| chance as f32));
            }
        }
        self.masks
            .extend(planes[..area].iter().map(|&unshot| unshot != 0));
        Ok(())
    }

    /// The observations by [game, plane, row, column], and the masks by [game, action].
    pub(crate) fn into_arrays(
        self,
        py: Python<'_>,
    ) -> PyResult<(Bound<'_, PyAny>, Bound<'_, PyAny>)> {
        let rows = self.board.rows();
        let columns = self.board.columns();
        let area = self.board.area();
        let count = self.masks.len() / area;
        let observations = match self.planes {
            Planes::Plain(values) => array(py, &[count, PLANES, rows, columns], values),
            Planes::WithChances(values) => array(py, &[count, PLANES + 1, rows, columns], values),
        };
        Ok((observations?, array(py, &[count, area], self.masks)?))
    }
}
