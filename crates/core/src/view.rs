//! What a shooter knows. Strategies read a [`View`], and only a [`ViewBuilder`] writes one.
//!
//! The game loop touches a view at every shot, so its lists are fixed arrays. An index into one is
//! taken modulo `GRID_CELLS`, which never changes it but removes the bounds check.

mod queries;
mod sinkings;
mod unshot;

use std::fmt;

pub use sinkings::Sinkings;
use unshot::UnshotCells;

use crate::cell::{Cell, GRID_CELLS};
use crate::cell_set::CellSet;
use crate::rules::{Repeats, Rules};
use crate::shot::Shot;

/// All that a strategy may know: the rules, its own shots, and what was announced.
///
/// ```
/// # use bship_core::{Board, Rules, View};
/// //    A B C D
/// //  1 # # . .      # sunk
/// //  2 . o . .      o miss
/// //  3 . . . X      X hit
/// let rules = Rules::new(Board::new(4, 3).unwrap(), &[3, 2])?;
/// let view = View::from_log(&rules, "A1 hit\nB1 sunk 2\nB2 miss\nD3 hit")?;
///
/// assert_eq!(view.shots().len(), 4);
/// assert_eq!(view.unshot().len(), 8);
/// assert_eq!(view.ships_afloat(), [3]);
/// assert_eq!(format!("{:?}", view.hits()), "{A1, B1, D3}");
/// assert_eq!(format!("{:?}", view.unexplained_hits()), "{D3}");
/// # Ok::<(), bship_core::Error>(())
/// ```
#[derive(Clone)]
pub struct View {
    rules: Rules,
    /// The first `answered` items are the shots. A `Vec`'s pointer and capacity would cost the game
    /// loop a tenth of its time.
    shots: [Shot; GRID_CELLS],
    answered: usize,
    /// The shots and the repeats among them. It is kept only where repeats are wasted.
    history: Vec<Shot>,
    pending: Vec<Cell>,
    hits: CellSet,
    unshot: UnshotCells,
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

    /// The cells that may be shot. There is at least one whenever a strategy is asked to shoot. They
    /// are not in reading order, but the same shots always give the same order.
    #[inline]
    pub fn unshot(&self) -> &[Cell] {
        self.unshot.as_slice()
    }

    /// Whether the cell may be shot: it is on the board, and neither answered nor pending.
    #[inline]
    pub fn is_unshot(&self, cell: Cell) -> bool {
        self.unshot.contains(cell)
    }

    /// The cells that were hits, including those of sunk ships.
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

    /// Adds an answered shot at a pending or unshot cell, or a repeat. Returns false, and adds
    /// nothing, if the rules do not allow it.
    fn record(&mut self, shot: Shot) -> bool {
        let cell = shot.cell();
        if self.history.len() == self.rules.max_shots() {
            return false;
        }

        if shot.is_repeat() {
            let was_shot = self.rules.board().contains(cell) && !self.is_unshot(cell);
            if !was_shot || self.rules.repeats() != Repeats::Waste {
                return false;
            }
        } else {
            if let Some(index) = self.pending.iter().position(|&pending| pending == cell) {
                self.pending.remove(index);
            } else if !self.unshot.remove(cell, None) {
                return false;
            }
            self.push(shot);
        }

        self.add_to_history(shot);
        true
    }

    fn add_to_history(&mut self, shot: Shot) {
        if self.rules.repeats() == Repeats::Waste {
            self.history.push(shot);
        }
    }
}

impl fmt::Debug for View {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("View")
            .field("rules", &self.rules)
            .field("shots", &self.history())
            .field("pending", &self.pending)
            .finish_non_exhaustive()
    }
}

/// Writes a [`View`], for the referee or from a log of shots.
#[derive(Clone)]
pub struct ViewBuilder {
    view: View,
    /// The unshot cells at the start of a game. Copying them is faster than listing them again.
    fresh: UnshotCells,
}

impl ViewBuilder {
    /// A builder with no shots.
    pub fn new(rules: &Rules) -> ViewBuilder {
        let fresh = UnshotCells::whole_board(rules.board());
        let view = View {
            rules: rules.clone(),
            shots: [Shot::MISS; GRID_CELLS],
            answered: 0,
            history: Vec::new(),
            pending: Vec::with_capacity(rules.fleet().len()),
            hits: CellSet::new(),
            unshot: fresh.clone(),
        };
        ViewBuilder { view, fresh }
    }

    /// The view that has been written so far.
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
        self.view.add_to_history(shot);
    }

    /// Drops the pending shots, once they have been answered.
    pub(crate) fn end_salvo(&mut self) {
        self.view.pending.clear();
    }

    /// Forgets all shots, for the next game.
    #[inline]
    pub(crate) fn clear(&mut self) {
        let view = &mut self.view;
        view.answered = 0;
        view.history.clear();
        view.pending.clear();
        view.hits = CellSet::new();
        view.unshot.reset(&self.fresh, view.rules.board());
    }
}
