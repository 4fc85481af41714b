//! What the simple strategies conclude from the shots.
//!
//! [`Deductions`] keeps two sets of cells, the candidates and the open hits, and the lengths afloat.
//! Each set is a [`RotatedBitboard`], so a question about a row or a column is a few operations on
//! one word. `sinking.rs` decides which hits a sinking closes, and `reading.rs` does so where
//! that is ambiguous.

mod afloat;
mod bitboard;
mod order;
mod reading;
mod sinking;

use bship_core::{Cell, Reveal, Rng, Rules, Shot, Touching, Turns, View};

pub(crate) use afloat::Afloat;
pub(crate) use bitboard::RotatedBitboard;
pub use order::NeighbourOrder;

/// What a player with pencil and paper concludes from the shots of one game, kept up shot by shot
/// in a few nanoseconds. `adjacency-tactics` is written on it.
///
/// A *candidate* is an unshot cell that the touching rule does not prove to be water. A hit is
/// *open* while no sinking is taken to explain it. That goes by rules of thumb. Sinkings of untold
/// length are taken to be of the longest ships that fit, until later shots refute that; see
/// [`was_revised`](Self::was_revised). Where every hit names its ship, only one ship's hits are open
/// at a time, except in salvos. [`View::unexplained_hits`] never guesses, and is slower.
#[derive(Clone)]
pub struct Deductions {
    /// The unshot cells that the touching rule does not prove to be water.
    candidates: RotatedBitboard,
    /// The hits that no sinking explains, or those of them that are on the chased ship.
    open: RotatedBitboard,
    /// A bit for each row that has an open hit.
    open_rows: u32,
    open_count: usize,
    /// The ship that was named first of those afloat, where every hit names its ship.
    chased: Option<usize>,
    /// Whether only that ship's hits are open.
    chases_one_ship: bool,
    afloat: Afloat,
    /// How many of the view's shots have been taken in.
    shots_read: usize,
    reading: ReadingState,
    was_revised: bool,
}

/// Where [`Deductions`] stands with its reading of ambiguous sinkings.
#[derive(Clone, Copy, PartialEq)]
enum ReadingState {
    /// It keeps no reading: each sinking closes its hits once and for all.
    Off,
    /// There is nothing to check until a ship sinks. None has yet, or no reading was found.
    Idle,
    /// A ship has sunk since the last search.
    Outdated,
    /// The reading stands until a shot refutes it.
    Current,
}

/// Whether [`Deductions::new`] and [`Deductions::first_revision`] conclude different things.
pub(crate) fn differs_from_first_revision(rules: &Rules) -> bool {
    is_sinking_ambiguous(rules) || chases_all_named_ships(rules)
}

/// A salvo has more shots than one ship can use, so there the hits of every named ship are open.
fn chases_all_named_ships(rules: &Rules) -> bool {
    rules.reveal() == Reveal::EveryHit && rules.turns() == Turns::Salvo
}

/// Whether a sinking may leave it unknown which ship sank. Where ships may not lie side by side,
/// the run of hits shows the length.
fn is_sinking_ambiguous(rules: &Rules) -> bool {
    rules.reveal() == Reveal::Sunk && rules.touching() == Touching::Any
}

impl Deductions {
    /// The deductions before the first shot.
    pub fn new(rules: &Rules) -> Deductions {
        let mut deductions = Deductions::first_revision(rules);
        if is_sinking_ambiguous(rules) {
            deductions.reading = ReadingState::Idle;
        }
        deductions.chases_one_ship = !chases_all_named_ships(rules);
        deductions
    }

    /// The deductions of version 0.1.1, for a strategy whose stored runs need its old games. They
    /// never go back on a guess at which ship sank, and chase one named ship at a time even in a
    /// salvo, so they play worse under those rules.
    pub fn first_revision(rules: &Rules) -> Deductions {
        Deductions {
            candidates: rules.board().cells().collect(),
            open: RotatedBitboard::default(),
            open_rows: 0,
            open_count: 0,
            chased: None,
            chases_one_ship: true,
            afloat: Afloat::new(rules.fleet()),
            shots_read: 0,
            reading: ReadingState::Off,
            was_revised: false,
        }
    }

    /// Takes in the view's next shot, and returns it. Call it until it gives `None`, when it has
    /// also taken a salvo's unanswered shots from the candidates.
    #[inline(always)]
    pub fn read_next(&mut self, view: &View) -> Option<Shot> {
        let Some(&shot) = view.shots().get(self.shots_read) else {
            for &cell in view.pending() {
                self.candidates.remove(cell);
            }
            return None;
        };

        self.shots_read += 1;
        self.candidates.remove(shot.cell());
        if self.reading != ReadingState::Off {
            // Few rules need a reading, and the others should not save registers for its call.
            std::hint::cold_path();
            self.note_with_reading(shot, view);
        } else if shot.is_hit() {
            self.note_hit(shot, view);
        }
        Some(shot)
    }

    /// Whether the shot just read led to a new guess at which ships have sunk, so that any hit may
    /// have been opened or closed. A miss can do that too. It happens only where a sinking does not
    /// tell the length and ships may touch.
    #[inline]
    pub fn was_revised(&self) -> bool {
        self.was_revised
    }

    /// Whether the cell is an open hit.
    #[inline]
    pub fn is_open(&self, cell: Cell) -> bool {
        self.open.contains(cell)
    }

    /// A candidate that extends a line of open hits in this cell's row, or else in its column.
    #[inline]
    pub fn line_end(&self, cell: Cell) -> Option<Cell> {
        self.candidates.line_end(&self.open, cell)
    }

    /// The first of the cell's four neighbours, in this order, that is a candidate.
    #[inline]
    pub fn neighbour(&self, cell: Cell, order: NeighbourOrder) -> Option<Cell> {
        self.candidates.neighbour(cell, order)
    }

    /// The cells that are worth a shot.
    #[inline]
    pub(crate) fn candidates(&self) -> &RotatedBitboard {
        &self.candidates
    }

    /// The hits that no sinking explains.
    #[inline]
    pub(crate) fn open(&self) -> &RotatedBitboard {
        &self.open
    }

    /// The first open hit that has a [`line_end`](Self::line_end), or else a candidate beside it.
    #[inline]
    pub fn best_lead(&self) -> Option<Cell> {
        if self.open_rows == 0 {
            return None;
        }
        self.find_lead()
    }

    #[inline(never)]
    fn find_lead(&self) -> Option<Cell> {
        let in_line = |&hit: &Cell| self.line_end(hit).is_some();
        let beside = |&hit: &Cell| self.candidates.sides(hit) != 0;
        let mut hits = self.open.cells_in(self.open_rows);
        hits.clone().find(in_line).or_else(|| hits.find(beside))
    }

    /// The ships that are taken to be afloat.
    #[inline]
    pub(crate) fn afloat(&self) -> &Afloat {
        &self.afloat
    }

    /// Takes every hit so far as explained. Nothing is [revised](Self::was_revised) after that.
    #[inline(always)]
    pub fn forget_open_hits(&mut self) {
        self.close_all_hits();
        self.reading = ReadingState::Off;
        self.was_revised = false;
    }

    #[inline(always)]
    fn close_all_hits(&mut self) {
        self.open.clear();
        self.open_rows = 0;
        self.open_count = 0;
        self.chased = None;
    }

    /// A candidate, each equally likely. Late in a salvo there may be none: then any unshot cell.
    #[inline(always)]
    pub fn any_candidate(&self, view: &View, rng: &mut Rng) -> Cell {
        let unshot = view.unshot();
        let cell = rng.pick(unshot).unwrap_or(Cell::new(0, 0));
        if view.rules().touching() == Touching::Any || self.candidates.contains(cell) {
            return cell;
        }
        let drawn = self.nth_candidate(unshot, rng.fraction());
        drawn.unwrap_or(cell)
    }

    /// The candidate that stands this share of the way through those of `cells`.
    fn nth_candidate(&self, cells: &[Cell], share: f64) -> Option<Cell> {
        let mut candidates = cells.iter().filter(|&&cell| self.candidates.contains(cell));
        let count = candidates.clone().count();
        candidates.nth((share * count as f64) as usize).copied()
    }

    #[inline(always)]
    fn note_hit(&mut self, shot: Shot, view: &View) {
        if view.rules().touching() != Touching::Any {
            self.note_water(shot, view);
        }
        if view.rules().reveal() == Reveal::EveryHit {
            return self.note_named_hit(shot, view);
        }

        match shot.ship_length() {
            // The usual sinking, which explains every open hit.
            Some(length) if length == self.open_count + 1 => {
                self.close_all_hits();
                self.afloat.sink(length);
            }
            _ => {
                self.open_hit(shot.cell());
                if shot.is_sunk() {
                    self.note_sinking(shot);
                }
            }
        }
    }

    #[inline]
    fn open_hit(&mut self, cell: Cell) {
        self.open_count += 1;
        self.open.insert(cell);
        self.open_rows |= 1 << cell.row();
    }

    #[inline]
    fn close_hit(&mut self, cell: Cell) {
        self.open_count -= usize::from(self.open.contains(cell));
        self.open.remove(cell);
        self.open_rows &= !(u32::from(self.open.row(cell.row()) == 0) << cell.row());
    }

    /// Removes the candidates that a hit proves to be water, where ships may not lie side by side.
    /// Hits that are side by side then belong to one ship.
    #[inline(never)]
    fn note_water(&mut self, shot: Shot, view: &View) {
        let board = view.rules().board();
        let mut water = |cell: Cell, columns: isize, rows: isize| {
            if let Some(cell) = board.step(cell, columns, rows) {
                self.candidates.remove(cell);
            }
        };

        for (columns, rows) in [(1, 0), (0, 1), (-1, 0), (0, -1)] {
            if view.rules().touching() == Touching::None {
                // This is the diagonal step, an eighth of a turn from the straight one.
                water(shot.cell(), columns - rows, columns + rows);
            }

            // Two hits in line give the direction, so both sides of them are water.
            let line = board.walk(shot.cell(), columns, rows);
            let hits = line.take_while(|&cell| view.hits().contains(cell));
            if let Some(next) = hits.clone().nth(1) {
                for cell in [shot.cell(), next] {
                    water(cell, rows, columns);
                    water(cell, -rows, -columns);
                }
            }

            // So is the cell beyond the end of a sunk ship.
            if shot.is_sunk() {
                water(hits.last().unwrap_or(shot.cell()), columns, rows);
            }
        }
    }
}
