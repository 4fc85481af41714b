//! Shoots the cell that the most placements cover, each ship counted as if it were alone.
//!
//! A cell's score is the sum of a count along its row and a count along its column. A shot changes
//! only one row and one column, so only those are counted again, unless a ship sinks. On a small
//! board, a line with no open hit is looked up in a table. The first shots come from an opening book.

mod line;
mod opening_book;
mod tie_order;

use bship_core::{
    Board, Cell, Entry, Factory, MAX_SIDE, Player, Rng, Rules, Strategy, Touching, View, bits,
};

use crate::deductions::Deductions;
use line::{HALF, Line, LineCounts, LineTable, SMALL_SIDE, is_small};
use opening_book::{Bookmark, OpeningBook};
use tie_order::TieOrder;

pub(crate) fn entry() -> Entry {
    entry_with(Deductions::new)
}

pub(crate) fn entry_with(new_deductions: fn(&Rules) -> Deductions) -> Entry {
    Entry::prepared(
        "density",
        "the cell that most ship placements cover, favouring those through hits",
        move |rules, _| {
            let board = rules.board();
            let deductions = new_deductions(rules);
            Ok(if is_small(board) {
                Player::new(DensityTables::<SMALL_SIDE, 16>::new(board, deductions))
            } else {
                Player::new(DensityTables::<MAX_SIDE, 32>::new(board, deductions))
            })
        },
    )
}

/// What all games of a run share. The board fits in a square of `SIDE`, and [`Line::count`] explains
/// `LANES`.
struct DensityTables<const SIDE: usize, const LANES: usize> {
    board: Board,
    lines: LineTable,
    /// Each order, with the openings that it leads to.
    tie_orders: Vec<(TieOrder, OpeningBook)>,
    deductions: Deductions,
}

impl<const SIDE: usize, const LANES: usize> DensityTables<SIDE, LANES> {
    fn new(board: Board, deductions: Deductions) -> Self {
        let with_book = |order| (order, OpeningBook::new());
        DensityTables {
            board,
            lines: LineTable::new(board, deductions.afloat()),
            tie_orders: TieOrder::all(board).into_iter().map(with_book).collect(),
            deductions,
        }
    }
}

impl<const SIDE: usize, const LANES: usize> Factory for DensityTables<SIDE, LANES> {
    #[inline(always)]
    fn start(&self) -> impl Strategy {
        Density {
            tables: self,
            tie_order: None,
            bookmark: None,
            deductions: self.deductions.clone(),
            counts: self.lines.counts(self.deductions.afloat()),
            stale: StaleLines::ALL,
            across: [[0; SIDE]; SIDE],
            down: [[0; SIDE]; SIDE],
        }
    }
}

/// The rows and columns that need counting again, a bit for each.
#[derive(Default)]
struct StaleLines {
    rows: u32,
    columns: u32,
}

impl StaleLines {
    const ALL: StaleLines = StaleLines {
        rows: !0,
        columns: !0,
    };

    #[inline(always)]
    fn add(&mut self, cell: Cell) {
        self.rows |= 1 << cell.row();
        self.columns |= 1 << cell.column();
    }
}

struct Density<'a, const SIDE: usize, const LANES: usize> {
    tables: &'a DensityTables<SIDE, LANES>,
    /// This is drawn at the first shot.
    tie_order: Option<&'a TieOrder>,
    /// It is `None` once the game has left the book.
    bookmark: Option<Bookmark<'a>>,
    deductions: Deductions,
    /// The table for the ships afloat, if there is one.
    counts: Option<&'a LineCounts>,
    stale: StaleLines,
    /// The weight of the placements over each cell in each direction, by row and column.
    across: [[i32; SIDE]; SIDE],
    down: [[i32; SIDE]; SIDE],
}

impl<const SIDE: usize, const LANES: usize> Strategy for Density<'_, SIDE, LANES> {
    #[inline(always)]
    fn shoot(&mut self, view: &View, rng: &mut Rng) -> Cell {
        let tables = self.tables;
        let order = *self.tie_order.get_or_insert_with(|| {
            let (order, book) = &tables.tie_orders[rng.below(tables.tie_orders.len())];
            self.bookmark = Some(book.start());
            order
        });

        while let Some(shot) = self.deductions.read_next(view) {
            self.bookmark = self.bookmark.and_then(|bookmark| bookmark.after(shot));
            self.stale.add(shot.cell());
            let shows_water = shot.is_hit() && view.rules().touching() != Touching::Any;
            if shot.is_sunk() || shows_water || self.deductions.was_revised() {
                self.stale = StaleLines::ALL;
                self.counts = self.tables.lines.counts(self.deductions.afloat());
            }
        }

        // A salvo's shots count as misses until they are answered, which spreads it out.
        for &cell in view.pending() {
            self.stale.add(cell);
            self.bookmark = None;
        }

        if let Some(cell) = self.bookmark.and_then(Bookmark::choice) {
            return cell;
        }
        let Some(cell) = self.densest(order) else {
            return self.deductions.any_candidate(view, rng);
        };
        if let Some(bookmark) = self.bookmark {
            bookmark.write(cell);
        }
        cell
    }
}

impl<const SIDE: usize, const LANES: usize> Density<'_, SIDE, LANES> {
    /// Counts the stale lines again, and finds the best cell.
    #[inline(always)]
    fn densest(&mut self, order: &TieOrder) -> Option<Cell> {
        let board = self.tables.board;
        let stale = std::mem::take(&mut self.stale);

        for row in bits(stale.rows & !(!0 << board.rows())) {
            let scores = self.count(Line {
                candidates: self.deductions.candidates().row(row),
                open: self.deductions.open().row(row),
            });
            self.across[row] = scores;
        }
        for column in bits(stale.columns & !(!0 << board.columns())) {
            let scores = self.count(Line {
                candidates: self.deductions.candidates().column(column),
                open: self.deductions.open().column(column),
            });
            for (row, score) in self.down.iter_mut().zip(scores) {
                row[column] = score;
            }
        }

        // A small board's loop is unrolled, and so takes every row.
        let rows = if SIDE == SMALL_SIDE {
            SIDE
        } else {
            board.rows()
        };
        order.best(
            self.across[..rows].as_flattened(),
            self.down[..rows].as_flattened(),
        )
    }

    #[inline(always)]
    fn count(&self, line: Line) -> [i32; SIDE] {
        match self.counts {
            Some(counts) if SIDE == SMALL_SIDE && line.open == 0 => {
                let halves = counts.of(line.candidates);
                std::array::from_fn(|place| halves[place / HALF][place % HALF].into())
            }
            _ => line.count::<SIDE, LANES>(self.deductions.afloat()),
        }
    }
}
