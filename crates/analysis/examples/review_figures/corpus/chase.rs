//! The ways in which people's bots follow up a hit.

use std::collections::VecDeque;

use bship_analysis::Flaw::{self, *};
use bship_core::{Cell, Rng, Shot, View};

use super::notes::{DIRECTIONS, Notes, favour_lattice};

#[derive(Clone, Copy, PartialEq)]
pub enum Chase {
    /// It hunts on, whatever the answers.
    Never,
    /// It puts each hit's neighbours on a list, and fires at the newest.
    Stack,
    /// The same, but at the oldest.
    Queue,
    /// It looks over the board for a hit that has an unshot neighbour.
    Scan,
    /// It tries the sides of the first hit, and then keeps to a direction: a state machine.
    Direction,
    /// It remembers only the last hit.
    LastHit,
    /// It counts the placements through the open hits.
    Density,
}

/// A chase in one game.
pub struct Chaser {
    chase: Chase,
    flaws: Vec<Flaw>,
    list: VecDeque<Cell>,
    /// The hits on the ship that it is after.
    hits: Vec<Cell>,
    /// The other hits that the last sinking left open.
    leftovers: Vec<Cell>,
    pub favours_lattice: bool,
}

impl Chaser {
    pub fn new(chase: Chase, flaws: Vec<Flaw>) -> Chaser {
        Chaser {
            chase,
            flaws,
            list: VecDeque::new(),
            hits: Vec::new(),
            leftovers: Vec::new(),
            favours_lattice: false,
        }
    }

    fn has(&self, flaw: Flaw) -> bool {
        self.flaws.contains(&flaw)
    }

    fn neighbours(&self, notes: &Notes, hit: Cell) -> Vec<Cell> {
        let corners = [(-1, -1), (1, -1), (-1, 1), (1, 1)];
        let steps = corners
            .iter()
            .filter(|_| self.has(Diagonal))
            .chain(&DIRECTIONS);
        steps
            .filter_map(|&(columns, rows)| notes.board.step(hit, columns, rows))
            .collect()
    }

    /// Takes in a shot that `notes` has seen.
    pub fn observe(&mut self, notes: &Notes, shot: Shot) {
        if shot.is_sunk() {
            self.hits.clear();
            if self.has(ForgetsAShip) {
                self.list.clear();
                return;
            }
            self.leftovers = notes.open.clone();
            self.hits.extend(self.leftovers.pop());
            if !self.has(RoundASunkShip) {
                self.list = notes
                    .open
                    .iter()
                    .flat_map(|&hit| self.neighbours(notes, hit))
                    .collect();
            }
        } else if shot.is_hit() {
            self.hits.push(shot.cell());
            self.list.extend(self.neighbours(notes, shot.cell()));
        }
    }

    /// The next shot of the chase, or `None` if it is time to hunt.
    pub fn shoot(&mut self, notes: &Notes, view: &View, rng: &mut Rng) -> Option<Cell> {
        let allowed = |cell: &Cell| notes.allows(view, *cell);
        let cell = match self.chase {
            Chase::Never if self.has(LeavesAShip) => None,
            Chase::Stack => self
                .line_end(notes, view)
                .or_else(|| self.list.iter().copied().rfind(allowed)),
            Chase::Queue => self
                .line_end(notes, view)
                .or_else(|| self.list.iter().copied().find(allowed)),
            Chase::Scan | Chase::Never => self
                .line_end(notes, view)
                .or_else(|| self.scan(notes, view)),
            Chase::Direction => self.keep_direction(notes, view, rng),
            Chase::LastHit => self.beside_last_hit(notes, view, rng),
            Chase::Density => self.densest(notes, view, rng),
        };
        let Some(cell) = cell.or_else(|| self.next_leftover(notes, view, rng)) else {
            self.leftovers.clear();
            self.hits.clear();
            return None;
        };

        if let [hit] = self.hits[..]
            && !self.has(PoorNeighbour)
            && self.chase != Chase::Density
            && notes.board.neighbours(hit).any(|side| side == cell)
        {
            let heat = notes.heat(view, &notes.afloat, true);
            let sides = notes.board.neighbours(hit).filter(allowed);
            return sides.max_by_key(|&side| heat[notes.board.index(side)]);
        }
        Some(cell)
    }

    /// Starts again from another hit that the last sinking left open.
    fn next_leftover(&mut self, notes: &Notes, view: &View, rng: &mut Rng) -> Option<Cell> {
        if !matches!(self.chase, Chase::Direction | Chase::LastHit) {
            return None;
        }
        loop {
            let hit = self.leftovers.pop()?;
            if let Some(side) = Chaser::random_side(notes, view, hit, rng) {
                self.hits = vec![hit];
                return Some(side);
            }
        }
    }

    /// An end of a line through the last hit, if the player follows lines.
    fn line_end(&self, notes: &Notes, view: &View) -> Option<Cell> {
        let &last = self.hits.last().filter(|_| !self.has(OffTheLine))?;
        let ends = notes.line_ends(last, |cell| notes.open.contains(&cell));
        ends.into_iter().find(|&cell| notes.allows(view, cell))
    }

    fn scan(&self, notes: &Notes, view: &View) -> Option<Cell> {
        let hits = view
            .hits()
            .iter()
            .filter(|hit| self.has(RoundASunkShip) || notes.open.contains(hit));
        hits.flat_map(|hit| self.neighbours(notes, hit))
            .find(|&cell| notes.allows(view, cell))
    }

    fn random_side(notes: &Notes, view: &View, hit: Cell, rng: &mut Rng) -> Option<Cell> {
        let sides = notes
            .board
            .neighbours(hit)
            .filter(|&cell| notes.allows(view, cell));
        rng.pick(&sides.collect::<Vec<Cell>>())
    }

    fn keep_direction(&mut self, notes: &Notes, view: &View, rng: &mut Rng) -> Option<Cell> {
        let (&first, &last) = self.hits.first().zip(self.hits.last())?;
        if first == last {
            return Chaser::random_side(notes, view, first, rng);
        }

        let sign = |from: usize, to: usize| (to as isize - from as isize).signum();
        let columns = sign(first.column(), last.column());
        let rows = sign(first.row(), last.row());
        let step = |cell, way: isize| {
            notes
                .board
                .step(cell, way * columns, way * rows)
                .filter(|&next| notes.allows(view, next))
        };
        if let Some(onward) = step(last, 1) {
            return Some(onward);
        }
        if let Some(back) = step(first, -1) {
            return if self.has(OneEnd) { None } else { Some(back) };
        }
        if self.has(BlockedLine) {
            return None;
        }

        // It starts again from one of the line's hits.
        let has_side = |hit: &&Cell| {
            notes
                .board
                .neighbours(**hit)
                .any(|side| notes.allows(view, side))
        };
        let hit = *self.hits.iter().chain(&notes.open).find(has_side)?;
        self.hits = vec![hit];
        Chaser::random_side(notes, view, hit, rng)
    }

    fn beside_last_hit(&self, notes: &Notes, view: &View, rng: &mut Rng) -> Option<Cell> {
        let &last = self.hits.last()?;
        let ends = notes.line_ends(last, |cell| self.hits.contains(&cell));
        let mut ends = ends.into_iter().filter(|&cell| notes.allows(view, cell));
        let is_beside_last = |cell: &Cell| notes.board.neighbours(last).any(|side| side == *cell);
        if let Some(onward) = ends
            .clone()
            .find(is_beside_last)
            .filter(|_| !self.has(OffTheLine))
        {
            return Some(onward);
        }
        if let Some(side) = Chaser::random_side(notes, view, last, rng) {
            return Some(side);
        }
        match ends.next() {
            Some(end) if !self.has(OneEnd) => Some(end),
            None if !self.has(BlockedLine) => self
                .hits
                .iter()
                .find_map(|&hit| Chaser::random_side(notes, view, hit, rng)),
            _ => None,
        }
    }

    fn densest(&self, notes: &Notes, view: &View, rng: &mut Rng) -> Option<Cell> {
        let mut sides = notes
            .open
            .iter()
            .flat_map(|&hit| notes.board.neighbours(hit));
        sides.find(|&side| view.is_unshot(side))?;
        let mut heat = notes.heat(view, &notes.afloat, true);
        if self.favours_lattice {
            favour_lattice(view, &notes.afloat, &mut heat);
        }
        let mut cells = view.unshot().to_vec();
        rng.shuffle(&mut cells);
        cells
            .into_iter()
            .max_by_key(|&cell| heat[notes.board.index(cell)])
    }
}
