//! What a player with pencil and paper concludes from the shots. The simple strategies share it.

mod afloat;
mod lines;
mod order;
mod sinking;

use bship_core::{Cell, Reveal, Rng, Rules, Shot, Touching, View};

pub(crate) use afloat::Afloat;
pub(crate) use lines::{Lines, bits};
pub(crate) use order::Order;

#[derive(Clone)]
pub(crate) struct Notes {
    /// The unshot cells that the touching rule does not prove to be water.
    candidates: Lines,
    /// The hits that no sinking explains. Where every hit names its ship, those of one ship.
    open: Lines,
    /// A bit for each row that has an open hit.
    open_rows: u32,
    open_count: usize,
    /// The ship that has the open hits, where every hit names its ship.
    chased: Option<usize>,
    afloat: Afloat,
    shots_read: usize,
}

impl Notes {
    pub(crate) fn new(rules: &Rules) -> Notes {
        Notes {
            candidates: rules.board().cells().collect(),
            open: Lines::default(),
            open_rows: 0,
            open_count: 0,
            chased: None,
            afloat: Afloat::new(rules.fleet()),
            shots_read: 0,
        }
    }

    /// Takes in the shots that are new since the last call, and tells of each once it is noted.
    #[inline(always)]
    pub(crate) fn read(&mut self, view: &View, mut noted: impl FnMut(&mut Notes, Shot)) {
        while let Some(&shot) = view.shots().get(self.shots_read) {
            self.shots_read += 1;
            self.candidates.remove(shot.cell());
            if shot.is_hit() {
                self.note_hit(shot, view);
            }
            noted(self, shot);
        }
        for &cell in view.pending() {
            self.candidates.remove(cell);
        }
    }

    /// The cells that are worth a shot.
    #[inline]
    pub(crate) fn candidates(&self) -> &Lines {
        &self.candidates
    }

    /// The hits that no sinking explains.
    #[inline]
    pub(crate) fn open(&self) -> &Lines {
        &self.open
    }

    /// An open hit that has a candidate at the end of its line, or else beside it.
    #[inline(never)]
    pub(crate) fn best_lead(&self) -> Option<Cell> {
        let in_line = |&hit: &Cell| self.candidates.line_end(&self.open, hit).is_some();
        let beside = |&hit: &Cell| self.candidates.sides(hit) != 0;
        let mut hits = self.open.cells_in(self.open_rows);
        hits.clone().find(in_line).or_else(|| hits.find(beside))
    }

    #[inline]
    pub(crate) fn has_open_hits(&self) -> bool {
        self.open_rows != 0
    }

    #[inline]
    pub(crate) fn afloat(&self) -> &Afloat {
        &self.afloat
    }

    #[inline(always)]
    pub(crate) fn forget_open_hits(&mut self) {
        self.open = Lines::default();
        (self.open_rows, self.open_count, self.chased) = (0, 0, None);
    }

    /// A candidate, each equally likely. Late in a salvo there may be none: then any unshot cell.
    #[inline(always)]
    pub(crate) fn any_candidate(&self, view: &View, rng: &mut Rng) -> Cell {
        let unshot = view.unshot();
        let cell = unshot[rng.below(unshot.len())];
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
                self.forget_open_hits();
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

    /// Where ships may not lie side by side, hits that are side by side belong to one ship.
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
                water(shot.cell(), columns - rows, columns + rows);
            }
            let is_hit = |cell: &Cell| view.hits().contains(*cell);
            let next_hit = |&cell: &Cell| board.step(cell, columns, rows).filter(is_hit);
            if let Some(next) = next_hit(&shot.cell()) {
                for cell in [shot.cell(), next] {
                    water(cell, rows, columns);
                    water(cell, -rows, -columns);
                }
            }
            if shot.is_sunk() {
                let end = std::iter::successors(Some(shot.cell()), next_hit).last();
                water(end.unwrap_or(shot.cell()), columns, rows);
            }
        }
    }
}
