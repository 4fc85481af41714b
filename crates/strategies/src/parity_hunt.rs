//! The tactics of `adjacency-tactics`, with a hunt that wastes fewer shots.
//!
//! A ship of length L cannot avoid every L-th diagonal. Those diagonals are a *lattice*, and there
//! are 2L of them: two slants, each at L offsets.

use bship_core::{Board, Cell, Entry, Factory, MAX_SIDE, Rng, Strategy, Streams, View};

use crate::adjacency_tactics::Chase;
use crate::deductions::{Deductions, RotatedBitboard};

pub(crate) fn entry() -> Entry {
    Entry::prepared(
        "parity-hunt",
        "the same tactics, hunting on a lattice that the smallest ship cannot avoid",
        |rules, _| {
            let of_length = |length| match rules.fleet().contains(&length) {
                true => Lattice::all(rules.board(), length),
                false => Vec::new(),
            };
            Ok(Tables {
                lattices: (0..=MAX_SIDE).map(of_length).collect(),
                deductions: Deductions::new(rules),
            })
        },
    )
    .alias("parity")
}

/// A hunt follows one of so many shuffles of its lattice, from a random place in it. That is as
/// good as drawing each cell, and much faster.
const SHUFFLES: usize = 16;

struct Lattice {
    cells: RotatedBitboard,
    size: usize,
    /// Each shuffle twice over, so that a round of all the cells may start anywhere in it.
    shuffles: Vec<Cell>,
}

impl Lattice {
    fn all(board: Board, length: usize) -> Vec<Lattice> {
        // The two slants of a chessboard are the same.
        let slants = [1, length - 1]
            .into_iter()
            .take(if length <= 2 { 1 } else { 2 });
        let lattices = slants.flat_map(|slant| (0..length).map(move |offset| (slant, offset)));
        let mut rng = Streams::new(0, &["lattices"]).game(length as u64);
        let lattice = |(slant, offset)| {
            let is_on_it = |cell: &Cell| (cell.row() + slant * cell.column()) % length == offset;
            Lattice::new(board.cells().filter(is_on_it).collect(), &mut rng)
        };
        lattices.map(lattice).collect()
    }

    fn new(mut cells: Vec<Cell>, rng: &mut Rng) -> Lattice {
        let mut shuffles = Vec::new();
        for _ in 0..SHUFFLES {
            rng.shuffle(&mut cells);
            shuffles.extend(cells.iter().chain(&cells));
        }
        Lattice {
            size: cells.len(),
            cells: cells.into_iter().collect(),
            shuffles,
        }
    }

    /// All its cells, in a random order.
    #[inline(always)]
    fn round(&self, rng: &mut Rng) -> &[Cell] {
        let start = 2 * self.size * rng.below(SHUFFLES) + rng.below(self.size);
        &self.shuffles[start..][..self.size]
    }
}

struct Tables {
    /// The lattices of each length.
    lattices: Vec<Vec<Lattice>>,
    deductions: Deductions,
}

impl Factory for Tables {
    #[inline(always)]
    fn start(&self) -> impl Strategy {
        ParityHunt {
            tables: self,
            deductions: self.deductions.clone(),
            chase: Chase::default(),
            lattice: None,
            is_settled: false,
            round: &[],
        }
    }
}

struct ParityHunt<'a> {
    tables: &'a Tables,
    deductions: Deductions,
    chase: Chase,
    lattice: Option<&'a Lattice>,
    /// Misses on the emptiest lattice leave it the emptiest, so it stands until the next hit.
    is_settled: bool,
    /// The lattice's cells that have not had their turn. Some may no longer be candidates.
    round: &'a [Cell],
}

impl Strategy for ParityHunt<'_> {
    #[inline(always)]
    fn shoot(&mut self, view: &View, rng: &mut Rng) -> Cell {
        while let Some(shot) = self.deductions.read_next(view) {
            self.chase.hear(shot, &self.deductions, rng);
            self.is_settled &= !shot.is_hit();
        }
        if let Some(cell) = self.chase.next_shot(&self.deductions) {
            return cell;
        }
        loop {
            if !self.is_settled || self.round.is_empty() {
                self.choose_lattice(view.rules().board(), rng);
            }
            // One stale cell is passed over with no branch for the processor to guess.
            if let [first, _, ..] = self.round {
                self.round =
                    &self.round[usize::from(!self.deductions.candidates().contains(*first))..];
            }
            match self.round.split_off_first() {
                Some(&cell) if self.deductions.candidates().contains(cell) => return cell,
                Some(_) => {}
                None => return self.deductions.any_candidate(view, rng),
            }
        }
    }
}

impl ParityHunt<'_> {
    /// Takes the smallest ship's lattice that has the fewest candidates, but has some. A tie goes
    /// to the present lattice, or else to a random one.
    #[inline(always)]
    fn choose_lattice(&mut self, board: Board, rng: &mut Rng) {
        const NO_CANDIDATES: u64 = (u32::MAX as u64) << 32;
        let lattices = &self.tables.lattices[self.deductions.afloat().shortest().unwrap_or(0)];
        let is_present =
            |lattice: &Lattice| self.lattice.is_some_and(|it| std::ptr::eq(it, lattice));
        // Candidates, tie and index make one number, so that comparing takes no branch.
        let (mut best, mut random) = (NO_CANDIDATES, rng.bits());
        for (index, lattice) in lattices.iter().enumerate() {
            let candidates = self
                .deductions
                .candidates()
                .count_shared(&lattice.cells, board.rows());
            random = random.rotate_left(11);
            let tie = if is_present(lattice) {
                0
            } else {
                random >> 40 | 1
            };
            best = best.min(u64::from(candidates.wrapping_sub(1)) << 32 | tie << 8 | index as u64);
        }
        let emptiest = (best < NO_CANDIDATES).then(|| &lattices[usize::from(best as u8)]);
        if !emptiest.is_some_and(is_present) {
            self.round = emptiest.map_or(&[], |lattice| lattice.round(rng));
        }
        (self.lattice, self.is_settled) = (emptiest, true);
    }
}
