//! The tactics of `adjacency-tactics`, with a hunt that wastes fewer shots.
//!
//! A ship of length L cannot avoid every L-th diagonal. Those diagonals are a *lattice*, and there
//! are 2L of them: two slants, each at L offsets.

use bship_core::{Board, Cell, Entry, Factory, MAX_SIDE, Rng, Rules, Strategy, View};

use crate::adjacency_tactics::follow_up;
use crate::notes::Notes;

pub(crate) fn entry() -> Entry {
    Entry::prepared(
        "parity-hunt",
        "the same tactics, hunting on a lattice that the smallest ship cannot avoid",
        |rules, _| Ok(Tables::new(rules)),
    )
    .alias("parity")
}

/// The number of candidates on each diagonal, as [`diagonals_of`] numbers them.
type Tally = [u8; 128];

/// The two diagonals through a cell. Those of one slant are 0 to 63, and of the other 64 to 127.
#[inline]
fn diagonals_of(cell: Cell) -> [usize; 2] {
    [cell.row() + cell.column(), 96 + cell.row() - cell.column()]
}

struct Lattice {
    diagonals: Vec<u8>,
    cells: Vec<Cell>,
}

impl Lattice {
    fn all(board: Board, length: usize) -> Vec<Lattice> {
        // The two slants of a chessboard are the same.
        let slants = if length <= 2 { 1 } else { 2 };
        let lattice = |slant: usize, offset| {
            let diagonal = |&cell: &Cell| diagonals_of(cell)[slant];
            let on_it = |cell: &Cell| diagonal(cell) % length == offset;
            let cells: Vec<Cell> = board.cells().filter(on_it).collect();
            let mut diagonals: Vec<u8> = cells.iter().map(|cell| diagonal(cell) as u8).collect();
            diagonals.sort_unstable();
            diagonals.dedup();
            Lattice { diagonals, cells }
        };
        (0..slants * length)
            .map(|index| lattice(index / length, index % length))
            .collect()
    }

    #[inline]
    fn candidates(&self, tally: &Tally) -> usize {
        let on = |&diagonal: &u8| usize::from(tally[usize::from(diagonal) % tally.len()]);
        self.diagonals.iter().map(on).sum()
    }
}

struct Tables {
    /// The lattices of each length.
    lattices: Vec<Vec<Lattice>>,
    notes: Notes,
    tally: Tally,
}

impl Tables {
    fn new(rules: &Rules) -> Tables {
        let (board, mut tally) = (rules.board(), [0; _]);
        for diagonal in board.cells().flat_map(diagonals_of) {
            tally[diagonal] += 1;
        }
        let longest = rules.fleet().iter().copied().max().unwrap_or(1);
        Tables {
            lattices: (0..=longest)
                .map(|length| Lattice::all(board, length))
                .collect(),
            notes: Notes::new(rules),
            tally,
        }
    }
}

impl Factory for Tables {
    #[inline]
    fn start(&self) -> impl Strategy {
        ParityHunt {
            tables: self,
            notes: self.notes.clone(),
            tally: self.tally,
            lattice: None,
            is_settled: false,
            bag: [Cell::new(0, 0); _],
            bag_size: 0,
        }
    }
}

struct ParityHunt<'a> {
    tables: &'a Tables,
    notes: Notes,
    tally: Tally,
    lattice: Option<&'a Lattice>,
    /// Misses on the emptiest lattice leave it the emptiest, so it stands until another shot comes.
    is_settled: bool,
    /// The lattice's cells that have not been drawn. Some may have been shot in a follow-up.
    bag: [Cell; MAX_SIDE * MAX_SIDE],
    bag_size: usize,
}

impl Strategy for ParityHunt<'_> {
    #[inline(always)]
    fn shoot(&mut self, view: &View, rng: &mut Rng) -> Cell {
        let news = self.notes.read_and_tell(view, |struck| {
            for diagonal in diagonals_of(struck) {
                self.tally[diagonal] -= 1;
            }
        });
        self.is_settled &= news.iter().all(|shot| !shot.is_hit());
        if let Some(cell) = follow_up(&self.notes, rng) {
            self.is_settled = false;
            return cell;
        }
        loop {
            if !self.is_settled || self.bag_size == 0 {
                self.choose_lattice(rng.bits());
            }
            if self.bag_size == 0 {
                return self.notes.any_candidate(view, rng);
            }
            let cell = self.draw_from_bag(rng);
            if self.notes.candidates().contains(cell) {
                return cell;
            }
        }
    }
}

impl ParityHunt<'_> {
    /// Takes the smallest ship's lattice that has the fewest candidates, but has some. A tie goes
    /// to the present lattice, or else by `luck`.
    #[inline(never)]
    fn choose_lattice(&mut self, luck: u64) {
        let length = self.notes.afloat().shortest().unwrap_or(1);
        let is_present = |lattice| self.lattice.is_some_and(|it| std::ptr::eq(it, lattice));
        let lattices = &self.tables.lattices[length];
        let emptiest = lattices.iter().enumerate().min_by_key(|&(index, lattice)| {
            let none_last = lattice.candidates(&self.tally).wrapping_sub(1) as u16;
            let lot = luck.wrapping_mul(2 * index as u64 + 1) >> 32;
            u64::from(none_last) << 33 | u64::from(!is_present(lattice)) << 32 | lot
        });
        if let Some((_, lattice)) = emptiest.filter(|&(_, lattice)| !is_present(lattice)) {
            let mut size = 0;
            for &cell in &lattice.cells {
                self.bag[size] = cell;
                size += usize::from(self.notes.candidates().contains(cell));
            }
            (self.lattice, self.bag_size) = (Some(lattice), size);
        }
        self.is_settled = true;
    }

    #[inline(always)]
    fn draw_from_bag(&mut self, rng: &mut Rng) -> Cell {
        let drawn = rng.below(self.bag_size);
        self.bag_size -= 1;
        let last = self.bag[self.bag_size];
        std::mem::replace(&mut self.bag[drawn], last)
    }
}
