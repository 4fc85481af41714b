//! Many solo games that take one shot each at a time: the environments, and a policy's games.

use std::ops::Range;
use std::sync::Arc;

use bship_board_view::{Paint, Picture};
use bship_core::{Board, Cell, Fault, Game, Layout, Repeats, Rules, Sinkings, Streams};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arguments::{Keywords, read, value_error};
use crate::arrays::{array, column, read_actions};
use crate::fleets::Fleets;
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
    has_begun: bool,
    shots: usize,
    is_playing: bool,
    /// It is made when Python first asks for a view of the game.
    history: Option<Arc<History>>,
}

/// The games of a run that one slot plays. They do not depend on any action.
#[derive(Clone)]
struct Series {
    layouts: Streams,
    next_game: u64,
    /// Slots that share a seed take its games in turn.
    stride: u64,
}

/// A run's games, side by side. Python is given nothing of them but what their views hold.
#[pyclass(module = "bship_bench._native")]
pub(crate) struct Batch {
    rules: Rules,
    fleets: Fleets,
    with_chances: bool,
    /// The steps after which an episode is truncated, even if its last one wins it.
    max_steps: usize,
    slots: Vec<Slot>,
    series: Vec<Series>,
    games: Vec<Game>,
    sinkings: Vec<Sinkings>,
    /// Each game's observation, kept up to date shot by shot.
    planes: Vec<i8>,
}

impl Batch {
    /// A batch of `count` slots, in which no game has begun.
    pub(crate) fn of(
        count: usize,
        rules: Rules,
        fleets: Fleets,
        with_chances: bool,
    ) -> PyResult<Batch> {
        if !(1..=MAX_GAMES).contains(&count) {
            return Err(value_error(format!(
                "`num_envs` must be from 1 to {MAX_GAMES}, not {count}"
            )));
        }
        let series = Series {
            layouts: Streams::layouts(0),
            next_game: 1,
            stride: 1,
        };
        Ok(Batch {
            fleets,
            with_chances,
            max_steps: usize::MAX,
            slots: vec![Slot::default(); count],
            series: vec![series; count],
            games: referees(&rules, count),
            sinkings: vec![Sinkings::new(&rules); count],
            planes: vec![0; count * PLANES * rules.board().area()],
            rules,
        })
    }

    pub(crate) fn board(&self) -> Board {
        self.rules.board()
    }

    pub(crate) fn has_python_placer(&self) -> bool {
        matches!(self.fleets, Fleets::Python(_))
    }

    /// Begins a run's game `number` in a slot, and returns its layout.
    pub(crate) fn begin(
        &mut self,
        py: Python<'_>,
        slot: usize,
        layouts: &Streams,
        number: u64,
    ) -> PyResult<Layout> {
        let layout = self.fleets.layout(py, &self.rules, layouts, number)?;
        self.games[slot].start(&layout);
        self.slots[slot] = Slot {
            has_begun: true,
            is_playing: true,
            ..Slot::default()
        };
        self.sinkings[slot] = Sinkings::new(&self.rules);

        let range = self.planes_of(slot);
        let (unshot, others) = self.planes[range].split_at_mut(self.rules.board().area());
        unshot.fill(1);
        others.fill(0);
        Ok(layout)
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

    fn begin_next(&mut self, py: Python<'_>, slot: usize) -> PyResult<()> {
        let series = self.series[slot].clone();
        self.begin(py, slot, &series.layouts, series.next_game)?;
        self.series[slot].next_game += series.stride;
        Ok(())
    }

    /// These slots, or else all of them.
    fn chosen(&self, slots: Option<Vec<usize>>) -> PyResult<Vec<usize>> {
        let count = self.slots.len();
        let slots = slots.unwrap_or_else(|| (0..count).collect());
        if slots.iter().any(|&slot| slot >= count) {
            return Err(value_error(format!("there are only {count} games")));
        }
        Ok(slots)
    }

    fn check_begun(&self) -> PyResult<()> {
        // They begin in order, so all have begun if the last has.
        if !self.slots.last().is_some_and(|slot| slot.has_begun) {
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
    fn new(
        count: &Bound<'_, PyAny>,
        settings: &Bound<'_, PyDict>,
        max_steps: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Batch> {
        let mut keywords = Keywords::new(Some(settings));
        let rules = take_rules(&mut keywords)?;
        let fleets = Fleets::take(count.py(), &mut keywords, &rules)?;
        let with_chances = keywords.take_switch("chances")?;
        keywords.finish()?;

        let mut batch = Batch::of(read("num_envs", count)?, rules, fleets, with_chances)?;
        if let Some(max_steps) = max_steps {
            batch.max_steps = read("max_episode_steps", max_steps)?;
        }
        if batch.max_steps == 0 {
            return Err(value_error("`max_episode_steps` must be at least 1"));
        }
        Ok(batch)
    }

    #[getter]
    fn rules(&self) -> PyRules {
        PyRules(self.rules.clone())
    }

    /// From their next games on, these slots share the games of a run with this seed.
    #[pyo3(signature = (seed, slots=None))]
    fn seed(&mut self, seed: &Bound<'_, PyAny>, slots: Option<Vec<usize>>) -> PyResult<()> {
        let layouts = Streams::layouts(read("seed", seed)?);
        for slot in self.chosen(slots)? {
            self.series[slot] = Series {
                layouts: layouts.clone(),
                next_game: slot as u64 + 1,
                stride: self.slots.len() as u64,
            };
        }
        Ok(())
    }

    /// From their next games on, these slots each play a run of their own, if they have a seed.
    fn seed_each(&mut self, seeds: &Bound<'_, PyAny>, slots: Vec<usize>) -> PyResult<()> {
        let seeds: Vec<Option<u64>> = read("seed", seeds)?;
        let count = self.slots.len();
        if seeds.len() != count {
            return Err(value_error(format!(
                "give one seed, or one for each of the {count} games, not {}",
                seeds.len()
            )));
        }
        for slot in self.chosen(Some(slots))? {
            if let Some(seed) = seeds[slot] {
                self.series[slot] = Series {
                    layouts: Streams::layouts(seed),
                    next_game: 1,
                    stride: 1,
                };
            }
        }
        Ok(())
    }

    /// Begins the next game in these slots, and in any that have had none.
    fn reset<'py>(&mut self, py: Python<'py>, slots: Vec<usize>) -> PyResult<Seen<'py>> {
        let mut begins: Vec<bool> = self.slots.iter().map(|slot| !slot.has_begun).collect();
        for slot in self.chosen(Some(slots))? {
            begins[slot] = true;
        }
        for slot in (0..begins.len()).filter(|&slot| begins[slot]) {
            py.check_signals()?;
            self.begin_next(py, slot)?;
        }
        self.observations(py)
    }

    /// Gives the rewards, and which games have been won and which cut off. A game that had ended
    /// takes no shot: with `restart` the next one begins in its place.
    fn step<'py>(
        &mut self,
        actions: &Bound<'py, PyAny>,
        restart: bool,
    ) -> PyResult<(Array<'py>, Array<'py>, Array<'py>)> {
        self.check_begun()?;
        if !restart && self.slots.iter().any(|slot| !slot.is_playing) {
            return Err(PyRuntimeError::new_err("a game has ended; call reset()"));
        }
        let py = actions.py();
        let count = self.slots.len();
        let cells = read_actions(actions, count, self.rules.board())?;
        let max_shots = self.rules.clone().with_repeats(Repeats::Waste).max_shots();

        let mut rewards = vec![0.0_f64; count];
        let mut won = vec![false; count];
        let mut cut_off = vec![false; count];
        for (index, cell) in cells.into_iter().enumerate() {
            if !self.slots[index].is_playing {
                self.begin_next(py, index)?;
                continue;
            }
            // Where the rules forbid a repeated shot the referee refuses it, which wastes it too.
            won[index] = self.shoot(index, cell).unwrap_or(false);
            rewards[index] = -1.0;
            let slot = &mut self.slots[index];
            slot.shots += 1;
            cut_off[index] =
                slot.shots >= self.max_steps || (!won[index] && slot.shots >= max_shots);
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
            self.begin_next(py, slot)?;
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
