//! The tactics of `adjacency-tactics`, with a hunt that wastes fewer shots.
//!
//! A ship of length L cannot avoid every L-th diagonal. Those diagonals are a *lattice*, and there
//! are 2L of them: two slants, each at L offsets.

use bship_core::{
    Board, Cell, Cpu, Entry, Factory, MAX_SIDE, Rng, Rules, Strategy, Streams, View,
    distinct_lengths,
};

use crate::adjacency_tactics::Chase;
use crate::deductions::{Deductions, RotatedBitboard};

pub(crate) fn entry() -> Entry {
    entry_with(Deductions::new)
}

pub(crate) fn entry_with(new_deductions: fn(&Rules) -> Deductions) -> Entry {
    Entry::prepared(
        "parity-hunt",
        "like adjacency-tactics, but searches on a checkerboard-like pattern",
        move |rules, _| {
            let mut lattices = vec![Vec::new(); MAX_SIDE + 1];
            for length in distinct_lengths(rules) {
                lattices[length] = Lattice::all(rules.board(), length);
            }
            Ok(ParityTables {
                lattices,
                deductions: new_deductions(rules),
            })
        },
    )
    .alias("parity")
}

/// A hunt follows one of this many shuffles of its lattice, from a random place in it. That is as
/// good as drawing each cell, and much faster.
const SHUFFLES: usize = 16;

#[derive(Clone)]
struct Lattice {
    cells: RotatedBitboard,
    size: usize,
    /// Each shuffle twice over, so that a round of all the cells may start anywhere in it.
    shuffles: Vec<Cell>,
}

impl Lattice {
    /// Every lattice of this length.
    fn all(board: Board, length: usize) -> Vec<Lattice> {
        // The two slants of a chessboard are the same.
        let slants: &[usize] = if length <= 2 { &[1] } else { &[1, length - 1] };
        let mut rng = Streams::new(0, &["lattices"]).game(length as u64);

        let mut lattices = Vec::new();
        for slant in slants {
            for offset in 0..length {
                let cells = board
                    .cells()
                    .filter(|cell| (cell.row() + slant * cell.column()) % length == offset);
                lattices.push(Lattice::new(cells.collect(), &mut rng));
            }
        }
        lattices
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

/// What all games of a run share.
struct ParityTables {
    /// The lattices, indexed by length.
    lattices: Vec<Vec<Lattice>>,
    deductions: Deductions,
}

impl Factory for ParityTables {
    #[inline(always)]
    fn start(&self) -> impl Strategy {
        ParityHunt {
            tables: self,
            deductions: self.deductions.clone(),
            chase: Chase::default(),
            lattice: None,
            is_lattice_current: false,
            round: &[],
        }
    }
}

struct ParityHunt<'a> {
    tables: &'a ParityTables,
    deductions: Deductions,
    chase: Chase,
    /// The lattice on which it hunts.
    lattice: Option<&'a Lattice>,
    /// Misses on the emptiest lattice leave it the emptiest, so the choice holds until the next hit.
    is_lattice_current: bool,
    /// The lattice's cells that have not been tried. Some may no longer be candidates.
    round: &'a [Cell],
}

impl Strategy for ParityHunt<'_> {
    #[inline(always)]
    fn shoot(&mut self, view: &View, rng: &mut Rng) -> Cell {
        while let Some(shot) = self.deductions.read_next(view) {
            if shot.is_hit() || self.deductions.was_revised() {
                self.chase.observe(shot, &self.deductions, rng);
                self.is_lattice_current = false;
            }
        }
        if let Some(cell) = self.chase.next_shot(&self.deductions) {
            return cell;
        }

        loop {
            if !self.is_lattice_current || self.round.is_empty() {
                self.choose_lattice(view.rules().board(), rng);
            }

            // This skips one cell that is no longer a candidate, without a branch to mispredict.
            if let [first, _, ..] = self.round {
                let is_stale = !self.deductions.candidates().contains(*first);
                self.round = &self.round[usize::from(is_stale)..];
            }
            match self.round.split_off_first() {
                Some(&cell) if self.deductions.candidates().contains(cell) => return cell,
                Some(_) => {}
                None => return self.deductions.any_candidate(view, rng),
            }
        }
    }
}

impl<'a> ParityHunt<'a> {
    /// Moves to the emptiest lattice, and starts a round of it unless it is the present one.
    #[inline(always)]
    fn choose_lattice(&mut self, board: Board, rng: &mut Rng) {
        let emptiest = self.emptiest_lattice(board, rng.bits());
        if !emptiest.is_some_and(|lattice| self.is_present(lattice)) {
            self.round = match emptiest {
                Some(lattice) => lattice.round(rng),
                None => &[],
            };
        }
        self.lattice = emptiest;
        self.is_lattice_current = true;
    }

    #[inline(always)]
    fn is_present(&self, lattice: &Lattice) -> bool {
        self.lattice
            .is_some_and(|present| std::ptr::eq(present, lattice))
    }

    /// The smallest ship's lattice that has the fewest candidates, but has some. A tie goes to the
    /// present lattice, or else to a random one.
    ///
    /// If this were inlined, the compiler would load the candidates for it before every shot.
    #[inline(never)]
    fn emptiest_lattice(&self, board: Board, mut random: u64) -> Option<&'a Lattice> {
        const NO_CANDIDATES: u64 = (u32::MAX as u64) << 32;
        let lattices = &self.tables.lattices[self.deductions.afloat().shortest().unwrap_or(0)];
        let candidates = self.deductions.candidates();

        // The count, the tie-breaker and the index are packed into one number, so that comparing
        // takes no branch. Subtracting 1 wraps a count of 0 round to the worst.
        let mut best = NO_CANDIDATES;
        Cpu::detect().run(
            #[inline(always)]
            || {
                for (index, lattice) in (0..).zip(lattices) {
                    let count = candidates.count_shared(&lattice.cells, board.rows());
                    random = random.rotate_left(11);
                    let tie = if self.is_present(lattice) {
                        0
                    } else {
                        random >> 40 | 1
                    };
                    best = best.min(u64::from(count.wrapping_sub(1)) << 32 | tie << 8 | index);
                }
            },
        );

        if best >= NO_CANDIDATES {
            return None;
        }
        Some(&lattices[usize::from(best as u8)])
    }
}
