//! Shoots the cell that the most placements cover, each ship counted as if it were alone.

mod line;

use bship_core::{Board, Cell, Entry, Factory, MAX_SIDE, Rng, Rules, Strategy, Touching, View};

use crate::notes::{Notes, bits};
use crate::tie_order::TieOrder;
use line::{Line, LineCounter, Scores};

pub(crate) fn entry() -> Entry {
    Entry::prepared(
        "density",
        "the cell under the most placements, weighted by the hits that they cover",
        |rules, _| Ok(Tables::new(rules)),
    )
}

struct Tables {
    board: Board,
    counter: LineCounter,
    tie_orders: Vec<TieOrder>,
    notes: Notes,
}

impl Tables {
    fn new(rules: &Rules) -> Tables {
        let (board, notes) = (rules.board(), Notes::new(rules));
        Tables {
            board,
            counter: LineCounter::new(board, notes.afloat()),
            tie_orders: TieOrder::all(board),
            notes,
        }
    }
}

impl Factory for Tables {
    #[inline]
    fn start(&self) -> impl Strategy {
        Density {
            tables: self,
            tie_order: None,
            notes: self.notes.clone(),
            stale: Stale::ALL,
            across: [0; _],
            down: [0; _],
        }
    }
}

/// The rows and columns that need counting again, a bit for each.
struct Stale {
    rows: u32,
    columns: u32,
}

impl Stale {
    const NONE: Stale = Stale {
        rows: 0,
        columns: 0,
    };
    const ALL: Stale = Stale {
        rows: !0,
        columns: !0,
    };

    #[inline]
    fn add(&mut self, cell: Cell) {
        self.rows |= 1 << cell.row();
        self.columns |= 1 << cell.column();
    }
}

struct Density<'a> {
    tables: &'a Tables,
    tie_order: Option<&'a TieOrder>,
    notes: Notes,
    stale: Stale,
    /// For each cell in reading order, the weight of the placements over it in each direction.
    across: [i32; MAX_SIDE * MAX_SIDE],
    down: [i32; MAX_SIDE * MAX_SIDE],
}

impl Strategy for Density<'_> {
    #[inline]
    fn shoot(&mut self, view: &View, rng: &mut Rng) -> Cell {
        self.notes.read(view, |_, shot| {
            self.stale.add(shot.cell());
            let shows_water = shot.is_hit() && view.rules().touching() != Touching::Any;
            if shot.is_sunk() || shows_water {
                self.stale = Stale::ALL;
            }
        });
        view.pending().iter().for_each(|&cell| self.stale.add(cell));
        self.count_stale_lines();
        let orders = &self.tables.tie_orders;
        let order = (self.tie_order).get_or_insert_with(|| &orders[rng.below(orders.len())]);
        let scores = self.across.iter().zip(&self.down).map(|(a, d)| a + d);
        match order.best(scores) {
            Some(cell) => cell,
            None => self.notes.any_candidate(view, rng),
        }
    }
}

impl Density<'_> {
    #[inline]
    fn count_stale_lines(&mut self) {
        let Tables { board, counter, .. } = self.tables;
        let (columns, rows, notes) = (board.columns(), board.rows(), &self.notes);
        let stale = std::mem::replace(&mut self.stale, Stale::NONE);
        let mut scores: Scores = [0; _];
        for row in bits(stale.rows & !(!0 << rows)) {
            let line = Line {
                candidates: notes.candidates().row(row),
                open: notes.open().row(row),
                shortest_ship: 1,
            };
            counter.count(line, notes.afloat(), &mut scores);
            self.across[row * columns..][..columns].copy_from_slice(&scores[..columns]);
        }
        for column in bits(stale.columns & !(!0 << columns)) {
            let line = Line {
                candidates: notes.candidates().column(column),
                open: notes.open().column(column),
                shortest_ship: 2,
            };
            counter.count(line, notes.afloat(), &mut scores);
            for (row, &score) in scores[..rows].iter().enumerate() {
                self.down[row * columns + column] = score;
            }
        }
    }
}
