mod questions;

use std::fmt;

pub use questions::Sinkings;

use crate::cell::{Cell, GRID_CELLS, GRID_SIDE};
use crate::cell_set::CellSet;
use crate::rules::{Repeats, Rules};
use crate::shot::Shot;

/// All that a strategy may know: the rules, its own shots, and what was announced.
#[derive(Clone)]
pub struct View {
    rules: Rules,
    /// Not a `Vec`, whose pointer and capacity would cost the game loop a tenth of its time.
    shots: [Shot; GRID_CELLS],
    answered: usize,
    /// The shots and the repeats among them. It is kept only where repeats are wasted.
    history: Vec<Shot>,
    pending: Vec<Cell>,
    hits: CellSet,
    unshot: Unshot,
}

impl View {
    /// The rules of this game.
    #[inline]
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The shots that have been answered, in the order fired. It only grows during a game, and
    /// after a salvo it grows by several. Each is at a new cell: repeats are left out.
    #[inline]
    pub fn shots(&self) -> &[Shot] {
        &self.shots[..self.answered % GRID_CELLS]
    }

    /// Every answered shot that counts towards the score: [`shots`](View::shots), and between them
    /// any [repeats](Shot::is_repeat).
    #[inline]
    pub fn history(&self) -> &[Shot] {
        match self.rules.repeats() {
            Repeats::Forfeit => self.shots(),
            Repeats::Waste => &self.history,
        }
    }

    /// The shots of this salvo, which have no answer yet. Under other turn rules there are none.
    #[inline]
    pub fn pending(&self) -> &[Cell] {
        &self.pending
    }

    /// The cells that may be shot, never none while a strategy is asked to shoot. Their order is
    /// not reading order, but the same shots always give the same order.
    #[inline]
    pub fn unshot(&self) -> &[Cell] {
        &self.unshot.cells[..self.unshot.count % GRID_CELLS]
    }

    /// Whether the cell may be shot: it is on the board, and neither answered nor pending.
    #[inline]
    pub fn is_unshot(&self, cell: Cell) -> bool {
        self.unshot.slots[cell.index()] != Unshot::ABSENT
    }

    /// The cells that were hits, those of sunk ships too.
    #[inline]
    pub fn hits(&self) -> &CellSet {
        &self.hits
    }

    #[inline(always)]
    fn push(&mut self, shot: Shot) {
        if shot.is_hit() {
            self.hits.insert(shot.cell());
        }
        self.shots[self.answered % GRID_CELLS] = shot;
        self.answered += 1;
    }

    /// Adds an answered shot at a pending or unshot cell, or a repeat, if the rules allow it.
    fn record(&mut self, shot: Shot) -> bool {
        let (cell, wastes) = (shot.cell(), self.rules.repeats() == Repeats::Waste);
        let aimed = self.pending.iter().position(|&aimed| aimed == cell);
        let is_legal = match shot.is_repeat() {
            _ if self.history.len() == self.rules.most_shots() => false,
            true => wastes && self.rules.board().contains(cell) && !self.is_unshot(cell),
            false => {
                aimed.map(|at| self.pending.remove(at)).is_some() || self.unshot.remove(cell, None)
            }
        };
        if is_legal && !shot.is_repeat() {
            self.push(shot);
        }
        self.history.extend((is_legal && wastes).then_some(shot));
        is_legal
    }
}

impl fmt::Debug for View {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("View").field("rules", &self.rules))
            .field("shots", &self.history())
            .field("pending", &self.pending)
            .finish_non_exhaustive()
    }
}

/// A list of cells that finds and removes any of them in constant time.
#[derive(Clone)]
struct Unshot {
    cells: [Cell; GRID_CELLS],
    count: usize,
    /// Where each cell stands in `cells`.
    slots: [u16; GRID_CELLS],
}

impl Unshot {
    const ABSENT: u16 = u16::MAX;

    fn whole_board(rules: &Rules) -> Unshot {
        let mut cells = [Cell::new(0, 0); GRID_CELLS];
        let mut slots = [Unshot::ABSENT; GRID_CELLS];
        for (slot, cell) in rules.board().cells().enumerate() {
            cells[slot] = cell;
            slots[cell.index()] = slot as u16;
        }
        Unshot {
            cells,
            count: rules.board().area(),
            slots,
        }
    }

    /// A swap-remove: the list's last cell takes the slot of the one that leaves.
    #[inline(always)]
    fn remove(&mut self, cell: Cell, hint: Option<usize>) -> bool {
        let is_right =
            |&slot: &usize| self.cells[..self.count % GRID_CELLS].get(slot) == Some(&cell);
        let slot = hint.filter(is_right).unwrap_or_else(|| {
            // As a branch, and not a select, a right hint does not wait for the look-up.
            if hint.is_some() {
                std::hint::cold_path();
            }
            self.slots[cell.index()].into()
        });
        if slot >= GRID_CELLS {
            return false;
        }
        self.count -= 1;
        let last = self.cells[self.count % GRID_CELLS];
        self.cells[slot] = last;
        self.slots[last.index()] = slot as u16;
        self.slots[cell.index()] = Unshot::ABSENT;
        true
    }
}

/// Writes a [`View`], for the referee or from a log of shots.
#[derive(Clone)]
pub struct Logbook {
    view: View,
    /// The start of every game, kept because copying it is faster than making it.
    fresh: Unshot,
}

impl Logbook {
    /// A book with no shots.
    pub fn new(rules: &Rules) -> Logbook {
        let fresh = Unshot::whole_board(rules);
        let view = View {
            rules: rules.clone(),
            shots: [Shot::MISS; GRID_CELLS],
            answered: 0,
            history: Vec::new(),
            pending: Vec::with_capacity(rules.fleet().len()),
            hits: CellSet::new(),
            unshot: fresh.clone(),
        };
        Logbook { view, fresh }
    }

    /// What the book holds.
    #[inline]
    pub fn view(&self) -> &View {
        &self.view
    }

    /// Adds an answered shot. Returns false, and adds nothing, if its cell may not be shot.
    #[must_use]
    #[inline]
    pub fn record(&mut self, shot: Shot) -> bool {
        self.view.record(shot)
    }

    /// Adds a shot with no answer yet. Returns false, and adds nothing, if it may not be shot.
    #[must_use]
    #[inline]
    pub fn aim(&mut self, cell: Cell) -> bool {
        let legal = self.take(cell, None);
        if legal {
            self.view.pending.push(cell);
        }
        legal
    }

    /// Takes the cell out of those that may be shot, if it is one of them.
    #[inline(always)]
    pub(crate) fn take(&mut self, cell: Cell, hint: Option<usize>) -> bool {
        self.view.unshot.remove(cell, hint)
    }

    /// Adds the answer for a cell that has been taken.
    #[inline]
    pub(crate) fn answer(&mut self, shot: Shot) {
        self.view.push(shot);
    }

    /// Adds to the history a repeat, or a shot that has just been answered.
    pub(crate) fn add_to_history(&mut self, shot: Shot) {
        let wastes = self.view.rules.repeats() == Repeats::Waste;
        self.view.history.extend(wastes.then_some(shot));
    }

    pub(crate) fn end_salvo(&mut self) {
        self.view.pending.clear();
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        let View {
            rules,
            answered,
            history,
            pending,
            hits,
            unshot,
            ..
        } = &mut self.view;
        *answered = 0;
        history.clear();
        pending.clear();
        *hits = CellSet::new();
        let (area, span) = (self.fresh.count, rules.board().rows() * GRID_SIDE);
        unshot.count = area;
        unshot.cells[..area].copy_from_slice(&self.fresh.cells[..area]);
        unshot.slots[..span].copy_from_slice(&self.fresh.slots[..span]);
    }
}
