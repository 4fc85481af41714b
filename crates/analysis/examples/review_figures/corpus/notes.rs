//! The bookkeeping that the corpus's players share, as a bot's author would write it.

use bship_core::{Board, Cell, Rules, Shot, View, ships_through};

pub const DIRECTIONS: [(isize, isize); 4] = [(-1, 0), (1, 0), (0, -1), (0, 1)];

/// What a player has noted of the answers.
pub struct Notes {
    pub board: Board,
    pub fleet: Vec<usize>,
    pub afloat: Vec<usize>,
    /// The hits that are not taken to be on a sunk ship, the oldest first.
    pub open: Vec<Cell>,
    /// Whether it passes over the cells where no ship afloat fits.
    pub skips_impossible: bool,
}

impl Notes {
    pub fn new(rules: &Rules, skips_impossible: bool) -> Notes {
        Notes {
            board: rules.board(),
            fleet: rules.fleet().to_vec(),
            afloat: rules.fleet().to_vec(),
            open: Vec::new(),
            skips_impossible,
        }
    }

    pub fn observe(&mut self, shot: Shot) {
        if shot.is_hit() {
            self.open.push(shot.cell());
        }
        let Some(length) = shot.ship_length().filter(|_| shot.is_sunk()) else {
            return;
        };
        if let Some(index) = self.afloat.iter().position(|&afloat| afloat == length) {
            self.afloat.remove(index);
        }
        let mut wrecks = ships_through(self.board, length, shot.cell());
        if let Some(wreck) = wrecks.find(|ship| ship.cells().all(|cell| self.open.contains(&cell)))
        {
            self.open.retain(|&cell| !wreck.covers(cell));
        }
    }

    /// Whether the player would fire at the cell at all.
    pub fn allows(&self, view: &View, cell: Cell) -> bool {
        let is_free = |part| view.is_unshot(part) || self.open.contains(&part);
        let fits = |&length: &usize| {
            ships_through(self.board, length, cell).any(|ship| ship.cells().all(is_free))
        };
        view.is_unshot(cell)
            && (!self.skips_impossible || self.afloat.iter().min().is_some_and(fits))
    }

    /// The cells beyond both ends of each line of two or more of these hits through `hit`.
    pub fn line_ends(&self, hit: Cell, is_hit: impl Fn(Cell) -> bool) -> Vec<Cell> {
        let mut ends = Vec::new();
        for axis in DIRECTIONS.chunks(2) {
            let walks = axis
                .iter()
                .map(|&(columns, rows)| self.board.walk(hit, columns, rows));
            if axis
                .iter()
                .any(|&(columns, rows)| self.board.step(hit, columns, rows).is_some_and(&is_hit))
            {
                ends.extend(walks.filter_map(|walk| walk.skip(1).find(|&cell| !is_hit(cell))));
            }
        }
        ends
    }

    /// The placements of these ships over each cell. With `through_hits`, they may cover open hits, and
    /// weigh far more for each.
    pub fn heat(&self, view: &View, lengths: &[usize], through_hits: bool) -> Vec<u32> {
        let board = self.board;
        let mut weights: Vec<u32> = board
            .cells()
            .map(|cell| view.is_unshot(cell).into())
            .collect();
        if through_hits {
            for &hit in &self.open {
                weights[board.index(hit)] = 20;
            }
        }

        let mut heat = vec![0; board.area()];
        for (start, cell) in board
            .cells()
            .enumerate()
            .filter(|&(start, _)| weights[start] > 0)
        {
            let ways = [
                (1, board.columns() - cell.column()),
                (board.columns(), board.rows() - cell.row()),
            ];
            for (step, space) in ways {
                for &length in lengths.iter().filter(|&&length| length <= space) {
                    let parts = (0..length).map(|part| start + part * step);
                    let weight: u32 = parts.clone().map(|part| weights[part]).product();
                    for part in parts.filter(|_| weight > 0) {
                        heat[part] += weight;
                    }
                }
            }
        }
        heat
    }
}

/// Adds 15% to the cells of the smallest group of diagonals, as the review's recipe says.
pub fn favour_lattice(view: &View, afloat: &[usize], heat: &mut [u32]) {
    let length = afloat.iter().copied().min().unwrap_or(1) as isize;
    let group_of = |cell: Cell, slant: isize| {
        (cell.row() as isize + slant * cell.column() as isize).rem_euclid(length)
    };
    let size = |&(slant, group): &(isize, isize)| {
        view.unshot()
            .iter()
            .filter(|&&cell| group_of(cell, slant) == group)
            .count()
    };
    let groups = [1, -1]
        .into_iter()
        .flat_map(|slant| (0..length).map(move |group| (slant, group)));
    let smallest = groups.min_by_key(size);
    for (cell, heat) in view.rules().board().cells().zip(heat) {
        let is_favoured = smallest.is_some_and(|(slant, group)| group_of(cell, slant) == group);
        *heat *= if is_favoured { 115 } else { 100 };
    }
}
