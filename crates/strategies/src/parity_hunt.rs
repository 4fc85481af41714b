//! The tactics of `adjacency-tactics`, with a hunt that wastes fewer shots.
//!
//! A ship of length L cannot avoid every L-th diagonal. Those diagonals are a *lattice*, and there
//! are 2L of them: two slants, each at L offsets.

use bship_core::{Board, Cell, Entry, Factory, MAX_SIDE, Rng, Rules, Strategy, View};

use crate::adjacency_tactics::Chase;
use crate::notes::{Lines, Notes};

pub(crate) fn entry() -> Entry {
    Entry::prepared(
        "parity-hunt",
        "the same tactics, hunting on a lattice that the smallest ship cannot avoid",
        |rules, _| Ok(Tables::new(rules)),
    )
    .alias("parity")
}

struct Lattice {
    set: Lines,
    cells: Vec<Cell>,
}

impl Lattice {
    fn all(board: Board, length: usize) -> Vec<Lattice> {
        // The two slants of a chessboard are the same.
        let slants = if length <= 2 { 1 } else { 2 };
        let lattice = |slant: usize, offset| {
            let diagonal = |cell: &Cell| cell.row() + cell.column() * [1, length - 1][slant];
            let cells = board
                .cells()
                .filter(|cell| diagonal(cell) % length == offset);
            Lattice {
                set: cells.clone().collect(),
                cells: cells.collect(),
            }
        };
        (0..slants * length)
            .map(|index| lattice(index / length, index % length))
            .collect()
    }
}

struct Tables {
    /// The lattices of each length.
    lattices: Vec<Vec<Lattice>>,
    notes: Notes,
}

impl Tables {
    fn new(rules: &Rules) -> Tables {
        let longest = rules.fleet().iter().copied().max().unwrap_or(1);
        let lattices = (0..=longest).map(|length| Lattice::all(rules.board(), length));
        Tables {
            lattices: lattices.collect(),
            notes: Notes::new(rules),
        }
    }
}

impl Factory for Tables {
    #[inline(always)]
    fn start(&self) -> impl Strategy {
        ParityHunt {
            tables: self,
            notes: self.notes.clone(),
            chase: Chase::default(),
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
    chase: Chase,
    lattice: Option<&'a Lattice>,
    /// Misses on the emptiest lattice leave it the emptiest, so it stands until the next hit.
    is_settled: bool,
    /// The lattice's cells that have not been drawn. Some may no longer be candidates.
    bag: [Cell; MAX_SIDE * MAX_SIDE],
    bag_size: usize,
}

impl Strategy for ParityHunt<'_> {
    #[inline(always)]
    fn shoot(&mut self, view: &View, rng: &mut Rng) -> Cell {
        self.notes.read(view, |notes, shot| {
            self.chase.hear(shot, notes);
            self.is_settled &= !shot.is_hit();
        });
        if let Some(cell) = self.chase.next_shot(&self.notes, rng) {
            return cell;
        }
        loop {
            if !self.is_settled || self.bag_size == 0 {
                self.choose_lattice(view.rules().board(), rng.bits());
                if self.bag_size == 0 {
                    return self.notes.any_candidate(view, rng);
                }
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
    fn choose_lattice(&mut self, board: Board, luck: u64) {
        let length = self.notes.afloat().shortest().unwrap_or(1);
        let is_present = |lattice| self.lattice.is_some_and(|it| std::ptr::eq(it, lattice));
        let lattices = (0u64..).zip(&self.tables.lattices[length]);
        let emptiest = lattices.min_by_key(|&(index, lattice)| {
            let candidates = self
                .notes
                .candidates()
                .count_shared(&lattice.set, board.rows());
            let lot = luck.rotate_left(11 * index as u32) >> 40;
            // One number, not a tuple, so that comparing takes no branch.
            u64::from(candidates.wrapping_sub(1)) << 32
                | u64::from(!is_present(lattice)) << 31
                | lot
        });
        if let Some((_, lattice)) = emptiest.filter(|&(_, lattice)| !is_present(lattice)) {
            self.bag_size = lattice.cells.len();
            self.bag[..self.bag_size].copy_from_slice(&lattice.cells);
            self.lattice = Some(lattice);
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
