use std::fmt;

use crate::cell::{Cell, GRID_CELLS, GRID_SIDE};
use crate::cell_set::CellSet;
use crate::rng::Rng;
use crate::rules::Rules;
use crate::shot::Shot;

/// All that a strategy may know: the rules, its own shots, and what was announced.
#[derive(Clone)]
pub struct View {
    rules: Rules,
    /// Not a `Vec`, whose pointer and capacity would cost the game loop a tenth of its time.
    shots: [Shot; GRID_CELLS],
    answered: usize,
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
    /// after a salvo it grows by several.
    #[inline]
    pub fn shots(&self) -> &[Shot] {
        &self.shots[..self.answered % GRID_CELLS]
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
}

impl fmt::Debug for View {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("View").field("rules", &self.rules))
            .field("shots", &self.shots())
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

    #[inline(always)]
    fn remove(&mut self, cell: Cell, likely_slot: usize) -> bool {
        let slot = match self.cells[..self.count % GRID_CELLS].get(likely_slot) {
            Some(&there) if there == cell => likely_slot,
            _ => usize::from(self.slots[cell.index()]),
        };
        if slot >= GRID_CELLS {
            return false;
        }
        self.count -= 1;
        self.replace(cell, slot, self.count);
        true
    }

    /// Moves the list's last cell into the slot of one that leaves.
    #[inline(always)]
    fn replace(&mut self, cell: Cell, slot: usize, last_slot: usize) {
        let last = self.cells[last_slot % GRID_CELLS];
        self.cells[slot] = last;
        self.slots[last.index()] = slot as u16;
        self.slots[cell.index()] = Unshot::ABSENT;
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
        let legal = self.take(shot.cell(), usize::MAX);
        if legal {
            self.answer(shot);
        }
        legal
    }

    /// Adds a shot with no answer yet. Returns false, and adds nothing, if it may not be shot.
    #[must_use]
    #[inline]
    pub fn aim(&mut self, cell: Cell) -> bool {
        let legal = self.take(cell, usize::MAX);
        if legal {
            self.view.pending.push(cell);
        }
        legal
    }

    /// Takes the cell out of those that may be shot, if it is one of them.
    #[inline(always)]
    pub(crate) fn take(&mut self, cell: Cell, likely_place: usize) -> bool {
        self.view.unshot.remove(cell, likely_place)
    }

    /// Adds the answer for a cell that has been taken.
    #[inline]
    pub(crate) fn answer(&mut self, shot: Shot) {
        let view = &mut self.view;
        if shot.is_hit() {
            view.hits.insert(shot.cell());
        }
        view.shots[view.answered % GRID_CELLS] = shot;
        view.answered += 1;
    }

    /// Adds misses at random cells until `goes_on`, told each one's index and cell, says no.
    #[inline(always)]
    pub(crate) fn miss_at_random(
        &mut self,
        rng: &mut Rng,
        mut goes_on: impl FnMut(usize, Cell) -> bool,
    ) {
        let View {
            shots,
            answered,
            unshot,
            ..
        } = &mut self.view;
        let (mut count, mut number) = (unshot.count, *answered);
        while count > 0 {
            let slot = rng.below(count) % GRID_CELLS;
            let cell = unshot.cells[slot];
            count -= 1;
            unshot.replace(cell, slot, count);
            shots[number % GRID_CELLS] = Shot::MISS.moved_to(cell);
            number += 1;
            if !goes_on(number - 1, cell) {
                break;
            }
        }
        (unshot.count, *answered) = (count, number);
    }

    /// Makes a hit of the miss with this index.
    #[inline(always)]
    pub(crate) fn correct(&mut self, index: usize, hit: Shot) {
        self.view.hits.insert(hit.cell());
        self.view.shots[index] = hit;
    }

    pub(crate) fn end_salvo(&mut self) {
        self.view.pending.clear();
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        let View {
            rules,
            answered,
            pending,
            hits,
            unshot,
            ..
        } = &mut self.view;
        *answered = 0;
        pending.clear();
        *hits = CellSet::new();
        let (area, span) = (self.fresh.count, rules.board().rows() * GRID_SIDE);
        unshot.count = area;
        unshot.cells[..area].copy_from_slice(&self.fresh.cells[..area]);
        unshot.slots[..span].copy_from_slice(&self.fresh.slots[..span]);
    }
}
