//! Counts how many masks have each bit set: a positional population count.
//!
//! It is Harley and Seal's method. Carry-save adders keep the low bits of all the counts at once, one
//! bit of each in a word, and only every sixteenth row of masks carries over into ordinary counters.

use bship_core::{Board, Cell, Cpu};

/// Two masks side by side. On a board of up to 128 cells they fill one AVX2 vector.
type Row<const WORDS: usize> = [[u64; WORDS]; 2];

/// Masks are counted in blocks of sixteen rows.
pub(super) const BLOCK: usize = 32;
/// A byte can count the carries of this many blocks, for both masks of a row.
const MAX_BLOCKS: usize = u8::MAX as usize / 2;

/// How many of some layouts cover each cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CellCounts {
    board: Board,
    layouts: usize,
    /// The counts by word of a mask, then by bit within a byte, then by byte within the word.
    counts: Vec<[[u32; 8]; 8]>,
}

impl CellCounts {
    pub(super) fn new(board: Board) -> CellCounts {
        CellCounts {
            board,
            layouts: 0,
            counts: vec![[[0; 8]; 8]; board.area().div_ceil(64)],
        }
    }

    /// The number of layouts: as many as were asked for, or all that there are.
    #[inline]
    pub fn layouts(&self) -> usize {
        self.layouts
    }

    /// How many of the layouts have a ship on a cell of the board.
    #[inline]
    pub fn at(&self, cell: Cell) -> u32 {
        let index = self.board.index(cell);
        self.counts[index / 64][index % 8][index / 8 % 8]
    }

    /// The cell that the most layouts cover, and of equals the last.
    pub fn most_covered(&self, cells: &[Cell]) -> Option<Cell> {
        // The index is packed below the count, so that the maximum takes no branch.
        let mut best = 0;
        for (index, &cell) in (0..).zip(cells) {
            best = best.max(u64::from(self.at(cell)) << u32::BITS | index);
        }
        cells.get(best as u32 as usize).copied()
    }

    pub(super) fn clear(&mut self) {
        self.layouts = 0;
        self.counts.fill([[0; 8]; 8]);
    }

    /// Adds `layouts` layouts, which are padded with empty masks to whole blocks.
    pub(super) fn add<const WORDS: usize>(
        &mut self,
        cpu: Cpu,
        blocks: &[[[u64; WORDS]; BLOCK]],
        layouts: usize,
    ) {
        self.layouts += layouts;
        cpu.run(
            #[inline(always)]
            || {
                for blocks in blocks.chunks(MAX_BLOCKS) {
                    self.add_blocks(blocks);
                }
            },
        );
    }

    #[inline(always)]
    fn add_blocks<const WORDS: usize>(&mut self, blocks: &[[[u64; WORDS]; BLOCK]]) {
        let mut low_bits = LowBits::new();
        let mut sixteens = ByteCounters::new();
        for block in blocks {
            sixteens.add(&low_bits.add_16(block.as_chunks().0), 0);
        }

        let mut ones = ByteCounters::new();
        for (place, row) in low_bits.0.iter().enumerate() {
            ones.add(row, place);
        }

        for (word, counts) in (0..WORDS).zip(&mut self.counts) {
            for (bit, counts) in counts.iter_mut().enumerate() {
                let sixteens = sixteens.bytes(word, bit);
                let ones = ones.bytes(word, bit);
                for (byte, count) in counts.iter_mut().enumerate() {
                    *count += 16 * u32::from(sixteens[byte]) + u32::from(ones[byte]);
                }
            }
        }
    }
}

/// The four low bits of a counter for each bit of a row: the ones, twos, fours and eights. Each method
/// adds rows to the counters, and returns the carries into the next place.
struct LowBits<const WORDS: usize>([Row<WORDS>; 4]);

impl<const WORDS: usize> LowBits<WORDS> {
    #[inline(always)]
    fn new() -> Self {
        LowBits([[[0; WORDS]; 2]; 4])
    }

    /// A carry-save adder: adds two rows at one binary place.
    #[inline(always)]
    fn add_pair(&mut self, place: usize, one: &Row<WORDS>, other: &Row<WORDS>) -> Row<WORDS> {
        let mut carries = [[0; WORDS]; 2];
        for half in 0..2 {
            for word in 0..WORDS {
                let sum = &mut self.0[place][half][word];
                let one = one[half][word];
                let other = other[half][word];
                carries[half][word] = (one & other) | ((one ^ other) & *sum);
                *sum ^= one ^ other;
            }
        }
        carries
    }

    #[inline(always)]
    fn add_4(&mut self, rows: &[Row<WORDS>]) -> Row<WORDS> {
        let first = self.add_pair(0, &rows[0], &rows[1]);
        let second = self.add_pair(0, &rows[2], &rows[3]);
        self.add_pair(1, &first, &second)
    }

    #[inline(always)]
    fn add_8(&mut self, rows: &[Row<WORDS>]) -> Row<WORDS> {
        let first = self.add_4(&rows[..4]);
        let second = self.add_4(&rows[4..]);
        self.add_pair(2, &first, &second)
    }

    #[inline(always)]
    fn add_16(&mut self, rows: &[Row<WORDS>]) -> Row<WORDS> {
        let first = self.add_8(&rows[..8]);
        let second = self.add_8(&rows[8..]);
        self.add_pair(3, &first, &second)
    }
}

/// A one-byte counter for each bit of a row. Entry `bit` counts that bit of each of the row's bytes.
struct ByteCounters<const WORDS: usize>([Row<WORDS>; 8]);

impl<const WORDS: usize> ByteCounters<WORDS> {
    #[inline(always)]
    fn new() -> Self {
        ByteCounters([[[0; WORDS]; 2]; 8])
    }

    /// Adds a row whose bits are each worth 2 to the power of `place`.
    #[inline(always)]
    fn add(&mut self, row: &Row<WORDS>, place: usize) {
        const LOWEST_BITS: u64 = u64::from_le_bytes([1; 8]);
        for (bit, sums) in self.0.iter_mut().enumerate() {
            for (sum, word) in sums.as_flattened_mut().iter_mut().zip(row.as_flattened()) {
                *sum += ((word >> bit) & LOWEST_BITS) << place;
            }
        }
    }

    /// The counters for one bit of each byte of a word, summed over both masks of the row.
    #[inline(always)]
    fn bytes(&self, word: usize, bit: usize) -> [u8; 8] {
        let [one, other] = &self.0[bit];
        (one[word] + other[word]).to_le_bytes()
    }
}

#[cfg(test)]
mod tests {
    use bship_core::{Mask, Rng};

    use super::*;

    fn check<const WORDS: usize>(side: usize) {
        let board = Board::new(side, side).unwrap();
        let mut rng = Rng::seeded(1);
        for blocks in [0, 1, 2, MAX_BLOCKS, MAX_BLOCKS + 1] {
            // The first cell is in every mask, so that its counters come as near to overflow as any can.
            let masks: Vec<[u64; WORDS]> = (0..blocks * BLOCK)
                .map(|_| std::array::from_fn(|_| rng.bits() | 1))
                .collect();
            for cpu in [Cpu::PORTABLE, Cpu::detect()] {
                let mut counts = CellCounts::new(board);
                counts.add(cpu, masks.as_chunks().0, masks.len());
                for (index, cell) in board.cells().enumerate() {
                    let covering = masks.iter().filter(|&&mask| Mask(mask).contains(index));
                    assert_eq!(counts.at(cell) as usize, covering.count(), "{cell}");
                }
            }
        }
    }

    #[test]
    fn the_counts_are_those_of_a_plain_loop() {
        check::<2>(10);
        check::<4>(16);
        check::<11>(26);
    }
}
