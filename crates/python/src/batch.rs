//! Many solo games that take one shot each at a time: the environments, and a policy's games.

use std::ops::Range;
use std::sync::Arc;

use bship_bench::built_in_catalog;
use bship_board_view::{Paint, Picture};
use bship_core::{
    Board, Cell, DEFAULT_PLACER, Fault, Game, Placer, Repeats, Role, Rules, Sinkings, Streams,
};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arguments::{Keywords, read, value_error};
use crate::arrays::{array, column, read_actions};
use crate::background::wait_for;
use crate::observation::{Observations, PLANES, add_answers};
use crate::rules::{PyRules, take_rules};
use crate::view::{History, PyView};

/// A game takes about 20 kB.
const MAX_GAMES: usize = 65_536;

type Array<'py> = Bound<'py, PyAny>;
/// Observations and their masks.
type Seen<'py> = (Array<'py>, Array<'py>);

/// One place in a batch, which plays game after game.
#[derive(Clone, Default)]
struct Slot {
    /// The number of its game, or 0 before the first.
    number: u64,
    shots: usize,
    is_playing: bool,
    /// It is made when Python first asks for a view of the game.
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
    /// A batch of `count` slots, in which no game has begun.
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
        let placement = placement.unwrap_or(DEFAULT_PLACER.to_owned());
        let placer_rules = rules.clone();
        let placer = wait_for(py, move || {
            built_in_catalog()
                .choose_as(Role::Placer, &placement)?
                .prepare_placer(&placer_rules)
        })?;
        Ok(Batch {
            placer,
            layouts: Streams::layouts(0),
            with_chances,
            slots: vec![Slot::default(); count],
            games: referees(&rules, count),
            sinkings: vec![Sinkings::new(&rules); count],
            planes: vec![0; count * PLANES * rules.board().area()],
            rules,
        })
    }

    pub(crate) fn board(&self) -> Board {
        self.rules.board()
    }

    /// From now on the games are those of a run with this seed.
    pub(crate) fn seed(&mut self, seed: u64) {
        self.layouts = Streams::layouts(seed);
    }

    /// Begins the run's game `number` in a slot.
    pub(crate) fn begin(&mut self, slot: usize, number: u64) {
        let layout = self.placer.place(&mut self.layouts.game(number));
        self.games[slot].start(&layout);
        self.slots[slot] = Slot {
            number,
            is_playing: true,
            ..Slot::default()
        };
        self.sinkings[slot] = Sinkings::new(&self.rules);

        let range = self.planes_of(slot);
        let (unshot, others) = self.planes[range].split_at_mut(self.rules.board().area());
        unshot.fill(1);
        others.fill(0);
    }

    /// Returns whether the fleet has sunk.
    #[inline]
    pub(crate) fn shoot(&mut self, slot: usize, cell: Cell) -> Result<bool, Fault> {
        let range = self.planes_of(slot);
        let planes = &mut self.planes[range];
        let game = &mut self.games[slot];
        let answered = game.shoot(cell)?.answered.len();
        let shots = game.view().history();
        let answers = &shots[shots.len() - answered..];

        planes[self.rules.board().index(cell)] = 0;
        add_answers(planes, &mut self.sinkings[slot], game.view(), answers);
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

    fn planes_of(&self, slot: usize) -> Range<usize> {
        let size = PLANES * self.rules.board().area();
        slot * size..(slot + 1) * size
    }

    /// Slots take the games in turn, so which ones a slot plays does not depend on any action.
    fn begin_next(&mut self, slot: usize) {
        self.begin(slot, self.slots[slot].number + self.slots.len() as u64);
    }

    fn check_begun(&self) -> PyResult<()> {
        if self.slots[0].number == 0 {
            return Err(PyRuntimeError::new_err(
                "no game has begun; call reset() first",
            ));
        }
        Ok(())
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

#[pymethods]
impl Batch {
    #[new]
    fn new(count: &Bound<'_, PyAny>, settings: &Bound<'_, PyDict>) -> PyResult<Batch> {
        let mut keywords = Keywords::new(Some(settings));
        let rules = take_rules(&mut keywords)?;
        let placement = keywords.take("placement")?;
        let with_chances = keywords.take_switch("chances")?;
        keywords.finish()?;
        let slots = read("num_envs", count)?;
        Batch::of(count.py(), slots, rules, placement, with_chances)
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
        let py = actions.py();
        let count = self.slots.len();
        let cells = read_actions(actions, count, self.rules.board())?;
        let max_shots = self.rules.clone().with_repeats(Repeats::Waste).max_shots();

        let mut rewards = vec![0.0_f64; count];
        let mut won = vec![false; count];
        let mut cut_off = vec![false; count];
        for (index, cell) in cells.into_iter().enumerate() {
            if !self.slots[index].is_playing {
                if !restart {
                    return Err(PyRuntimeError::new_err("the game has ended; call reset()"));
                }
                self.begin_next(index);
                continue;
            }
            // Where the rules forbid a repeated shot the referee refuses it, which wastes it too.
            won[index] = self.shoot(index, cell).unwrap_or(false);
            rewards[index] = -1.0;
            let slot = &mut self.slots[index];
            slot.shots += 1;
            cut_off[index] = !won[index] && slot.shots >= max_shots;
            slot.is_playing = !won[index] && !cut_off[index];
        }
        Ok((column(py, rewards)?, column(py, won)?, column(py, cut_off)?))
    }

    /// Replaces the games that have ended, and gives their last observations.
    fn restart<'py>(&mut self, py: Python<'py>) -> PyResult<Seen<'py>> {
        let ended: Vec<usize> = (0..self.slots.len())
            .filter(|&slot| !self.slots[slot].is_playing)
            .collect();
        let last = self.observe(py, ended.iter().copied())?;
        for slot in ended {
            self.begin_next(slot);
        }
        Ok(last)
    }

    fn observations<'py>(&self, py: Python<'py>) -> PyResult<Seen<'py>> {
        self.observe(py, 0..self.slots.len())
    }

    fn masks<'py>(&self, py: Python<'py>) -> PyResult<Array<'py>> {
        self.check_begun()?;
        let area = self.rules.board().area();
        let masks = self
            .planes
            .chunks(PLANES * area)
            .flat_map(|planes| &planes[..area])
            .map(|&unshot| unshot != 0);
        array(py, &[self.slots.len(), area], masks.collect())
    }

    fn views(&mut self, py: Python<'_>) -> PyResult<Vec<PyView>> {
        self.check_begun()?;
        let mut views = Vec::new();
        for (slot, game) in self.slots.iter_mut().zip(&self.games) {
            let history = match &mut slot.history {
                Some(history) => history,
                none => none.insert(History::new(py, &self.rules)?),
            };
            views.push(PyView::new(game.view(), history));
        }
        Ok(views)
    }

    /// Each cell's colour, by [game, row, column, channel].
    fn colours<'py>(&self, py: Python<'py>) -> PyResult<Array<'py>> {
        self.check_begun()?;
        let board = self.rules.board();
        let mut channels: Vec<u8> = Vec::new();
        for game in &self.games {
            let picture = Picture::new(game.view());
            for cell in board.cells() {
                let paint = picture.square(cell).paint().unwrap_or(Paint::HEAT[0]);
                let rgb = u32::from_str_radix(paint.css.trim_start_matches('#'), 16)?;
                let [_, red, green, blue] = rgb.to_be_bytes();
                channels.extend([red, green, blue]);
            }
        }
        let shape = [self.games.len(), board.rows(), board.columns(), 3];
        array(py, &shape, channels)
    }
}
