//! Many solo games that take one shot each at a time: the environments, and a policy's games.

use std::sync::Arc;

use bship_board_view::{Paint, Picture};
use bship_core::{
    Board, Catalog, Cell, Fault, Game, Placer, Repeats, Role, Rules, Sinkings, Streams,
};
use numpy::{PyArray1, PyArrayMethods};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};

use crate::arguments::{Keywords, read, type_error, value_error};
use crate::arrays::{array, column, numpy};
use crate::background::wait_for;
use crate::cell::cell_at;
use crate::observation::{Observations, PLANES, add_answers};
use crate::rules::{PyRules, take_rules};
use crate::view::{History, PyView};

/// A game takes about 20 kB.
const MAX_GAMES: usize = 65_536;

type Array<'py> = Bound<'py, PyAny>;
/// Observations and their masks.
type Seen<'py> = (Array<'py>, Array<'py>);

/// One place in a batch, which plays game after game.
struct Slot {
    number: u64,
    shots: usize,
    has_ended: bool,
    history: Option<Arc<History>>,
}

/// A run's games, side by side. Python is given nothing of them but what their views hold.
#[pyclass(module = "bship_bench._native")]
pub(crate) struct Batch {
    rules: Rules,
    placer: Arc<dyn Placer>,
    layouts: Streams,
    with_chances: bool,
    slots: Vec<Slot>,
    games: Vec<Game>,
    sinkings: Vec<Sinkings>,
    /// Each game's observation, kept up to date shot by shot.
    planes: Vec<i8>,
}

impl Batch {
    /// No game has begun in it yet.
    pub(crate) fn of(
        py: Python<'_>,
        count: usize,
        rules: Rules,
        placement: Option<String>,
        with_chances: bool,
    ) -> PyResult<Batch> {
        if !(1..=MAX_GAMES).contains(&count) {
            return Err(value_error(format!(
                "`num_envs` is from 1 to {MAX_GAMES}, not {count}"
            )));
        }
        let (catalog, its_rules) = (Catalog::new(bship_strategies::entries()), rules.clone());
        let placement = placement.unwrap_or("uniform".to_owned());
        let prepare = move || {
            catalog
                .choose_as(Role::Placer, &placement)?
                .prepare_placer(&its_rules)
        };
        let slot = |_| Slot {
            number: 0,
            shots: 0,
            has_ended: true,
            history: None,
        };
        Ok(Batch {
            placer: wait_for(py, prepare)?,
            layouts: Streams::layouts(0),
            with_chances,
            slots: (0..count).map(slot).collect(),
            games: referees(&rules, count),
            sinkings: vec![Sinkings::new(&rules); count],
            planes: vec![0; count * PLANES * rules.board().area()],
            rules,
        })
    }

    /// From now on the games are those of a run with this seed.
    pub(crate) fn seed(&mut self, seed: u64) {
        self.layouts = Streams::layouts(seed);
    }

    /// Begins the run's game `number` in a slot.
    pub(crate) fn begin(&mut self, slot: usize, number: u64) {
        let (area, planes) = (self.rules.board().area(), self.planes_of(slot));
        self.games[slot].start(&self.placer.place(&mut self.layouts.game(number)));
        self.slots[slot] = Slot {
            number,
            shots: 0,
            has_ended: false,
            history: None,
        };
        self.sinkings[slot] = Sinkings::new(&self.rules);
        let (unshot, others) = self.planes[planes].split_at_mut(area);
        unshot.fill(1);
        others.fill(0);
    }

    /// Returns whether the fleet has sunk.
    #[inline]
    pub(crate) fn shoot(&mut self, slot: usize, cell: Cell) -> Result<bool, Fault> {
        let planes = self.planes_of(slot);
        let (game, planes) = (&mut self.games[slot], &mut self.planes[planes]);
        let answered = game.shoot(cell)?.answered.len();
        let shots = game.view().history();
        planes[self.rules.board().index(cell)] = 0;
        add_answers(
            planes,
            &mut self.sinkings[slot],
            game.view(),
            &shots[shots.len() - answered..],
        );
        Ok(game.is_over())
    }

    pub(crate) fn observe<'py>(
        &self,
        py: Python<'py>,
        slots: impl ExactSizeIterator<Item = usize>,
    ) -> PyResult<Seen<'py>> {
        let mut seen = Observations::new(self.rules.board(), self.with_chances, slots.len());
        for slot in slots {
            seen.add(
                py,
                &self.planes[self.planes_of(slot)],
                self.games[slot].view(),
            )?;
        }
        seen.into_arrays(py)
    }

    fn planes_of(&self, slot: usize) -> std::ops::Range<usize> {
        let size = PLANES * self.rules.board().area();
        slot * size..(slot + 1) * size
    }

    /// Slots take the games in turn, so which ones a slot plays does not hang on any action.
    fn begin_next(&mut self, slot: usize) {
        self.begin(slot, self.slots[slot].number + self.slots.len() as u64);
    }

    fn check_begun(&self) -> PyResult<()> {
        match self.slots[0].number {
            0 => Err(PyRuntimeError::new_err(
                "no game has begun; call reset() first",
            )),
            _ => Ok(()),
        }
    }
}

/// A step touches a few bytes in several pages of each referee, so in pages of the usual size it
/// spends most of its time on TLB misses.
fn referees(rules: &Rules, count: usize) -> Vec<Game> {
    let mut games = Vec::<Game>::with_capacity(count);
    #[cfg(target_os = "linux")]
    #[allow(unsafe_code, reason = "a system call")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let start = games.as_mut_ptr().cast::<u8>();
        let skipped = start.align_offset(HUGE_PAGE);
        let length = (count * size_of::<Game>()).saturating_sub(skipped);
        // SAFETY: the range is empty or within the vector's memory, and advice changes no content.
        unsafe {
            libc::madvise(
                start.wrapping_add(skipped).cast(),
                length,
                libc::MADV_HUGEPAGE,
            )
        };
    }
    games.resize(count, Game::new(rules));
    games
}

/// One cell for each of so many games, from anything that NumPy reads as whole numbers.
pub(crate) fn read_actions(
    actions: &Bound<'_, PyAny>,
    count: usize,
    board: Board,
) -> PyResult<Vec<Cell>> {
    let (py, mut actions) = (actions.py(), actions.clone());
    let numpy = numpy(py)?;
    if actions.cast::<PyArray1<i64>>().is_err() {
        let (given, casting) = (
            numpy.call_method1("asarray", (&actions,))?,
            [("casting", "same_kind")],
        );
        actions = (given.call_method("astype", ("int64",), Some(&casting.into_py_dict(py)?)))
            .map_err(|_| {
                type_error(
                    "an action",
                    "a whole number",
                    &given.call_method1("item", (0,)).unwrap_or(actions),
                )
            })?;
    }
    match actions
        .cast::<PyArray1<i64>>()
        .ok()
        .and_then(|it| it.try_readonly().ok())
    {
        Some(actions) if actions.as_array().len() == count => {
            let mut cells = Vec::with_capacity(count);
            for &action in actions.as_array() {
                cells.push(cell_at(board, action)?);
            }
            Ok(cells)
        }
        _ => Err(value_error(format!(
            "give one action for each game, in the shape ({count},), not {}",
            actions.getattr("shape")?
        ))),
    }
}

#[pymethods]
impl Batch {
    #[new]
    fn new(count: &Bound<'_, PyAny>, settings: &Bound<'_, PyDict>) -> PyResult<Batch> {
        let mut keywords = Keywords::new(Some(settings));
        let rules = take_rules(&mut keywords)?;
        let (placement, chances) = (keywords.take("placement")?, keywords.is_on("chances")?);
        keywords.finish()?;
        Batch::of(
            count.py(),
            read("num_envs", count)?,
            rules,
            placement,
            chances,
        )
    }

    #[getter]
    fn rules(&self) -> PyRules {
        PyRules(self.rules.clone())
    }

    /// Begins the first games of a seed, or with none the next games.
    fn reset<'py>(
        &mut self,
        py: Python<'py>,
        seed: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Seen<'py>> {
        let slots = 0..self.slots.len();
        if let Some(seed) = seed {
            self.seed(read("seed", seed)?);
        }
        for slot in slots.clone() {
            py.check_signals()?;
            match seed {
                Some(_) => self.begin(slot, slot as u64 + 1),
                None => self.begin_next(slot),
            }
        }
        self.observe(py, slots)
    }

    /// Gives the rewards, and which games have been won and which cut off. A game that had ended
    /// takes no shot: with `restart` the next one begins in its place.
    fn step<'py>(
        &mut self,
        actions: &Bound<'py, PyAny>,
        restart: bool,
    ) -> PyResult<(Array<'py>, Array<'py>, Array<'py>)> {
        self.check_begun()?;
        let (py, count, board) = (actions.py(), self.slots.len(), self.rules.board());
        let max_shots = self.rules.clone().with_repeats(Repeats::Waste).max_shots();
        let (mut rewards, mut won, mut cut_off) =
            (vec![0.0; count], vec![false; count], vec![false; count]);
        for (slot, cell) in read_actions(actions, count, board)?.into_iter().enumerate() {
            if !self.slots[slot].has_ended {
                // Where the rules forbid a repeated shot the referee refuses it, which wastes it too.
                won[slot] = self.shoot(slot, cell).unwrap_or(false);
                let Slot {
                    shots, has_ended, ..
                } = &mut self.slots[slot];
                *shots += 1;
                cut_off[slot] = !won[slot] && *shots >= max_shots;
                (*has_ended, rewards[slot]) = (won[slot] || cut_off[slot], -1.0_f64);
            } else if restart {
                self.begin_next(slot);
            } else {
                return Err(PyRuntimeError::new_err("the game has ended; call reset()"));
            }
        }
        Ok((column(py, rewards)?, column(py, won)?, column(py, cut_off)?))
    }

    /// Replaces the games that have ended, and gives their last observations.
    fn restart<'py>(&mut self, py: Python<'py>) -> PyResult<Seen<'py>> {
        let ended =
            Vec::from_iter((0..self.slots.len()).filter(|&slot| self.slots[slot].has_ended));
        let last = self.observe(py, ended.iter().copied())?;
        ended.into_iter().for_each(|slot| self.begin_next(slot));
        Ok(last)
    }

    fn observations<'py>(&self, py: Python<'py>) -> PyResult<Seen<'py>> {
        self.observe(py, 0..self.slots.len())
    }

    fn masks<'py>(&self, py: Python<'py>) -> PyResult<Array<'py>> {
        self.check_begun()?;
        let area = self.rules.board().area();
        let unshot = self
            .planes
            .chunks(PLANES * area)
            .flat_map(|planes| &planes[..area]);
        array(
            py,
            &[self.slots.len(), area],
            unshot.map(|&unshot| unshot != 0).collect(),
        )
    }

    fn views(&mut self, py: Python<'_>) -> PyResult<Vec<PyView>> {
        self.check_begun()?;
        let view = |(slot, game): (&mut Slot, &Game)| {
            let history = slot
                .history
                .take()
                .map_or_else(|| History::new(py, &self.rules), Ok)?;
            Ok(PyView::new(game.view(), slot.history.insert(history)))
        };
        self.slots.iter_mut().zip(&self.games).map(view).collect()
    }

    /// Each cell's colour, by [game, row, column, channel].
    fn colours<'py>(&self, py: Python<'py>) -> PyResult<Array<'py>> {
        self.check_begun()?;
        let (board, mut colours) = (self.rules.board(), Vec::new());
        for picture in self.games.iter().map(|game| Picture::new(game.view())) {
            for cell in board.cells() {
                let css = picture.square(cell).paint().unwrap_or(Paint::HEAT[0]).css;
                colours.extend(&u32::from_str_radix(&css[1..], 16)?.to_be_bytes()[1..]);
            }
        }
        array::<u8>(
            py,
            &[self.games.len(), board.rows(), board.columns(), 3],
            colours,
        )
    }
}
